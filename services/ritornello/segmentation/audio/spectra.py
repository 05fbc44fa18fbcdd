"""Spectra of a sound, on a scale of pitch."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ritornello.runtime import cores
from ritornello.segmentation.audio.decoding import RATE

FRAMES_AT_ONCE = 512


def hertz(pitches: np.ndarray) -> np.ndarray:
    return 440 * 2 ** ((pitches - 69) / 12)


def filtered(samples: np.ndarray, size: int, hop: int, bank: np.ndarray, *, roll_on: float = 0) -> np.ndarray:
    """By frame and filter. Frame k starts at sample k × hop. `roll_on` is the share of energy cut from the low end."""
    count, window = max(-(-len(samples) // hop), 1), np.hanning(size + 1)[:-1].astype(np.float32)

    def some(first: int) -> np.ndarray:
        wanted = (min(count - first, FRAMES_AT_ONCE) - 1) * hop + size
        part = samples[first * hop : first * hop + wanted]
        magnitudes = np.abs(
            np.fft.rfft(sliding_window_view(np.pad(part, (0, wanted - len(part))), size)[::hop] * window)
        )
        if roll_on:
            low = np.cumsum(np.square(magnitudes[:, : size // 32]), axis=1)
            magnitudes[:, : size // 32] *= low >= roll_on * np.einsum("ij,ij->i", magnitudes, magnitudes)[:, None]
        return magnitudes[:, : len(bank)] @ bank

    return np.vstack(cores.each(some, range(0, count, FRAMES_AT_ONCE)))


def pitch_bank(size: int, pitches: np.ndarray, width: float) -> np.ndarray:
    """By bin and pitch: a raised cosine that reaches `width` semitones either way, over those of the bins."""
    fine = np.arange(1, 16 * min(size // 2, int(hertz(pitches[-1] + width) * size / RATE) + 2)) / 16
    away = (69 + 12 * np.log2(fine * RATE / size / 440))[:, None] - pitches
    near = np.nonzero(np.abs(away) < width)
    weights = (1 + np.cos(np.pi * away[near] / width)) / 2 * (12 / np.log(2) / width / 16) / fine[near[0]]
    below, past = np.divmod(fine[near[0]], 1)
    bank, share = np.zeros((int(fine[-1]) + 2, len(pitches))), (1 + np.cos(np.pi * past)) / 2
    np.add.at(bank, (below.astype(int), near[1]), weights * share)
    np.add.at(bank, (below.astype(int) + 1, near[1]), weights * (1 - share))
    return bank.astype(np.float32)
