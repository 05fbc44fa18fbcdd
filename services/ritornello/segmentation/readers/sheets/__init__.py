"""Charts that people type: ChordPro, chords over lyrics, bar charts and lists, alone or mixed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers.sheets.arrangement import arrange
from ritornello.segmentation.readers.sheets.chordpro import DIRECTIVE, ChordProReader
from ritornello.segmentation.readers.sheets.habits import observe
from ritornello.segmentation.readers.sheets.lyrics import sung_lines
from ritornello.segmentation.readers.sheets.numbers import in_letters
from ritornello.segmentation.readers.sheets.playing import play
from ritornello.segmentation.readers.sheets.shapes import find_doubling, undoubled
from ritornello.segmentation.readers.sheets.song import Song
from ritornello.segmentation.readers.sheets.songbook import song_starts
from ritornello.segmentation.readers.sheets.typed import TypedReader
from ritornello.segmentation.readers.timeline import Row as Row
from ritornello.segmentation.readers.timeline import assemble, each_piece, no_chords

MARKUP = r"\[/?(?:ch|tab)\]|</?(?:[biu]|pre|span)(?: [^<>\n]{0,200})?>"
FEWEST_SUNG_LINES = 3
WORDS_FOR_A_CHORD = 100
"""Text with more words than this for each chord is prose."""


def read(text: str, format: str = "") -> list[Chart | RitornelloError]:
    """`format` is that of the file, where the text was taken out of one."""
    limits.CHART_CHARACTERS.check(len(text))
    lines = re.sub(MARKUP, "", text).split("\n")
    chordpro = any(re.match(DIRECTIVE, line[:200]) for line in lines if "{" in line)
    starts = song_starts(lines)
    spans = zip(starts, [*starts[1:], len(lines)], strict=True)
    typed = [] if format else text.split("\n")

    def song(start: int, stop: int) -> Chart:
        chart = _read_song(lines[start:stop], start + 1, chordpro, format)
        return replace(chart, sheet=(start + 1, "\n".join(typed[start:stop])))

    return each_piece([partial(song, *span) for span in spans])


def _read_song(lines: Sequence[str], first: int, chordpro: bool, format: str) -> Chart:
    lines = in_letters(lines, first)
    if doubling := find_doubling(lines):
        lines = list(map(undoubled, lines))
    habits = observe(lines)
    reader = (ChordProReader if chordpro else TypedReader)(habits)
    for at, line in enumerate(checked(lines, 16)):
        if not (habits.double_spaced and not line.strip() and lines[at - 1].strip()):
            reader.take(first + at, line)
    song = reader.finish()
    if doubling:
        song.warn(
            "capo_shapes",
            "the chords in brackets are the same in another key, and were left out",
            first + doubling.line,
        )
        if song.capo == doubling.semitones:  # Those that are left sound as they are typed.
            song.capo = 0
    _refuse_prose(song)
    performance = play(song, arrange(song))
    sung = any(line.words and line.measures for stanza in song.stanzas for line in stanza.lines)
    once = {id(stanza): stanza for _, stanza in performance.stanzas}.values()
    worded = sum(len(stanza.words) for stanza in once) >= FEWEST_SUNG_LINES and performance.rows
    layout = "bar-chart" if performance.bars else "chords-over-lyrics" if sung else "list"
    chart = assemble(
        performance.rows,
        "quarters" if performance.bars else "positions",
        song.warnings,
        format=format or ("chordpro" if chordpro or habits.brackets == "[]" else layout),
        title=song.title[:200],
        # Beside a capo, some charts state the key that sounds and some that of the shapes. The chords can tell.
        key="" if song.capo else song.key,
        capo=song.capo,
        metre=song.metre,
        bars=performance.bars,
        headings=performance.headings,
        echoes=performance.echoes,
        lines=tuple(sung_lines(performance, lines, first, double_spaced=habits.double_spaced)) if worded else (),
    )
    return song.shifts.applied(chart)


def _refuse_prose(song: Song) -> None:
    chords = [typed for measure in song.written for typed in measure.slots if typed]
    words = sum(len(words.split()) for stanza in song.stanzas for words in stanza.words)
    if not chords:
        raise no_chords()
    if words > len(chords) * (WORDS_FOR_A_CHORD if len(set(chords)) > 1 else WORDS_FOR_A_CHORD / 10):
        raise no_chords("no chords found, or too few for so much text")
