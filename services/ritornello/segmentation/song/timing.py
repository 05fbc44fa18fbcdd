"""A chart's own time, in whatever unit, as the steps that the network reads."""

from typing import NamedTuple

import numpy as np

from ritornello.segmentation.chart import Chart
from ritornello.segmentation.song.codes import encode
from ritornello.segmentation.song.hints import Hints, hints_of
from ritornello.segmentation.song.steps import USUAL_BAR, Steps, cut, merged

SHEETS = ("chordpro", "chords-over-lyrics")
"""The formats in which a line is a line of the song."""


class Song(NamedTuple):
    steps: Steps
    times: np.ndarray
    """The edges of the steps, in the chart's own unit."""
    may_open: np.ndarray
    """The steps at which a section can start: bar lines or lines of the lyrics, if the chart has them."""
    hints: Hints = Hints()


def song_of(chart: Chart) -> Song:
    times, codes = edges_of(chart), np.array([encode(chord.label) for chord in chart.chords])
    if (codes == codes[0]).all():
        return Song(cut(np.arange(2), codes[:1], timed=False), times[[0, -1]], np.arange(1))
    if chart.unit == "positions":
        lines = np.array([chord.line for chord in chart.chords])
        firsts = np.flatnonzero(np.diff(lines, prepend=-1))
        by_line = chart.format in SHEETS and len(firsts) > len(lines) / 12
        may_open = firsts if by_line else np.arange(len(codes))
        return Song(cut(times, codes, timed=False), times, may_open, hints_of(chart, times, codes))

    bar_lines = np.array([bar.start for bar in chart.bars if times[0] <= bar.start < times[-1]])
    bar = _usual(bar_lines) if len(bar_lines) > 2 else 0.0
    if bar:
        cuts = np.union1d(times, bar_lines[np.abs(times[nearest(times, bar_lines)] - bar_lines) > bar / 1000])
        times, codes = cuts, codes[np.searchsorted(times, cuts[:-1], "right") - 1]
    elif _sampled(times, codes, chart.unit):
        times, codes = merged(times, codes)
    seconds = USUAL_BAR / bar if bar and chart.unit != "seconds" else pace(times, chart.unit)
    # Rounding undoes what a shift in time does to the last bits.
    steps = cut((times - times[0]).round(6) * seconds, codes, timed=True, bar=bar * seconds)
    starts = times[0] + (steps.edges[:-1] / seconds).round(3)
    starts[steps.stated] = times[:-1]
    may_open = np.union1d([0], nearest(starts, bar_lines)) if bar else np.arange(len(starts))
    times = np.append(starts, times[-1])
    return Song(steps, times, may_open, hints_of(chart, times, steps.codes))


def edges_of(chart: Chart) -> np.ndarray:
    return np.array([*(chord.start for chord in chart.chords), chart.chords[-1].end], float)


def pace(times: np.ndarray, unit: str) -> float:
    """The seconds in one unit. Times on a scale that no song has, such as milliseconds, are rescaled."""
    if unit == "positions":
        return USUAL_BAR
    return _seconds(unit) if 0.05 < (usual := _usual(times)) * _seconds(unit) < 64 else USUAL_BAR / usual


def nearest(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each of `wanted`, the index of the nearest of `known`, which are in order."""
    return np.searchsorted((known[:-1] + known[1:]) / 2, wanted)


def _sampled(times: np.ndarray, codes: np.ndarray, unit: str) -> bool:
    """Whether there is a row for each beat or frame, and not for each bar or change."""
    return _usual(times) * _seconds(unit) < 0.85 and (codes[1:] == codes[:-1]).mean() > 0.5


def _seconds(unit: str) -> float:
    return 1 if unit == "seconds" else USUAL_BAR / 4


def _usual(times: np.ndarray) -> float:
    lengths = np.sort(np.diff(times))
    return max(round(float(lengths[len(lengths) // 2] + lengths[~(len(lengths) // 2)]) / 2, 6), 1e-6)
