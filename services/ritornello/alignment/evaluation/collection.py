"""Precision and recall of collecting, on works whose places in the books are known."""

from collections.abc import Sequence
from statistics import mean

from ritornello.alignment.evaluation.books import Books, KnownWork, letters

FIRST_PASSAGES = 5
FIRST_LETTERS = 40_000
CHUNK = 30


def measure(work: KnownWork, passages: Sequence[str], books: Books) -> tuple[float, float]:
    """The share of the first passages that lie where the work is discussed, and of its sentences that were returned."""
    discussed = letters(
        " ".join(line for book, first, last in work.ranges for line in books.lines[book][first - 1 : last])
    )
    found = [letters(passage) for passage in passages]
    returned = "".join(found)[:FIRST_LETTERS]
    precision = mean([_mostly_in(passage, discussed) for passage in found[:FIRST_PASSAGES]] or [0])
    return precision, mean([_mostly_in(letters(sentence), returned) for sentence in work.sentences] or [0])


def _mostly_in(piece: str, whole: str) -> bool:
    """Readers differ in where they cut a sentence and in whether they keep a footnote."""
    starts = range(0, max(len(piece) // CHUNK, 1) * CHUNK, CHUNK)
    return bool(piece) and 2 * sum(piece[start : start + CHUNK] in whole for start in starts) > len(starts)
