"""A chord as one integer, so that a song is an array and its spelling is forgotten.

Bits 0 to 11 are the notes and bits 12 to 15 the bass, both counted from the root; the root is above them.
No chord, or an unknown one, is 0.
"""

import functools

import numpy as np

from ritornello.music.harte import pitches

NOTES, SHAPE = 0xFFF, 0xFFFF
MAJOR, MINOR = 0b000010010001, 0b000010001001
OCTAVE = np.arange(12)
_SCALE = np.array([2, 0, 1, 0, 1.3, 1, 0, 1.6, 0, 1.1, 0, 0.8])
_SCALES = np.stack([np.roll(_SCALE, tonic) for tonic in OCTAVE])


@functools.lru_cache(maxsize=8192)
def encode(label: str) -> int:
    if not (chord := pitches(label)):
        return 0
    notes = sum(1 << (note - chord.root) % 12 for note in chord.notes)
    return chord.root << 16 | (chord.bass - chord.root) % 12 << 12 | notes


def roots(codes: np.ndarray) -> np.ndarray:
    return codes >> 16


def basses(codes: np.ndarray) -> np.ndarray:
    return (roots(codes) + (codes >> 12 & 15)) % 12


def chroma(codes: np.ndarray) -> np.ndarray:
    """[chords, 12]: 1 for each pitch class that sounds."""
    return codes[:, None] >> (OCTAVE - roots(codes)[:, None]) % 12 & 1


def triads(codes: np.ndarray) -> np.ndarray:
    """The major or minor triad on each root."""
    minor = codes & 0b11000 == 0b01000
    return np.where(codes, roots(codes) << 16 | np.where(minor, MINOR, MAJOR), 0)


def transposed(codes: np.ndarray, semitones: int | np.ndarray) -> np.ndarray:
    return np.where(codes, (roots(codes) + semitones) % 12 << 16 | codes & SHAPE, 0)


def in_c(codes: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """Moved to the white keys. Starting from the first root makes even a tie fall the same way in every key."""
    codes = transposed(codes, -roots(codes)[np.argmax(codes > 0)])
    return transposed(codes, -int(np.argmax(_SCALES @ (durations @ chroma(codes)))))
