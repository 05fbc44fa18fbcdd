"""More ways to see a labelled movement, for the texts that users bring and the labelled passages lack."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ritornello.alignment.evaluation.movements import Labelled, Movement

REMARKS = Path(__file__).with_name("remarks.txt").read_text(encoding="utf-8").splitlines()
"""Model-written asides in today's English: history, opinion and advice."""
MATCHED = 2
"""The weight of a pair without its asides, which has few cells."""
SHORTEST_ALTERED = 5
FRAMED = 0.5
STRANGERS = 3
"""How many unrelated pairs are made for each related one."""

Alteration = Callable[[list[int], np.random.Generator], list[int]]


MOST_TEXTS, MOST_SENTENCES = 4, 60
CHANCES = {"matched": 0.2, "cropped": 0.1, "reordered": 0.04, "stranger": 0.25, "plain": 0.3, "remark": 0.8}


class Example(NamedTuple):
    movement: Movement
    stranger: int | None = None
    """The text that is about another work, if one is."""


def drawn(movement: Movement, others: Sequence[Movement], rng: np.random.Generator) -> Example:
    """Some of a movement's texts in any order, as one of the many things that users bring."""

    def happens(name: str) -> bool:
        return bool(rng.random() < CHANCES[name])

    if happens("matched") and (pairs := list(movement.matched())):
        movement = pairs[rng.integers(len(pairs))]
    kept, thinned = {}, happens("plain")
    for source in rng.permutation(len(movement.texts))[:MOST_TEXTS].tolist():
        text = movement.texts[source]
        own = [at for at, each in enumerate(text) if each.part != "" or not thinned or not happens("remark")] or [0]
        start = int(rng.integers(max(len(own) - MOST_SENTENCES, 0) + 1))
        own = own[start : start + MOST_SENTENCES]
        for name, alter in (("cropped", _cropped), ("reordered", _reordered)):
            own = alter(own, rng) if len(own) >= SHORTEST_ALTERED and happens(name) else own
        kept[source] = own
    movement = movement.only(kept)
    if thinned:
        movement = movement._replace(texts=[[s._replace(opens=False, headings=()) for s in t] for t in movement.texts])
    other = others[int(rng.integers(len(others)))]
    if not happens("stranger") or other.work == movement.work:
        return Example(movement)
    first, kin = rng.random() < 0.5, rng.choice([1, 1, 2, 3])
    texts = [*movement.texts[:kin], other.texts[rng.integers(len(other.texts))][:MOST_SENTENCES]]
    order = np.roll(range(len(texts)), int(first)).tolist()
    movement = movement.only({source: range(len(text)) for source, text in enumerate(texts[:-1])})._replace(texts=texts)
    return Example(
        movement.only({source: range(len(texts[source])) for source in order}), 0 if first else len(texts) - 1
    )


def views(movement: Movement, remarks: Sequence[str], rng: np.random.Generator) -> Iterator[tuple[Movement, float]]:
    """As it is, without its asides, with more of them, and by an author who covers a part or goes out of order."""
    yield movement, 1
    for pair in movement.matched():
        yield pair, MATCHED
        if rng.random() < FRAMED:
            yield framed(pair, remarks, rng), 1
    for pair in linked_pairs(movement):
        for alter in (_cropped, _reordered):
            yield from ((each, 1) for each in _altered(pair, alter, rng))


def framed(movement: Movement, remarks: Sequence[str], rng: np.random.Generator) -> Movement:
    """With remarks before and after each text. The labelled passages were cut to begin and end with the music."""
    unused = (remarks[index] for index in np.resize(rng.permutation(len(remarks)), 5 * len(movement.texts)).tolist())
    frames = [[[next(unused) for _ in range(rng.integers(most))] for most in (4, 3)] for _ in movement.texts]
    return movement._replace(
        texts=[
            [*_asides(before), *text, *_asides(after)]
            for text, (before, after) in zip(movement.texts, frames, strict=True)
        ],
        links=frozenset((a, i + len(frames[a][0]), b, j + len(frames[b][0])) for a, i, b, j in movement.links),
    )


def _asides(remarks: list[str]) -> list[Labelled]:
    return [Labelled(remark, part="") for remark in remarks]


def kin_and_strangers(movements: Sequence[Movement], rng: np.random.Generator) -> Iterator[tuple[Movement, bool]]:
    """Pairs of texts, and whether they are about the same music.

    Short extracts say little either way. Fewer strangers are made of them, for the benefit of the doubt.
    """
    whole = [pair for movement in movements for pair in linked_pairs(movement)]
    extracts = [pair for movement in movements for pair in movement.matched()]
    crops = [crop for pair in whole[::2] for crop in _altered(pair, _cropped, rng)]
    for pairs, strangers in ((whole, STRANGERS), (extracts, 1), (crops, 2)):
        for pair in pairs:
            others = [text for other in pairs if other.work != pair.work for text in other.texts]
            if others:
                yield pair, True
            for index in rng.permutation(len(others))[:strangers].tolist():
                yield pair._replace(texts=[pair.texts[rng.integers(2)], others[index]], links=frozenset()), False


def linked_pairs(movement: Movement) -> Iterator[Movement]:
    for sources in sorted({link[::2] for link in movement.links}):
        yield movement.only({source: range(len(movement.texts[source])) for source in sources})


def _altered(pair: Movement, alter: Alteration, rng: np.random.Generator) -> Iterator[Movement]:
    """With one of the texts altered, if it is long enough and a link is left."""
    kept = {source: list(range(len(text))) for source, text in enumerate(pair.texts)}
    source = int(rng.integers(2))
    if len(kept[source]) >= SHORTEST_ALTERED:
        kept[source] = alter(kept[source], rng)
        if (altered := pair.only(kept)).links:
            yield altered


def _cropped(sentences: list[int], rng: np.random.Generator) -> list[int]:
    """The beginning, the end or a stretch from anywhere."""
    size = int(rng.integers(2, 2 * len(sentences) // 3 + 1))
    start = rng.choice([0, len(sentences) - size, *rng.integers(len(sentences) - size, size=2)])
    return sentences[start : start + size]


def _reordered(sentences: list[int], rng: np.random.Generator) -> list[int]:
    """With two neighbouring stretches swapped, which half the time make up the whole."""
    start, cut, end = np.sort(rng.choice(len(sentences) + 1, 3, replace=False)).tolist()
    if rng.random() < 0.5:
        start, end = 0, len(sentences)
    return sentences[:start] + sentences[cut:end] + sentences[start:cut] + sentences[end:]
