"""When each position of a piece is heard."""

from itertools import pairwise
from typing import NamedTuple

from ritornello.v1.guide_pb2 import Movement, Tap

PACES = {"seconds": 1.0, "beats": 0.5, "quarters": 0.5, "positions": 2.0, "": 10.0}
"""Seconds for each unit until a recording is tapped: 120 beats a minute, a bar for a chord, or time to read a row."""


class Stretch(NamedTuple):
    """Positions that pass at an even pace."""

    start: float
    end: float
    since: float
    until: float

    def seconds(self, position: float) -> float:
        return self.since + (position - self.start) / (self.end - self.start) * (self.until - self.since)


def pace(movement: Movement) -> float:
    return PACES.get(movement.segmentation.unit, 1.0)


def stretches(movement: Movement) -> list[Stretch]:
    """After a tap the music runs to the next one, or, if that goes back for a repeat, to the end of its section."""
    ends = [section.end for section in movement.segmentation.sections or movement.told_form]
    recording = movement.recording
    if not ends:
        return []
    if not recording.taps:
        timed = movement.segmentation.unit == "seconds" or not recording.duration
        return [Stretch(0, ends[-1], 0, ends[-1] * pace(movement) if timed else recording.duration)]
    found = []
    for tap, later in pairwise([*recording.taps, Tap(position=ends[-1], seconds=recording.duration)]):
        own_end = next((end for end in ends if end > tap.position), tap.position)
        end = later.position if later.position > tap.position else own_end
        if end > tap.position and later.seconds > tap.seconds:
            found.append(Stretch(tap.position, end, tap.seconds, later.seconds))
    return found
