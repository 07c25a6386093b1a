"""Modules and their terms. Neither ever changes."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from enum import Enum, IntFlag
from fractions import Fraction
from functools import total_ordering
from typing import Literal, NoReturn, Self

from ._closing import Closing
from ._core import Core, Handle, change_base
from ._host import decode, encode
from .errors import Error
from .solutions import Search, Solutions

Value = bool | int | Fraction | float | str
Arrow = Literal["=>*", "=>+", "=>!"]
ARROWS = ("=>*", "=>+", "=>!")  # in the order of TramReach


class Kind(Enum):
    APPLICATION = 1
    VARIABLE = 2
    INTEGER = 3
    FLOAT = 4
    STRING = 5
    LITERAL = 6  # any other, such as a fraction, a character or a quoted identifier


class Attribute(IntFlag):
    ASSOC = 1
    COMM = 2
    IDEM = 4
    IDENTITY = 8
    CONSTRUCTOR = 16
    MEMO = 32


@dataclass(frozen=True)
class Sort:
    name: str
    module: str
    supersorts: tuple[str, ...]


@dataclass(frozen=True)
class Operator:
    """One declaration of an operator."""

    name: str
    module: str
    arguments: tuple[str, ...]
    result: str
    attributes: Attribute


def to_decimal(number: int) -> str:
    return change_base(f"{number:x}", 16, 10)


def from_decimal(digits: str) -> int:
    return int(change_base(digits, 10, 16), 16)


class Module:
    """What Engine.module returns. Wherever a method takes a term to rewrite or to match, it also takes its text."""

    def __init__(self, core: Core, handle: Handle) -> None:
        self._core = core
        self._handle: Handle | None = handle

    @property
    def name(self) -> str:
        return self._core.module_name(self._handle)

    @property
    def sorts(self) -> list[Sort]:
        """All that it sees, those of its imports too."""
        sorts: list[Sort] = []
        while found := self._core.sort_at(self._handle, len(sorts)):
            sorts.append(Sort(*found))
        return sorts

    @property
    def operators(self) -> list[Operator]:
        """All that it sees, those of its imports too."""
        operators: list[Operator] = []
        while found := self._core.operator_at(self._handle, len(operators)):
            name, module, arguments, result, attributes = found
            operators.append(Operator(name, module, arguments, result, Attribute(attributes)))
        return operators

    def open(self, declarations: str = "") -> Passage:
        """This module with more declarations, written as in its body. The module itself stays as it was."""
        return Passage(self._core, self._core.open(self._handle, encode(declarations)))

    def parse(self, text: str) -> Term:
        return Term(self, self._core.parse(self._handle, encode(text)))

    def apply(self, operator: str, *arguments: Term | Value, sort: str | None = None) -> Term:
        """An application of an operator, which is named as it was declared: apply("_+_", n, 1).

        An assoc operator takes any number of arguments from two up. `sort` chooses among operators that differ only
        in their result.
        """
        return Term(self, self._core.apply(self._handle, operator, sort, tuple(map(self._operand, arguments))))

    def variable(self, name: str, sort: str) -> Term:
        return Term(self, self._core.variable(self._handle, name, sort))

    def literal(self, value: Value) -> Term:
        """The term for a truth value, a number or a string. The module must import its sort."""
        return Term(self, self._operand(value))

    def _operand(self, value: Term | Value) -> Handle:
        match value:
            case Term():
                return value._handle
            case bool():
                return self._core.apply(self._handle, "true" if value else "false", None, ())
            case int() if value.bit_length() < 64:
                return self._core.literal(self._handle, value)
            case int() | Fraction():
                divisor = f"/{to_decimal(value.denominator)}" if value.denominator > 1 else ""
                return self._core.parse(self._handle, encode(to_decimal(value.numerator) + divisor))
            case float():
                return self._core.literal(self._handle, value)
            case str():
                return self._core.literal(self._handle, value.encode("utf-8", "surrogateescape"))
        raise TypeError(f"expected a term, a truth value, a number or a string, not {type(value).__name__}")

    def _input(self, term: Term | str) -> Handle:
        return self._core.parse(self._handle, encode(term)) if isinstance(term, str) else self._operand(term)

    def reduce(self, term: Term | str, *, max_rewrites: int | None = None, timeout: float | None = None) -> Term:
        """The normal form by the equations, as from `red`."""
        return Term(self, self._core.reduce(self._handle, self._input(term), False, max_rewrites, timeout))

    def execute(self, term: Term | str, *, max_rewrites: int | None = None, timeout: float | None = None) -> Term:
        """The normal form by the transitions too, as from `exec`."""
        return Term(self, self._core.reduce(self._handle, self._input(term), True, max_rewrites, timeout))

    def match(self, pattern: Term | str, subject: Term | str, *, max_rewrites: int | None = None,
              timeout: float | None = None) -> Solutions:
        """The ways in which the pattern matches the whole subject, modulo the attributes. Neither is reduced."""
        found = self._core.match(self._handle, self._input(pattern), self._input(subject))
        return Solutions(self, found, max_rewrites, timeout)

    def search(self, start: Term | str, pattern: Term | str, condition: Term | str = "true", *, arrow: Arrow = "=>*",
               depth: int | None = None, max_rewrites: int | None = None, timeout: float | None = None) -> Search:
        """The states within `depth` transitions of `start`, nearest first, that match so that the condition holds.

        The arrow "=>+" leaves out the start, and "=>!" all states that have a successor.
        """
        if arrow not in ARROWS:
            raise ValueError(f"arrow must be one of {', '.join(ARROWS)}")
        if depth is not None and depth < 0:
            raise ValueError("depth must be 0 or more, or None")
        bound = sys.maxsize if depth is None else min(depth, sys.maxsize)
        wanted, such_that = self._input(pattern), self._input(condition)

        def pose(first: Term) -> Handle:
            return self._core.search(self._handle, first._handle, ARROWS.index(arrow), bound, wanted, such_that)

        first = self.parse(start) if isinstance(start, str) else start
        return Search(self, first, pose, max_rewrites, timeout)

    def compare(self, left: Term | str, right: Term | str) -> int:
        """-1, 0 or 1, by a total order of this module's in which equal terms tie. Nothing is reduced."""
        return self._core.compare(self._handle, self._input(left), self._input(right))

    def _term(self, handle: Handle) -> Term:
        return Term(self, handle)

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} {self.name}>"
        except Error as error:
            return f"<{type(self).__name__}: {error}>"


class Passage(Module, Closing):
    """What Module.open returns. Once it is closed, its terms can be looked at, but not rewritten."""

    def close(self) -> None:
        self._handle = None


@total_ordering
class Term:
    """A term of a module. Terms are equal if they are the same modulo the attributes; nothing is reduced for that."""

    __slots__ = ("_module", "_handle", "__weakref__")
    __match_args__ = ("name", "arguments")

    def __init__(self, module: Module, handle: Handle) -> None:
        self._module = module
        self._handle = handle

    @property
    def module(self) -> Module:
        return self._module

    @property
    def kind(self) -> Kind:
        return Kind(self._module._core.describe(self._handle)[0])

    @property
    def name(self) -> str | None:
        """Of the operator on top, such as "_+_", or of the variable. None for a literal."""
        return self._module._core.describe(self._handle)[1]

    @property
    def sort(self) -> str:
        """The least."""
        return self._module._core.describe(self._handle)[2]

    @property
    def arguments(self) -> tuple[Term, ...]:
        """An application of an assoc operator has two, and is grouped to the right once it has been reduced."""
        return tuple(map(self._module._term, self._module._core.arguments(self._handle)))

    @property
    def value(self) -> Value | None:
        """The truth value, number or string that it is. None for any other term."""
        value = self._module._core.value(self._handle)
        if value is not None:
            return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
        kind, name, sort = self._module._core.describe(self._handle)
        if Kind(kind) is Kind.INTEGER:
            return from_decimal(str(self))
        if Kind(kind) is Kind.LITERAL and (parts := re.fullmatch(r"(-?\d+)/(\d+)", str(self))):
            return Fraction(from_decimal(parts[1]), from_decimal(parts[2]))
        if Kind(kind) is Kind.APPLICATION and sort == "Bool" and name in ("true", "false"):
            return name == "true"
        return None

    def reduce(self, *, max_rewrites: int | None = None, timeout: float | None = None) -> Term:
        """The normal form by the equations of its module."""
        module = self._module
        return Term(module, module._core.reduce(module._handle, self._handle, False, max_rewrites, timeout))

    def execute(self, *, max_rewrites: int | None = None, timeout: float | None = None) -> Term:
        """The normal form by the transitions too."""
        return self._module.execute(self, max_rewrites=max_rewrites, timeout=timeout)

    def match(self, pattern: Term | str, *, max_rewrites: int | None = None, timeout: float | None = None) -> Solutions:
        """Module.match, with this as the subject."""
        return self._module.match(pattern, self, max_rewrites=max_rewrites, timeout=timeout)

    def search(self, pattern: Term | str, condition: Term | str = "true", *, arrow: Arrow = "=>*",
               depth: int | None = None, max_rewrites: int | None = None, timeout: float | None = None) -> Search:
        """Module.search, with this as the start."""
        return self._module.search(self, pattern, condition, arrow=arrow, depth=depth, max_rewrites=max_rewrites,
                                   timeout=timeout)

    def _is_no(self, wanted: str) -> NoReturn:
        raise TypeError(f"this term of sort {self.sort} is not {wanted}")

    def __bool__(self) -> bool:
        """Only true and false have a truth value, so that a goal which is stuck cannot pass for a proved one."""
        return value if isinstance(value := self.value, bool) else self._is_no("true or false")

    def __index__(self) -> int:
        value = self.value
        return value if isinstance(value, int) and not isinstance(value, bool) else self._is_no("an integer")

    def __float__(self) -> float:
        value = self.value
        return self._is_no("a number") if value is None or isinstance(value, (str, bool)) else float(value)

    def __str__(self) -> str:
        return decode(self._module._core.print(self._handle))

    def __repr__(self) -> str:
        try:
            return f"({self}):{self.sort}"
        except Error as error:
            return f"<Term: {error}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        core = self._module._core
        return core is other._module._core and core.equal(self._handle, other._handle)

    def __hash__(self) -> int:
        return self._module._core.hash(self._handle)

    def __lt__(self, other: Term) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        order = self._module.compare(self, other)
        return order < 0 if order else hash(self) < hash(other)

    def __deepcopy__(self, memo: object) -> Self:
        return self
