"""What the commands of a text did, as data. tram.h says which fields each kind of event sets."""

from dataclasses import dataclass
from enum import IntFlag


class EventKind(IntFlag):
    RESULT = 1
    STATE = 2
    SOLUTION = 4
    TRANSITION = 8
    EQUATION_COST = 16
    OPERATOR_COST = 32
    PASSAGE = 64
    PULSE = 128
    SEARCH = 256
    TRANSITION_COST = 512
    COUNTEREXAMPLE = 1024
    PARTITION = 2048
    PROCESS = 4096


@dataclass(frozen=True)
class Event:
    kind: EventKind
    file: str | None
    module: str | None
    subject: str | None
    term: str | None
    sort: str | None
    line: int
    column: int
    count: int
    seconds: float
    search: int
    state: int
    origin: int
    memory: int
    states: int
    transitions: int
    depth: int
    tuples: int
    lookups: int
    touched: int
    moves: int
    start: float
