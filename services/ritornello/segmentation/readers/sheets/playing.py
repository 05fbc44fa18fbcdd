"""Stanzas played through, repeats and all: in quarters if most chords stand in bars, and otherwise in positions."""

import functools
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ritornello.music.sections import fold_label, letter_of
from ritornello.runtime import limits
from ritornello.segmentation.chart import Bar, Heading
from ritornello.segmentation.readers.notation.repeats import unfold
from ritornello.segmentation.readers.sheets.song import Measure, Stanza
from ritornello.segmentation.readers.timeline import Row, spread


class Performance(NamedTuple):
    rows: list[Row]
    bars: tuple[Bar, ...]
    headings: tuple[Heading, ...]
    lyrics: tuple[int, ...]


def play(stanzas: list[Stanza]) -> Performance:
    measures, openings = _lay_out(stanzas)
    timed = 2 * sum(measure.barred for measure in measures) > len(measures)
    counted = {len(measure.slots) for measure in measures if len(measure.slots) > 1 and "" in measure.slots}
    usual = 3 if counted in ({3}, {6}) else 4
    rows: list[Row] = []
    lyrics: list[int] = []
    bars, headings, heard_in = [], [], _stanzas_heard_in(stanzas)
    now = 0.0
    heard = None
    sung = {at for at, stanza in openings.items() if stanza.words}
    for at in unfold(measures):
        measure = measures[at]
        if (stanza := openings.get(at)) and (stanza is not heard or at in sung or letter_of(stanza.cue.name)):
            heard = stanza
            if stanza.cue.name or at in sung:
                headings.append(Heading(now, stanza.cue.name))
        if timed:
            slots = [measure.slots[0] or (rows[-1][2] if rows else "N"), *measure.slots[1:]]
            bars.append(Bar(now, measure.number))
        else:
            slots = [typed for typed in measure.slots if typed]
        length = (measure.quarters or usual) if timed else len(slots)
        rows += spread(now, now + length, slots, measure.line)
        lyrics += [heard_in[at]] * (len(rows) - len(lyrics))
        now += length
        limits.CHORDS.check(len(rows))
    named = any(name for _, name in headings)
    return Performance(rows, tuple(bars), tuple(headings) if named else (), tuple(lyrics) if any(lyrics) else ())


def _stanzas_heard_in(stanzas: list[Stanza]) -> list[int]:
    """For each measure as laid out, the number of stanzas that have the words of its line."""

    @functools.cache
    def letters(words: str) -> str:
        return "".join(filter(str.isalpha, words.lower()))

    counts = Counter(line for stanza in stanzas for line in set(map(letters, stanza.words)) if line)
    heard = []
    for stanza in stanzas:
        times = [counts[letters(line.words)] or bool(line.words) for line in stanza.lines]
        around = [0, *times, 0] if len(times) > 1 else times * 3
        # One line that returns among new ones is a response within a verse.
        times = [min(own, max(before, after, 1)) for before, own, after in zip(around, times, around[2:], strict=False)]
        heard += [own for own, line in zip(times, stanza.lines, strict=True) for _ in line.measures] * stanza.cue.times
    return heard


def _lay_out(stanzas: list[Stanza]) -> tuple[list[Measure], dict[int, Stanza]]:
    """The measures end to end, and the stanza that starts at each index."""
    measures: list[Measure] = []
    openings, size = {}, 0
    for stanza in stanzas:
        first, *rest = stanza.measures
        limits.BARS.check(size := size + stanza.size * stanza.cue.times)
        name = stanza.cue.name
        first = replace(
            first, section=bool(name), coda=first.coda or (fold_label(name) == "outro" and "coda" in name.lower())
        )
        for _ in range(stanza.cue.times):
            openings[len(measures)] = stanza
            measures += [first, *rest]
    return measures, openings
