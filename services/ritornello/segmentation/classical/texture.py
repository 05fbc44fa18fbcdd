"""What the notes of a score show of each bar: its tune, its rhythm, its weight and its silences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ritornello.segmentation.readers.notation.score import Score

SLOTS = 12
"""To a bar, which suits two, three and four beats."""


class Texture(NamedTuple):
    """Each has a row for each bar."""

    top: np.ndarray
    """The highest pitch that sounds in each slot; 0 in a rest."""
    bottom: np.ndarray
    struck: np.ndarray
    """How many notes begin in each slot."""
    sounding: np.ndarray
    chroma: np.ndarray
    loudness: np.ndarray
    """The dynamic in force, from -3 to 3."""

    def summary(self) -> np.ndarray:
        """The speed, the fullness, the height, the depth, the loudness and the rests."""
        heard = (self.top > 0).sum(axis=1).clip(1)
        top, bottom = (np.where(side.any(axis=1), side.sum(axis=1) / heard, 60) for side in (self.top, self.bottom))
        speed, fullness = np.log1p(self.struck.sum(axis=1)), np.log1p(self.sounding.mean(axis=1))
        return np.column_stack([speed, 2 * fullness, top / 12, bottom / 12, self.loudness / 2, 2 - 2 * heard / SLOTS])


def texture_of(score: Score, bars: Sequence[Sequence[int]]) -> Texture:
    """`bars` gives the measures of each."""
    counts = [len(measures) for measures in bars]
    measures, bar_of = np.concatenate(bars).astype(int), np.repeat(np.arange(len(bars)), counts)
    lengths, full = (
        np.array([each for measure in score.measures for each in (measure.length, measure.metre.length)])
        .reshape(-1, 2)
        .T
    )
    sizes = np.maximum(np.bincount(bar_of, lengths[measures]), full[[each[0] for each in bars]])
    before = np.cumsum(lengths[measures]) - lengths[measures]
    offsets = before - before[np.cumsum(counts) - counts][bar_of]
    offsets[: counts[0]] += sizes[0] - lengths[bars[0]].sum()  # A pickup ends its bar.

    notes = np.array(score.notes, float).reshape(-1, 5)
    notes = notes[notes[:, 0].argsort(kind="stable")]
    firsts, stops = (notes[:, 0].searchsorted(measures, side) for side in ("left", "right"))
    which, at = _ranges(firsts, stops)
    _, offset, duration, pitch, tied = notes[at].T
    bar, pitch = bar_of[which], pitch.astype(int)
    start = ((offsets[which] + offset) / sizes[bar] * SLOTS).clip(0, SLOTS - 0.01)
    stop = np.minimum(np.ceil(start + duration / sizes[bar] * SLOTS - 0.01), SLOTS).astype(int)
    first = np.minimum((start + 0.01).astype(int), SLOTS - 1)
    note, slot = _ranges(first, np.maximum(stop, first + 1))

    top, struck, sounding, chroma = np.zeros((4, len(bars), SLOTS))
    bottom = np.full_like(top, 128)
    np.maximum.at(top, (bar[note], slot), pitch[note])
    np.minimum.at(bottom, (bar[note], slot), pitch[note])
    np.add.at(sounding, (bar[note], slot), 1)
    np.add.at(struck, (bar, first), 1 - tied)
    np.add.at(chroma, (bar, pitch % 12), duration)
    marks, loudness = [score.measures[each[0]].dynamic for each in bars], [0]
    for mark in marks:
        loudness.append(loudness[-1] if mark is None else mark)
    return Texture(top.astype(int), bottom.astype(int) % 128, struck, sounding, chroma, np.array(loudness[1:]))


def _ranges(firsts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the numbers in some ranges, and which range each is from."""
    which = np.repeat(np.arange(len(firsts)), sizes := stops - firsts)
    return which, np.arange(len(which)) + (firsts - np.cumsum(sizes) + sizes)[which]
