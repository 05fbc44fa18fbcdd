"""Keys, however a chart, a score or a sentence spells them."""

import functools
import re
from typing import NamedTuple

from ritornello.music.pitch import note_name, pitch_class, place_of, spelt_from

MODES = {"lydian": -1, "major": 0, "mixolydian": 1, "dorian": 2, "minor": 3, "phrygian": 4, "locrian": 5}
"""How many fifths each mode's tonic lies above the major tonic of its signature."""
OTHER_MODE_NAMES = {"m": "min", "aeo": "min", "mol": "min", "ion": "maj", "dur": "maj"}
ACCIDENTAL = r"[- ]?(?i:flat|sharp)|[b#♭♯]"
KEY = re.compile(rf"(?P<letter>[A-Ha-h])(?P<sign>{ACCIDENTAL}|is|e?s(?!\w))?[- :]*(?P<mode>[A-Za-z]*)")
FLATTEST_TONICS = {False: -5, True: -3}
"""The usual names of the major keys start at Db, and those of the minor at Eb."""


class Key(NamedTuple):
    tonic: str
    mode: str = "major"
    """Empty where the words leave it open, as in "in G"."""

    def __str__(self) -> str:
        return f"{self.tonic} {self.mode}".strip()

    @property
    def minor(self) -> bool:
        """A mode counts as major or minor by its third."""
        return MODES.get(self.mode, 0) >= MODES["dorian"]

    @property
    def pitch(self) -> int:
        return pitch_class(self.tonic)

    @property
    def signature(self) -> int:
        """Sharps, or flats if negative."""
        return place_of(self.tonic) - MODES.get(self.mode, 0)

    @classmethod
    def of_signature(cls, sharps: int, mode: str) -> "Key":
        return cls(note_name(sharps + MODES[mode]), mode)

    @classmethod
    def usual(cls, pitch: int, minor: bool) -> "Key":
        return cls(spelt_from(FLATTEST_TONICS[minor], pitch), "minor" if minor else "major")

    def transposed(self, semitones: int) -> "Key":
        return Key.usual(self.pitch + semitones, self.minor) if semitones % 12 else self


@functools.lru_cache(maxsize=1024)
def read_key(text: str, bare: str = "major") -> Key | None:
    """From "Eb major", "F#m", "C sharp minor", "D:dorian" or "fis-Moll". A tonic alone has the mode `bare`."""
    if not (parts := KEY.fullmatch(text.strip())):
        return None
    sign = (parts["sign"] or "").strip(" -").lower()
    accidental = "" if not sign else "#" if sign in ("sharp", "#", "♯", "is") else "b"
    mode = "major" if parts["mode"] == "M" else mode_named(parts["mode"]) if parts["mode"] else bare
    return None if mode is None else Key(parts["letter"].upper().replace("H", "B") + accidental, mode)


def mode_named(word: str) -> str | None:
    """The mode that a word such as "m", "Dor" or "aeolian" names."""
    stem = OTHER_MODE_NAMES.get(word[:3].lower(), word[:3].lower())
    return next((mode for mode in MODES if mode[:3] == stem), None)
