"""The Python side of the engine's callbacks, which turns bytes into text and a status into an exception."""

import codecs
import errno
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any, NoReturn

from .errors import Cancelled, Diagnostic, Error, OutOfMemory, OutOfRewrites, OutOfTime, SpecificationWarning
from .events import Event, EventKind

NUL = b"\xc0\x80"  # TRAM_NUL
SEVERITIES = ("error", "warning", "note")
FAILURES: dict[int, type[Error]] = {1: Error, 2: OutOfRewrites, 3: OutOfTime, 4: OutOfMemory, 5: Cancelled}

Reader = Callable[[str], str | bytes]
Saver = Callable[[str, str], object]
RawDiagnostic = tuple[int, bytes, bytes | None, int, int, bytes | None]


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    return text.encode("utf-8", "surrogateescape").replace(b"\0", NUL)


def decode(text: bytes) -> str:
    return text.replace(NUL, b"\0").decode("utf-8", "surrogateescape")


def decode_optional(text: bytes | None) -> str | None:
    return None if text is None else decode(text)


def group_diagnostics(raw: list[RawDiagnostic]) -> list[list[Diagnostic]]:
    """Each error or warning, with the notes that follow it."""
    groups: list[list[Diagnostic]] = []
    for severity, message, file, line, column, source_line in raw:
        if SEVERITIES[severity] != "note" or not groups:
            groups.append([])
        groups[-1].append(Diagnostic(SEVERITIES[severity], decode(message), decode_optional(file),
                                     line or None, column if line else None, decode_optional(source_line)))
    return groups


def depth_in_package() -> int:
    """How many frames, from the caller's outwards, are this package's. A warning is shown at the next."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
    return sum(1 for _ in takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames))


class Host:
    def __init__(self, read: Reader | None = None, write: Callable[[str], object] | None = None,
                 observe: Callable[[Event], object] | None = None, save: Saver | None = None) -> None:
        self._save = save
        self._read = read
        self._write = write
        self._observe = observe
        # A part of the transcript may end within a character.
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")

    def write(self, part: bytes) -> None:
        if self._write:
            self._write(self._decoder.decode(part))

    def read(self, path: bytes) -> bytes | int:
        try:
            text = self._read(os.fsdecode(path)) if self._read else Path(os.fsdecode(path)).read_bytes()
        except OSError as error:
            return error.errno or errno.ENOENT
        except KeyError:
            return errno.ENOENT
        return text if isinstance(text, bytes) else encode(text)

    def save(self, path: bytes, text: bytes) -> bool:
        if self._save:
            self._save(os.fsdecode(path), decode(text))
        return self._save is not None

    def observe(self, kind: int, texts: tuple[bytes | None, ...], numbers: tuple[Any, ...]) -> None:
        fields: tuple[Any, ...] = (*map(decode_optional, texts), *numbers)
        if self._observe:
            self._observe(Event(EventKind(kind), *fields))

    def refuse(self, reason: str) -> NoReturn:
        raise Error(reason)

    def conclude(self, status: int, raw: list[RawDiagnostic] | None, exception: BaseException | None) -> None:
        """Issues a call's warnings, and raises what ended it, if anything did."""
        groups = group_diagnostics(raw or [])
        for first, *notes in groups:
            if first.severity == "warning":
                warnings.warn("\n".join(map(str, (first, *notes))), SpecificationWarning, depth_in_package() + 1)
        failure = FAILURES.get(status, Error)
        # A limit that is met inside an operator's function fails its next call, but the limit is the cause.
        errors = [group for group in groups if group[0].severity == "error"]
        is_limit = errors and failure in (OutOfRewrites, OutOfTime, OutOfMemory)
        if exception and not (type(exception) is Error and is_limit):
            raise exception
        if status and not errors:
            raise failure("the engine could not go on")
        if status:
            cause, *notes = errors[0 if failure is Error else -1]
            raise failure(cause, notes)
