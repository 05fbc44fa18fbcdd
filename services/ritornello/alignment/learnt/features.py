"""What the networks are told of each sentence, and of each pair of sentences, beside their embeddings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt import likeness
from ritornello.alignment.learnt.tiles import Tile
from ritornello.alignment.results.findings import Text
from ritornello.alignment.text import cues, places, subjects
from ritornello.alignment.text.facts import span
from ritornello.alignment.text.mentions import GROUP, GROUPS, STATED, Mention, mentions_of
from ritornello.alignment.text.reading import Reading
from ritornello.music.sections import SONATA_LABELS, SONG_LABELS
from ritornello.runtime.numerics import unit

NAMED = (
    *(("part", label) for label in (*SONATA_LABELS, "middle")),
    *(("theme", name) for name in ("first", "second", "third", "transition", "closing")),
    *(("section", label) for label in SONG_LABELS[:8]),
    ("section", "outro"),
    ("variation", ""),
)
NAMED_COLUMNS = {fact: column for column, fact in enumerate(NAMED)}
STANDING_COLUMNS = 13
SENTENCE_COLUMNS = 2 * len(cues.COLUMNS) + 3 * len(NAMED) + STANDING_COLUMNS + len(cues.FORM)
PLACE_GROUPS = {"section": len(GROUPS), "variation": len(GROUPS) + 1}
DISAGREEING = [*range(len(STATED)), *PLACE_GROUPS.values()]
SHARED_GROUPS = len(GROUPS) + len(PLACE_GROUPS)
RULERS = {"bars": (3.0, 16.0), "time": (8.0, 40.0)}
"""How far apart two places may be and still be the same, and still be near."""
LIKENESSES = 4
"""The first planes, which the network weighs against the rest of their row and column."""
PAIR_PLANES = LIKENESSES + SHARED_GROUPS + 4 + len(DISAGREEING) + 6 * len(RULERS) + 1
KINSHIPS = subjects.AGREEMENTS + SHARED_GROUPS + 2
STEMS, FACTS = GROUP["stem"], slice(GROUP["family"])
LONGEST = 50
"""Lengths beyond those of the training texts count as this."""


class Ruled(NamedTuple):
    """Where the sentences of a text lie in bars or in seconds. One that does not say lies between those that do."""

    stated: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Features:
    """Those of the texts about one movement."""

    def __init__(self, texts: Sequence[Text], vectors: WordVectors) -> None:
        self._vectors, rarity = vectors, vectors.stem_rarity
        self._subjects = list(map(subjects.of, texts))
        self._words = [[likeness.telling_words(sentence, vectors) for sentence in text] for text in texts]
        self._gists = [_gists(words, vectors) for words in self._words]
        self._sizes = [np.sqrt([len(each.stems) + 3 for each in text], dtype=np.float32) for text in texts]
        self._ruled = [{kind: _ruled(text, kind) for kind in RULERS} for text in texts]
        self._middles = [(np.arange(len(text), dtype=np.float32) + 0.5) / len(text) for text in texts]
        found = [[_mentions(sentence) for sentence in text] for text in texts]
        sources = Counter(mention for text in found for mention in set().union(*text))
        common = sorted(mention for mention, count in sources.items() if count > 1)
        weights = [rarity.get(str(thing), 1) if group == GROUP["stem"] else 1 for group, thing in common]
        self._bounds = np.searchsorted([group for group, _ in common], range(SHARED_GROUPS + 1))
        columns = {mention: column for column, mention in enumerate(common)}
        scale = np.sqrt(weights, dtype=np.float32)
        self._present = [likeness.occurrences(text, columns, scale) for text in found]
        self._states = [_states(text) for text in found]
        last_bar = max(float(ruled["bars"].ends.max()) if ruled["bars"] else 0 for ruled in self._ruled)
        form = _signs_of_form(texts)
        self.sentences = [_of_sentences(*each, last_bar, form) for each in zip(texts, self._ruled, strict=True)]

    def planes(self, left: int, right: int, tile: Tile) -> np.ndarray:
        """By plane, row and column."""
        rows, columns, _ = tile
        shared, *ends = likeness.in_common(*self._tables(left, right, tile))
        size = self._sizes[left][rows, None] * self._sizes[right][columns]
        matches = likeness.word_matches(self._words[left][rows], self._words[right][columns], self._vectors)
        planes = [
            3 * self._gists[left][rows] @ self._gists[right][columns].T,
            *np.sqrt([60 * matches / size, 60 * shared[STEMS] / size, shared[FACTS].sum(axis=0)]),
            *np.sqrt([*shared, *(each for end in ends for each in (end[STEMS], end[FACTS].sum(axis=0)))]),
            *(self._states[left][:, rows, None] & self._states[right][:, None, columns] & (shared[DISAGREEING] == 0)),
            np.abs(self._middles[left][rows, None] - self._middles[right][columns]),
        ]
        for kind, reaches in RULERS.items():
            one, other = self._ruled[left][kind], self._ruled[right][kind]
            planes += _nearness(one, other, tile, reaches) if one and other else [np.zeros_like(size)] * 6
        return np.array(planes, np.float32)

    def kinship(self, left: int, right: int, tile: Tile) -> np.ndarray:
        """Signs that the two are about the same music at all."""
        ours, theirs, bounds = self._tables(left, right, tile)
        shared = likeness.in_common(ours[:1].max(axis=1, keepdims=True), theirs[:1].max(axis=1, keepdims=True), bounds)
        sizes = [
            min(float((self._sizes[source][part] ** 2).sum()), 999)
            for source, part in zip((left, right), tile[:2], strict=True)
        ]
        agreement = subjects.agreement(self._subjects[left], self._subjects[right])
        return np.array([*agreement, *np.log1p(shared.ravel()), *np.log(sorted(sizes)) - 4.5], np.float32)

    def _tables(self, left: int, right: int, tile: Tile) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Those of the things that both sides mention, and the bounds of their groups."""
        rows, columns, _ = tile
        ours, theirs = self._present[left].within(rows), self._present[right].within(columns)
        common = np.intersect1d(ours.columns, theirs.columns)
        tables = ours.table(rows.stop - rows.start, common), theirs.table(columns.stop - columns.start, common)
        return *tables, common.searchsorted(self._bounds)


def _gists(words: list[np.ndarray], vectors: WordVectors) -> np.ndarray:
    """The mean of each sentence's words, the rare ones weighing more, less that of the text."""
    rows = np.concatenate(words)
    gists = unit(np.add.reduceat(vectors.rarity[rows, None] * vectors.directions[rows], likeness.starts(words)))
    return unit(gists - gists.sum(axis=0) / (len(gists) + 2))


def _signs_of_form(texts: Sequence[Text]) -> np.ndarray:
    found = [each.cues for text in texts for sentence in text for each in (*sentence.headings, sentence)]
    return np.log1p((cues.count(found)[:, -len(cues.FORM) :] > 0).sum(axis=0).clip(max=12), dtype=np.float32)


def _mentions(sentence: Reading) -> set[Mention]:
    named = {(PLACE_GROUPS[kind], value) for kind, value in places.of(sentence) if kind in PLACE_GROUPS}
    return mentions_of(sentence) | named | {(group, str(value).partition(" ")[0]) for group, value in named}


def _states(text: list[set[Mention]]) -> np.ndarray:
    groups = [{group for group, _ in found} for found in text]
    return np.array([[group in found for found in groups] for group in DISAGREEING])


def _ruled(text: Text, kind: str) -> Ruled | None:
    found = {at: span(fact) for at, each in enumerate(text) for fact in reversed(each.facts) if fact.kind == kind}
    for at, sentence in enumerate(text):
        for fact in (fact for heading in sentence.headings[-1:] for fact in heading.facts if fact.kind == kind):
            found.setdefault(at, (span(fact)[0],) * 2)
    if not found:
        return None
    rows = sorted(found)
    stated = np.isin(np.arange(len(text)), rows)
    starts = np.interp(np.arange(len(text) + 1), rows, [found[row][0] for row in rows])
    same, near = RULERS[kind]
    ends = starts[:-1] + np.diff(starts).clip(same, 2 * near)
    for row, (start, end) in found.items():
        ends[row] = end + 1 if end > start else ends[row]
    return Ruled(stated, starts[:-1].astype(np.float32), ends.astype(np.float32))


def _nearness(one: Ruled, other: Ruled, tile: Tile, reaches: tuple[float, float]) -> list[np.ndarray]:
    stated, starts, ends = (side[tile.rows, None] for side in one)
    their_stated, their_starts, their_ends = (side[tile.columns] for side in other)
    both, apart = stated & their_stated, np.abs(starts - their_starts)
    common = (np.minimum(ends, their_ends) - np.maximum(starts, their_starts)).clip(0)
    shared = common / (np.maximum(ends, their_ends) - np.minimum(starts, their_starts))
    same, near = (np.exp(-apart / reach) for reach in reaches)
    return [both, both * shared, both * same, both * near, shared, near - 0.3]


def _of_sentences(text: Text, ruled: Mapping[str, Ruled | None], last_bar: float, form: np.ndarray) -> np.ndarray:
    own, above = np.zeros((2, len(text), len(NAMED)), np.float32)
    standing = np.zeros((STANDING_COLUMNS, len(text)), np.float32)
    under = own.copy()
    for at, sentence in enumerate(text):
        own[at, _named(sentence)] = 1
        above[at, [column for heading in sentence.headings for column in _named(heading)]] = 1
        under[at] = above[at] if sentence.headings or not at else under[at - 1]
        standing[:3, at] = np.log1p(len(sentence.words)) / 3, sentence.opens, bool(sentence.headings)
    steps = np.arange(len(text))
    standing[3:6] = (steps + 0.5) / len(text), np.exp(-steps / 2), np.exp(-steps[::-1] / 2)
    standing[6] = np.log(min(len(text), LONGEST)) / 3
    if bars := ruled["bars"]:
        standing[7:10] = bars.stated, bars.starts / last_bar, np.ones(len(text))
    if times := ruled["time"]:
        since = times.starts - times.starts.min()
        standing[10:] = times.stated, since / (since.max() + RULERS["time"][1]), np.ones(len(text))
    own_cues = cues.count([sentence.cues for sentence in text])
    heading_cues = cues.count([[cue for heading in sentence.headings for cue in heading.cues] for sentence in text])
    whole = np.broadcast_to(form, (len(text), len(form)))
    return np.hstack([np.sqrt(own_cues), heading_cues.clip(0, 1), own, above, under, standing.T, whole])


def _named(sentence: Reading) -> list[int]:
    facts = ((kind, "" if kind == "variation" else value.partition(" ")[0]) for kind, value in sentence.facts)
    return [NAMED_COLUMNS[fact] for fact in facts if fact in NAMED_COLUMNS]
