"""All that the methods need to know of one sentence, read once."""

from typing import NamedTuple

from ritornello.alignment.text import cues
from ritornello.alignment.text.facts import Fact, read_facts
from ritornello.alignment.text.shorthand import spelt_out
from ritornello.alignment.text.words import STOP_WORDS, stem, words

MOST_CHARACTERS = 2_000


class Reading(NamedTuple):
    text: str
    """Cut off where no real sentence goes on, so that a file without full stops costs no more than another."""
    words: list[str]
    stems: dict[str, str]
    """The stems of the words that carry meaning, each with a word that has it."""
    facts: tuple[Fact, ...]
    cues: list[int]
    headings: tuple["Reading", ...] = ()
    """Those that stand directly above it."""
    opens: bool = False
    """It is the first of its paragraph."""


def read(text: str) -> Reading:
    text = spelt_out(text[:MOST_CHARACTERS])
    tokens, facts = words(text), read_facts(text)
    stems = {stem(word): word for word in tokens if len(word) > 2 and word not in STOP_WORDS}
    return Reading(text, tokens, stems, facts, cues.find(tokens, facts))
