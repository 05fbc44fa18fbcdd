"""Which sentences a listener would want in the rows. The others are kept among the remarks."""

import re
from collections import defaultdict
from dataclasses import replace

from ritornello.guide.names import WHOLE_WORK
from ritornello.guide.records import Movement, Ref, Row, Sentence

MUSICAL = re.compile(
    r"\b(?:(?:open|begin|start|end|close|conclude|hear|sound)s?\b|final|then|theme|melod|tune|chord|rhythm)"
)
POINTER = re.compile(
    r"(?i)\b(?:ex(?:ample)?s?|fig(?:ure)?s?|illustrations?|plates?|pages?|pp?)\.? ?\d"
    r"|^\W*(?:see|cf)\b|\[(?:music|illus)"
    r"|\b(?:as follows|thus|here (?:it is|is|are)|the following|(?:quoted|shown|given|see) (?:above|below))\b[^.]*:\W*$"
)
"""To a figure or a music example, which a guide does not have."""
LOOSE_POINTER = re.compile(
    r"(?i),? e\.g\.(?=,| *$)| ?[(\[](?:see |cf\. )?(?:ex(?:ample)?s?|fig(?:ure)?s?)\.? ?\d+\w?[)\]]|(?: thus)?:-* *$"
)
ELSEWHERE = re.compile(r"\b(?:1[6-9]\d\d|20[0-4]\d)s?\b|\b(?:Op|K|KV|BWV|Hob|D|WoO)\.? ?\d")
"""A year or a catalogue number: history, or another work."""
TIMED = re.compile(r"\W?\d\d?:\d\d")
PLACES = ("bars", "time")
SHORT_PARAGRAPH, SHORT_SENTENCE = 3, 14
LIKELY, SURE = 0.5, 0.75
FEW_FACTS, FEW_LINKS = 0.25, 0.1
"""As shares of a source's sentences."""


def names_a_place(movement: Movement, ref: Ref, kinds: tuple[str, ...]) -> bool:
    """Itself, or by a heading such as "1:44 Development" just above it."""
    above = movement[ref[0], max(ref[1] - 1, 0)]
    return any(map(movement[ref].states, kinds)) or bool(above.heading and TIMED.match(above.text))


def with_a_place(movement: Movement) -> list[Ref]:
    """Remarks that name a bar, a time or a section of a song, and so are none."""
    in_rows, kinds = movement.row_of(), (*PLACES, "section") if movement.style == "song" else PLACES
    remarks = (ref for ref in movement.refs() if ref not in in_rows and not movement[ref].heading)
    return [ref for ref in remarks if names_a_place(movement, ref, kinds) and movement.title != WHOLE_WORK]


def beside_the_point(movement: Movement) -> set[Ref]:
    vouched = {one for one, _ in _partners(movement, SURE)}

    def strays(ref: Ref) -> bool:
        sentence = movement[ref]
        only_points = POINTER.search(sentence.text) and len(sentence.text.split()) < SHORT_SENTENCE
        return bool(only_points and not sentence.facts) or bool(
            ELSEWHERE.search(sentence.text) and ref not in vouched and not any(map(sentence.states, PLACES))
        )

    return set(filter(strays, movement.row_of()))


def without_pointers(text: str) -> str:
    """A sentence as it is shown: without an "e.g." or a "(Fig. 3)" that points to nothing here."""
    shorter = LOOSE_POINTER.sub("", text).replace(",,", ",")
    return shorter + "." * (shorter != text and shorter[-1:].isalnum())


def framing(movement: Movement) -> set[Ref]:
    """A note often opens with a little history and ends with a parting word: a short first or last paragraph
    in which nothing is said of the music."""
    # First sentences are fairly likely to be linked whatever they say, so only a sure link vouches for one.
    vouched = {one for one, other in _partners(movement, SURE) if _is_musical(movement[other])}
    found = set()
    for source, prose in enumerate(movement.sources):
        paragraphs = defaultdict(list)
        for number, sentence in enumerate(prose.sentences):
            if not sentence.heading:
                paragraphs[sentence.paragraph].append((source, number))
        for outer in [paragraphs[min(paragraphs)], paragraphs[max(paragraphs)]] if len(paragraphs) > 1 else []:
            if len(outer) <= SHORT_PARAGRAPH and not any(_is_musical(movement[ref]) or ref in vouched for ref in outer):
                found.update(outer)
    return found


def reveries(movement: Movement) -> set[Ref]:
    """The sentences of sources that seldom state a musical fact and that no other source bears out."""
    linked = {one for one, _ in _partners(movement, LIKELY)}
    found = set()
    for source, prose in enumerate(movement.sources):
        own = {(source, number) for number in range(len(prose.sentences))}
        factual = sum(bool(sentence.facts) for sentence in prose.sentences)
        if factual < FEW_FACTS * len(own) and len(own & linked) < FEW_LINKS * len(own):
            found |= own
    return found if found != set(movement.refs()) else set()


def set_aside(movement: Movement, refs: set[Ref]) -> None:
    for ref in refs:
        movement.set_part(ref, "")
    movement.links = [link for link in movement.links if link.left not in refs and link.right not in refs]
    movement.take_out(refs)


def bring_in(movement: Movement, refs: list[Ref]) -> None:
    """Each gets a row after that of its author's last sentence."""
    index_of = {ref: index for index, row in enumerate(movement.rows) for ref in row.sentences}
    after, wanted, last = defaultdict(list), set(refs), -1
    for ref in movement.refs():
        last = index_of.get(ref, last if ref[1] else -1)
        if ref in wanted:
            beside = movement.rows[max(last, 0)] if movement.rows else Row([], part="opening")
            after[last].append(replace(beside, sentences=[ref], finer_part="", seconds=None))
            movement.set_part(ref, beside.part)
    movement.rows = after[-1] + [each for index, row in enumerate(movement.rows) for each in (row, *after[index])]


def _is_musical(sentence: Sentence) -> bool:
    return bool(sentence.facts or MUSICAL.search(sentence.text.lower()))


def _partners(movement: Movement, confidence: float) -> list[tuple[Ref, Ref]]:
    pairs = [link[:2] for link in movement.links if link.confidence >= confidence]
    return pairs + [(right, left) for left, right in pairs]
