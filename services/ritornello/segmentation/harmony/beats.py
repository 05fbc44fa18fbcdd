"""What sounds on each beat of a score, as arrays with a row for each beat. Pitch classes count from C as 0."""

import math
from typing import NamedTuple

import numpy as np

from ritornello.runtime import limits
from ritornello.segmentation.readers.notation.score import NEGLIGIBLE, Measure, Score

ON_BEAT = 0.65
"""The share of a beat's weight that its first half has."""
RESOLVING, PASSING = 0.7, 0.45
"""The weight of a note that is left by step, and of one that is also reached by step."""
AUDIBLE = 0.3
"""How much of half a beat a note must fill to be the bass."""
SILENT = 128
TICKS = 48


class Beats(NamedTuple):
    first: list[int]
    """The first beat of each measure, and then the number of beats."""
    offsets: np.ndarray
    """In quarter notes from the start of the measure."""
    accents: np.ndarray
    """0 on the downbeat, 1 in the middle of the bar, and 2 elsewhere."""
    chroma: np.ndarray
    """The weight of each pitch class, with likely passing notes counting for less."""
    bass: np.ndarray
    """The lowest pitch early in the beat, or SILENT."""
    held: np.ndarray
    """Whether nothing else is the lowest note later in the beat."""
    voices: np.ndarray
    """About how many pitch classes sound at once. Octaves are one voice."""


def listen(score: Score) -> Beats:
    first, offsets, accents = [0], list[float](), list[int]()
    for index, measure in enumerate(score.measures):
        upbeat = measure.short and (index == 0 or measure.completes(score.measures[index - 1]))
        for offset, accent in _pulse(measure, upbeat):
            offsets.append(offset)
            accents.append(accent)
        first.append(len(offsets))
        limits.BEATS.check(len(offsets))
    barlines = np.cumsum([0.0, *(measure.length for measure in score.measures)])
    edges = np.append(np.repeat(barlines[:-1], np.diff(first)) + offsets, barlines[-1])
    notes = np.array(score.notes)
    starts = barlines[notes[:, 0].astype(int)] + notes[:, 1]
    ends, pitches = starts + notes[:, 2], notes[:, 3].astype(int).clip(0, SILENT - 1)
    weights = _melodic_weights(starts, ends, pitches)

    count = 2 * len(offsets)
    starts, ends = (np.interp(times, edges, np.arange(0, count + 1, 2)) for times in (starts, ends))
    chroma, lowest, voices = np.zeros((count, 12)), np.full(count, SILENT), np.zeros((count, 12))
    for pitch in np.unique(pitches)[::-1]:
        same = pitches == pitch
        present = _coverage(starts[same], ends[same], 1.0, count).clip(max=1)
        chroma[:, pitch % 12] += _coverage(starts[same], ends[same], weights[same], count).clip(max=1)
        lowest[present > AUDIBLE] = pitch
        voices[:, pitch % 12] = np.maximum(voices[:, pitch % 12], present)
    early, late = lowest[::2], lowest[1::2]
    return Beats(
        first,
        np.array(offsets),
        np.array(accents),
        ON_BEAT * chroma[::2] + (1 - ON_BEAT) * chroma[1::2],
        np.where(early == SILENT, late, early),
        (early == late) | (late == SILENT),
        voices.sum(axis=1).reshape(-1, 2).max(axis=1),
    )


def _pulse(measure: Measure, upbeat: bool) -> list[tuple[float, int]]:
    """The offset and accent of each beat. An upbeat is counted back from the bar line that it leads to."""
    metre = measure.metre
    beat = 1.0 if metre == (2, 2) else max(0.5, metre.beat)
    late = metre.length - measure.length if upbeat else 0.0
    numbers = range(math.floor(late / beat + NEGLIGIBLE), math.ceil((late + measure.length) / beat - NEGLIGIBLE))
    limits.BEATS.check(len(numbers))
    whole = max(1, round(metre.length / beat))
    middle = whole // 2 if whole % 2 == 0 else whole
    beats = [(max(0.0, at * beat - late), 0 if at % whole == 0 else 1 if at % middle == 0 else 2) for at in numbers]
    return beats or [(0.0, 0)]


def _melodic_weights(starts: np.ndarray, ends: np.ndarray, pitches: np.ndarray) -> np.ndarray:
    """Notes outside the harmony move by step."""
    onsets, releases = (np.rint(times * TICKS).astype(np.int64) * 256 + pitches for times in (starts, ends))
    steps = np.array([[-2], [-1], [1], [2]])
    resolving = np.isin(releases + steps, onsets, kind="sort").any(axis=0)
    passing = resolving & np.isin(onsets + steps, releases, kind="sort").any(axis=0)
    return np.where(passing, PASSING, np.where(resolving, RESOLVING, 1.0))


def _coverage(starts: np.ndarray, ends: np.ndarray, weights: np.ndarray | float, count: int) -> np.ndarray:
    """How much of each unit of time the spans fill."""
    slope = np.zeros(count + 2)
    for times, sign in ((starts, 1), (ends, -1)):
        fraction, whole = np.modf(times)
        slope += sign * np.bincount(whole.astype(int), weights * (1 - fraction), count + 2)
        slope += sign * np.bincount(whole.astype(int) + 1, weights * fraction, count + 2)
    return np.cumsum(slope)[:count].round(6)
