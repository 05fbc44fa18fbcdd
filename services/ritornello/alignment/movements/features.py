"""What the movement finder's network is told of a text."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.movements import names
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.text.words import words
from ritornello.music.movements import number_of
from ritornello.runtime.calls import checked
from ritornello.runtime.numerics import unit

STATES = names.MOST + 1
"""A movement, or 0 before the first."""
NAMINGS = 3
LEADING_WORDS, NEARBY_WORDS = 3, 2
NAMING_WORDS = 2 * NEARBY_WORDS + 1
SHAPE_COLUMNS, NAMING_COLUMNS, WITNESS_COLUMNS = 16, len(names.KINDS) + 4, 6
BAG = 1024
PAIR_RARITY = 0.35
"""What two words in a row weigh, such as "C minor", on the scale of single words' rarity."""
LONGEST = 600
TIME = re.compile(r"\b(\d\d?):([0-5]\d)\b")
BAR = re.compile(r"(?i)\b(?:bars? |measures? |mm?\. ?|bb?\.? ?)(\d{1,3})\b")
PART = re.compile(r"(?i)\b(?:expo|develop|recap|coda|theme|subject|motive|var|verse|chorus|trio|episode|scene)")


class Inputs(NamedTuple):
    """All but the first have a row for each sentence."""

    plan: np.ndarray

    wording: np.ndarray
    """Its shape, its gist and its first words."""
    namings: np.ndarray
    """For each of its first namings: the kind, the place and the words around it."""
    numbers: np.ndarray
    """For each of those, the two numbers that it may stand for, as rows over the states."""


class Features:
    """Those of all the texts about one work."""

    def __init__(self, sources: Sequence[Sequence[Sentence]], vectors: WordVectors) -> None:
        self._vectors = vectors
        named = [[names.namings(sentence.text) for sentence in checked(source)] for source in sources]
        texts = [sentence.text[:LONGEST] for source in sources for sentence in source]
        self._plan = names.read_plan(texts, [found for source in named for found in source])
        self._likeness: list[tuple[np.ndarray, np.ndarray]] = []
        self.inputs = [self._inputs(*each) for each in zip(sources, named, strict=True)]

    def witnesses(self, chances: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each text, sentence and state: how like it is to what the other texts seem to say of that movement."""
        centres = [[own.T @ side for side in sides] for own, sides in zip(chances, self._likeness, strict=True)]
        totals = [sum(own[side] for own in centres) for side in (0, 1)]
        presences = [own.max(axis=0) for own in chances]
        ends = [own[-1] for own in chances]
        found = []
        for at, (sides, own) in enumerate(zip(self._likeness, centres, strict=True)):
            planes = np.zeros((len(sides[0]), STATES, WITNESS_COLUMNS), np.float32)
            if len(chances) > 1:
                present = np.max([*presences[:at], *presences[at + 1 :]], axis=0)
                for side in (0, 1):
                    alike = sides[side] @ unit(totals[side] - own[side]).T
                    usual = alike @ present / (present.sum() + 1e-6)
                    planes[..., side] = 6 * (alike - usual[:, None]) * present
                planes[..., 2], planes[..., 3] = present, (sum(ends) - ends[at]) / (len(ends) - 1)
                planes[..., 4], planes[..., 5] = 1, np.minimum(present[1:].sum(), 4) / 4
            found.append(planes)
        return found

    def _inputs(self, source: Sequence[Sentence], named: list[list[names.Naming]]) -> Inputs:
        vectors, size = self._vectors, self._vectors.directions.shape[1]
        gists, bags = np.zeros((len(source), size), np.float32), np.zeros((len(source), BAG), np.float32)
        leading = np.zeros((len(source), LEADING_WORDS * size), np.float32)
        namings = np.zeros((len(source), NAMINGS, NAMING_COLUMNS + NAMING_WORDS * size), np.float32)
        numbers = np.zeros((len(source), NAMINGS, 2, STATES), np.float32)
        for at, sentence in enumerate(checked(source)):
            tokens = words(text := sentence.text[:LONGEST])
            rows = vectors.find(tokens)
            gists[at], leading[at] = vectors.rarity[rows] @ vectors.directions[rows], self._spelt(tokens, LEADING_WORDS)
            pairs = [pair for pair in pairwise(tokens) if pair[1] in ("major", "minor", "flat", "sharp")]
            bags[at, rows % BAG] = vectors.rarity[rows] ** 2
            bags[at, [zlib.crc32("".join(pair).encode()) % BAG for pair in pairs]] = PAIR_RARITY
            for order, naming in enumerate(named[at][:NAMINGS]):
                namings[at, order] = self._naming(text, naming, order)
                numbers[at, order, range(2), self._plan.numbers(naming)] = 1
        numbers[..., 0] = 0
        gists, bags = unit(gists), unit(bags)
        self._likeness.append((_apart(gists), _apart(bags)))
        plan = np.array(self._plan.signs, np.float32)
        return Inputs(plan, np.hstack([_shapes(source, named), gists, leading]), namings, numbers)

    def _naming(self, text: str, naming: names.Naming, order: int) -> np.ndarray:
        before, after = words(text[: naming.start])[::-1], words(text[naming.end : naming.end + 40])
        kind = [float(naming.kind == each) for each in names.KINDS]
        place = [1.0, order / 2, np.exp(-len(before) / 3), float(text[naming.start].isupper())]
        spelt = self._spelt(before, NEARBY_WORDS), self._spelt([naming.word], 1), self._spelt(after, NEARBY_WORDS)
        return np.concatenate([kind, place, *spelt])

    def _spelt(self, tokens: list[str], count: int) -> np.ndarray:
        """The vectors of the first words, end to end."""
        spelt = np.zeros((count, self._vectors.directions.shape[1]), np.float32)
        for at, row in enumerate(map(self._vectors.rows.get, tokens[:count])):
            spelt[at] = 0 if row is None else self._vectors.directions[row]
        return spelt.ravel()


def _apart(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + 8))


def _shapes(source: Sequence[Sentence], named: list[list[names.Naming]]) -> np.ndarray:
    rows, time, bar, numbered, paragraph = [], 0, 0, 0, -1
    for at, (sentence, found) in enumerate(zip(source, named, strict=True)):
        text = sentence.text[:LONGEST]
        now = int(clock[1]) * 60 + int(clock[2]) if (clock := TIME.search(text)) else None
        here = int(counted[1]) if (counted := BAR.search(text)) else None
        number = number_of(found[0].word) if found and found[0].kind in ("roman", "arabic") else 0
        rows.append(
            [
                sentence.heading,
                sentence.paragraph != paragraph,
                np.log1p(len(text)) / 5,
                at / len(source),
                np.exp(-at / 3),
                np.exp((at - len(source)) / 3),
                np.log(min(len(source), 100)) / 4,
                now is not None,
                now is not None and (now < time or now == 0),
                here is not None,
                here is not None and here < min(bar, 9),
                min(len(found), 4) / 2,
                bool(PART.search(text)),
                number == numbered + 1,
                sentence.heading and at + 1 < len(source) and source[at + 1].heading,
                not text.endswith((".", "!", "?", '"', "”")),
            ]
        )
        time, bar = time if now is None else now, bar if here is None else here
        numbered, paragraph = number or numbered, sentence.paragraph
    return np.array(rows, np.float32)
