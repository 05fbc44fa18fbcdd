"""The aligner's folder: the heads of the tagger and of a linker for each learnt method."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.ensemble import Head
from ritornello.alignment.learnt.linker import Linker
from ritornello.alignment.learnt.profile import Profiler
from ritornello.alignment.learnt.tagger import Tagger
from ritornello.alignment.options import ENCODED, SHIPPED
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest

NAME = KIND = "aligner"
WEIGHTS_FILE = "weights.safetensors"
TAGGER_HEADS = ("wording", "aside", "stage", "form")
LINKER_HEADS = ("first", "second", "commonplace", "relation")
SAMPLE = "The horns announce the first theme."
"""Its embedding is kept with the model, to tell whether an encoder is the one that the model knows."""


@dataclass(frozen=True)
class Aligner:
    manifest: Manifest
    heads: Mapping[str, Head]
    sample: np.ndarray
    vectors: WordVectors

    @classmethod
    def load(cls, models: Path | None, vectors: WordVectors) -> "Aligner":
        """An aligner only works with the word vectors that it learnt on: `vectors`, or else the shipped ones."""
        folder = locate(NAME, SHIPPED, models)
        manifest = read_manifest(folder, KIND)
        if vectors.manifest.fingerprint != manifest.parameters["vectors"]:
            vectors = WordVectors.load()
        if vectors.manifest.fingerprint != manifest.parameters["vectors"]:
            message = "this aligner learnt on other word vectors; run `ritornello train aligner` again"
            raise RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))
        arrays = load_file(folder / WEIGHTS_FILE)
        names = {key.rpartition(".")[0] for key in arrays} - {""}
        heads = {name: Head(*(arrays[f"{name}.{field.name}"] for field in fields(Head))) for name in names}
        return cls(manifest, heads, arrays["sample"], vectors)

    def save_weights(self, folder: Path) -> None:
        arrays = {f"{name}.{key}": array for name, head in self.heads.items() for key, array in vars(head).items()}
        (folder / WEIGHTS_FILE).write_bytes(save(arrays | {"sample": self.sample}))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.vectors, *(self.heads[name] for name in TAGGER_HEADS))

    def linker(self, method: str, encoder: Encoder) -> Linker:
        encoded = method == ENCODED
        if encoded and not self.knows(encoder):
            message = (
                f"the aligner learnt on the sentence encoder {self.manifest.parameters['encoder']!r}, not on "
                f"{encoder.name!r}; use that one, or run `ritornello train aligner` with this one"
            )
            raise RitornelloError(message, Code.MODEL_MISSING)
        listed = frozenset(self.manifest.parameters["expressions"].split())
        profiler = Profiler(self.vectors, listed, encoder if encoded else None)
        return Linker(profiler, *(self.heads[f"{method}.{name}"] for name in LINKER_HEADS))

    def knows(self, encoder: Encoder) -> bool:
        """Quantised or not, the same encoder gives nearly the same vector."""
        vector = encoder.embed([SAMPLE])[0]
        return vector.shape == self.sample.shape and vector @ self.sample > 0.95
