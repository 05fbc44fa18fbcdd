"""The aligner's folder: small heads over signals set by hand.

One set tags sentences, one links them by their words alone, and one by the tuned encoder. In place of the last, folders
that 0.1.0 trained have a set for the general encoder.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.linker import Linker
from ritornello.alignment.learnt.heads.profile import Profiler
from ritornello.alignment.learnt.heads.tagger import Tagger
from ritornello.alignment.options import SHIPPED
from ritornello.alignment.results.findings import Findings, Text
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.models import Manifest, locate, read_manifest

NAME = KIND = "aligner"
WEIGHTS_FILE = "weights.safetensors"
TUNED = "tuned"
TAGGER_HEADS = ("wording", "aside", "stage", "form")
LINKER_HEADS = ("first", "second", "commonplace", "relation")
SAMPLE = "The horns announce the first theme."
"""Its embedding is kept with the model, to tell whether an encoder is the one that the model knows."""


@dataclass(frozen=True)
class Aligner:
    manifest: Manifest
    heads: Mapping[str, Head]
    sample: np.ndarray | None
    vectors: WordVectors

    @classmethod
    def load(cls, models: Path | None, vectors: WordVectors) -> "Aligner":
        folder = locate(NAME, SHIPPED, models)
        manifest = read_manifest(folder, KIND)
        arrays = load_file(folder / WEIGHTS_FILE)
        names = {key.rpartition(".")[0] for key in arrays} - {""}
        heads = {name: Head(*(arrays[f"{name}.{field.name}"] for field in fields(Head))) for name in names}
        return cls(manifest, heads, arrays.get("sample"), vectors.known_to(manifest, folder))

    def save_weights(self, folder: Path) -> None:
        arrays = {f"{name}.{key}": array for name, head in self.heads.items() for key, array in vars(head).items()}
        (folder / WEIGHTS_FILE).write_bytes(save(arrays))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.vectors, *(self.heads[name] for name in TAGGER_HEADS))

    def has(self, method: str) -> bool:
        return f"{method}.{LINKER_HEADS[0]}" in self.heads

    def align(self, linker: Linker, texts: Sequence[Text]) -> Findings:
        tagged = list(map(self.tagger.tag, texts))
        return self.tagger.findings(tagged, linker.links(tagged), trusted=True)

    def linker(self, method: str, encoder: Encoder | None = None) -> Linker:
        if encoder and not self._knows(encoder):
            message = (
                f"the aligner learnt on the sentence encoder {self.manifest.parameters['encoder']!r}, not on "
                f"{encoder.name!r}; use that one, or run `ritornello train aligner` again"
            )
            raise RitornelloError(message, Code.MODEL_MISSING)
        listed = frozenset(self.manifest.parameters["expressions"].split())
        profiler = Profiler(self.vectors, listed, encoder.embed if encoder else None)
        return Linker(profiler, *(self.heads[f"{method}.{name}"] for name in LINKER_HEADS))

    def _knows(self, encoder: Encoder) -> bool:
        """Quantised or not, the same encoder gives nearly the same vector."""
        vector = encoder.embed([SAMPLE])[0]
        return self.sample is not None and vector.shape == self.sample.shape and vector @ self.sample > 0.95
