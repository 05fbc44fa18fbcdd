"""From the sentences of several sources to their links, parts and rows, movement by movement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ritornello.alignment.methods import Method
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results.evidence import evidence
from ritornello.alignment.results.findings import Account, Link, Ref
from ritornello.alignment.results.rows import Row
from ritornello.alignment.text.facts import Fact
from ritornello.alignment.text.reading import Reading, read
from ritornello.runtime.calls import checkpoint


class Movement(NamedTuple):
    number: int
    form: str
    rows: list[Row]


@dataclass(frozen=True)
class Aligned:
    links: list[Link]
    movements: list[Movement]
    numbers: list[list[int]]
    """The movement of each sentence."""
    facts: list[list[tuple[Fact, ...]]]
    asides: dict[Ref, float]


def align(sources: Sequence[Sequence[Sentence]], method: Method) -> Aligned:
    """Sources are taken in the order of their text, so that no tie is broken by the order in which they were given."""
    order = [
        at for at in sorted(range(len(sources)), key=lambda at: [each.text for each in sources[at]]) if sources[at]
    ]
    ordered, readings = [sources[at] for at in order], list(map(_read, sources))
    numbers, links, movements = method.divide(ordered), [], []
    asides: dict[Ref, float] = {}
    for number, accounts in sorted(_accounts(ordered, numbers).items()):
        checkpoint()
        given = [[Ref(order[source], sentence) for source, sentence in account] for account in accounts]
        texts = [[readings[source][sentence] for source, sentence in account] for account in given]
        found = method.align(number, accounts, texts)
        for link in found.links:
            left, right = sorted(given[source][sentence] for source, sentence in link[:2])
            one, other = (texts[source][sentence] for source, sentence in link[:2])
            links.append(Link(left, right, link.confidence, evidence(one, other, method.vectors)))
        for refs, chances in zip(given, found.asides, strict=False):
            asides.update(zip(refs, chances.tolist(), strict=True))
        cells = (tuple(sorted(given[source][at] for source, at in row.sentences)) for row in found.rows)
        rows = [row._replace(sentences=own) for row, own in zip(found.rows, cells, strict=True)]
        movements.append(Movement(number, found.form, rows))
    facts = [[sentence.facts for sentence in source] for source in readings]
    own_numbers = [numbers[order.index(at)] if at in order else [] for at in range(len(sources))]
    return Aligned(sorted(links), movements, own_numbers, facts, asides)


def _read(sentences: Sequence[Sentence]) -> list[Reading]:
    checkpoint()
    readings: list[Reading] = []
    start = 0
    for index, sentence in enumerate(sentences):
        readings.append(read(sentence.text))
        if not sentence.heading:
            opens = sentence.paragraph != (sentences[start - 1].paragraph if start else 0)
            readings[index] = readings[index]._replace(headings=tuple(readings[start:index]), opens=opens)
            start = index + 1
    return readings


def _accounts(sources: Sequence[Sequence[Sentence]], numbers: list[list[int]]) -> dict[int, list[Account]]:
    """Those of each movement. Headings, and what comes before the first of several movements, are in none."""
    divided = any(map(any, numbers))
    accounts: dict[int, dict[int, Account]] = {}
    for source, own in enumerate(numbers):
        for index, (sentence, number) in enumerate(zip(sources[source], own, strict=True)):
            if not sentence.heading and (number or not divided):
                accounts.setdefault(number, {}).setdefault(source, []).append(Ref(source, index))
    return {number: list(own.values()) for number, own in accounts.items()}
