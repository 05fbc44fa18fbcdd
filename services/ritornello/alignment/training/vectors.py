"""Trains word2vec, and finds the cell of each word for w2DD."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from safetensors.numpy import save

from ritornello.alignment.embeddings.vectors import ARRAYS_FILE, WORDS_FILE, pack
from ritornello.alignment.text.words import words
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest

DIMENSIONS = 200
COMPONENTS = 11
MOST_WORDS = 17_000
MOST_CONTEXTS = 7_000
FEWEST_WORDS = 100
FEWEST_USES = 5


def train(paragraphs: Sequence[str], folder: Path, manifest: Manifest, *, epochs: int, seed: int) -> Manifest:
    corpus = [words(paragraph) for paragraph in paragraphs]
    model = Word2Vec(
        vector_size=DIMENSIONS,
        sg=1,
        window=6,
        sample=1e-4,
        min_count=FEWEST_USES,
        max_final_vocab=MOST_WORDS,
        workers=1,  # More would make the result differ from run to run.
        seed=seed,
    )
    model.build_vocab(corpus)
    vocabulary = model.wv.index_to_key
    if len(vocabulary) < FEWEST_WORDS:
        raise RitornelloError(f"fewer than {FEWEST_WORDS} words occur {FEWEST_USES} times or more; give more text")
    model.train(corpus, total_examples=len(corpus), epochs=epochs)
    counts = np.array([model.wv.get_vecattr(word, "count") for word in vocabulary], dtype=np.int32)
    cells, explained = principal_cells(model.wv.vectors)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / WORDS_FILE).write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    arrays = pack("vectors", model.wv.vectors) | pack("contexts", model.syn1neg[:MOST_CONTEXTS])
    (folder / ARRAYS_FILE).write_bytes(save(arrays | {"counts": counts, "cells": cells}))
    manifest = replace(
        manifest,
        parameters={"dimensions": DIMENSIONS, "components": COMPONENTS, "epochs": epochs, "seed": seed},
        scores={"words": len(vocabulary), "tokens": int(counts.sum()), "variance_in_components": round(explained, 3)},
    )
    write_manifest(folder, manifest)
    return manifest


def principal_cells(vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """The cell of each vector once every principal component is halved at the mean, and the variance that they hold."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    sides = centred @ axes[:, -COMPONENTS:] > 0
    return (sides @ (1 << np.arange(COMPONENTS))).astype(np.int16), float(
        variances[-COMPONENTS:].sum() / variances.sum()
    )
