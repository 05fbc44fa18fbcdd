"""The default method: the mean of what the two networks find and what the aligner's heads do.

Both stand on the tuned encoder. The networks gain most from whole pages, and the heads hold up best on old books.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt import families, paths, rounds
from ritornello.alignment.learnt.families import Judged
from ritornello.alignment.learnt.features import Features
from ritornello.alignment.learnt.heads.linker import Linker as HeadsLinker
from ritornello.alignment.learnt.heads.model import TUNED, Aligner
from ritornello.alignment.learnt.heads.tagger import Tagger
from ritornello.alignment.learnt.rounds import ASIDE, FORM, NAME, STAGE, Question
from ritornello.alignment.results import announcements, parts
from ritornello.alignment.results.findings import Findings, Text
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import read_manifest
from ritornello.runtime.numerics import softmax
from ritornello.runtime.onnx import open_session

KIND, READER, COMPARER, WEIGHTS = "linker", "reader.onnx", "comparer.onnx", "weights.safetensors"
ENCODER = "encoder"
"""The name and the kind of the tuned encoder's folder."""
LIKELY = 0.26
UNRELATED = -0.25
"""Log odds below which two texts get no links."""


class Linker:
    def __init__(self, folder: Path, encoder: Encoder, aligner: Aligner, vectors: WordVectors) -> None:
        self.manifest = read_manifest(folder, KIND)
        if self.manifest.parameters[ENCODER] != encoder.fingerprint or not aligner.has(TUNED):
            message = "this linker works only beside the `aligner` and any `encoder` that were trained with it"
            raise RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))
        self._encoder, self._vectors = encoder, vectors.known_to(self.manifest, folder)
        self._tagger, self._heads = aligner.tagger, aligner.linker(TUNED)
        self._sessions = [open_session(folder / name, small=True) for name in (READER, COMPARER)]

    def align(self, texts: Sequence[Text]) -> Findings:
        sentences = [sentence.text for text in texts for sentence in text]
        embedded = dict(zip(sentences, self._encoder.embed(sentences), strict=True))

        def embed(own: Sequence[str]) -> np.ndarray:
            return np.array([embedded[text] for text in own])

        embeddings = [embed([sentence.text for sentence in text]) for text in texts]
        outcome = rounds.run(_Networks(self._sessions, embeddings), Features(texts, self._vectors), embeddings)
        return joined(texts, outcome, self._tagger, replace(self._heads, profiler=self._heads.profiler.over(embed)))


def joined(texts: Sequence[Text], outcome: rounds.Outcome, tagger: Tagger, heads: HeadsLinker) -> Findings:
    tagged = list(map(tagger.tag, texts))
    judged = (
        Judged(piece, (chances + verdict.links) / 2, (related + verdict.odds) / 2)
        for (piece, chances, related), verdict in zip(heads.judged(tagged), outcome.verdicts, strict=True)
    )
    links = families.links(judged, list(map(len, texts)), LIKELY, UNRELATED, at_least_one=True)
    stages = []
    for text, tags in zip(texts, outcome.tags, strict=True):
        stated = announcements.odds(list(map(announcements.announced, text)))
        chances = softmax(np.log(tags[:, STAGE] + 1e-6) + stated)
        stages.append(np.hstack([chances * (1 - tags[:, ASIDE]), tags[:, ASIDE]]))
    forms = np.vstack([tags[:, FORM] for tags in outcome.tags]).mean(axis=0)
    sonata = forms[0] + tagger.sonata(tagged) > 1
    form = announcements.form_of(texts) or parts.FORMS[0 if sonata else 1 + forms[1:].argmax()]
    return Findings(links, stages, form, [tags[:, NAME] for tags in outcome.tags])


class _Networks:
    def __init__(self, sessions: Sequence[Any], embeddings: Sequence[np.ndarray]) -> None:
        (self._reader, self._comparer), self._embeddings = sessions, embeddings

    def read(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        texts = zip(self._embeddings, inputs, strict=True)
        tags, self._vectors = zip(
            *(self._reader.run(None, {"embeddings": one, "inputs": other}) for one, other in texts), strict=True
        )
        return list(tags)

    def compare(self, questions: Iterable[Question]) -> list[tuple[np.ndarray, float]]:
        return [self._answer(question) for question in checked(questions, 1)]

    def _answer(self, question: Question) -> tuple[np.ndarray, float]:
        (left, right, tile), planes, kinship = question
        inputs = {
            "left": self._vectors[left][tile.rows],
            "right": self._vectors[right][tile.columns],
            "planes": planes,
            "kinship": kinship,
            "inside": np.ones_like(planes[:1]),
        }
        scores, related = self._comparer.run(None, {name: each[None] for name, each in inputs.items()})
        scores = scores[0, ..., None]
        return paths.link_odds(scores, paths.shares(scores))[..., 0], float(related[0])
