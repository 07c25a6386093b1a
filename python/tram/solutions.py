"""The solutions of a match or a search, which are found on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from ._closing import Closing
from ._core import Handle
from ._host import Host
from .errors import OutOfRewrites, OutOfTime
from .events import EventKind
from .graph import Graph, GraphIsFull

if TYPE_CHECKING:
    from .terms import Module, Term

DRAWING_SECONDS = 5.0


class Solution(Mapping[str, "Term"]):
    """The values of a pattern's variables, each by the variable's name or by the variable itself.

    `state` is the state that was reached, or the subject of a match.
    """

    def __init__(self, state: Term, bindings: list[tuple[Term, Term]]) -> None:
        self.state = state
        self._bindings = bindings
        names = [str(variable.name) for variable, _ in bindings]
        # Variables of one name and different sorts are told apart as they are written, such as "X:Nat".
        self._values = {name if names.count(name) == 1 else f"{name}:{variable.sort}": value
                        for name, (variable, value) in zip(names, bindings)}

    def __getitem__(self, key: str | Term) -> Term:
        return self._values[key] if isinstance(key, str) else dict(self._bindings)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __bool__(self) -> bool:
        """A solution counts as true even if the pattern has no variables."""
        return True

    def __repr__(self) -> str:
        return f"<Solution {self.state!r} with {self._values}>"


class Solutions(Iterator[Solution], Closing):
    """An iterator. `max_rewrites` and `timeout` hold for each step; after one that passed them, the next goes on."""

    def __init__(self, module: Module, handle: Handle, max_rewrites: int | None, timeout: float | None) -> None:
        self._module = module
        self._handle: Handle | None = handle
        self.max_rewrites = max_rewrites
        self.timeout = timeout

    def __next__(self) -> Solution:
        found = self._module._core.next(self._handle, None, 0, self.max_rewrites, self.timeout)
        if not found:
            raise StopIteration
        state, *rest = map(self._module._term, found)
        return Solution(state, list(zip(rest[::2], rest[1::2])))

    def close(self) -> None:
        """Lets go of what it holds, such as a search's states."""
        self._handle = None


class Search(Solutions):
    """The solutions of a search. A notebook shows it as its graph."""

    def __init__(self, module: Module, start: Term, pose: Callable[[Term], Handle], max_rewrites: int | None,
                 timeout: float | None) -> None:
        super().__init__(module, pose(start), max_rewrites, timeout)
        self._start = start
        self._pose = pose

    def graph(self, max_states: int = 60, *, timeout: float | None = None) -> Graph:
        """The first states and their transitions, as far as the budget goes. The iterator stays where it is."""
        graph = Graph(max_states)
        timeout = self.timeout if timeout is None else timeout
        events = EventKind.STATE | EventKind.TRANSITION | EventKind.SOLUTION
        try:
            # The start is reduced apart, so that a search within it is not taken for this one.
            again = self._pose(self._module.reduce(self._start, max_rewrites=self.max_rewrites, timeout=timeout))
            while self._module._core.next(again, Host(observe=graph._add), events, self.max_rewrites, timeout):
                pass
            graph.complete = True
        except (GraphIsFull, OutOfRewrites, OutOfTime):
            pass
        return graph

    def _repr_svg_(self) -> str:
        return self.graph(timeout=self.timeout or DRAWING_SECONDS).svg()
