"""From the sentences of several sources to their links, parts and rows, movement by movement."""

from collections.abc import Sequence
from dataclasses import dataclass

from ritornello.alignment.methods import Method
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results.evidence import evidence
from ritornello.alignment.results.findings import Findings, Link, Ref
from ritornello.alignment.results.rows import Row, arrange
from ritornello.alignment.text.facts import Fact
from ritornello.alignment.text.movement_cues import number_movements
from ritornello.alignment.text.reading import Reading, read
from ritornello.runtime.calls import checkpoint

Account = list[Ref]
"""The sentences of one source about one movement."""
WITNESSES = 2
"""The accounts of each movement that a text is tried against. With all, the work grew as the cube of the sources."""


@dataclass(frozen=True)
class Aligned:
    """A sentence's part is that of its row."""

    links: list[Link]
    rows: list[Row]
    movements: list[list[int]]
    facts: list[list[tuple[Fact, ...]]]

    @property
    def parts(self) -> dict[Ref, str]:
        return {ref: row.part for row in self.rows for ref in row.sentences}


def align(sources: Sequence[Sequence[Sentence]], method: Method) -> Aligned:
    readings = list(map(_read, sources))
    movements = [number_movements(source) if source else [] for source in sources]

    def reading(ref: Ref) -> Reading:
        return readings[ref.source][ref.sentence]

    def find(accounts: list[Account]) -> Findings:
        """Sorts the accounts by their text, so that no tie is broken by the order in which they were given."""
        checkpoint()
        accounts.sort(key=lambda account: [reading(ref).text for ref in account])
        return method.align([[reading(ref) for ref in account] for account in accounts])

    def home_of(account: Account) -> int:
        """The movement of the other texts that this one is most strongly linked to, or 0 for none."""
        pulls = {0: 0.0}
        for number, others in sorted(numbered.items()):
            fullest = sorted(others, key=lambda other: (len(other), [reading(ref).text for ref in other]))[-WITNESSES:]
            accounts = [*fullest, account]
            links = find(accounts).links
            pulls[number] = _pull(accounts.index(account), links)
        return max(pulls, key=pulls.__getitem__)

    numbered, unnumbered = _accounts(sources, movements)
    for account, home in [(account, home_of(account)) for account in unnumbered]:
        numbered.setdefault(home, []).append(account)
        movements[account[0].source] = [home] * len(sources[account[0].source])

    links, rows = [], []
    for number, accounts in sorted(numbered.items()):
        findings = find(accounts)
        for link in findings.links:
            ends = [accounts[source][sentence] for source, sentence in link[:2]]
            grounds = evidence(reading(ends[0]), reading(ends[1]), method.tagger.vectors)
            links.append(Link(min(ends), max(ends), link.confidence, grounds))
        for row in arrange(findings):
            rows.append(Row(tuple(sorted(accounts[a][i] for a, i in row.sentences)), row.part, number))
    return Aligned(sorted(links), rows, movements, [[sentence.facts for sentence in source] for source in readings])


def _read(sentences: Sequence[Sentence]) -> list[Reading]:
    checkpoint()
    readings: list[Reading] = []
    start = 0
    for index, sentence in enumerate(sentences):
        readings.append(read(sentence.text))
        if not sentence.heading:
            if start < index:
                readings[index] = readings[index]._replace(headings=tuple(readings[start:index]))
            start = index + 1
    return readings


def _accounts(
    sources: Sequence[Sequence[Sentence]], movements: list[list[int]]
) -> tuple[dict[int, list[Account]], list[Account]]:
    """The accounts of each movement in texts that cover several, and those of the other texts.

    Headings, and what comes before the first of several movements, are in none.
    """
    numbered: dict[int, list[Account]] = {}
    unnumbered: list[Account] = []
    for source, (sentences, numbers) in enumerate(zip(sources, movements, strict=True)):
        accounts: dict[int, Account] = {}
        for index, (sentence, number) in enumerate(zip(sentences, numbers, strict=True)):
            if not sentence.heading:
                accounts.setdefault(number, []).append(Ref(source, index))
        if not any(accounts):
            unnumbered += accounts.values()
        for number in filter(None, accounts):
            numbered.setdefault(number, []).append(accounts[number])
    return numbered, unnumbered


def _pull(source: int, links: list[Link]) -> float:
    """How strongly one source is linked to the others: the best link of each of its sentences, squared."""
    best: dict[Ref, float] = {}
    for link in links:
        for ref in link[:2]:
            if ref.source == source:
                best[ref] = max(best.get(ref, 0), link.confidence**2)
    return sum(best.values())
