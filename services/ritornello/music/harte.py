"""The notes of a Harte label: `root:shorthand(added,*omitted)/bass degree`. Pitch classes count from C as 0."""

import functools
import re
from typing import NamedTuple

from ritornello.music.pitch import pitch_class, semitones

NO_CHORD, UNKNOWN = "N", "X"
SHORTHANDS = {
    "maj": "1 3 5",
    "min": "1 b3 5",
    "dim": "1 b3 b5",
    "aug": "1 3 #5",
    "sus2": "1 2 5",
    "sus4": "1 4 5",
    "7": "1 3 5 b7",
    "maj7": "1 3 5 7",
    "min7": "1 b3 5 b7",
    "minmaj7": "1 b3 5 7",
    "dim7": "1 b3 b5 bb7",
    "hdim7": "1 b3 b5 b7",
    "maj6": "1 3 5 6",
    "min6": "1 b3 5 6",
    "9": "1 3 5 b7 9",
    "maj9": "1 3 5 7 9",
    "min9": "1 b3 5 b7 9",
    "11": "1 3 5 b7 9 11",
    "min11": "1 b3 5 b7 9 11",
    "13": "1 3 5 b7 9 11 13",
    "maj13": "1 3 5 7 9 11 13",
    "min13": "1 b3 5 b7 9 11 13",
    "5": "1 5",
    "1": "1",
}
_DEGREE = r"(?:b*|#*)(?:1[0-3]|[1-9])"
LABEL = re.compile(
    rf"(?P<root>[A-G](?:b*|#*))"
    rf"(?::(?=[^/])(?P<shorthand>{'|'.join(SHORTHANDS)})?(?:\((?P<degrees>\*?{_DEGREE}(?:,\*?{_DEGREE})*)\))?)?"
    rf"(?:/(?P<bass>{_DEGREE}))?"
)


class Pitches(NamedTuple):
    root: int
    bass: int
    notes: frozenset[int]


@functools.lru_cache(maxsize=8192)
def pitches(label: str) -> Pitches | None:
    """None for N and X."""
    if label in (NO_CHORD, UNKNOWN):
        return None
    if not (parts := LABEL.fullmatch(label)):
        raise ValueError(f"not a Harte label: {label!r}")
    degrees = parts["degrees"].split(",") if parts["degrees"] else []
    base = SHORTHANDS[parts["shorthand"] or ("1" if degrees else "maj")].split()
    omitted = {semitones(degree[1:]) for degree in degrees if degree[0] == "*"}
    added = {semitones(degree) for degree in degrees if degree[0] != "*"}
    root, bass = pitch_class(parts["root"]), semitones(parts["bass"] or "1")
    intervals = set(map(semitones, base)) - omitted | added | {bass}
    return Pitches(root, (root + bass) % 12, frozenset((root + interval) % 12 for interval in intervals))
