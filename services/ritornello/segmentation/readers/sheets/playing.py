"""Stanzas played through, repeats and all: in quarters if most chords stand in bars, and otherwise in positions."""

from dataclasses import replace
from typing import NamedTuple

from ritornello.music.sections import fold_label, letter_of
from ritornello.runtime import limits
from ritornello.segmentation.chart import Bar, Heading
from ritornello.segmentation.readers.notation.repeats import NO_SEGNO, unfold, without_segno
from ritornello.segmentation.readers.sheets.song import Measure, Song, Stanza
from ritornello.segmentation.readers.timeline import Row, spread


class Performance(NamedTuple):
    rows: list[Row]
    bars: tuple[Bar, ...]
    headings: tuple[Heading, ...]
    echoes: tuple[Heading, ...]
    stanzas: list[tuple[int, Stanza]]
    """Each with the row at which it is begun."""


def play(song: Song, stanzas: list[Stanza]) -> Performance:
    measures, openings = _lay_out(stanzas)
    if (lost := without_segno(measures)) is not None:
        song.warn("no_segno", NO_SEGNO, measures[lost].line)
    timed = 2 * sum(measure.barred for measure in measures) > len(measures)
    counted = {len(measure.slots) for measure in measures if len(measure.slots) > 1 and "" in measure.slots}
    usual = 3 if counted in ({3}, {6}) else 4
    pickup = len(song.written) > 1 and 0 < song.written[0].quarters < song.written[1].quarters
    rows: list[Row] = []
    bars, headings, echoes, begun = [], [], [], []
    now = 0.0
    heard = None
    sung = {at for at, stanza in openings.items() if stanza.words}
    for at in unfold(measures):
        measure = measures[at]
        if (stanza := openings.get(at)) and (stanza is not heard or at in sung or letter_of(stanza.cue.name)):
            heard = stanza
            begun.append((len(rows), stanza))
            if stanza.cue.name or at in sung:
                headings.append(Heading(now, stanza.cue.name))
            if stanza.cue.like:
                echoes.append(Heading(now, stanza.cue.like))
        if timed:
            slots = [measure.slots[0] or (rows[-1][2] if rows else "N"), *measure.slots[1:]]
            bars.append(Bar(now, measure.number - pickup))
        else:
            slots = [typed for typed in measure.slots if typed]
        length = (measure.quarters or usual) if timed else len(slots)
        rows += spread(now, now + length, slots, measure.line)
        now += length
        limits.CHORDS.check(len(rows))
    named = any(name for _, name in headings)
    return Performance(rows, tuple(bars), tuple(headings) if named else (), tuple(echoes), begun)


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
        start = len(measures)
        for _ in range(stanza.cue.times):
            openings[len(measures)] = stanza
            measures += [first, *rest]
        if stanza.cue.segno:
            measures[start] = replace(first, segno=True)
        if stanza.cue.then:
            measures[-1] = replace(measures[-1])
            measures[-1].direct(stanza.cue.then)
    return measures, openings
