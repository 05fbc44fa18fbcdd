"""The methods by name, over models that load when first needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ritornello.alignment import options
from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt.linker import Linker
from ritornello.alignment.learnt.model import Aligner
from ritornello.alignment.learnt.tagger import Tagger
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.methods import Warping
from ritornello.alignment.results.findings import Findings, Text
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError, choose


@dataclass(frozen=True)
class Method:
    """The paper says nothing of parts, so its methods share the tagger."""

    name: str
    fingerprint: str
    """Changes with anything that could change a result."""
    tagger: Tagger
    linker: Linker | Warping

    def align(self, texts: Sequence[Text]) -> Findings:
        tagged = list(map(self.tagger.tag, texts))
        if isinstance(self.linker, Warping):
            words = [[sentence.words for sentence in text] for text in texts]
            return self.tagger.findings(tagged, self.linker.links(words), trusted=False)
        return self.tagger.findings(tagged, self.linker.links(tagged), trusted=True)


class Models:
    def __init__(self, cache: Cache, folder: Path | None = None, encoder: str = "") -> None:
        self.folder = folder
        self.encoder = Encoder(encoder or options.ENCODER, cache)
        self._linkers: dict[str, Linker] = {}

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors.load(self.folder)

    @cached_property
    def expressions(self) -> dict[str, list[str]]:
        return expressions.load(self.folder)

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner.load(self.folder, self.vectors)

    def method(self, name: str = "", alpha: float | None = None, filter_name: str = "") -> Method:
        name = choose("method", name, options.METHODS)
        if alpha is not None and not 0 <= alpha <= 1:
            raise RitornelloError(f"alpha must be from 0 to 1, not {alpha}", Code.INVALID_OPTION)
        if (filter_name and not name.endswith("-pe")) or (alpha is not None and name not in options.WITH_ALPHA):
            message = f"a filter is for the methods that end in -pe, and alpha for {' and '.join(options.WITH_ALPHA)}"
            raise RitornelloError(f"{message}; the method here is {name}", Code.INVALID_OPTION)

        settings: list[object] = [name, self.aligner.manifest.fingerprint, self.vectors.manifest.fingerprint]
        linker: Linker | Warping
        if name in options.LEARNT_METHODS:
            linker = self._linkers[name] = self._linkers.get(name) or self.aligner.linker(name, self.encoder)
            settings.append(self.encoder.fingerprint if name == options.ENCODED else "")
        else:
            listed = self.expressions[choose("filter", filter_name, options.FILTERS)]
            linker = Warping(name, self.vectors, frozenset(listed), options.ALPHA if alpha is None else alpha)
            settings += [linker.alpha, *listed]
        return Method(name, " ".join(map(str, settings)), self.aligner.tagger, linker)
