"""Harte labels as musicians read them."""

import re

from ritornello.music.harte import LABEL, NO_CHORD
from ritornello.music.keys import Key
from ritornello.music.pitch import note_above, pitch_class, spelt_from

SUFFIXES = {"maj": "", "maj6": "6", "hdim7": "m7b5", "minmaj7": "m(maj7)"}
FLATTEST_ROOT, SHARPEST_FLATTEST_ROOT = -8, 1
"""On the line of fifths, so that no root has a double flat or a double sharp."""


def chord_name(label: str) -> str:
    """Such as `Bbm7/Db`. A chord that is not known is `?`."""
    if not (parts := LABEL.fullmatch(label)):
        return "N.C." if label == NO_CHORD else "?"
    root, shorthand = parts["root"], parts["shorthand"] or ""
    added = f"({parts['degrees'].replace('*', 'no')})" if parts["degrees"] else ""
    bass = f"/{note_above(root, parts['bass'])}" if parts["bass"] not in (None, "1") else ""
    return root + SUFFIXES.get(shorthand, shorthand.replace("min", "m")) + added + bass


def spelt_in(key: Key, label: str) -> str:
    """With the root that the key gives it: major chords on its flat side, and leading-note chords on its sharp side."""
    if not (parts := LABEL.fullmatch(label)):
        return label
    shorthand = parts["shorthand"] or ""
    reach = (-1 if "dim" in shorthand else -3 if "min" in shorthand else -4) + (key.minor and "min" not in shorthand)
    flattest = min(max(key.signature + reach, FLATTEST_ROOT), SHARPEST_FLATTEST_ROOT)
    return spelt_from(flattest, pitch_class(parts["root"])) + label[parts.end("root") :]


def signed(name: str) -> str:
    """A chord or a key with real flats and sharps."""
    return re.sub(r"(?<=[A-G])bb?|b(?=[0-9])", lambda flats: "♭" * len(flats[0]), name).replace("#", "♯")
