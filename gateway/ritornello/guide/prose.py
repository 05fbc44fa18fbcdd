"""What the guide reads from aligned sentences."""

import re
from collections.abc import Iterable

from ritornello.v1.alignment_pb2 import Alignment, Row, Sentence, SentenceRef

Ref = tuple[int, int]
"""A source and a sentence in it."""

SONG_WORDS = re.compile(
    r"\b(?:verse|chorus|choruse|prechorus|intro|outro|riff|hook|groove|vocal|lyric|guitar|synth|band|album|track"
    r"|fade|backing|drummer|song)s?\b"
)
CLASSICAL_WORDS = re.compile(
    r"\b(?:exposition|development|recapitulation|movement|sonata|symphony|concerto|quartet|overture|subject|theme"
    r"|allegro|andante|adagio|scherzo|minuet|finale|orchestra|violin|woodwind|oboe|tonic|dominant|cadence|fugue)s?\b"
)


def ref(reference: SentenceRef) -> Ref:
    return reference.source, reference.sentence


def sentences_of(alignment: Alignment, row: Row) -> list[Sentence]:
    return [alignment.sources[each.source].sentences[each.sentence] for each in row.sentences]


def stated(kind: str, sentences: Iterable[Sentence]) -> list[str]:
    """The values of one kind of fact, each once, in the order stated."""
    return list(dict.fromkeys(fact.value for each in sentences for fact in each.facts if fact.kind == kind))


def style_of(texts: Iterable[str]) -> str:
    """The style whose vocabulary the authors use more."""
    text = " ".join(texts).lower()
    return "classical" if len(CLASSICAL_WORDS.findall(text)) > len(SONG_WORDS.findall(text)) else "song"
