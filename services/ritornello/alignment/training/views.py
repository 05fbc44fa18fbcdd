"""More ways to see a labelled movement, for the texts that users bring and the labelled passages lack."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ritornello.alignment.evaluation.movements import Movement

REMARKS = Path(__file__).with_name("remarks.txt").read_text(encoding="utf-8").splitlines()
"""Model-written asides in today's English: history, opinion and advice."""
MATCHED = 1.5
"""The weight of a pair without its asides, which has few cells."""
ALTERED = 0.4
FRAMED = 0.5


def views(movement: Movement, remarks: Sequence[str], rng: np.random.Generator) -> Iterator[tuple[Movement, float]]:
    """As it is, without its asides, with more of them, and by an author who covers a part or goes out of order."""
    yield movement, 1
    for pair in movement.matched():
        yield pair, MATCHED
        if rng.random() < FRAMED:
            yield framed(pair, remarks, rng), 1
    for pair in linked_pairs(movement):
        ours, theirs = (list(range(len(text))) for text in pair.texts)
        if len(theirs) >= 6 and rng.random() < ALTERED:
            cut = int(rng.integers(len(theirs) // 3, 2 * len(theirs) // 3))
            altered = (theirs[:cut], theirs[cut:], theirs[cut:] + theirs[:cut])[rng.integers(3)]
            yield pair.only({0: ours, 1: altered}), 1


def framed(movement: Movement, remarks: Sequence[str], rng: np.random.Generator) -> Movement:
    """With remarks before and after each text. The labelled passages were cut to begin and end with the music."""
    unused = (remarks[index] for index in np.resize(rng.permutation(len(remarks)), 5 * len(movement.texts)).tolist())
    frames = [[[next(unused) for _ in range(rng.integers(most))] for most in (4, 3)] for _ in movement.texts]
    return movement._replace(
        texts=[[*before, *text, *after] for text, (before, after) in zip(movement.texts, frames, strict=True)],
        links=frozenset((a, i + len(frames[a][0]), b, j + len(frames[b][0])) for a, i, b, j in movement.links),
        parts=[
            names and [""] * len(before) + names + [""] * len(after)
            for names, (before, after) in zip(movement.parts, frames, strict=True)
        ],
    )


def linked_pairs(movement: Movement) -> Iterator[Movement]:
    for sources in sorted({link[::2] for link in movement.links}):
        yield movement.only({source: range(len(movement.texts[source])) for source in sources})
