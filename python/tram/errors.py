"""What the engine says of wrong input and of limits."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note. Lines and columns count from 1, and are None where there is no place."""

    severity: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    source_line: str | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.line else ""
        return place + ("note: " if self.severity == "note" else "") + self.message


class Error(Exception):
    """A call failed. The engine and its terms can still be used."""

    def __init__(self, cause: Diagnostic | str, notes: Sequence[Diagnostic] = ()) -> None:
        super().__init__(cause, notes)
        self._cause = Diagnostic("error", cause) if isinstance(cause, str) else cause
        self.message = self._cause.message
        self.file = self._cause.file
        self.line = self._cause.line
        self.column = self._cause.column
        self.source_line = self._cause.source_line
        self.notes = tuple(notes)
        self.transcript = ""  # what a load had written before it failed

    def __str__(self) -> str:
        return "\n".join(map(str, (self._cause, *self.notes)))


class OutOfRewrites(Error):
    """A call passed its max_rewrites."""


class OutOfTime(Error):
    """A call passed its timeout."""


class OutOfMemory(Error):
    """A call passed the engine's max_memory."""


class Cancelled(Error):
    """Engine.cancel ended a call."""


class SpecificationWarning(UserWarning):
    """The engine accepted something that is likely to be a mistake."""
