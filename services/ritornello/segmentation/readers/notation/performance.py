"""From written scores to charts: the bars in playing order, with at least a row of chords for each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

from ritornello.music.harte import NO_CHORD
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.chart import Bar, Chart, Heading, Notation
from ritornello.segmentation.readers.notation.repeats import NO_SEGNO, unfold, without_segno
from ritornello.segmentation.readers.notation.score import NEGLIGIBLE, Measure, Piece, Score, Symbol
from ritornello.segmentation.readers.timeline import assemble, each_piece

SILENCE = Symbol(0.0, NO_CHORD, "")
STRAY = 16
"""With more bars than this for each chord symbol, the symbols are stray letters and do not give the harmony."""


def perform_all(pieces: Iterable[Piece], format: str) -> list[Chart | RitornelloError]:
    quarters = 0.0

    def chart(piece: Piece) -> Chart:
        nonlocal quarters
        # A piece counts for all the work that it takes, even if it fails, so no short file can ask for endless work.
        quarters += limits.BARS.most
        score = piece()
        try:
            limits.QUARTERS.check(score.length)
            order = unfold(score.measures) if score.order is None else score.order
            limits.QUARTERS.check(played := sum(score.measures[index].length for index in order))
            quarters += max(score.length, played, len(score.measures), len(order)) - limits.BARS.most
            return perform(score, order, format)
        except RitornelloError as error:
            raise RitornelloError(error.message, error.code, Place(line=error.place.line or score.line)) from None

    def readers() -> Iterator[Callable[[], Chart]]:
        for piece in pieces:
            limits.FILE_QUARTERS.check(quarters)
            yield partial(chart, piece)

    return each_piece(readers())


def perform(score: Score, order: list[int], format: str) -> Chart:
    inferred = _infer_if_needed(score)
    if (lost := without_segno(score.measures)) is not None:
        score.warn("no_segno", f"in bar {score.measures[lost].number}, {NO_SEGNO}", score.line)
    rows, bars, headings, end = _play(score.measures, order)
    if all(symbol is SILENCE for _, symbol in rows):
        raise RitornelloError(f"no chords found in {score.title[:60] or 'this piece'}, nor notes to work them out from")
    ends = [start for start, _ in rows[1:]] + [end]
    chart = assemble(
        [(start, stop, symbol.spelling, symbol.line) for (start, symbol), stop in zip(rows, ends, strict=True)],
        "quarters",
        score.warnings,
        format=format,
        title=score.title,
        key=score.key,
        metre="{}/{}".format(*score.measures[0].metre),
        bars=tuple(bars),
        headings=tuple(headings),
        inferred=inferred,
        notation=Notation(
            score, tuple(order), tuple(accumulate((score.measures[at].length for at in order), initial=0.0))
        ),
    )
    typed = {start: symbol.typed for start, symbol in rows}
    return replace(chart, chords=tuple(chord._replace(typed=typed[chord.start]) for chord in chart.chords))


def _infer_if_needed(score: Score) -> bool:
    symbols = sum(symbol.spelling != NO_CHORD for symbol in score.symbols)
    if not score.notes or symbols * STRAY >= len(score.measures):
        return False
    from ritornello.segmentation.harmony.chords_from_notes import infer

    for measure, found in zip(score.measures, infer(score), strict=True):
        measure.symbols = found
    lack = f"only {symbols} chord symbols in {len(score.measures)} bars" if symbols else "no chord symbols"
    score.warn("inferred_chords", f"the music has {lack}, so its chords were worked out from the notes")
    return True


def _play(
    measures: list[Measure], order: list[int]
) -> tuple[list[tuple[float, Symbol]], list[Bar], list[Heading], float]:
    """When each chord, bar and heading starts, and when the piece ends."""
    rows: list[tuple[float, Symbol]] = []
    bars: list[Bar] = []
    headings: list[Heading] = []
    inherited: dict[int, Symbol] = {}
    time, held, previous = 0.0, SILENCE, None
    for index in checked(order):
        measure, start = measures[index], round(time, 6)
        continues = previous is not None and measure.completes(previous)
        # A bar without a symbol of its own has the same chord every time, wherever the music came from.
        if not continues and inherited.setdefault(index, held) is not SILENCE:
            held = inherited[index]
        if not (continues and measure.number <= bars[-1].number):
            bars.append(Bar(start, measure.number))
        if measure.heading:
            headings.append(Heading(start, measure.heading))
        changes = {round(time + symbol.offset, 6): symbol for symbol in reversed(measure.symbols)}
        if start not in changes and not (continues and rows and rows[-1][1] is held):
            rows.append((start, held))
        for moment in sorted(changes):
            held = changes[moment]
            if moment < time + measure.length - NEGLIGIBLE:
                rows.append((moment, held))
        limits.CHORDS.check(len(rows))
        time += measure.length
        previous = None if continues else measure
    return rows, bars, headings, round(time, 6)
