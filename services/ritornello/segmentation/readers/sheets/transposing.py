"""ChordPro's {transpose}, which holds from its line on."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import NamedTuple

from ritornello.music.chord_spellings import to_harte, transposed
from ritornello.segmentation.chart import Chart, Chord


class Shift(NamedTuple):
    line: int = 0
    semitones: int = 0
    flats: bool = False

    def of(self, typed: str) -> str:
        return transposed(typed, self.semitones, flats=self.flats) if self.semitones % 12 else typed


class Shifts:
    def __init__(self) -> None:
        self._by_line = [Shift()]
        self._outer: list[Shift] = []

    def obey(self, line: int, value: str) -> bool:
        """A number adds to the transposition, and no value undoes the last. False for any other value."""
        present = self._by_line[-1]
        if not value:
            self._by_line.append((self._outer.pop() if self._outer else Shift())._replace(line=line))
        elif stated := re.fullmatch(r"([-+]?\d{1,2})([sfk#b]?)", value):
            flats = stated[2] in ("f", "b") or (int(stated[1]) < 0 and stated[2] not in ("s", "#"))
            self._outer.append(present)
            self._by_line.append(Shift(line, present.semitones + int(stated[1]), flats))
        return self._by_line[-1] is not present

    def applied(self, chart: Chart) -> Chart:
        if len(self._by_line) == 1:
            return chart
        key = self._at(chart.chords[0].line).of(chart.key)
        return replace(chart, chords=tuple(map(self._moved, chart.chords)), key=key)

    def _at(self, line: int) -> Shift:
        return self._by_line[bisect_right(self._by_line, line, key=lambda shift: shift.line) - 1]

    def _moved(self, chord: Chord) -> Chord:
        shift = self._at(chord.line)
        label, typed = shift.of(chord.label), shift.of(chord.typed)
        if label == chord.label:
            return chord
        # A spelling that only the whole chart settles, such as Lam or H7, gives way to the label.
        return chord._replace(label=label, typed=typed if to_harte(typed) == label else "")
