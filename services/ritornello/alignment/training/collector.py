"""Fits labeled LDA and the default method's two regressions, and saves them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ritornello.alignment import collection
from ritornello.alignment.collection import model, search, topics, tracking
from ritornello.alignment.collection.description_score import Describing, length_scale
from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.topics import CLASSES, Topics
from ritornello.alignment.collection.words import STOP_WORDS, terms
from ritornello.alignment.evaluation.books import Books, KnownWork, Paragraph, described_paragraphs, read_paragraphs
from ritornello.alignment.readers.sentences import split
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest

BETA = 0.05
SWEEPS = 10
MUSICAL = {"description": 1.0, "programme": 0.6, "theory": 0.3}
"""How far a paragraph of each class counts as telling what is heard."""
SENTENCE_WEIGHT, TRACKING_WEIGHT = 8, 0.3
"""How far an example counts against the penalty on each regression's weights."""


def train(
    books: Books, works: list[KnownWork], labels: Path, output: Path, command: str, data: list[dict[str, str]]
) -> list[Path]:
    """The folders written."""
    labelled = {paragraph.text: paragraph for paragraph in described_paragraphs(works, books)}
    labelled |= {paragraph.text: paragraph for paragraph in read_paragraphs(labels, books)}
    paragraphs = list(labelled.values())
    sizes = {"paragraphs": len(paragraphs), "works": len(works)}

    lda = fit_topics(paragraphs)
    (folder := output / topics.NAME).mkdir(parents=True, exist_ok=True)
    (folder / "vocabulary.txt").write_text("\n".join(lda.vocabulary) + "\n", encoding="utf-8")
    np.save(folder / "words.npy", lda.words.astype(np.float32))
    write_manifest(folder, Manifest(topics.NAME, command, data, list(CLASSES), sizes))

    describing = fit_describing(paragraphs)
    indexes, _ = collection.read_indexes(list(books.files.items()), model.Model(describing, np.empty(0)), Cache())
    weights = fit_tracking([table for work in works for table in examples(work, indexes)])
    (folder := output / model.NAME).mkdir(parents=True, exist_ok=True)
    stored = {"words": describing.weights, "bias": describing.bias, "tracking": weights.round(3).tolist()}
    (folder / model.WEIGHTS).write_bytes(orjson.dumps(stored))
    write_manifest(folder, Manifest(model.NAME, command, data, list(tracking.FEATURES), sizes))
    return [output / topics.NAME, folder]


def fit_topics(paragraphs: Sequence[Paragraph]) -> Topics:
    """By expectation and maximisation, each paragraph drawing its words from its own classes alone."""
    counts = Counter(word for text, _ in paragraphs for word in set(terms(text)))
    kept = sorted(word for word, count in counts.items() if count > 1 and word not in STOP_WORDS and len(word) > 1)
    lda = Topics({word: row for row, word in enumerate(kept)}, np.ones((len(kept), len(CLASSES))))
    bags = [(*lda.bag(text), np.isin(CLASSES, classes)) for text, classes in paragraphs]
    for _ in range(SWEEPS):
        expected = np.full_like(lda.words, BETA)
        for words, occurrences, allowed in bags:
            expected[words] += lda.assign(words, occurrences, allowed)
        lda = Topics(lda.vocabulary, expected / expected.sum(axis=0))
    return lda


def fit_describing(paragraphs: Sequence[Paragraph]) -> Describing:
    rows = [(sentence, classes) for text, classes in paragraphs for sentence in split(text)]
    chances = np.array([np.mean([MUSICAL.get(name, 0.0) for name in classes]) for _, classes in rows])
    vectoriser = CountVectorizer(analyzer=terms, min_df=2)
    counts = vectoriser.fit_transform(sentence for sentence, _ in rows)
    scaled = counts.multiply(1 / length_scale(np.array([[len(terms(sentence))] for sentence, _ in rows]))).tocsr()
    twice = np.tile(np.arange(len(rows)), 2)
    regression = LogisticRegression(max_iter=500)
    regression.fit(scaled[twice], np.repeat([1, 0], len(rows)), SENTENCE_WEIGHT * np.append(chances, 1 - chances))
    weights = zip(vectoriser.get_feature_names_out(), regression.coef_[0].round(2).tolist(), strict=True)
    return Describing(dict(weights), round(float(regression.intercept_[0]), 2))


class Examples(NamedTuple):
    """The sentences that follow the name of a work."""

    features: np.ndarray
    inside: np.ndarray
    weights: np.ndarray


def examples(work: KnownWork, indexes: Sequence[Index]) -> list[Examples]:
    tables = []
    for index, found in search.search(collection.read_name(work.name), indexes).candidates:
        lines = index.lines[found.trailing]
        inside = np.zeros(len(lines), bool)
        for book, first, last in work.ranges:
            inside |= (book == index.name) & (lines >= first) & (lines <= last)
        # It matters most whose music it is where music is described.
        tables.append(
            Examples(found.features, inside, np.convolve(index.describes, np.ones(5) / 5)[found.trailing + 2])
        )
    return tables


def fit_tracking(tables: Sequence[Examples]) -> np.ndarray:
    if len({bool(inside) for table in tables for inside in table.inside}) < 2:
        raise RitornelloError("too few works: paragraphs must name them both inside and outside their ranges")
    features, inside, weights = map(np.concatenate, zip(*tables, strict=True))
    return (
        LogisticRegression(fit_intercept=False, max_iter=500).fit(features, inside, TRACKING_WEIGHT * weights).coef_[0]
    )
