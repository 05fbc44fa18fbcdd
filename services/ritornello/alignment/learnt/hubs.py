"""Of many texts, a few are compared with all, and the rest are linked through those."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ritornello.runtime.numerics import unit

PAIRS, FEWEST = 56, 2
"""About the most pairs of texts to compare, which lets eight texts all be hubs; and the fewest hubs."""
MOST_WITNESSES = 4


def chosen(embeddings: Sequence[np.ndarray]) -> set[int]:
    """The texts in which the others' sentences find their closest likes."""
    count = max(PAIRS // len(embeddings), FEWEST)
    if count >= len(embeddings) - 1:
        return set(range(len(embeddings)))
    every, sizes = np.vstack(embeddings), list(map(len, embeddings))
    every, owners = unit(every - every.mean(axis=0)), np.repeat(range(len(sizes)), sizes)
    cover = [(every[owners != text] @ every[owners == text].T).max(axis=1).mean() for text in range(len(sizes))]
    return set(np.argsort(cover)[-count:].tolist())


def partners(pairs: Iterable[tuple[int, int]]) -> Mapping[int, int]:
    """How many texts each is compared with."""
    return Counter(text for pair in set(pairs) for text in pair)


def witnesses(pairs: Iterable[tuple[int, int]], sizes: Sequence[int]) -> list[int]:
    """The hubs that may be asked about other pairs, the longest last. Any pair leaves enough of them."""
    hubs = sorted((sizes[text], text) for text, count in partners(pairs).items() if count == len(sizes) - 1 > 1)
    return [text for _, text in hubs[-MOST_WITNESSES - 2 :]]
