"""The methods by name, over models that load when first needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ritornello.alignment import options
from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.findings import Findings, Method, Text
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.methods import Warping
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError, choose


@dataclass(frozen=True)
class PaperMethod:
    warping: Warping

    def align(self, texts: Sequence[Text]) -> Findings:
        stages = [np.eye(6)[(np.arange(len(text)) + 0.5).__mul__(5 / len(text)).astype(int)] for text in texts]
        return Findings(self.warping.links(texts), stages, True)


class Models:
    def __init__(self, cache: Cache, folder: Path | None = None, encoder: str = options.ENCODER) -> None:
        self.folder = folder
        self.encoder = Encoder(encoder, cache)

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors.load(self.folder)

    @cached_property
    def expressions(self) -> dict[str, list[str]]:
        return dict.fromkeys(options.FILTERS, ["theme", "subject"])

    def method(self, name: str = "", alpha: float | None = None, filter_name: str = "") -> Method:
        name, filter_name = choose("method", name, options.METHODS), choose("filter", filter_name, options.FILTERS)
        if alpha is not None and not 0 <= alpha <= 1:
            raise RitornelloError(f"alpha must be from 0 to 1, not {alpha}", Code.INVALID_OPTION)
        name = "mean" if name in options.LEARNT_METHODS else name
        listed = frozenset(self.expressions[filter_name])
        return PaperMethod(Warping(name, self.vectors, listed, options.ALPHA if alpha is None else alpha))
