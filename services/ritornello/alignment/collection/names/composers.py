"""Composers' surnames. The list tells whose work a text has turned to; a composer asked for need not be on it."""

import functools
from pathlib import Path

from ritornello.alignment.collection.words import WORD, sound

LIST = Path(__file__).with_name("composers.txt")
SECOND_HALVES = {"korsakov": "rimsky", "bartholdy": "mendelssohn"}


@functools.cache
def known() -> dict[str, str]:
    """From the sound of a name to that of the composer's listed name."""
    halves = {sound(half): sound(name) for half, name in SECOND_HALVES.items()}
    return {name: name for name in map(sound, LIST.read_text(encoding="utf-8").split())} | halves


def listed(word: str) -> str:
    """The composer whom a word of a query names, as "beethovens" does; empty for none."""
    return known().get(sound(word)) or known().get(sound(word.lower().removesuffix("s")), "")


def named_in(text: str) -> list[str]:
    return [name for word in WORD.findall(text) if word[0].isupper() and (name := known().get(sound(word)))]
