"""Positions in a movement, as bars, times, chords or moments."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from ritornello.guide.records import Movement, Section

COUNTED = {"beats": "beat", "quarters": "beat", "positions": "chord", "": "moment"}
POINT = r"(?:(\d{1,3}):([0-5]\d)|(\d{1,6}))"
UNIT = r"(?:(?:about|at|from) )?(?:(?:bars?|measures?|mm?|bb?|beats?|chords?|moments?)\.? ?)?"
TYPED = re.compile(rf"(?i){UNIT}{POINT}(?: *(?:[-–—]|to) *{POINT})?")
MOST_PASSES = 24
ALMOST_A_SECOND = 0.99


class Ruler:
    """For a movement that has sections."""

    def __init__(self, movement: Movement) -> None:
        self.piece, self.sections = movement.piece, movement.sections
        self.start, self.end = self.sections[0].start, self.sections[-1].end
        self.unit, self.bars = (self.piece.unit, self.piece.bars) if self.piece else ("", [])
        self.section_starts = [section.start for section in self.sections]
        self.bar_starts = [bar.start for bar in self.bars]
        self.chord_starts = [chord.start for chord in self.piece.chords] if self.piece else []
        self.has_written_bars = bool(self.piece and self.bars and not self.piece.is_recording)
        self._repeats_are_told = movement.style != "classical"

    @cached_property
    def steps(self) -> list[float]:
        """Where a row or a section may start."""
        return sorted({*(self.bar_starts or self.chord_starts or range(int(self.end))), *self.section_starts})

    @cached_property
    def first_passes(self) -> dict[float, float]:
        """For each step, the one at which its music is told: a repeat is told once, but a da capo is told again."""
        if self._repeats_are_told or not self.has_written_bars:
            return {step: step for step in self.steps}
        firsts: dict[tuple[str, int, bool], float] = {}
        found = {}
        for step in self.steps:
            bar = self.bars[_last_up_to(self.bar_starts, step)]
            music = self.section_of(step).label, bar.number, bar.start == step
            found[step] = firsts.setdefault(music, step)
        return found

    def is_repeat(self, section: int) -> bool:
        start, end = self.sections[section][:2]
        return all(self.first_passes[step] != step for step in self.steps_in(start, end))

    def section_at(self, position: float) -> int:
        return _last_up_to(self.section_starts, position)

    def section_of(self, position: float) -> Section:
        return self.sections[self.section_at(position)]

    def snap(self, position: float) -> float:
        return self.steps[_last_up_to(self.steps, position)]

    def step_after(self, position: float) -> float:
        index = bisect_right(self.steps, position)
        return self.steps[index] if index < len(self.steps) else self.end

    def steps_in(self, start: float, end: float) -> list[float]:
        return self.steps[bisect_left(self.steps, start) : bisect_left(self.steps, end)]

    def chords_in(self, start: float, end: float) -> range:
        return range(_last_up_to(self.chord_starts, start), bisect_left(self.chord_starts, end))

    def bars_in(self, start: float, end: float) -> tuple[int, int] | None:
        """The first and the highest bar number, for a repeat may lead back."""
        bars = self.bars[_last_up_to(self.bar_starts, start) : bisect_left(self.bar_starts, end)]
        return (bars[0].number, max(bar.number for bar in bars)) if bars else None

    def passes(self, first: int, last: int) -> list[tuple[float, float]]:
        """The stretches in which these bars are played."""
        stretches, ends = [], self._passes.get(last, [])
        for start in self._passes.get(first, [])[:MOST_PASSES]:
            stretches.append((start, self.step_after(next(iter(ends[bisect_left(ends, start) :][:1]), start))))
        return stretches

    def point(self, position: float) -> str:
        """Such as "bar 14", "1:05" or "chord 9"."""
        if self.has_written_bars:
            return f"bar {self.bars[_last_up_to(self.bar_starts, position)].number}"
        return minutes(position) if self.unit == "seconds" else f"{COUNTED.get(self.unit, 'beat')} {int(position) + 1}"

    def stretch(self, start: float, end: float) -> str:
        """Such as "bars 14–17", "1:05–1:20" or "chords 9–16"."""
        if self.unit == "seconds" and not self.has_written_bars:
            return f"{minutes(start)}–{minutes(end)}"
        counted = "bar" if self.bars else COUNTED.get(self.unit, "beat")
        first, last = self.bars_in(start, end) or (int(start) + 1, round(end))
        return f"{counted}s {first}–{last}" if last > first else f"{counted} {first}"

    def read(self, typed: str, position_at: Callable[[float], float | None]) -> tuple[float, float] | None:
        """The opposite of `stretch`. None for what is no stretch of this piece. `position_at` takes seconds."""
        if not (found := TYPED.fullmatch(typed.strip())):
            return None
        ends = [found.groups()[:3], found.groups()[3:] if any(found.groups()[3:]) else found.groups()[:3]]
        first, last = (int(number) if number else 60 * int(whole) + int(rest) for whole, rest, number in ends)
        if last < first:
            return None
        if found[1] and self.unit != "seconds":
            # A time is shown without its fraction, so the last moment of that second is meant.
            if (since := position_at(first + ALMOST_A_SECOND)) is None:
                return None
            return self.snap(since), self.step_after(max(since, position_at(last - ALMOST_A_SECOND) or 0))
        if self.has_written_bars and not found[1]:
            return next(iter(self.passes(first, last)), None) if last in self._passes else None
        start, end = (first, max(last, self.step_after(first))) if self.unit == "seconds" else (first - 1, last)
        return (max(start, self.start), min(end, self.end)) if 0 <= start < self.end and end > self.start else None

    @cached_property
    def _passes(self) -> dict[int, list[float]]:
        starts = defaultdict(list)
        for bar in self.bars:
            starts[bar.number].append(bar.start)
        return starts


def minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _last_up_to(starts: list[float], position: float) -> int:
    return max(bisect_right(starts, position) - 1, 0)
