"""The chords that can be worked out from notes, and what speaks for each. Arrays have a column for each chord."""

import numpy as np

from ritornello.music.harte import SHORTHANDS
from ritornello.music.pitch import semitones

SHORTHANDS_HEARD = ("maj", "min", "dim", "7", "min7", "hdim7", "dim7", "maj7")
CHORDS = [(root, quality) for quality in SHORTHANDS_HEARD for root in range(12)]
OUTSIDE = 4
"""The role of a note that is not the root (0), third (1), fifth (2) or seventh (3) of a chord."""

# How usual each chord is in a major and in a minor key, from 1 for the tonic, by semitones above the tonic.
USUAL = (
    {"maj": {0: 1, 5: 0.8, 7: 0.9, 2: 0.3, 4: 0.2, 9: 0.2, 10: 0.2}, "min": {2: 0.65, 9: 0.6, 4: 0.35},
     "7": {7: 1, 2: 0.4, 0: 0.3, 4: 0.3, 9: 0.3}, "dim": {11: 0.6, 6: 0.3}, "min7": {2: 0.7, 9: 0.3},
     "hdim7": {11: 0.4, 6: 0.2}, "dim7": {11: 0.4, 6: 0.4, 1: 0.3, 8: 0.3}, "maj7": {5: 0.3}},
    {"maj": {7: 0.9, 3: 0.6, 8: 0.6, 10: 0.6, 0: 0.3, 5: 0.3, 1: 0.2, 2: 0.2}, "min": {0: 1, 5: 0.8, 7: 0.4},
     "7": {7: 1, 10: 0.4, 8: 0.3, 0: 0.3, 2: 0.3}, "dim": {11: 0.6, 2: 0.6, 6: 0.3}, "min7": {5: 0.4},
     "hdim7": {2: 0.7, 9: 0.2}, "dim7": {11: 0.8, 6: 0.5, 4: 0.3}, "maj7": {8: 0.3}},
)  # fmt: skip
# About how much of the music in a major and in a minor key each note above the tonic takes.
SCALES = np.array([[19, 1, 14, 1, 14, 10, 2, 20, 1, 9, 1, 8], [19, 1, 12, 13, 1, 10, 1, 21, 7, 2, 6, 7]]) / 100


def _roles(root: int, quality: str) -> list[int]:
    members = [(root + semitones(degree)) % 12 for degree in SHORTHANDS[quality].split()]
    return [members.index(pitch) if pitch in members else OUTSIDE for pitch in range(12)]


ROLES = np.array([_roles(*chord) for chord in CHORDS]).T
"""The role of each pitch class."""
ROOTS = np.array([root for root, _ in CHORDS])
QUALITIES = np.repeat(np.arange(len(SHORTHANDS_HEARD)), 12)
KEY_NOTES = np.log([np.roll(scale, tonic) for scale in SCALES for tonic in range(12)])
KEY_CHORDS = np.array(
    [[usual[quality].get((root - tonic) % 12, 0) for root, quality in CHORDS] for usual in USUAL for tonic in range(12)]
)
