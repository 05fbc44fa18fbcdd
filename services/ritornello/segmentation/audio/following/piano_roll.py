"""A recording and a score in one form: for each frame, the pitches that sound and the pitches that were just struck."""

import numpy as np

from ritornello.runtime.numerics import unit
from ritornello.segmentation.audio import chroma
from ritornello.segmentation.audio.decoding import RATE
from ritornello.segmentation.audio.spectra import filtered, pitch_bank

SIZE, HOP = 2048, 256
STEP = HOP / RATE
PITCHES = np.arange(33, 105)
OVERTONES = {0: 1.0, 12: 0.6, 19: 0.35, 24: 0.25, 28: 0.12}
COMPRESSION, RISE = 30.0, 3
RINGING, STRIKING = 0.3, 0.1
"""In seconds: how long a note rings on, and how long its attack is remembered."""


def of_sound(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Frame k is at k × STEP."""
    bank = pitch_bank(SIZE, PITCHES + chroma.tuning_of(samples), 1.0)
    spectra = filtered(np.pad(samples, (SIZE // 2, 0)), SIZE, HOP, bank)[: len(samples) // HOP + 1]
    peaks = spectra.max(axis=1)
    level = np.maximum(_smoothed(peaks, round(2 / STEP)), np.quantile(peaks, 0.95) / 30 + 1e-6)
    sounding = np.log1p(COMPRESSION * spectra / level[:, None], dtype=np.float32)
    rises = np.pad(np.maximum(sounding[RISE:] - sounding[:-RISE], 0), ((RISE + 1, 0), (0, 0)))[: len(sounding)]
    return sounding, _fading(np.square(rises), STRIKING / STEP)


def of_notes(
    starts: np.ndarray, ends: np.ndarray, pitches: np.ndarray, struck: np.ndarray, count: int, step: float
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends are in frames, each of which is `step` seconds."""
    first = np.rint(starts).astype(int).clip(0, count - 1)
    held, attacks = np.zeros((2, count + 1, 128), np.float32)
    np.add.at(held, (first, pitches), 1)
    np.add.at(held, (np.maximum(np.rint(ends).astype(int).clip(0, count), first + 1), pitches), -1)
    attacks[first[struck], pitches[struck]] = 1
    spread = np.sum(
        [weight * np.eye(128, dtype=np.float32, k=above)[:, PITCHES] for above, weight in OVERTONES.items()], axis=0
    )
    sounding = (0.4 * held.cumsum(axis=0).clip(0, 1) + _fading(attacks, RINGING / step))[:count] @ spread
    return np.log1p(5 * sounding), _fading(attacks[:count] @ spread, STRIKING / step)


def harmony(sounding: np.ndarray) -> np.ndarray:
    """Unit vectors, whose product says how alike two frames sound."""
    near = np.exp(-0.5 * np.square((PITCHES[:, None] - PITCHES) / 4)).astype(np.float32)
    clear = np.maximum(sounding - 0.8 * sounding @ (near / near.sum(axis=0)), 0)
    classes = clear.reshape(len(clear), -1, 12).sum(axis=1)
    return np.hstack([unit(each - each.mean(axis=1, keepdims=True)) for each in (clear, classes)]) / np.float32(2**0.5)


def attacks(struck: np.ndarray, step: float) -> np.ndarray:
    """About unit vectors at an attack, and shorter between."""
    both = np.hstack([struck, 0.5 * struck.reshape(len(struck), -1, 12).sum(axis=1)])
    sizes = np.sqrt(np.square(both).sum(axis=1))
    usual = np.sqrt(_smoothed(np.square(sizes), max(round(1 / step), 1)))
    return both / np.maximum(np.maximum(sizes, 1.3 * usual), sizes.max() / 50 + 1e-6)[:, None].astype(np.float32)


def _fading(impulses: np.ndarray, frames: float) -> np.ndarray:
    faded, reach = impulses.copy(), 1
    while reach < 3 * frames:
        np.maximum(faded[reach:], faded[:-reach] * np.float32(np.exp(-reach / frames)), out=faded[reach:])
        reach *= 2
    return faded


def _smoothed(values: np.ndarray, reach: int) -> np.ndarray:
    totals = np.cumsum(np.pad(values, (reach + 1, reach), mode="edge"), dtype=float)
    return ((totals[2 * reach + 1 :] - totals[: -2 * reach - 1]) / (2 * reach + 1)).astype(np.float32)
