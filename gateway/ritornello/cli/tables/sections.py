"""A segmentation as a table, with the chords as they were typed."""

import itertools
import shutil
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ritornello.cli.terminal import printable
from ritornello.exports.sections import facts_of, form_in_words
from ritornello.v1.segmentation_pb2 import Chord, Section, Segmentation, Theme

NARROWEST = 36
GLUE = "\u00a0"
SPANS = {"seconds": "Time", "beats": "Beats", "quarters": "Quarters", "positions": "Nos."}


def table(result: Segmentation) -> bytes:
    chords, bars = list(result.chords), [bar.start for bar in result.bars]
    numbers = [bar.number for bar in result.bars]
    starts, ends = [chord.start for chord in chords], [chord.end for chord in chords]
    in_bars = bool(bars) and result.unit != "seconds"
    rows = [("Bars" if in_bars else SPANS[result.unit], "Section", "", "Sure")]

    def span_of(part: Section | Theme) -> str:
        played = numbers[max(bisect_right(bars, part.start) - 1, 0) : bisect_left(bars, part.end)]
        written = f"  bars {_runs(played)}" if bars and result.timings else ""
        return _runs(played) if in_bars else _span(part, result.unit) + written

    shown: list[Section | Theme | None] = []
    for section in result.sections:
        themes = [theme for theme in result.themes if section.start <= theme.start < section.end]
        label = "section" if section.label == "other" else section.label
        rows.append((span_of(section), label, section.letter, f"{section.confidence:.0%}"))
        rows += [(f"  {span_of(theme)}", f"  {theme.label}", "", "") for theme in themes]
        shown += [None if themes else section, *themes]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    leads = ["".join(cell.ljust(width + 2) for cell, width in zip(row, widths, strict=True)) for row in rows]
    width = max(shutil.get_terminal_size((100, 24)).columns, len(leads[0]) + NARROWEST)
    lines = [_heading(result), *filter(None, [form_in_words(result)]), "", f"{leads[0]}Chords"]
    for part, lead in zip(shown, leads[1:], strict=True):
        within = chords[bisect_right(ends, part.start) : bisect_left(starts, part.end)] if part else []
        text = _in_bars(within, bars) if bars and part else _in_a_row(within, merge=result.unit != "positions")
        wrapped = textwrap.wrap(
            text, width, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
        )
        lines += [line.replace(GLUE, " ") for line in wrapped or [lead.rstrip()]]
    return printable("\n".join(lines) + "\n").encode()


def _heading(result: Segmentation) -> str:
    name = f"{result.title} ({result.name})" if result.title and result.name else result.title or result.name
    return " · ".join(filter(None, [name, *facts_of(result)]))


def _runs(numbers: Sequence[int]) -> str:
    """Bar numbers as played, such as `33, 18–32, 34` across a repeat."""
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(names if len(names) <= 3 else [names[0], "…", names[-1]])


def _span(section: Section | Theme, unit: str) -> str:
    if unit == "seconds":
        return "–".join(f"{round(time) // 60}:{round(time) % 60:02}" for time in (section.start, section.end))
    return f"{section.start + (unit == 'positions'):g}–{section.end:g}"


def _in_bars(chords: Sequence[Chord], bars: Sequence[float]) -> str:
    by_bar = itertools.groupby(chords, lambda chord: bisect_right(bars, chord.start))
    return " ".join(GLUE.join(["|", *map(_name, bar)]) for _, bar in by_bar) + f"{GLUE}|"


def _in_a_row(chords: Sequence[Chord], *, merge: bool) -> str:
    """In a timed file, equal rows are one chord that is held."""
    names = map(_name, chords)
    return " ".join((name for name, _ in itertools.groupby(names)) if merge else names)


def _name(chord: Chord) -> str:
    name = chord.typed or chord.label
    return name + (f"{GLUE}[{chord.roman}]" if chord.roman else "")
