"""When each position of a movement is heard."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ritornello.guide.records import Movement, Recording, Row, Section, Tap
from ritornello.guide.ruler import Ruler

PACES = {"seconds": 1.0, "beats": 0.5, "quarters": 0.5, "positions": 2.0, "": 10.0}
"""Seconds for each unit until a recording is timed: 120 beats a minute, a bar for a chord, or time to read a row."""
HAIR = 1e-6


class Stretch(NamedTuple):
    """Positions that pass at an even pace."""

    start: float
    end: float
    since: float
    until: float

    def seconds(self, position: float) -> float:
        share = min(max((position - self.start) / (self.end - self.start), 0), 1)
        return round(self.since + share * (self.until - self.since), 3)


class Clock:
    def __init__(self, movement: Movement) -> None:
        self.is_assumed = not movement.recording.taps and not (movement.piece and movement.piece.unit == "seconds")
        self._is_authors = bool(movement.recording.taps) and not any(movement.recording[:2])
        self._runs: list[list[Stretch]] = []
        for stretch in _stretches(movement):
            if not self._runs or abs(self._runs[-1][-1].end - stretch.start) > HAIR:
                self._runs.append([])
            self._runs[-1].append(stretch)

    def heard(self, start: float, end: float) -> Iterator[tuple[float, float]]:
        """Each time that any of these positions are played, in seconds."""
        for run in self._runs:
            if start < run[-1].end - HAIR and end > run[0].start + HAIR:
                first = max(bisect_right(run, start, key=lambda each: each.start) - 1, 0)
                last = max(bisect_left(run, end, key=lambda each: each.start) - 1, 0)
                yield run[first].seconds(start), run[last].seconds(end)

    def first_heard(self, start: float, end: float) -> float | None:
        return None if self.is_assumed else next((since for since, _ in self.heard(start, end)), None)

    def position_at(self, seconds: float) -> float | None:
        for start, end, since, until in (stretch for run in self._runs for stretch in run):
            if since <= seconds < until:
                return start + (seconds - since) / (until - since) * (end - start)
        return None

    def told(self, row: Row, section: Section) -> int | None:
        """The row's own time, while its author's times keep the clock. It holds for one playing of its section."""
        if row.seconds is None or not self._is_authors:
            return None
        return row.seconds if any(since <= row.seconds < until for since, until in self.heard(*section[:2])) else None


def pace(movement: Movement) -> float:
    return PACES.get(movement.piece.unit if movement.piece else "", 1.0)


def followed(movement: Movement, name: str, stretches: Iterable[Stretch]) -> Recording:
    """A repeat is tapped at the positions of its first time, so that its rows are heard again."""
    ruler, taps, until = Ruler(movement), [], 0.0
    for start, end, since, until in stretches:  # noqa: B007
        shift = ruler.first_passes[step := ruler.snap(start)] - step
        taps.append(Tap(start + shift, since, end + shift))
    return Recording(name, 0, (*taps, Tap(ruler.end, until, ruler.end)))


def of_authors(movement: Movement) -> Recording:
    """The times of the rows, as far as the music moves on with them or goes back to repeat a section."""
    starts, taps = {section.start for section in movement.sections}, list[Tap]()
    for seconds, place in sorted((row.seconds, row.place) for row in movement.rows if row.seconds is not None):
        repeats = movement.style == "classical" and place.certainty == "stated" and place.start in starts
        if not taps or (seconds > taps[-1].seconds and (place.start > taps[-1].position or repeats)):
            taps.append(Tap(place.start, seconds))
    return Recording(taps=tuple(taps)) if len(taps) > 1 else Recording()


def _stretches(movement: Movement) -> Iterator[Stretch]:
    """After a tap the music runs to the next one, or, if that goes back for a repeat, to the end of its section."""
    ends, (_, duration, taps) = [section.end for section in movement.sections], movement.recording
    if ends and not taps:
        timed = not duration or (movement.piece and movement.piece.unit == "seconds")
        yield Stretch(0, ends[-1], 0, ends[-1] * pace(movement) if timed else duration)
    elif ends:
        onward = [(tap, later) for tap, later in pairwise(taps) if later.position > tap.position]
        so_far = sum(b.seconds - a.seconds for a, b in onward) / max(sum(b.position - a.position for a, b in onward), 1)
        last = Tap(ends[-1], duration or taps[-1].seconds + so_far * (ends[-1] - taps[-1].position))
        for tap, later in pairwise([*taps, last]):
            own_end = ends[min(bisect_right(ends, tap.position), len(ends) - 1)]
            end = tap.end if tap.end is not None else later.position if later.position > tap.position else own_end
            if end > tap.position and later.seconds > tap.seconds:
                yield Stretch(tap.position, end, tap.seconds, later.seconds)
