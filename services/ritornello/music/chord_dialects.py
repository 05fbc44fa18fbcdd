"""Spellings that only the rest of the chart can settle: German B, lower-case minors, capitals, and do-re-mi."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from ritornello.music.chord_spellings import to_harte

SYLLABLES = {"do": "C", "re": "D", "ré": "D", "mi": "E", "fa": "F", "sol": "G", "la": "A", "si": "B"}
SYLLABLE = r"(?i)(?:^|(?<=/))(?:do|r[eé]|mi|fa(?!dd|ug|lt)|sol|la|si)"
GERMAN_NOTE = r"(?:^|(?<=/))(?:([CDFGAcdfga])is|([DGCdgc])es|([AEae])s(?!us))"


class Reading(NamedTuple):
    label: str | None
    doubt: str = ""
    """The reading taken, where a musician might take another."""


def in_any_dialect(typed: str) -> bool:
    return bool(to_harte(typed) or to_harte(_from_german(typed)) or to_harte(_from_syllables(typed)))


def is_solfege(typed: str) -> bool:
    return not to_harte(typed) and bool(to_harte(_from_syllables(typed)))


def read_together(spellings: Collection[str]) -> dict[str, Reading]:
    """The reading of each of the distinct spellings in one chart."""
    readings = {typed: Reading(to_harte(typed)) for typed in spellings}
    texts = {
        typed: typed[1:-1] if typed.startswith("(") else typed
        for typed in spellings
        if ":" not in typed and typed not in ("N", "X")
    }
    if not texts:
        return readings
    doubts: dict[str, str] = {}

    def respell(change: Callable[[str], str], doubt: str = "") -> None:
        for typed, text in texts.items():
            texts[typed] = change(text)
            if doubt and texts[typed] != text:
                doubts[typed] = doubt

    if 2 * sum(map(is_solfege, texts.values())) >= len(texts):
        respell(_from_syllables)
    if not any(character.islower() for text in texts.values() for character in text):
        respell(lambda text: re.sub(r"^([ABDEG])B", r"\1b", text))
        if _shouts_minors(texts.values()):
            respell(lambda text: re.sub(r"^(.[#b]?)M(?![AI])", r"\1m", text), "the chart is all in capitals")
    if _has_german_b(texts.values()):
        respell(lambda text: re.sub(r"(^|/)([Bb])(?![b#♭♯])(?<!/b)", r"\1\2b", text), "the chart has H")
    respell(lambda text: text if to_harte(text) else _from_german(text))
    if _has_small_minors(texts.values()):
        respell(
            lambda text: re.sub(r"^([a-h][#b]?)(?=[679]?(/|$))", r"\1m", text), "small letters stand beside capitals"
        )
    for typed, text in texts.items():
        label = to_harte(text)
        doubt = f"read {typed} as {label}, since {doubts[typed]}" if label and typed in doubts else ""
        readings[typed] = Reading(label, doubt)
    return readings


def _from_syllables(typed: str) -> str:
    return re.sub(SYLLABLE, lambda syllable: SYLLABLES.get(syllable[0].lower(), syllable[0]), typed)


def _from_german(typed: str) -> str:
    return re.sub(GERMAN_NOTE, lambda note: f"{note[1]}#" if note[1] else f"{note[2] or note[3]}b", typed)


def _has_german_b(texts: Collection[str]) -> bool:
    """B is B flat beside H, unless the chart has another way to write B flat."""
    with_h = any(re.search(r"(^|/)[Hh]", text) and to_harte(text) for text in texts)
    return with_h and not any(re.search(r"(^|/)B[b♭]", text) for text in texts)


def _shouts_minors(texts: Collection[str]) -> bool:
    """Whether AM, beside a bare C, is A minor typed with caps lock on."""
    marked = {parts[1] for text in texts if (parts := re.fullmatch(r"([A-H][#b]?)M", text))}
    bare = {text for text in texts if re.fullmatch(r"[A-H][#b]?", text)}
    return bool(marked and bare) and not marked & {"C", "F", "G"}


def _has_small_minors(texts: Collection[str]) -> bool:
    """Whether `C G a F` has A minor, as in central Europe. Then no chord but Hm spells its minor out."""
    labels = {text: to_harte(text) or "" for text in texts}
    capitals = any(text[:1].isupper() and ":" in label for text, label in labels.items())
    return capitals and not any(":min" in label and text[0] != "H" for text, label in labels.items())
