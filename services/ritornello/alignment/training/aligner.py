"""Trains all that aligning needs: the linker and the aligner's heads, and if asked the encoder and movement finder."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from ritornello.alignment.evaluation.corpus import Corpus
from ritornello.alignment.evaluation.movements import Movement
from ritornello.alignment.learnt import linker as serving
from ritornello.alignment.learnt.heads import model
from ritornello.alignment.methods import Models
from ritornello.alignment.movements import finder
from ritornello.alignment.options import SHIPPED
from ritornello.alignment.training import encoder, heads, linker, linker_networks, movement_finder
from ritornello.alignment.training.linker import Progress, Schedule, cached_read
from ritornello.alignment.training.variants import REMARKS
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.models import Manifest, read_manifest, write_manifest
from ritornello.runtime.settings import Settings

FROM_NOTHING, ADAPTING = Schedule(epochs=10, rate=3e-3), Schedule(epochs=8, rate=4e-4)
MOST_FOR_HEADS = 220
"""They have too few weights to gain from more movements. Extracts come first, as they were labelled most closely."""


@dataclass
class Training:
    corpus: Corpus
    manifest: Manifest
    from_scratch: bool
    tune_encoder: bool
    seed: int
    progress: Progress

    def __post_init__(self) -> None:
        if not any(movement.links for movement in self.corpus.movements):
            raise RitornelloError("these movements have no links to learn from")
        if self.from_scratch and len({movement.work for movement in self.corpus.movements if movement.links}) < 2:
            raise RitornelloError(heads.TOO_LITTLE)
        if self.tune_encoder and not self.from_scratch:
            raise RitornelloError("a new encoder needs a new linker; add --from-scratch", Code.INVALID_OPTION)
        links = sum(len(movement.links) for movement in self.corpus.movements)
        self.manifest = replace(self.manifest, scores={"movements": len(self.corpus.movements), "links": links})

    @property
    def names(self) -> list[str]:
        """Of the models that it writes."""
        divides = self.from_scratch and any(len(work.outlines) > 1 for work in self.corpus.works)
        return [model.NAME, serving.KIND, *[serving.ENCODER] * self.tune_encoder, *[finder.NAME] * divides]

    def run(self, folder: Path) -> None:
        for name in self.names:
            (folder / name).mkdir(exist_ok=True)
        if finder.NAME in self.names:
            self.fit_finder(folder)
        embeddings = self.fit_encoder(folder) if self.tune_encoder else self.embedded(folder)
        self.fit_linker(folder, embeddings)
        self.fit_heads(folder, embeddings)

    def fit_heads(self, folder: Path, embeddings: dict[str, np.ndarray]) -> None:
        shuffled = [self.corpus.movements[at] for at in self._random().permutation(len(self.corpus.movements))]
        linked = sorted((each for each in shuffled if each.links), key=lambda each: each not in self.corpus.extracts)
        embed, manifest = partial(_looked_up, embeddings), replace(self.manifest, kind=model.KIND)
        heads.train(
            linked[:MOST_FOR_HEADS],
            embed,
            _models(folder),
            folder / model.NAME,
            manifest,
            self.from_scratch,
            self._random(),
        )

    def fit_finder(self, folder: Path) -> None:
        vectors = _models(folder).vectors
        works = [work for work in self.corpus.works if not work.is_extract]
        network = movement_finder.fit(works, self.corpus.extracts, vectors, self._random(), self.progress)
        movement_finder.export(network, vectors, folder / finder.NAME)
        manifest = replace(self.manifest, kind=finder.KIND, parameters={"vectors": vectors.manifest.fingerprint})
        write_manifest(folder / finder.NAME, replace(manifest, scores={"works": len(works)}))

    def fit_encoder(self, folder: Path) -> dict[str, np.ndarray]:
        """Gives each text's embedding by an encoder that did not learn from its work, as users' texts will be."""
        movements, embeddings = self.corpus.movements, dict[str, np.ndarray]()
        for half in (0, 1):
            tuned = encoder.tune([each for each in movements if half_of(each) != half], self._random(), self.progress)
            texts = _texts([each for each in movements if half_of(each) == half])
            with torch.no_grad():
                embeddings |= zip(texts, tuned(texts).numpy(), strict=True)
        self.save_encoder(encoder.tune(movements, self._random(), self.progress), folder)
        return embeddings

    def save_encoder(self, tuned: encoder.Tuned, folder: Path) -> None:
        tuned.save(folder / serving.ENCODER)
        manifest = replace(self.manifest, kind=serving.ENCODER, data=[encoder.CREDIT, *self.manifest.data])
        write_manifest(folder / serving.ENCODER, manifest)

    def embedded(self, folder: Path) -> dict[str, np.ndarray]:
        texts = _texts(self.corpus.movements)
        return dict(zip(texts, _models(folder).encoder.embed(texts), strict=True))

    def fit_linker(self, folder: Path, embeddings: dict[str, np.ndarray]) -> None:
        def embed(texts: Sequence[str]) -> torch.Tensor:
            return torch.from_numpy(_looked_up(embeddings, texts))

        models, rng, every = _models(folder), self._random(), embed(list(embeddings))
        network, vectors, credits = linker_networks.Linker(every.shape[1]), models.vectors, self.manifest.data
        if self.from_scratch:
            network.reader.find_axes(every)
        else:
            shipped = read_manifest(start := SHIPPED / serving.KIND, serving.KIND)
            if shipped.parameters[serving.ENCODER] != models.encoder.fingerprint:
                raise RitornelloError(
                    "the shipped linker knows another encoder; add --from-scratch", Code.INVALID_OPTION
                )
            network.load_state_dict(load_file(start / serving.WEIGHTS))
            vectors, credits = vectors.known_to(shipped, start), [*shipped.data, *credits]
        schedule = FROM_NOTHING if self.from_scratch else ADAPTING
        taught = [*self.corpus.movements, *self.corpus.extracts * self.from_scratch]  # The extracts count twice.
        linker.fit(network, taught, embed, vectors, schedule, rng, self.progress)
        linker_networks.export(network, folder / serving.KIND)
        parameters = {serving.ENCODER: models.encoder.fingerprint, "vectors": vectors.manifest.fingerprint}
        manifest = replace(self.manifest, kind=serving.KIND, data=credits, parameters=parameters)
        write_manifest(folder / serving.KIND, manifest)

    def _random(self) -> np.random.Generator:
        """Afresh for each model, so that none depends on which others are trained."""
        torch.manual_seed(self.seed)
        return np.random.default_rng(self.seed)


def half_of(movement: Movement) -> int:
    return zlib.crc32("".join(filter(str.isalnum, movement.work.lower())).encode()) % 2


def _models(folder: Path) -> Models:
    return Models(Cache(), Settings(models=folder))


def _texts(movements: Sequence[Movement]) -> list[str]:
    sentences = (each.text for movement in movements for text in movement.texts for each in text)
    return sorted({cached_read(text).text for text in (*sentences, *REMARKS)})


def _looked_up(embeddings: dict[str, np.ndarray], texts: Sequence[str]) -> np.ndarray:
    return np.stack([embeddings[text] for text in texts])
