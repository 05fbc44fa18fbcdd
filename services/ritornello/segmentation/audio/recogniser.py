"""What a small network hears in chroma: the chance of each chord, of a change, of a bar line and of a new section."""

from typing import NamedTuple

import numpy as np

from ritornello.runtime.numerics import sigmoid, softmax
from ritornello.segmentation.audio import chroma
from ritornello.segmentation.networks.serving import Network, predict

NAME = "recogniser"
QUALITIES = ("maj", "7", "maj7", "min", "min7", "dim")
MAJORS, MINORS = slice(0, 3), slice(3, 6)
CHORDS = slice(0, 12 * len(QUALITIES) + 1)
"""By root from C and then by quality, and last no chord."""
CHANGE, BAR_LINE, OPENING = range(CHORDS.stop, CHORDS.stop + 3)
STEP = 2 * chroma.STEP
FIRST = chroma.DELAY + chroma.STEP / 2
"""The time of the first frame."""
COLUMNS, WINDOW = 72, 1536
KEY_FRAMES = 1200
"""The chroma of so many frames either side tell the key."""


class Heard(NamedTuple):
    """Each has an entry for each frame. The last three are log odds."""

    chroma: np.ndarray
    """Compressed, and from C."""
    chords: np.ndarray
    change: np.ndarray
    bar_line: np.ndarray
    opening: np.ndarray

    @property
    def triads(self) -> np.ndarray:
        """The twelve major, the twelve minor, and no chord."""
        by_root = self.chords[:, :-1].reshape(len(self.chords), 12, -1)
        return np.hstack([by_root[..., MAJORS].sum(axis=2), by_root[..., MINORS].sum(axis=2), self.chords[:, -1:]])

    @property
    def bar_chances(self) -> np.ndarray:
        return sigmoid(self.bar_line)


def rows_of(values: np.ndarray) -> np.ndarray:
    """By frame: two rows of chroma, and the mean of those around."""
    values = np.sqrt(np.roll(values.reshape(-1, 2, 12), 9, axis=2), dtype=np.float32).reshape(-1, 24)
    pairs = np.pad(values, ((0, len(values) % 2), (0, 0))).reshape(-1, 48)
    totals, frames = np.cumsum(np.pad(pairs[:, :24], ((1, 0), (0, 0))), axis=0, dtype=float), np.arange(len(pairs))
    around = totals[(frames + KEY_FRAMES).clip(max=len(pairs))] - totals[(frames - KEY_FRAMES).clip(0)]
    return np.hstack([pairs, 2 * around / (around.mean(axis=1, keepdims=True) + 1e-6) - 2], dtype=np.float32)


def listen(network: Network, values: np.ndarray) -> Heard:
    rows = rows_of(values)
    (output,) = predict(network, [len(rows)], lambda _, frames: rows[frames], WINDOW)
    return Heard((rows[:, :24] + rows[:, 24:48]) / 2, softmax(output[:, CHORDS]), *output[:, CHORDS.stop :].T)


def frame_at(seconds: np.ndarray) -> np.ndarray:
    """The first frame from each time on."""
    return np.ceil((seconds - FIRST) / STEP).astype(int).clip(0)


def time_of(frames: np.ndarray) -> np.ndarray:
    """Of the edge before each frame."""
    return FIRST + (frames - 0.5) * STEP
