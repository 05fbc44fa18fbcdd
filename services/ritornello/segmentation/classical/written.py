"""A movement without its repeats, in bars if it has them and otherwise in steps, and how that maps onto the playing."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.music.keys import Key
from ritornello.segmentation.chart import Bar, Chart
from ritornello.segmentation.classical.repeats import Folding, Repeat, fold
from ritornello.segmentation.classical.steps import MOST_STEPS, steps_of
from ritornello.segmentation.harmony.key_finding import sounding

FEWEST_BARS = 8


class Written(NamedTuple):
    """The units are the bars, or steps, that are left when the first time through each repeat is taken out."""

    folding: Folding
    """For the outline, which reads steps."""
    steps: np.ndarray
    """The step at each edge between units."""
    played: np.ndarray
    """When each bar or step is played, and the end."""
    places: np.ndarray
    """The unit of each of those."""
    repeats: list[Repeat]
    kept: np.ndarray
    """Which of those each unit is."""
    in_bars: bool


def as_written(chart: Chart, home: Key) -> Written:
    """A score shows its repeats. In a performance or a list of chords they have to be found."""
    if chart.format == "midi" or not len(chart.bars) >= FEWEST_BARS or chart.unit == "seconds":
        return _by_matching(chart, home)
    played = np.array([*(bar.start for bar in chart.bars), chart.chords[-1].end])
    repeats = _repeats(_identities(chart))
    stands_for = np.arange(len(played))
    for first, second, end in repeats:
        stands_for[first:second] = np.minimum(np.arange(second, 2 * second - first), end - 1)
    while (stands_for[stands_for] != stands_for).any():
        stands_for = stands_for[stands_for]
    kept = np.flatnonzero(stands_for == np.arange(len(played)))
    short = _only(chart, played, kept[:-1])
    if len(kept) > MOST_STEPS or not sounding(short.chords):
        return _by_matching(chart, home)
    places, steps = kept.searchsorted(stands_for), steps_of(short, home)
    edges = np.append(steps.starts, np.inf).searchsorted([bar.start - 1e-6 for bar in short.bars])
    edges = np.append(edges, len(steps.starts))
    marked = [Repeat(*edges[places[[second, second, end]]].tolist()) for _, second, end in repeats]
    folding = Folding(steps, steps, np.arange(len(steps.starts) + 1), marked)
    return Written(folding, edges, played, places, repeats, kept[:-1], in_bars=True)


def _by_matching(chart: Chart, home: Key) -> Written:
    folding = fold(steps_of(chart, home))
    played = np.array([chart.chords[0].start, *folding.played.starts[1:], chart.chords[-1].end])
    units, kept = np.arange(len(folding.written.starts) + 1), folding.played.starts.searchsorted(folding.written.starts)
    return Written(folding, units, played, folding.places, folding.repeats, kept, in_bars=False)


def measures_of(chart: Chart) -> list[list[int]]:
    """The score's measures in each bar as it is played. A repeat sign may cut a bar in two."""
    assert chart.notation, "only a score has measures"
    _, order, starts = chart.notation
    firsts = np.searchsorted(starts, [bar.start - 1e-4 for bar in chart.bars]).tolist()
    return [list(order[first:stop]) for first, stop in pairwise([*firsts, len(order)])]


def _identities(chart: Chart) -> list[int]:
    """A number for each bar that rises through the page, even where the printed numbers start afresh."""
    return [measures[0] for measures in measures_of(chart)] if chart.notation else [bar.number for bar in chart.bars]


def _repeats(bars: list[int]) -> list[Repeat]:
    """Jumps back that play the same stretch again at once. A da capo is a return, and no repeat."""
    found: list[Repeat] = []
    for second in (at for at in range(1, len(bars)) if bars[at] <= bars[at - 1]):
        since = found[-1].second if found else 0
        first = next((at for at in range(second - 1, since - 1, -1) if bars[at] <= bars[second]), None)
        if first is None or bars[first] < bars[second] - 1:
            continue
        first += bars[first] < bars[second]  # An upbeat, which the second time shares with the first ending.
        end = second + 1
        while end < min(len(bars), 2 * second - first) and bars[end] > bars[end - 1]:
            end += 1
        if second - first > 1 and end - second >= 0.75 * (second - first):
            found.append(Repeat(first, second, end))
    return found


def _only(chart: Chart, played: np.ndarray, kept: np.ndarray) -> Chart:
    """Those bars, end to end."""
    starts = np.cumsum(np.append(0, np.diff(played)[kept]))
    shifts = dict(zip(kept.tolist(), (starts[:-1] - played[kept]).tolist(), strict=True))
    bars = (played.searchsorted([chord.start + 1e-6 for chord in chart.chords]) - 1).tolist()
    chords = tuple(
        chord._replace(start=round(chord.start + shifts[bar], 6), end=round(chord.end + shifts[bar], 6))
        for chord, bar in zip(chart.chords, bars, strict=True)
        if bar in shifts
    )
    return replace(chart, chords=chords, bars=tuple(Bar(round(start, 6), 0) for start in starts[:-1].tolist()))
