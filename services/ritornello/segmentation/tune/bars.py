"""A short chart as bars, and how alike they are."""

from typing import NamedTuple

import numpy as np

from ritornello.runtime.numerics import unit
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.song import codes as chords
from ritornello.segmentation.song.timing import song_of

SAMPLES = np.array([0.1, 0.3, 0.55, 0.8])
"""Where in each bar its chords are taken."""
FEWEST, MOST = 8, 112
SAME_CHORUS, SAME_STRAIN = 0.9, 0.99
"""The strains of a dance may differ in a single chord."""
BLUES = [
    {0},
    {0, 5, 11, 4},
    {0, 9},
    {0, 7},
    {5},
    {5, 6, 10},
    {0, 4},
    {0, 9, 4, 3},
    {7, 2, 8},
    {7, 5, 2},
    {0, 4},
    {0, 7, 2},
]
"""The roots on which each of the twelve bars may begin, above the first."""


class Bars(NamedTuple):
    codes: np.ndarray
    """By bar and sample, for one time through."""
    starts: np.ndarray
    """Of all the bars, in the chart's unit."""
    end: float


def bars_of(chart: Chart) -> Bars:
    """A pickup goes with the first bar. A chart without bar lines has the song method's steps for bars."""
    end, barred = chart.chords[-1].end, len(chart.bars) > 1
    starts = (
        np.array([bar.start for bar in chart.bars[chart.bars[0].number == 0 :]])
        if barred
        else song_of(chart).times[:-1]
    )
    moments = starts[:, None] + np.diff(starts, append=end)[:, None] * SAMPLES
    sounding = (np.searchsorted([chord.start for chord in chart.chords], moments, "right") - 1).clip(0)
    codes = np.array([chords.encode(chord.label) for chord in chart.chords])[sounding]
    return Bars(codes[: _one_time_through(chords.triads(codes))], np.append(chart.chords[0].start, starts[1:]), end)


def likeness(codes: np.ndarray) -> np.ndarray:
    """By bar and bar: 1 for the same chords, and about 0 for any two."""
    flat = codes.ravel()
    notes, roots = unit(chords.chroma(flat) - 0.25), np.eye(12)[chords.roots(flat)]
    vectors = np.hstack([notes, roots]).reshape(len(codes), -1) / np.sqrt(2 * len(SAMPLES))
    alike = vectors @ vectors.T
    return (alike - alike.mean()) / max(1 - alike.mean(), 0.2)


def is_blues(codes: np.ndarray) -> bool:
    """From the chord at the start of each of twelve bars."""
    notes = chords.roots(codes).tolist()
    roots = [(note - notes[0]) % 12 for note in notes]
    return (
        len(roots) == len(BLUES)
        and roots[4] == 5
        and roots[8] in BLUES[8]
        and sum(map(set.__contains__, BLUES, roots)) >= 11
    )


def _one_time_through(triads: np.ndarray) -> int:
    """The bars in a chorus, where a chart plays several. Twice through a short one is a form of its own."""
    count = len(triads)
    for size in (size for size in range(FEWEST, min(count // 2, MOST) + 1) if count % size == 0):
        least = SAME_CHORUS if size > 16 or is_blues(triads[:size, 0]) else SAME_STRAIN
        if (size > 16 or count > 2 * size) and (triads[size:] == triads[:-size]).mean() >= least:
            return size
    return count
