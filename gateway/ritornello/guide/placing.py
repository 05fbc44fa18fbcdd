"""Puts rows on the music: the heaviest set of pins that keeps their order holds, and the rest are spread between."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.guide.pins import WEIGHTS, Pin
from ritornello.guide.ruler import Ruler
from ritornello.runtime.calls import checkpoint
from ritornello.v1.guide_pb2 import Placing

CELLS = 1024
"""The most stretches that are told apart when choosing pins, which keeps the work linear in the rows."""


class Window(NamedTuple):
    """What a row's pins leave of the piece."""

    start: float
    end: float
    pin: Pin | None = None
    """The most exact of them."""

    @property
    def exact(self) -> bool:
        return self.pin is not None and self.pin.kind in ("bars", "time")


def place(offered: list[list[Pin]], ruler: Ruler) -> list[Placing]:
    """A placing for each row, from the pins that it offers. `part` is left to the caller."""
    held = _held(offered, ruler)
    strays = {row: pin for row, pins in enumerate(offered) if (pin := _stray(pins, held[row]))}
    windows = [_window([strays[row]] if row in strays else pins, ruler) for row, pins in enumerate(held)]
    in_order = [row for row in range(len(offered)) if row not in strays]
    starts = dict(zip(in_order, _spread([windows[row] for row in in_order], ruler), strict=True))
    starts |= {row: pin.start for row, pin in strays.items()}
    following = dict(pairwise([*sorted(set(starts.values())), ruler.end]))
    return [_placing(starts[row], following[starts[row]], window, ruler) for row, window in enumerate(windows)]


def _held(offered: list[list[Pin]], ruler: Ruler) -> list[list[Pin]]:
    """The pins under the best path that never goes back (Viterbi)."""
    edges = sorted({ruler.start, *(edge for pins in offered for pin in pins for edge in (pin.start, pin.end))})
    edges = edges[:: -(-len(edges) // CELLS)]
    cells = np.arange(len(edges), dtype=np.int16)

    def covered(pin: Pin) -> range:
        return range(max(bisect_right(edges, pin.start) - 1, 0), bisect_left(edges, pin.end))

    best = np.zeros(len(edges))
    came_from = []
    for pins in offered:
        checkpoint()
        reached = np.maximum.accumulate(best)
        came_from.append(np.maximum.accumulate(np.where(np.diff(reached, prepend=-1) > 0, cells, 0)))
        gains = {pin.kind: np.zeros(len(edges)) for pin in pins}
        for pin in pins:
            span = covered(pin)
            gain = gains[pin.kind][span.start : span.stop]
            np.maximum(gain, pin.weight, out=gain)
        best = reached + sum(gains.values())
    cell = int(best.argmax())
    held = []
    for pins, before in zip(reversed(offered), reversed(came_from), strict=True):
        held.append([pin for pin in pins if cell in covered(pin)])
        cell = int(before[cell])
    return held[::-1]


def _stray(pins: list[Pin], held: list[Pin]) -> Pin | None:
    """A place named out of order. Bars outside the row's own part only look back or ahead, and do not count."""
    if any(pin.kind in ("bars", "time", "section") for pin in held):
        return None
    parts = [pin for pin in pins if pin.kind == "part"]
    named = (pin for pin in pins if pin.kind in ("bars", "time", "section"))
    return next((pin for pin in named if not parts or any(part.start <= pin.start < part.end for part in parts)), None)


def _window(pins: list[Pin], ruler: Ruler) -> Window:
    window = Window(ruler.start, ruler.end)
    for pin in sorted(pins, key=lambda pin: list(WEIGHTS).index(pin.kind)):
        start, end = max(window.start, pin.start), min(window.end, pin.end)
        if start < end and not window.exact:
            window = Window(start, end, window.pin or pin)
    return window


def _spread(windows: list[Window], ruler: Ruler) -> list[float]:
    """The first row to reach a window starts with it. The rows after it share the way to the next such row."""
    anchors: list[tuple[int, float]] = []
    for row, window in enumerate(windows):
        if not anchors or window.exact or window.start > anchors[-1][1]:
            anchors.append((row, window.start))
    starts: list[float] = []
    for (first, start), (stop, end) in pairwise([*anchors, (len(windows), ruler.end)]):
        anchor, between = windows[first], windows[first + 1 : stop]
        if between and between[-1].pin:
            end = min(end, between[-1].end)
        step = max(end - start, 0) / (stop - first)
        starts.append(start)
        for count, window in enumerate(between, 1):
            share = start + step * count
            if anchor.pin and anchor.pin.closed and anchor.end < end:
                share = anchor.end + (end - anchor.end) * (count - 1) / len(between)
            starts.append(max(ruler.snap(min(share, np.nextafter(window.end, -np.inf))), starts[-1]))
    return starts


def _placing(start: float, following: float, window: Window, ruler: Ruler) -> Placing:
    section, pin = ruler.section_at(start), window.pin
    end = min(following, pin.end if pin and pin.kind == "section" else ruler.piece.sections[section].end)
    if pin and window.exact and pin.closed:
        end = pin.end
    if pin and (start == window.start or pin.kind == "section"):
        basis, certainty = pin.kind, "stated" if pin.stated and start == pin.start else "likely"
    else:
        basis, certainty = "order", "rough"
    placing = Placing(start=start, end=end, section=section, basis=basis, certainty=certainty)
    if bars := ruler.bars_in(start, end):
        placing.first_bar, placing.last_bar = bars
    return placing
