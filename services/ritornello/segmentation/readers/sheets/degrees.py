"""One Nashville number or Roman numeral as a chord in letters. What `--roman` writes reads back the same.

Unlike in RomanText, neither the key nor the numeral's case alters a seventh or a degree: `IV7` is a dominant seventh.
"""

import re

from ritornello.music.chord_names import chord_name
from ritornello.music.chord_spellings import to_harte
from ritornello.music.harte import LABEL, SHORTHANDS
from ritornello.music.movements import number_of
from ritornello.music.pitch import note_above, note_name, place_of
from ritornello.segmentation.readers.romantext.numerals import INVERSIONS, LONGEST, TRIADS, Scale, to_label

DEGREE = r"[b#]?(?:[1-7]|VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
CHORD = re.compile(rf"({DEGREE})(?!(?<=\d)(?:\d\d|[0-58])|[b#])([^\s/.:]*?(?:/9)?)(?:/({DEGREE}))?(?:/({DEGREE}))?")
FIGURED = re.compile(r"([°oø+]?(?:maj)?)(\d+)(\(.*\))?")
NAMED = r"(?:It|Ger|Fr|N|Cad)\+?\d+"
SIGNS = str.maketrans("♭♯", "b#")


def chord_of(word: str, key: Scale) -> str:
    """Empty if the word is no number or numeral."""
    if len(word) > LONGEST:
        return ""
    if re.fullmatch(NAMED, word):
        return chord_name(label) if (label := to_label(word, key)) else ""
    word = re.sub(r"(?<=[^\d/][46])/(?=[2-5])(?<!add./)(?<!sus./)", "", word.translate(SIGNS))  # V6/5 is V65.
    if not (parts := CHORD.fullmatch(word)):
        return ""
    degree, suffix, *below = parts.groups("")
    diminished = bool(re.match("[o°ø]|dim|m7b5", suffix))
    home = key
    if _is_applied(degree, below[0], key):
        key = Scale(place_of(_note(goal := below.pop(0), key)), goal.islower())
    if any(below[1:]):
        return ""
    chord = _note(degree, key, leading=diminished)
    chord += "m" if degree[-1].islower() and not (diminished or re.match("m(?!aj)", suffix)) else ""
    chord = chord + suffix if degree[-1].isdecimal() else _figured(chord, suffix)
    if below[0]:
        chord += "/" + _note(below[0], home, leading=degree + suffix in ("5", "57"))
    return chord if to_harte(chord) else ""


def _is_applied(degree: str, goal: str, key: Scale) -> bool:
    """`V/V` is the dominant's dominant, but `IV/V` has a bass, as has `V/VII` where no key stands on the seventh."""
    return degree in ("V", "vii") and goal[-1:].isalpha() and (key.minor or goal.upper() != "VII")


def _note(degree: str, key: Scale, leading: bool = False) -> str:
    """Minor has its natural scale, but for a `leading` note. A flat before its 3, 6 or 7 only reminds."""
    sign, step = degree[0] * (degree[0] in "b#"), number_of(degree.lstrip("b#"))
    if key.minor and step in (3, 6, 7):
        sign = "" if sign == "#" or (leading and step == 7 and not sign) else "b"
    return note_above(note_name(key.tonic), f"{sign}{step}")


def _figured(chord: str, suffix: str) -> str:
    """The chord with its suffix, in which figures such as 6 and 65 are inversions."""
    if not (parts := FIGURED.fullmatch(suffix)) or not (inversion := INVERSIONS.get(parts[2])):
        return chord + suffix
    sign, figures, added = parts.groups("")
    chord += sign + "7" * (figures not in TRIADS)
    if not (label := LABEL.fullmatch(to_harte(chord) or "")):
        return ""
    notes = [*SHORTHANDS[label["shorthand"]].split(), label["degrees"]]
    return f"{chord}{added}/{note_above(label['root'], notes[inversion])}"
