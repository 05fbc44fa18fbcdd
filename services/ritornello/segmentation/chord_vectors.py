"""Answers a request for the vectors of chords."""

import functools
from pathlib import Path

from ritornello.music.chord_spellings import to_harte
from ritornello.runtime import limits
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.segmentation import embeddings
from ritornello.v1.common_pb2 import Embedding, Embeddings, Neighbour
from ritornello.v1.segmentation_pb2 import EmbedChordsRequest

_load = functools.cache(embeddings.load)


def embed(request: EmbedChordsRequest, cache: Cache, models: Path | None) -> Embeddings:
    limits.EMBEDDED_ITEMS.check(len(request.chords))
    limits.NEAREST.check(request.nearest)
    if request.nearest < 0:
        raise RitornelloError("`nearest` cannot be below 0", Code.INVALID_OPTION)
    model = _load(request.method, models)
    labels = [_label(typed, item) for item, typed in enumerate(request.chords, 1)] or model.vocabulary

    def stored(label: str) -> bytes:
        nearest = model.nearest(label, request.nearest) if request.nearest else []
        neighbours = [Neighbour(text=text, similarity=similarity) for text, similarity in nearest]
        return Embedding(text=label, vector=model.vector(label).tolist(), nearest=neighbours).SerializeToString()

    scope, items = f"{model.fingerprint} {request.nearest}", [label.encode() for label in labels]
    values = cache.fetch("chord", scope, items, lambda indices: [stored(labels[index]) for index in indices])
    return Embeddings(embeddings=[Embedding.FromString(value or b"") for value in values])


def _label(typed: str, item: int) -> str:
    if not (label := to_harte(typed.strip())):
        raise RitornelloError(f"{typed[:40]!r} is not a chord; write one like Am7 or A:min7", place=Place(item=item))
    return label
