"""From the rows that a reader found to chords that follow one another without gap or overlap."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from ritornello.music.chord_dialects import read_together
from ritornello.music.harte import NO_CHORD, UNKNOWN
from ritornello.runtime import limits
from ritornello.runtime.batches import WHOLE_CALL
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Code, Notice, Place, RitornelloError
from ritornello.segmentation.chart import Chart, Chord

Row = tuple[float, float, str, int]
"""Start, end, the chord as typed, and its line."""

FORMATS_READ = (
    "Ritornello reads .lab, CSV, JAMS, McGill salami, ChordPro, chords over lyrics, bar charts, lists of chords, "
    "MusicXML, ABC, iReal Pro, RomanText and MIDI"
)
ROUNDING = 0.005
"""A gap or overlap no longer than this comes from rounded times, and is closed without a word."""
LATEST = 1e9
MOST_WARNINGS = 100


def no_chords(reason: str = "no chords found") -> RitornelloError:
    return RitornelloError(f"{reason}; {FORMATS_READ}")


def assemble(rows: Sequence[Row], unit: str, warnings: Iterable[Notice] = (), **fields: Any) -> Chart:
    """The chart of `rows`, with the other `fields` of a Chart."""
    limits.CHORDS.check(len(rows))
    chords, odd = label_rows(rows)
    if odd and 2 * sum(chord.label == UNKNOWN != chord.typed for chord in chords) > len(chords):
        first = next(chord for chord in chords if chord.label == UNKNOWN != chord.typed)
        reason = f"no chords found, or too few: most entries are something else, such as {first.typed[:40]!r}"
        raise RitornelloError(no_chords(reason).message, place=Place(line=first.line))
    tidied, repairs = tidy(chords)
    notices = sorted(dict.fromkeys([*warnings, *odd, *repairs]), key=lambda notice: notice.place)
    if len(notices) > MOST_WARNINGS:
        notices[MOST_WARNINGS:] = [Notice("more_warnings", f"and {len(notices) - MOST_WARNINGS:,} more warnings")]
    return Chart(tidied, unit, warnings=tuple(notices), **fields)


def until_next(rows: Iterable[Row], end: float = 0) -> list[Row]:
    """Let each row last until the next starts.

    A closing N only marks the end. Any other last chord lasts until `end`, or else as long as the others mostly do.
    """
    ordered = sorted((row for row in rows if math.isfinite(row[0])), key=lambda row: row[0])
    closed = [(start, after[0], typed, line) for (start, _, typed, line), after in pairwise(ordered)]
    if not ordered or (closed and ordered[-1][2].lower() in ("n", "end")):
        return closed
    lengths = sorted(stop - start for start, stop, _, _ in closed if stop > start) or [1.0]
    start, _, typed, line = ordered[-1]
    return [*closed, (start, end if end > start else start + lengths[len(lengths) // 2], typed, line)]


def spread(start: float, end: float, slots: Sequence[str], line: int) -> list[Row]:
    """Rows for chords that share a span equally. An empty slot prolongs the chord before it."""
    struck = [at for at, typed in enumerate(slots) if typed]
    edges = [start + (end - start) * at / len(slots) for at in struck] + [end]
    return [(*span, slots[at], line) for span, at in zip(pairwise(edges), struck, strict=True)]


def label_rows(rows: Sequence[Row]) -> tuple[list[Chord], list[Notice]]:
    """Spell the rows of one chart in Harte. A chord that cannot be read becomes X."""
    readings = read_together({row[2] for row in rows})
    labels = {typed: reading.label or UNKNOWN for typed, reading in readings.items()}
    chords = [Chord(start, end, labels[typed], typed, line) for start, end, typed, line in rows]
    notices = {}
    for typed, (label, doubt) in readings.items():
        if label and ":" in typed and label.split("/")[0] != typed.split("/")[0]:
            doubt = f"read {typed} as {label}"
        if doubt or not label:
            notices[typed] = doubt
    if not notices:
        return chords, []
    warnings = []
    for _, _, typed, line in rows:
        if readings[typed].label is None:
            message = f"{typed[:40]!r} is no chord that Ritornello knows; it is marked X"
            warnings.append(Notice("unknown_chord", message, Place(line=line)))
        elif typed in notices:
            warnings.append(Notice("chord_spelling", notices.pop(typed), Place(line=line)))
    return chords, warnings


def tidy(chords: Iterable[Chord]) -> tuple[tuple[Chord, ...], list[Notice]]:
    """Put chords in order, drop those with no length, clip overlaps and fill gaps with N."""
    kept: list[Chord] = []
    warnings: list[Notice] = []

    def warn(code: str, chord: Chord, what: str) -> None:
        name = (chord.typed or chord.label)[:40]
        warnings.append(Notice(code, f"{name} at {chord.start:g} {what}", Place(line=chord.line)))

    timed = []
    for chord in chords:
        if -LATEST < chord.start < chord.end < LATEST:
            timed.append(chord)
        elif math.isclose(chord.start, chord.end):
            warn("empty_chord", chord, "has no length, and was dropped")
        else:
            warn("bad_time", chord, f"cannot end at {chord.end:g}, and was dropped")
    timed.sort(key=lambda chord: chord.start)
    for chord in timed:
        if kept and (last := kept[-1]).end != chord.start:
            if chord.start == last.start:
                warn("overlap", kept.pop(), "starts with the next chord, and was dropped")
            elif chord.start - last.end > ROUNDING:
                kept.append(Chord(last.end, chord.start, NO_CHORD))
            else:
                if last.end - chord.start > ROUNDING:
                    warn("overlap", last, f"overlaps the next chord, and now ends at {chord.start:g}")
                kept[-1] = last._replace(end=chord.start)
        kept.append(chord)
    if not kept:
        raise no_chords("no chords with any length found" if warnings else "no chords found")
    limits.CHORDS.check(len(kept))
    return tuple(kept), warnings


def each_piece(readers: Iterable[Callable[[], Chart]]) -> list[Chart | RitornelloError]:
    """Read the pieces of a file. A bad one loses nothing else, unless it is the only one."""
    results: list[Chart | RitornelloError] = []
    chords = 0
    for number, read in enumerate(readers, 1):
        checkpoint()
        limits.PIECES.check(number)
        try:
            results.append(chart := read())
            chords += len(chart.chords)
        except RitornelloError as error:
            if error.code in WHOLE_CALL:
                raise
            results.append(RitornelloError(error.message, error.code, error.place._replace(item=number)))
            chords += limits.CHORDS.most * (error.code is Code.TOO_LARGE)
        limits.FILE_CHORDS.check(chords)
    if not results:
        raise no_chords()
    if len(results) == 1 and isinstance(only := results[0], RitornelloError):
        raise RitornelloError(only.message, only.code, only.place._replace(item=0))
    return results
