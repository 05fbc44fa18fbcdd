"""A MusicXML `harmony` element as the chord symbol that it prints."""

import re

from ritornello.music.chord_spellings import to_harte
from ritornello.music.harte import LABEL, SHORTHANDS
from ritornello.music.pitch import note_above
from ritornello.segmentation.readers.musicxml.stream import Element

KINDS = {
    "major": "", "minor": "m", "augmented": "aug", "diminished": "dim", "power": "5", "pedal": ":1",
    "suspended-second": "sus2", "suspended-fourth": "sus4", "suspended-fourth-seventh": "7sus4",
    "major-sixth": "6", "minor-sixth": "m6",
    "dominant": "7", "dominant-seventh": "7", "major-seventh": "maj7", "minor-seventh": "m7",
    "diminished-seventh": "dim7", "augmented-seventh": "aug7", "half-diminished": "m7b5",
    "major-minor": "m(maj7)", "minor-major": "m(maj7)", "augmented-major-seventh": "maj7#5",
    "half-diminished-seventh": "m7b5", "minor-major-seventh": "m(maj7)", "augmented-ninth": "aug9",
    "dominant-ninth": "9", "major-ninth": "maj9", "minor-ninth": "m9",
    "dominant-11th": "11", "major-11th": "maj11", "minor-11th": "m11",
    "dominant-13th": "13", "major-13th": "maj13", "minor-13th": "m13",
    "neapolitan": "", "italian": "7(no5)", "french": "7b5", "german": "7", "tristan": "m7b5",
}  # fmt: skip


def spell(harmony: Element) -> str | None:
    """None for a Roman numeral, which names no root, and for an alternative to another chord."""
    kind = harmony.find("kind")
    name, printed = ("", "") if kind is None else ((kind.text or "").strip(), kind.get("text", "").strip())
    root, bass = _note(harmony, "root"), _note(harmony, "bass")
    if (
        harmony.get("type") == "alternate"
        or harmony.find("function") is not None
        or harmony.find("numeral") is not None
    ):
        return None
    if name == "none":
        return "N.C."
    bass = bass or _inverted(root + KINDS.get(name.lower(), ""), harmony.findtext("inversion") or "")
    over = f"/{bass}" if bass and bass != root else ""
    degrees = _degrees(harmony)
    standard = root + KINDS.get(name.lower(), printed if name in ("other", "") else printed or name)
    if name == "pedal":
        return standard
    standard += degrees + over
    # The printed text may be anything, and may or may not include the degrees. It is used where it means the same.
    unsaid = re.sub(r"^sus\d", "", degrees) if "sus" in printed else degrees
    shown = (root + printed + over, root + printed + unsaid + over) if to_harte(standard) else ()
    return next((spelling for spelling in shown if to_harte(spelling) == to_harte(standard)), standard) or None


def _inverted(chord: str, inversion: str) -> str:
    """The bass note, where only the number of the inversion gives it."""
    parts = LABEL.fullmatch(to_harte(chord) or "")
    if not (parts and parts["shorthand"] and re.fullmatch(r"\s*[1-6]\s*", inversion)):
        return ""
    degrees = SHORTHANDS[parts["shorthand"]].split()[int(inversion) :]
    return note_above(parts["root"], degrees[0]) if degrees else ""


def _note(harmony: Element, role: str) -> str:
    step = (harmony.findtext(f"{role}/{role}-step") or "").strip()
    return step and step + _accidental(harmony.findtext(f"{role}/{role}-alter"))


def _accidental(alter: str | None) -> str:
    amount = re.match(r"\s*([-+]?)([12])", alter or "")
    return ("b" if amount[1] == "-" else "#") * int(amount[2]) if amount else ""


def _degrees(harmony: Element) -> str:
    words = []
    for degree in harmony.iterfind("degree"):
        number, sign = (degree.findtext("degree-value") or "").strip(), _accidental(degree.findtext("degree-alter"))
        if (degree.findtext("degree-type") or "").strip() == "subtract":
            words.append(f"no{number}")
        elif number == "7":  # Alterations count from a dominant chord.
            words.append("maj7" if sign == "#" else "b7")
        elif number not in ("", "0"):
            words.append((sign or "add") + number)
    suspended = next((word for word in words if word in ("add4", "add2")), "") if "no3" in words else ""
    if suspended:
        words = [word for word in words if word not in ("no3", suspended)]
    return suspended.replace("add", "sus") + (f"({','.join(words)})" if words else "")
