"""Where the first bar line falls, for notes that were saved with no regard for it."""

from collections.abc import Sequence

import numpy as np

from ritornello.segmentation.readers.notation.score import Metre

Sound = tuple[float, float, int]
"""Start, end and pitch."""

STEP = 0.25
"""A pickup is a whole number of semiquavers, and at most half a bar."""
FEWEST_BARS, MOST_BARS, LONGEST_BAR = 4, 256, 16
WEIGHTS = np.array([9.1, -6.8, 11.1, 16.2, 11.2, 5.0, -1.3, -0.8, -2.8, -4.6])
"""For the columns of `evidence`, from `benchmarks/midi_pickups.py --fit`."""
DOUBT = 2.0
"""The log odds by which a pickup must beat the file's own bars."""


def find_pickup(sounds: Sequence[Sound], metre: Metre) -> float:
    """Its length in quarter notes, or 0 unless the music clearly has one."""
    notes = np.array(sounds)
    if metre.length % STEP or metre.length > LONGEST_BAR or notes[:, 1].max() < FEWEST_BARS * metre.length:
        return 0.0
    scores = evidence(notes, metre) @ WEIGHTS
    scores[0] += DOUBT
    return int(scores.argmax()) * STEP


def evidence(notes: np.ndarray, metre: Metre) -> np.ndarray:
    """A row for each length of pickup: the signs that the downbeats follow from it."""
    steps, beat = round(metre.length / STEP), max(1, round(metre.beat / STEP))
    notes = notes[notes[:, 0] < MOST_BARS * metre.length]
    starts = np.rint(notes[:, 0] / STEP).astype(int)
    lengths = (notes[:, 1] - notes[:, 0]).clip(max=metre.length)
    onsets = np.unique(starts)
    struck = np.bincount(onsets % steps, minlength=steps)
    waited = np.bincount(onsets % steps, np.diff(onsets, append=onsets[-1] + 1).clip(max=steps), steps)
    held = np.bincount(starts % steps, lengths, steps)
    on_beats = np.sum([np.roll(waited, -shift) for shift in range(0, steps, beat)], axis=0)
    accents = np.array([struck, waited, held, on_beats, _unity(starts, notes[:, 2].astype(int), lengths, steps)])
    accents = np.log(accents / accents.max(axis=1, keepdims=True) + 0.05)
    step = np.arange(steps)
    shapes = [np.isin(step, onsets), step == 0, step == beat, step > beat, step == steps / 2]
    return np.column_stack([*accents, *shapes])[: steps // 2 + 1]


def _unity(starts: np.ndarray, pitches: np.ndarray, lengths: np.ndarray, steps: int) -> np.ndarray:
    """Harmony changes at bar lines, so the right ones keep the most of each pitch class together."""
    heard = np.zeros((starts.max() + 2 * steps + 1, 12))
    np.add.at(heard, (starts + steps, pitches % 12), lengths)
    heard = heard.cumsum(axis=0)
    return np.array([np.square(np.diff(heard[(at - 1) % steps :: steps], axis=0)).sum() for at in range(steps)])
