"""What the signals need of one text, worked out once however many texts it is compared with."""

import itertools
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.tagger import Tagged
from ritornello.alignment.paper import expressions
from ritornello.alignment.text import cues, places, terms
from ritornello.alignment.text.facts import Fact
from ritornello.alignment.text.moods import Moods
from ritornello.alignment.text.reading import Reading
from ritornello.alignment.text.words import STOP_WORDS, stem
from ritornello.runtime.numerics import unit

MOST_WORDS = 32
STATED = ("instrument", "tempo", "key", "theme", "part")
"""The kinds of fact in which two sentences can also disagree."""
GROUPS = (*STATED, "device", "family", "cue", "phrase", "stem")
_GROUP = {name: group for group, name in enumerate(GROUPS)}
_GROUP |= {"metre": _GROUP["tempo"], "dynamic": _GROUP["device"]}
_FAMILY = {name.replace("_", " "): family for family, names in terms.FAMILIES.items() for name in names.split()}
_SHARED_CUES = {cues.COLUMNS[name] for name in ("beginning", "returning", "ending")}

Mention = tuple[int, Hashable]
"""A group, and a thing of that group."""


class Profile(NamedTuple):
    """Every field has an entry for each sentence."""

    embeddings: np.ndarray
    gists: np.ndarray
    moods: np.ndarray
    telling_words: list[np.ndarray]
    cells: list[np.ndarray]
    expressions: list[np.ndarray]
    mentions: list[set[Mention]]
    places: list[list[Fact]]
    stated: np.ndarray
    lengths: np.ndarray
    aside: np.ndarray

    def part(self, sentences: slice) -> "Profile":
        return Profile._make(field[sentences] for field in self)


class Profiler:
    """Without an encoder, a sentence's embedding is its gist: the mean of its words, the rare ones weighing more."""

    def __init__(self, vectors: WordVectors, listed: frozenset[str], encoder: Encoder | None) -> None:
        self.vectors = vectors
        self._expressions = listed
        self._encoder = encoder
        self._moods = Moods(vectors)
        uses: Counter[str] = Counter()
        for word, count in zip(vectors.words, vectors.counts.tolist(), strict=True):
            uses[stem(word)] += count
        surprise = np.log(vectors.counts[0] / 10 / np.array(list(uses.values()))).clip(0)
        self._rarity = dict(zip(uses, (surprise / (surprise.max() + 1e-6)).tolist(), strict=True))

    def rarity(self, mention: Mention) -> float:
        return self._rarity.get(str(mention[1]), 1) if mention[0] == _GROUP["stem"] else 1

    def profile(self, tagged: Tagged) -> Profile:
        vectors, text = self.vectors, tagged.text
        # Row 0, the commonest word, weighs nothing; it is there so that no sentence has an empty list.
        telling = [np.append(vectors.find(sentence.stems.values())[:MOST_WORDS], 0) for sentence in text]
        gists = unit(np.array([vectors.rarity[rows] @ vectors.directions[rows] for rows in telling]))
        mentions = list(map(_mentions, text))
        groups = [{group for group, _ in found} for found in mentions]
        return Profile(
            embeddings=self._encoder.embed([sentence.text for sentence in text]) if self._encoder else gists,
            gists=gists,
            moods=self._moods.of(np.concatenate(telling), starts(telling), gists),
            telling_words=telling,
            cells=[vectors.cells[vectors.find(sentence.words)] for sentence in text],
            expressions=[vectors.find(expressions.find(sentence.words, self._expressions)) for sentence in text],
            mentions=mentions,
            places=list(map(places.of, text)),
            stated=np.array([[group in found for group in range(len(STATED))] for found in groups]),
            lengths=tagged.lengths,
            aside=tagged.aside,
        )


def starts(lists: list[np.ndarray]) -> list[int]:
    return list(itertools.accumulate(map(len, lists[:-1]), initial=0))


def _mentions(sentence: Reading) -> set[Mention]:
    found: set[Mention] = {(_GROUP["stem"], root) for root in sentence.stems}
    found.update((_GROUP[kind], value) for kind, value in sentence.facts if kind in _GROUP)
    found.update((_GROUP["family"], _FAMILY[value]) for _, value in sentence.facts if value in _FAMILY)
    found.update((_GROUP["cue"], cue) for cue in _SHARED_CUES.intersection(sentence.cues))
    found.update((_GROUP["phrase"], pair) for pair in itertools.pairwise(sentence.words) if STOP_WORDS.isdisjoint(pair))
    return found
