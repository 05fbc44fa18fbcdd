"""An author who says "The recapitulation begins" is believed."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ritornello.alignment.results import parts
from ritornello.alignment.text.facts import read_facts
from ritornello.alignment.text.reading import Reading

STATED = 3.0
"""The log odds that an author is right who says which part or place a sentence is about."""
SONG_PARTS = {"intro": "introduction", "outro": "coda"}
STARTS = frozenset({"begins", "starts", "opens", "arrives"})


def announced(sentence: Reading) -> str:
    """The part that a sentence takes up by name, as in "The coda begins…", or that the heading above it names."""
    named = [fact for heading in sentence.headings[-1:] for fact in heading.facts]
    if any(fact.kind in ("part", "section") for fact in sentence.facts):
        words = sentence.words
        is_subject = words[0] in ("the", "a", "in") or len(words) < 3 or ":" in sentence.text[:20]
        if is_subject and {"of", "after", "before"}.isdisjoint(words[:4]):
            named += read_facts(" ".join(words[:3]))
        for at in (at for at, word in enumerate(words) if word in STARTS and at >= 2):
            if {"before", "until", "of"}.isdisjoint(words[max(at - 4, 0) : at]):
                named += read_facts(" ".join(words[at - 2 : at]))
    names = (fact.value if fact.kind == "part" else SONG_PARTS.get(fact.value) for fact in named)
    return next(filter(None, names), "")


def odds(names: Sequence[str]) -> np.ndarray:
    """For each sentence and stage: a part begins where it is announced, and does not yield to an earlier one."""
    found = np.zeros((len(names), parts.ASIDE))
    starts = [index for index, name in enumerate(names) if name]
    taken_up = set()
    for start, end in zip(starts, [*starts[1:], len(names)], strict=False):
        stage = parts.STAGES[names[start]]
        found[start, stage] += STATED
        found[start:end, :stage] -= STATED / 2
        if stage not in taken_up:
            found[:start, stage] -= STATED / 2
        taken_up.add(stage)
    return found


FORM_WORDS = r"\b(exposition|recap|variation|trio|scherzo|minuet|episode|rondo|refrain)"


def form_of(texts: Sequence[Sequence[Reading]]) -> str:
    """The form whose own names for its parts the authors use, unless they use a sonata's too."""
    words = re.findall(FORM_WORDS, " ".join(sentence.text for text in texts for sentence in text).lower())
    uses = Counter(words)
    if uses["exposition"] or uses["recap"]:
        return ""
    if uses["variation"] > 3:
        return "variations"
    if uses["trio"] > 1 and uses["scherzo"] + uses["minuet"]:
        return "ternary"
    return "rondo" if uses["episode"] > 1 and uses["rondo"] + uses["refrain"] > 1 else ""
