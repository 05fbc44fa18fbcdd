"""Positions in a piece, as bars, times or chords."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from ritornello.v1.segmentation_pb2 import Segmentation

COUNTED = {"beats": "beat", "quarters": "beat", "positions": "chord"}


class Ruler:
    def __init__(self, piece: Segmentation) -> None:
        self.piece = piece
        self.start, self.end = piece.chords[0].start, piece.chords[-1].end
        self.chord_starts = [chord.start for chord in piece.chords]
        self.section_starts = [section.start for section in piece.sections]
        self.bar_starts = [bar.start for bar in piece.bars]
        self.bar_numbers = [bar.number for bar in piece.bars]
        self.steps = sorted({*(self.bar_starts or self.chord_starts), *self.section_starts})
        """Where a row may start."""
        self._passes = defaultdict(list)
        for index, number in enumerate(self.bar_numbers):
            self._passes[number].append(index)

    def section_at(self, position: float) -> int:
        return _last_up_to(self.section_starts, position)

    def snap(self, position: float) -> float:
        return self.steps[_last_up_to(self.steps, position)]

    def step_after(self, position: float) -> float:
        index = bisect_right(self.steps, position)
        return self.steps[index] if index < len(self.steps) else self.end

    def sections_in(self, start: float, end: float) -> range:
        return range(self.section_at(start), bisect_left(self.section_starts, end))

    def chords_in(self, start: float, end: float) -> range:
        return range(_last_up_to(self.chord_starts, start), bisect_left(self.chord_starts, end))

    def bars_in(self, start: float, end: float) -> tuple[int, int] | None:
        """The first and the highest bar number, for a repeat may lead back."""
        numbers = self.bar_numbers[_last_up_to(self.bar_starts, start) : bisect_left(self.bar_starts, end)]
        return (numbers[0], max(numbers)) if numbers else None

    def passes(self, first: int, last: int, most: int) -> list[tuple[float, float]]:
        """The stretches in which these bars are played."""
        stretches = []
        for index in self._passes.get(first, [])[:most]:
            ends = self._passes.get(last, [])
            final = next(iter(ends[bisect_left(ends, index) :][:1]), index)
            stretches.append((self.bar_starts[index], self.step_after(self.bar_starts[final])))
        return stretches

    def point(self, position: float) -> str:
        """Such as "bar 14", "1:05" or "chord 9"."""
        if self.bar_starts:
            return f"bar {self.bar_numbers[_last_up_to(self.bar_starts, position)]}"
        if self.piece.unit == "seconds":
            return minutes(position)
        return f"{COUNTED.get(self.piece.unit, 'beat')} {int(position) + 1}"

    def stretch(self, start: float, end: float) -> str:
        """Such as "bars 14–17", "1:05–1:20" or "chords 9–16"."""
        if self.piece.unit == "seconds" and not self.bar_starts:
            return f"{minutes(start)}–{minutes(end)}"
        counted = "bar" if self.bar_starts else COUNTED.get(self.piece.unit, "beat")
        first, last = self.bars_in(start, end) or (int(start) + 1, round(end))
        return f"{counted}s {first}–{last}" if last > first else f"{counted} {first}"


def minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _last_up_to(starts: list[float], position: float) -> int:
    return max(bisect_right(starts, position) - 1, 0)
