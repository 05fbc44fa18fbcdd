"""Bass and treble chroma by approximate transcription, after Mauch and Dixon (2010).

It is laid out as McGill's chroma of the Billboard songs is, on which the recogniser learnt: a row for each 46 ms, with
twelve bass and then twelve treble values, each from A.
"""

import functools
import re
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from ritornello.runtime import calls, limits
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.sound import SNIFFED
from ritornello.runtime.text import decode
from ritornello.segmentation.audio.decoding import RATE
from ritornello.segmentation.audio.spectra import filtered, pitch_bank

SIZE, HOP = 4096, 512
STEP, DELAY = HOP / RATE, 0.12
"""In seconds. A row fits the music so long after its start."""
BINS = 20 + np.arange(256) / 3
"""In semitones, where middle C is 60."""
NOTES, BASS_NOTES = np.arange(21, 105), 37.3
OVERTONES, OVERTONE_DECAY = 20, 0.7
ROLL_ON, ITERATIONS, ROWS_AT_ONCE = 0.01, 24, 2048


class Chroma(NamedTuple):
    rows: np.ndarray
    seconds: float


def chroma_of(samples: np.ndarray) -> Chroma:
    spectra = filtered(samples, SIZE, HOP, _bank(), roll_on=ROLL_ON)
    tuning = _tuning(spectra)
    audible = spectra.max(axis=1) > max(spectra.max() / 1000, 0.01)
    parts = calls.checked(np.split(spectra, range(ROWS_AT_ONCE, len(spectra), ROWS_AT_ONCE)), 1)
    rows = np.vstack([_notes(_whitened(_retuned(part, tuning))) @ _folding() for part in parts])
    return Chroma(rows * audible[:, None], len(samples) / RATE)


def read_chroma(content: bytes) -> Chroma:
    """Sonic Annotator's CSV: perhaps a file name, then the time and the 24 values. Another step is resampled."""
    limits.RECORDING_BYTES.check(len(content))
    try:
        table = np.loadtxt(_rows(decode(content)), np.float32, None, ",", usecols=range(-25, 0), ndmin=2)
    except ValueError as error:
        raise RitornelloError(f"each row of chroma needs a time and 24 numbers ({str(error)[:120]})") from None
    times = table[:, 0].astype(float)
    if not np.isfinite(table).all() or (table < 0).any() or (np.diff(times) <= 0).any():
        raise RitornelloError(
            "the times of chroma must rise, and its values be zero or more; give one recording a file"
        )
    limits.RECORDING_SECONDS.check(times[-1])
    wanted = np.arange(round(times[-1] / STEP) + 1) * STEP
    return Chroma(table[np.searchsorted((times[1:] + times[:-1]) / 2, wanted), 1:].clip(max=100), len(wanted) * STEP)


def _rows(text: str) -> list[str]:
    """Parted by commas, whatever a spreadsheet has made of them, and without any title or header."""
    if (sample := text[:SNIFFED]).count(";") + sample.count("\t") > sample.count(",") * 0.6:
        text = text.translate(str.maketrans(",;\t", ".,,"))
    rows = filter(None, (line.rstrip(", ") for line in text.replace('"', "").splitlines()))
    if not (table := list(dropwhile(lambda row: not re.search(r"(?:, ?\d[-+.\deE]*+){24}$", row), rows))):
        raise ValueError("no row has them")
    return table


def tuning_of(samples: np.ndarray) -> float:
    return _tuning(filtered(samples, SIZE, 2 * SIZE, _bank(), roll_on=ROLL_ON))


def _tuning(spectra: np.ndarray) -> float:
    """In semitones above A at 440 Hz."""
    return float(np.angle(spectra.sum(axis=0) @ np.exp(2j * np.pi * BINS)) / (2 * np.pi))


def _retuned(spectra: np.ndarray, tuning: float) -> np.ndarray:
    whole, part = divmod(3 * tuning, 1)
    tuned = np.zeros_like(spectra)
    bins = np.arange(2, len(BINS) - 3) + int(whole)
    tuned[:, 2:-3] = spectra[:, bins] * np.float32(1 - part) + spectra[:, bins + 1] * np.float32(part)
    return tuned


def _whitened(spectra: np.ndarray) -> np.ndarray:
    """How far each bin stands out from those within three semitones of it."""
    excess = spectra - spectra @ _smoothing()
    return np.maximum(excess, 0) / np.sqrt(np.square(excess) @ _smoothing() + 1e-12)


def _notes(spectra: np.ndarray) -> np.ndarray:
    """Non-negative least squares, by accelerated projected gradient."""
    profiles, gram, rate = _profiles()
    pull = spectra @ profiles * rate
    notes = guess = np.zeros_like(pull)
    for step in range(ITERATIONS):
        last, notes = notes, np.maximum(guess @ gram + pull, 0)
        guess = notes + np.float32(step / (step + 3)) * (notes - last)
    return notes


@functools.cache
def _bank() -> np.ndarray:
    return pitch_bank(SIZE, BINS, 1 / 3)


@functools.cache
def _smoothing() -> np.ndarray:
    centres = np.arange(len(BINS)).clip(9, len(BINS) - 10)
    apart = np.arange(len(BINS))[:, None] - centres
    window = (0.54 + 0.46 * np.cos(np.pi * apart / 9)) * (np.abs(apart) <= 9)
    return (window / window.sum(axis=0)).astype(np.float32)


@functools.cache
def _profiles() -> tuple[np.ndarray, np.ndarray, np.float32]:
    """The spectrum of each note, and what a step of the descent needs."""
    partials = np.arange(1, OVERTONES + 1)
    away = BINS[:, None, None] - NOTES[:, None] - 12 * np.log2(partials)
    profiles = ((1 + np.cos(np.pi * 1.5 * away)) / 2 * (np.abs(away) < 2 / 3)) @ OVERTONE_DECAY ** (partials - 1)
    gram = profiles.T @ profiles
    rate = 1 / np.linalg.eigvalsh(gram)[-1]
    return profiles.astype(np.float32), (np.eye(len(NOTES)) - rate * gram).astype(np.float32), np.float32(rate)


@functools.cache
def _folding() -> np.ndarray:
    places = np.arange(len(NOTES)) + 0.5
    weights = (np.sin(np.pi * (places / reach).clip(max=1)) ** 2 for reach in (BASS_NOTES, len(NOTES)))
    return np.hstack([np.eye(12)[np.arange(len(NOTES)) % 12] * each[:, None] for each in weights]).astype(np.float32)
