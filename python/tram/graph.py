"""A search's states and transitions, and their picture.

A search is breadth first, so each state goes in the row for its distance from the start, in the order in which it was
found. That keeps the transitions that found new states from crossing.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from html import escape

from .events import Event, EventKind

# In pixels, for a monospaced font of 12.
CHARACTER = 7.3
BOX_HEIGHT = 26
ROW_HEIGHT = 90
GAP = 44
LONGEST_LABEL = 40  # characters


class GraphIsFull(Exception):
    """Ends the search that is being recorded."""


@dataclass(frozen=True)
class Transition:
    origin: int
    target: int
    label: str | None


@dataclass(frozen=True)
class Box:
    x: float  # of its centre
    y: float
    width: float


class Graph:
    """`states` has the text of each by its number, from the start's 0. Unless `complete`, the search goes further."""

    def __init__(self, max_states: int) -> None:
        self.states: list[str] = []
        self.transitions: list[Transition] = []
        self._taken: set[Transition] = set()  # a search that pauses takes its last transitions again
        self.solutions: set[int] = set()
        self.complete = False
        self._max_states = max_states
        self._search: int | None = None

    def _add(self, event: Event) -> None:
        self._search = event.search if self._search is None else self._search
        if event.search != self._search:
            return
        if event.kind == EventKind.SOLUTION:
            self.solutions.add(event.state)
        elif event.kind == EventKind.TRANSITION:
            transition = Transition(event.origin, event.state, event.subject)
            if transition not in self._taken:
                self._taken.add(transition)
                self.transitions.append(transition)
        elif event.state >= self._max_states:
            raise GraphIsFull
        elif event.state == len(self.states):
            self.states.append(str(event.term))

    def _lay_out(self) -> tuple[dict[int, Box], float, float]:
        """Each state's box, and the width and the height of all."""
        depths = {0: 0}
        for transition in self.transitions:
            depths.setdefault(transition.target, depths[transition.origin] + 1)
        rows: dict[int, dict[int, float]] = defaultdict(dict)
        for state, text in enumerate(self.states):
            rows[depths.get(state, 0)][state] = len(shorten(text)) * CHARACTER + 16
        lengths = {depth: sum(row.values()) + GAP * (len(row) - 1) for depth, row in rows.items()}
        width = max(lengths.values(), default=0) + 6 * GAP
        boxes = {}
        for depth, row in rows.items():
            left = (width - lengths[depth]) / 2
            for state, size in row.items():
                boxes[state] = Box(left + size / 2, (depth + 0.6) * ROW_HEIGHT, size)
                left += size + GAP
        return boxes, width, (len(rows) + 0.3) * ROW_HEIGHT

    def svg(self) -> str:
        """A picture, in which the solutions are green. A long state is cut short, and shown whole under the pointer."""
        boxes, width, height = self._lay_out()
        labels: dict[tuple[int, int], dict[str, None]] = defaultdict(dict)
        for transition in self.transitions:
            labels[transition.origin, transition.target][transition.label or ""] = None
        parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
                 f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="monospace" font-size="12" text-anchor="middle">',
                 '<marker id="tram-arrow" markerWidth="9" markerHeight="8" refX="9" refY="4" orient="auto">'
                 '<path d="M0 0L9 4L0 8z" fill="gray"/></marker><rect width="100%" height="100%" fill="white"/>']
        parts += [draw_edge(boxes[origin], boxes[target], ", ".join(filter(None, names)))
                  for (origin, target), names in labels.items()]
        parts += [draw_state(box, self.states[state], state in self.solutions) for state, box in boxes.items()]
        if not self.complete:
            parts.append(f'<text x="{width / 2:.0f}" y="{height - 8:.0f}">the first {len(self.states)} states</text>')
        return "\n".join([*parts, "</svg>"])

    def _repr_svg_(self) -> str:
        return self.svg()


def shorten(text: str) -> str:
    return text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL - 1] + "…"


def as_xml(text: str) -> str:
    """XML has no way to write most control characters."""
    return escape(re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))


def draw_state(box: Box, text: str, is_solution: bool) -> str:
    colours = 'fill="honeydew" stroke="green" stroke-width="2"' if is_solution else 'fill="white" stroke="black"'
    return (f'<g class="state"><title>{as_xml(text)}</title><rect x="{box.x - box.width / 2:.0f}" '
            f'y="{box.y - BOX_HEIGHT / 2:.0f}" width="{box.width:.0f}" height="{BOX_HEIGHT}" rx="6" {colours}/>'
            f'<text x="{box.x:.0f}" y="{box.y + 4:.0f}">{as_xml(shorten(text))}</text></g>')


def draw_edge(origin: Box, target: Box, label: str) -> str:
    """A cubic curve: down to the next row, over the top within one, round the right to an earlier, or a loop."""
    half = BOX_HEIGHT / 2
    if target is origin:
        corner = complex(origin.x - origin.width / 2, origin.y - half)
        start, end, bend = corner + 10j, corner + 12, -20 - 20j
    elif target.y > origin.y:
        start, end, bend = complex(origin.x, origin.y + half), complex(target.x, target.y - half), 0j
    elif target.y == origin.y:
        side = 8 if target.x >= origin.x else -8
        start, end = complex(origin.x + side, origin.y - half), complex(target.x - side, target.y - half)
        bend = -34j if side > 0 else -20j
    else:
        start, end = complex(origin.x + origin.width / 2, origin.y), complex(target.x + target.width / 2, target.y)
        bend = complex(min((origin.y - target.y) / 3, 2.5 * GAP))
    points = [start, (2 * start + end) / 3 + bend, (start + 2 * end) / 3 + bend, end]
    first, *rest = (f"{point.real:.0f} {point.imag:.0f}" for point in points)
    middle = (start + end) / 2 + bend * 0.75
    return (f'<g class="transition"><path d="M{first}C{" ".join(rest)}" fill="none" stroke="gray" '
            f'marker-end="url(#tram-arrow)"/><text x="{middle.real:.0f}" y="{middle.imag:.0f}" fill="navy" '
            f'font-size="10">{as_xml(shorten(label))}</text></g>')
