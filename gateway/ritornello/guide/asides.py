"""Takes out of the rows what a listener would not want there. It is kept among the remarks."""

import re
from collections import defaultdict

from ritornello.guide.prose import Ref, ref
from ritornello.v1.alignment_pb2 import Alignment, Row

MUSICAL = re.compile(
    r"\b(?:(?:open|begin|start|end|close|conclude|hear|sound)s?\b|final|then|theme|melod|tune|chord|rhythm)"
)
SHORT_PARAGRAPH = 3
LIKELY, SURE = 0.5, 0.75
FEW_FACTS, FEW_LINKS = 0.25, 0.1
"""As shares of a source's sentences."""


def framing(alignment: Alignment) -> set[Ref]:
    """A note often opens with a little history and ends with a parting word: a short first or last paragraph
    in which nothing is said of the music."""

    def plain(sentence: Ref) -> bool:
        own = alignment.sources[sentence[0]].sentences[sentence[1]]
        return not own.facts and not MUSICAL.search(own.text.lower())

    # First sentences are fairly likely to be linked whatever they say, so only a sure link vouches for one.
    vouched = {one for one, other in _partners(alignment, SURE) if not plain(other)}
    found = set()
    for source, prose in enumerate(alignment.sources):
        paragraphs = defaultdict(list)
        for number, sentence in enumerate(prose.sentences):
            if not sentence.heading:
                paragraphs[sentence.paragraph].append((source, number))
        for outer in [paragraphs[min(paragraphs)], paragraphs[max(paragraphs)]] if len(paragraphs) > 1 else []:
            if len(outer) <= SHORT_PARAGRAPH and all(plain(each) and each not in vouched for each in outer):
                found.update(outer)
    return found


def reveries(alignment: Alignment) -> set[Ref]:
    """The sentences of sources that seldom state a musical fact and that no other source bears out."""
    linked = {one for one, _ in _partners(alignment, LIKELY)}
    found = set()
    for source, prose in enumerate(alignment.sources):
        own = {(source, number) for number in range(len(prose.sentences))}
        factual = sum(bool(sentence.facts) for sentence in prose.sentences)
        if factual < FEW_FACTS * len(own) and len(own & linked) < FEW_LINKS * len(own):
            found |= own
    return found if found != everything(alignment) else set()


def everything(alignment: Alignment) -> set[Ref]:
    return {(s, n) for s, source in enumerate(alignment.sources) for n in range(len(source.sentences))}


def set_aside(alignment: Alignment, sentences: set[Ref]) -> None:
    for source, number in sentences:
        alignment.sources[source].sentences[number].part = ""
    for index, link in reversed(list(enumerate(alignment.links))):
        if ref(link.left) in sentences or ref(link.right) in sentences:
            del alignment.links[index]
    for index, row in reversed(list(enumerate(alignment.rows))):
        kept = [each for each in row.sentences if ref(each) not in sentences]
        if not kept:
            del alignment.rows[index]
        elif len(kept) < len(row.sentences):
            row.CopyFrom(Row(sentences=kept, part=row.part, movement=row.movement))


def _partners(alignment: Alignment, confidence: float) -> list[tuple[Ref, Ref]]:
    pairs = [(ref(link.left), ref(link.right)) for link in alignment.links if link.confidence >= confidence]
    return pairs + [(right, left) for left, right in pairs]
