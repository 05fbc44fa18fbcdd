"""Roman numerals as Harte labels, by the conventions of RomanText."""

import functools
import re
from typing import NamedTuple

from ritornello.music.chord_spellings import to_harte
from ritornello.music.harte import NO_CHORD
from ritornello.music.keys import Key
from ritornello.music.movements import number_of
from ritornello.music.pitch import DEGREES_BY_FIFTHS, degree, note_name

LONGEST = 48
ROOT = r"(?P<shift>[-b#]{0,2})(?P<numeral>VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
NUMERAL = ROOT + r"(?P<triad>[oø+]?)(?P<seventh>maj|M|d)?(?P<figures>[-+b#\dM]*)(?P<changes>(?:\[[^][]*\])*)"
INVERSIONS = {
    "": 0, "5": 0, "3": 0, "53": 0, "6": 1, "63": 1, "64": 2,
    "7": 0, "73": 0, "75": 0, "753": 0, "65": 1, "653": 1, "43": 2, "643": 2, "42": 3, "2": 3, "642": 3,
    "9": 0, "97": 0, "11": 0, "13": 0,
}  # fmt: skip
TRIADS = ("", "5", "3", "53", "6", "63", "64")
SUSPENSIONS = {"4": "sus4", "54": "sus4", "52": "sus2", "74": "7sus4", "754": "7sus4"}
SIXTHS = {"It": "7(*5)", "Ger": "7", "Fr": "7(*5,b5)", "Sw": "7"}
"""An augmented sixth is given as the seventh chord that it sounds like, on the flat sixth degree."""
SIXTH_BASSES = {"It53": "/b7", "It64": "/3", "Ger7": "/b7", "Ger43": "/3", "Ger42": "/5", "Fr7": "/b5", "Fr65": "/b7"}


class Scale(NamedTuple):
    """What numerals are counted along."""

    tonic: int
    """On the line of fifths."""
    minor: bool
    sixth: str = "cautionary"
    seventh: str = "cautionary"
    """How VI and VII are read in minor: by their `quality`, the same but for a `cautionary` sign, `flat` or `sharp`."""

    @property
    def key(self) -> Key:
        return Key(note_name(self.tonic), "minor" if self.minor else "major")


@functools.lru_cache(maxsize=4096)
def to_label(figure: str, key: Scale) -> str | None:
    """None if `figure` is no Roman numeral."""
    if figure in ("NC", "N.C."):
        return NO_CHORD
    if len(figure) > LONGEST:
        return None
    text = figure.replace("/o", "ø").replace("%", "ø").replace("°", "o").replace("♭", "b").replace("♯", "#")
    text, *targets = re.sub(r"/(?=[b#]?\d)", "", text).rstrip("/").split("/")
    for target in reversed(targets):
        if not (parts := re.match(ROOT, "bII" if target == "N" else target)):
            return None
        key = key._replace(tonic=_root(parts, key), minor=parts["numeral"].islower())
    if sixth := re.fullmatch(r"(It|Ger|Fr|Sw)\+?(\d*)(?:\[.*\])?", text):
        return f"{note_name(key.tonic - 4)}:{SIXTHS[sixth[1]]}{SIXTH_BASSES.get(sixth[1] + sixth[2], '')}"
    text = re.sub("^N", "bII", "N6" if text == "N" else text).replace("Cad", "i" if key.minor else "I")
    parts = re.fullmatch(NUMERAL, text)
    return _label(parts, key) if parts else None


def _root(parts: re.Match[str], key: Scale) -> int:
    numeral = parts["numeral"].lower()
    shift = parts["shift"].count("#") - len(parts["shift"].replace("#", ""))
    if key.minor and numeral == "iii":
        shift -= 1
    elif key.minor and numeral in ("vi", "vii"):
        rule = key.sixth if numeral == "vi" else key.seventh
        raised = rule == "sharp" or (rule != "flat" and parts["numeral"].islower())
        only_reminds = shift > 0 if raised else shift < 0
        if rule == "cautionary" and only_reminds:
            shift += -1 if raised else 1
        if not raised:
            shift -= 1
    return key.tonic + DEGREES_BY_FIFTHS[number_of(numeral) - 1] + 7 * shift


def _label(parts: re.Match[str], key: Scale) -> str | None:
    root, figures = _root(parts, key), parts["figures"]
    triad = parts["triad"] or ("+" if figures.endswith("+") else "m" if parts["numeral"].islower() else "")
    altered = re.findall(r"[b#](?:5|9|11|13)$", figures.replace("-", "b"))
    numbers = re.sub(r"\D", "", figures[: -len(altered[0])] if altered else figures)
    if altered and not numbers and altered[0][1:] != "5":
        numbers = "7"
    if numbers in SUSPENSIONS:
        return to_harte(note_name(root) + SUSPENSIONS[numbers])
    if numbers not in INVERSIONS:
        return None
    scale = range(key.tonic - 4, key.tonic + 3) if key.minor else range(key.tonic - 1, key.tonic + 6)
    stated = (
        "M" if "M" in figures or re.search(r"#7|\[maj7", parts[0]) else "d" if "b7" in figures else parts["seventh"]
    )
    major = stated in ("M", "maj") or (
        not stated and triad in ("", "+") and root + 5 in scale and root - 2 not in scale
    )
    suffix = {"o": "dim", "ø": "dim", "+": "aug"}.get(triad, triad)
    if numbers not in TRIADS or triad == "ø":
        height = numbers if numbers in ("11", "13") else "9" if "9" in numbers else "7"
        if height == "9" and root - 5 in scale and root + 2 not in scale:
            height, altered = "7", [*altered, "b9"]
        suffix = f"m{height}b5" if triad == "ø" else suffix + "maj" * major + height
    changes = altered + re.findall(r"no\d+|add[b#]?\d+|[b#](?:5|9|11|13)", parts["changes"])
    label = to_harte(note_name(root) + suffix + "".join(f"({change})" for change in changes if change != "no1"))
    third, fifth = (-3 if triad in ("m", "o", "ø") else 4), {"o": -6, "ø": -6, "+": 8}.get(triad, 1)
    bass = (0, third, fifth, 5 if major else -9 if triad == "o" else -2)[INVERSIONS[numbers]]
    # A note that stands in for the missing bass, as in a suspension, is the bass.
    missing = 2 * INVERSIONS[numbers] + 1
    if f"no{missing}" in changes:
        added = [change.removeprefix("add") for change in changes if change.startswith("add")]
        neighbours = [step for step in added if (int(step.lstrip("b#")) - missing) % 7 in (1, 6)]
        if label and neighbours and missing > 1:
            return f"{label}/{neighbours[0]}"
    return f"{label}/{degree('C', note_name(bass))}" if label and bass else label
