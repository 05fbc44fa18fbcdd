"""How the bars of a score come again: their tune, at pitch or moved, and their harmony under other figures."""

from typing import NamedTuple

import numpy as np

from ritornello.runtime.numerics import unit
from ritornello.segmentation.classical.texture import Texture

PHRASE = 4
SHORTEST_THEME, LONGEST_THEME = 8, 48
MOST_STATEMENTS, GAP = 6, 4


class Likeness(NamedTuple):
    """By bar and bar. About 0 for any two, and 1 for the same."""

    same: np.ndarray
    moved: np.ndarray
    """In whichever other key fits best."""
    harmony: np.ndarray


def likeness_of(texture: Texture) -> Likeness:
    pitches = np.eye(12, dtype=np.float32)
    top, bottom = (pitches[line % 12] * (line > 0)[..., None] for line in (texture.top, texture.bottom))
    chroma = np.sqrt(texture.chroma, dtype=np.float32)
    chroma = unit(chroma - chroma.mean(axis=1, keepdims=True))
    pitched = np.concatenate([0.19 * top, 0.2 * bottom[:, ::3], 0.5 * chroma[:, None]], axis=1)
    steps = np.sign(np.diff(texture.top, axis=1, prepend=texture.top[:, :1]))
    shape = np.hstack([steps, np.sqrt(texture.struck) / 2]).astype(np.float32)
    shape = unit(shape - shape.mean(axis=0))
    flat, by_shape = pitched.reshape(len(pitched), -1), 0.3 * shape @ shape.T
    layers = [flat @ np.roll(pitched, shift, axis=2).reshape(len(pitched), -1).T + by_shape for shift in range(12)]
    moved = np.max([ahead(layer, 2) + behind(layer, 2) for layer in layers[1:]], axis=0) / 2
    tones = np.hstack([chroma, 0.25 * bottom[:, :4].sum(axis=1)])
    tones = unit(tones - tones.mean(axis=0))
    return Likeness(_scaled(layers[0]), _scaled(moved), tones @ tones.T)


def ahead(alike: np.ndarray, bars: int = PHRASE) -> np.ndarray:
    """The mean over so many bars from each two."""
    padded, count = np.pad(alike, (0, bars)), len(alike)
    return np.asarray(sum(padded[at : at + count, at : at + count] for at in range(bars))) / np.float32(bars)


def behind(alike: np.ndarray, bars: int = PHRASE) -> np.ndarray:
    """The same over the bars up to each two."""
    return ahead(alike[::-1, ::-1], bars)[::-1, ::-1]


def statements(same: np.ndarray, start: int) -> list[tuple[int, int, float]]:
    """Where the music at `start` comes again after a gap, for how many bars, and how surely."""
    gains = [np.cumsum(np.diagonal(same, lag)[start : start + lag] - 0.35) for lag in range(1, len(same) - start)]
    onsets = ahead(same)[start, start + 1 :]
    offered = [
        (float(gain.max()), lag, int(gain.argmax()) + 1) for lag, gain in enumerate(gains, 1) if onsets[lag - 1] > 0.35
    ]
    found: list[tuple[int, int, float]] = []
    for score, lag, length in sorted(offered, reverse=True):
        apart = all(start + lag >= first + size or start + lag + length <= first for first, size, _ in found)
        if apart and score > 0.8 and lag >= length + GAP and len(found) < MOST_STATEMENTS:
            found.append((start + lag, length, score))
    return sorted(found)


def period(harmony: np.ndarray) -> tuple[int, float]:
    """The length at which the harmony best goes round again, as in a set of variations, and how well."""
    lengths = range(SHORTEST_THEME, min(LONGEST_THEME, len(harmony) // 3) + 1)
    fits = [np.diagonal(harmony, size).mean() + np.diagonal(harmony, 2 * size).mean() - size / 1000 for size in lengths]
    return (lengths[int(np.argmax(fits))], float(max(fits)) / 2) if fits else (max(len(harmony) // 4, 1), 0.0)


def _scaled(alike: np.ndarray) -> np.ndarray:
    usual = np.median(alike)
    return ((alike - usual) / max(1.15 - usual, 0.3)).astype(np.float32)
