"""From written scores to charts: the bars in playing order, with at least a row of chords for each."""

from collections.abc import Iterable
from dataclasses import replace

from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.segmentation.chart import Bar, Chart, Heading
from ritornello.segmentation.charts.notation.repeats import unfold
from ritornello.segmentation.charts.notation.score import NEGLIGIBLE, Measure, Score, Symbol
from ritornello.segmentation.charts.timeline import assemble, no_chords
from ritornello.segmentation.harmony.harte import NO_CHORD

SILENCE = Symbol(0.0, NO_CHORD, "")
STRAY = 16
"""With more bars than this for each chord symbol, the symbols are stray letters and do not give the harmony."""


def perform_all(scores: Iterable[Score | RitornelloError], format: str) -> list[Chart | RitornelloError]:
    results: list[Chart | RitornelloError] = []
    work = 0
    for item, score in enumerate(scores, 1):
        checkpoint()
        limits.PIECES.check(item)
        result = score if isinstance(score, RitornelloError) else _attempt(score, format)
        if isinstance(result, Chart):
            work += len(result.chords)
        elif result.code in (Code.CANCELLED, Code.DEADLINE_EXCEEDED):
            raise result
        else:
            result = RitornelloError(result.message, result.code, result.place._replace(item=item))
            work += limits.BARS.most if result.code is Code.TOO_LARGE else len(getattr(score, "measures", ()))
        limits.FILE_CHORDS.check(work)
        results.append(result)
    if not results:
        raise no_chords()
    if len(results) == 1 and isinstance(error := results[0], RitornelloError):
        raise RitornelloError(error.message, error.code, error.place._replace(item=0))
    return results


def _attempt(score: Score, format: str) -> Chart | RitornelloError:
    try:
        return perform(score, format)
    except RitornelloError as error:
        return RitornelloError(error.message, error.code, Place(line=error.place.line or score.line))


def perform(score: Score, format: str) -> Chart:
    order = unfold(score.measures) if score.order is None else score.order
    limits.QUARTERS.check(max(sum(measure.length for measure in score.measures), _length(score, order)))
    inferred = _infer_if_needed(score)
    rows, bars, headings, end = _play(score.measures, order)
    if all(symbol is SILENCE for _, symbol in rows):
        raise RitornelloError(f"no chords or notes found in {score.title[:60] or 'this piece'}")
    ends = [start for start, _ in rows[1:]] + [end]
    chart = assemble(
        [(start, stop, symbol.spelling, symbol.line) for (start, symbol), stop in zip(rows, ends, strict=True)],
        "quarters",
        score.warnings,
        format=format,
        title=score.title,
        key=score.key,
        bars=tuple(bars),
        headings=tuple(headings),
        inferred=inferred,
    )
    typed = {start: symbol.typed for start, symbol in rows}
    return replace(chart, chords=tuple(chord._replace(typed=typed[chord.start]) for chord in chart.chords))


def _length(score: Score, order: list[int]) -> float:
    return sum(score.measures[index].length for index in order)


def _infer_if_needed(score: Score) -> bool:
    symbols = sum(len(measure.symbols) for measure in score.measures)
    if not score.notes or symbols * STRAY >= len(score.measures):
        return False
    from ritornello.segmentation.charts.notation.inference import infer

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
    for index in order:
        measure, start = measures[index], round(time, 6)
        # A bar without a symbol of its own has the same chord every time, wherever the music came from.
        if inherited.setdefault(index, held) is not SILENCE:
            held = inherited[index]
        continues = previous is not None and measure.completes(previous)
        if not (continues and bars[-1].number == measure.number):
            bars.append(Bar(start, measure.number))
        if measure.heading:
            headings.append(Heading(start, measure.heading))
        changes = {round(time + symbol.offset, 6): symbol for symbol in reversed(measure.symbols)}
        if start not in changes and not (continues and rows[-1][1] is held):
            rows.append((start, held))
        for moment in sorted(changes):
            held = changes[moment]
            if moment < time + measure.length - NEGLIGIBLE:
                rows.append((moment, held))
        limits.CHORDS.check(len(rows))
        time += measure.length
        previous = None if continues else measure
    return rows, bars, headings, round(time, 6)
