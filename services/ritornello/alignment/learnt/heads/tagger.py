"""Tells asides from sentences about a passage, finds the stage of each of those, and the form of the movement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.results import announcements, parts
from ritornello.alignment.results.announcements import STATED
from ritornello.alignment.results.findings import Findings, Link, Text
from ritornello.alignment.text import cues, places
from ritornello.runtime.numerics import sigmoid, softmax, unit

REACH = 16
LONGEST_MOVEMENT = 150
CONSENSUS = 1.5
"""How much a sure link's other end counts towards a sentence's stage, its own words counting 1."""


class Tagged(NamedTuple):
    """A text, and what its words alone tell."""

    text: Text
    cues: np.ndarray
    lengths: np.ndarray
    aside: np.ndarray
    """Log odds."""


@dataclass(frozen=True)
class Tagger:
    vectors: WordVectors
    wording: Head
    aside: Head
    stage: Head
    form: Head

    def tag(self, text: Text) -> Tagged:
        return tag(text, self.vectors, self.wording)

    def sonata(self, texts: Sequence[Tagged]) -> float:
        """The chance that the movement is in sonata form."""
        said = {announcements.announced(sentence) for tagged in texts for sentence in tagged.text}
        if any(tagged.cues[:, cues.COLUMNS["other form"]].any() for tagged in texts):
            said.discard("development")  # A scherzo or a rondo may have one too.
        return float(sigmoid(self.form(form_inputs(texts))[0, 0] + STATED * len(said.intersection(parts.SONATA[1:4]))))

    def findings(self, texts: Sequence[Tagged], links: list[Link], *, trusted: bool) -> Findings:
        """When the links are `trusted`, their confidences are chances, and each end tells about the other."""
        announced = [[announcements.announced(sentence) for sentence in tagged.text] for tagged in texts]
        sonata = self.sonata(texts)
        own = [
            softmax(self.stage(stage_inputs(tagged, sonata)) + announcements.odds(names))
            for tagged, names in zip(texts, announced, strict=True)
        ]
        stages = [chances.copy() for chances in own]
        for link in links if trusted else []:
            for (source, sentence), (other, partner) in (link[:2], link[1::-1]):
                stages[source][sentence] += CONSENSUS * link.confidence * own[other][partner]
        for source, best in enumerate(best_links(texts, links if trusted else [])):
            aside = sigmoid(self.aside(aside_inputs(texts[source], best)))
            stages[source] = np.hstack(
                [stages[source] / stages[source].sum(axis=1, keepdims=True) * (1 - aside), aside]
            )
        return Findings(links, stages, "sonata" if sonata > 0.5 else "")


def tag(text: Text, vectors: WordVectors, wording: Head) -> Tagged:
    counts = cues.count([sentence.cues for sentence in text])
    lengths = np.array([len(sentence.stems) + 3 for sentence in text], dtype=np.float32)
    located = np.array([any(place.value != "chorus" for place in places.of(sentence)) for sentence in text])
    aside = wording(wording_inputs(text, counts, vectors))[:, 0] - STATED / 2 * located
    return Tagged(text, counts, lengths, aside)


def best_links(texts: Sequence[Tagged], links: Sequence[Link]) -> list[np.ndarray]:
    """The confidence of each sentence's best link, or 0."""
    best = [[0.0] * len(tagged.text) for tagged in texts]
    for link in links:
        for source, sentence in link[:2]:
            best[source][sentence] = max(best[source][sentence], link.confidence)
    return [np.array(confidences) for confidences in best]


def shares(aside: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The share of the music that each sentence is likely to cover."""
    amounts = (1.02 - sigmoid(aside)) * np.sqrt(lengths)
    return amounts / amounts.sum()


def wording_inputs(text: Text, counts: np.ndarray, vectors: WordVectors) -> np.ndarray:
    meanings = unit(np.array([vectors.directions[vectors.find(sentence.words)].sum(axis=0) for sentence in text]))
    sizes = [(np.log1p(len(sentence.words)), sum(map(str.isupper, sentence.text[1:])) ** 0.5 / 2) for sentence in text]
    return np.hstack([meanings, 0.15 * np.sqrt(counts), 0.1 * np.array(sizes)])


def aside_inputs(tagged: Tagged, best: np.ndarray) -> np.ndarray:
    around = sum(_nearby(tagged.aside[:, None] + 2, 0.4))
    return np.column_stack([tagged.aside, around, np.sqrt(best), np.full(len(best), best.any())])


def stage_inputs(tagged: Tagged, sonata: float) -> np.ndarray:
    share, count = shares(tagged.aside, tagged.lengths), len(tagged.text)
    after = np.cumsum(share)
    middle = after - share / 2
    edges = count * np.column_stack([after - share, 1 - after])
    signs = np.minimum(tagged.cues[:, : len(cues.SIGNPOSTS)], 1)
    reprise = signs[:, cues.COLUMNS["first theme"]] * signs[:, cues.COLUMNS["returning"]]
    signs[:, cues.COLUMNS["reprise"]] = np.maximum(signs[:, cues.COLUMNS["reprise"]], reprise)
    signs *= 1 - sigmoid(tagged.aside)[:, None]
    bands = np.exp(-(((middle[:, None] - np.linspace(0, 1, 5)) / 0.2) ** 2))
    whole = np.broadcast_to([np.log(min(count, 50)), sonata], (count, 2))
    return np.column_stack([middle, bands, np.exp(-edges), np.exp(-edges / 3), whole, signs, *_nearby(signs, 0.75)])


def form_inputs(texts: Sequence[Tagged]) -> np.ndarray:
    headings = [heading.cues for tagged in texts for sentence in tagged.text for heading in sentence.headings]
    counts = np.vstack([*(tagged.cues for tagged in texts), cues.count([[], *headings])])
    return np.log1p([[*(counts[:, -len(cues.FORM) :] > 0).sum(axis=0), min(len(counts), LONGEST_MOVEMENT)]])


def _nearby(values: np.ndarray, fading: float) -> tuple[np.ndarray, np.ndarray]:
    """The fading sums of the rows before each row, and of those after it."""
    padded = np.zeros((len(values) + 2 * REACH, values.shape[1]), dtype=np.float32)
    padded[REACH:-REACH] = values
    steps, rows = np.arange(1, REACH + 1), np.arange(REACH, REACH + len(values))[:, None]
    return fading**steps @ padded[rows - steps], fading**steps @ padded[rows + steps]
