"""What the signals need of one text, worked out once however many texts it is compared with."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.heads.tagger import Tagged
from ritornello.alignment.learnt.likeness import starts, telling_words
from ritornello.alignment.paper import expressions
from ritornello.alignment.text import places
from ritornello.alignment.text.facts import Fact
from ritornello.alignment.text.mentions import GROUP, STATED, Mention, mentions_of
from ritornello.alignment.text.moods import Moods
from ritornello.runtime.numerics import unit

Embed = Callable[[Sequence[str]], np.ndarray]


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

    def __init__(self, vectors: WordVectors, listed: frozenset[str], embed: Embed | None) -> None:
        self.vectors = vectors
        self._expressions = listed
        self._embed = embed
        self._moods = Moods(vectors)

    def over(self, embed: Embed) -> "Profiler":
        other = copy.copy(self)
        other._embed = embed
        return other

    def rarity(self, mention: Mention) -> float:
        return self.vectors.stem_rarity.get(str(mention[1]), 1) if mention[0] == GROUP["stem"] else 1

    def profile(self, tagged: Tagged) -> Profile:
        vectors, text = self.vectors, tagged.text
        telling = [telling_words(sentence, vectors) for sentence in text]
        gists = unit(np.array([vectors.rarity[rows] @ vectors.directions[rows] for rows in telling]))
        mentions = list(map(mentions_of, text))
        groups = [{group for group, _ in found} for found in mentions]
        return Profile(
            embeddings=self._embed([sentence.text for sentence in text]) if self._embed else gists,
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
