"""tram, a term-rewriting engine.

    engine = tram.Engine()
    engine.load("mod! M { pr(NAT) op f : Nat -> Nat  eq f(N:Nat) = N * 7 . }")
    assert int(engine.module("M").parse("f(6)").reduce()) == 42
"""

from . import _core
from .engine import Engine
from .errors import Cancelled, Diagnostic, Error, OutOfMemory, OutOfRewrites, OutOfTime, SpecificationWarning
from .events import Event, EventKind
from .graph import Graph, Transition
from .solutions import Search, Solution, Solutions
from .terms import Attribute, Kind, Module, Operator, Passage, Sort, Term

__version__ = _core.version

__all__ = [
    "Attribute", "Cancelled", "Diagnostic", "Engine", "Error", "Event", "EventKind", "Graph", "Kind", "Module",
    "Operator", "OutOfMemory", "OutOfRewrites", "OutOfTime", "Passage", "Search", "Solution", "Solutions", "Sort",
    "SpecificationWarning", "Term", "Transition",
]
