"""Engines, which load modules."""

import os
from collections.abc import Callable
from typing import TypeVar

from ._closing import Closing
from ._core import Core, Handle
from ._host import Host, Reader, Saver, encode
from .errors import Error
from .events import Event, EventKind
from .terms import Module, Term, Value

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Term | Value | None])


class Engine(Closing):
    """A set of modules, and the memory in which their terms are rewritten. Engines are independent.

    `max_rewrites` and `timeout`, in seconds, hold for each call that does not give its own. `max_memory` is in bytes.
    `language` is that of a text whose name has no known suffix. With `interpret`, the engine starts no C compiler and
    writes no file. `quiet` leaves the inputs and their statistics out of a transcript, and `trace` puts each
    rewrite in. `read` supplies every file by its path, and raises OSError or KeyError to refuse one; without it, files
    come from disk. `save` takes the path and the text of each `:save-proof`; without it, that command fails.
    """

    def __init__(self, *, max_rewrites: int | None = None, timeout: float | None = None, max_memory: int | None = None,
                 language: str = "cafeobj", interpret: bool = False, quiet: bool = False, trace: bool = False,
                 read: Reader | None = None, save: Saver | None = None) -> None:
        if max_memory is not None and max_memory <= 0:
            raise ValueError("max_memory must be more than 0, or None")
        self._read = read
        self._save = save
        self._core = Core(Host(), encode(language), interpret, quiet, trace, max_memory or 0, max_rewrites, timeout)

    def load(self, text: str, name: str | os.PathLike[str] = "text", *, max_rewrites: int | None = None,
             timeout: float | None = None, write: Callable[[str], object] | None = None,
             observe: Callable[[Event], object] | None = None, events: EventKind = EventKind.RESULT) -> str:
        """Runs the commands of a text until the first error, and returns their transcript.

        `name` stands for its path: in errors, for its language, and to find its imports. The budget holds for each
        command. `write` takes the transcript instead, as it is made, and `observe` takes the `events`.
        """
        return self._run(name, encode(text), max_rewrites, timeout, write, observe, events)

    def load_file(self, path: str | os.PathLike[str], *, max_rewrites: int | None = None,
                  timeout: float | None = None, write: Callable[[str], object] | None = None,
                  observe: Callable[[Event], object] | None = None, events: EventKind = EventKind.RESULT) -> str:
        """The same as `load`, for the text of a file."""
        return self._run(path, None, max_rewrites, timeout, write, observe, events)

    def _run(self, name: str | os.PathLike[str], text: bytes | None, max_rewrites: int | None, timeout: float | None,
             write: Callable[[str], object] | None, observe: Callable[[Event], object] | None,
             events: EventKind) -> str:
        parts: list[str] = []
        host = Host(self._read, write or parts.append, observe, self._save)
        try:
            self._core.run(os.fsencode(name), text, host, events if observe else 0, max_rewrites, timeout)
        except Error as error:
            error.transcript = "".join(parts)
            raise
        return "".join(parts)

    def module(self, expression: str | None = None) -> Module:
        """A module by its name or by an expression, such as "NAT + QID". By default, the selected one."""
        return Module(self._core, self._core.module(expression))

    def define(self, module: str, operator: str) -> Callable[[Function], Function]:
        """A decorator that has a function compute an operator of a module that is yet to be loaded.

        The function is given the reduced arguments where no equation applies. It returns a term, a Python value that
        stands for a literal, or None to leave the application as it is. It must depend on its arguments alone.
        """
        def register(function: Function) -> Function:
            def compute(core: Core, home: Handle, *arguments: Handle) -> Handle | None:
                scope = Module(core, home)
                result = function(*[Term(scope, argument) for argument in arguments])
                return None if result is None else scope._operand(result)

            self._core.define(module, operator, compute)
            return function

        return register

    def within(self, function: Callable[[], Result]) -> Result:
        """Calls the function on the engine's own stack, where small calls cost less. Other threads wait meanwhile."""
        return self._core.within(function)

    @property
    def rewrites(self) -> int:
        """How many it has made in all."""
        return self._core.rewrites()

    def cancel(self) -> None:
        """Ends the call that is under way, if there is one, with Cancelled. Any thread may call this."""
        self._core.cancel()

    def close(self) -> None:
        """Frees the engine now, and not when its last term goes. To use it or its terms is then an Error."""
        self._core.close()
