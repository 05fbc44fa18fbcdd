"""Sources → indexes → names → discussions → passages: finds the descriptions of a work's music."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ritornello.alignment.collection import index, model, passages, search, topics
from ritornello.alignment.collection.index import Index
from ritornello.alignment.collection.names.work import Work, readings
from ritornello.alignment.collection.passages import Passage
from ritornello.alignment.movements.finder import MovementFinder
from ritornello.alignment.readers import read_document
from ritornello.runtime import limits
from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache, code_digest
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.models import locate

METHODS = ("default", "lda")
DEFAULT_LIMIT = 60
LONGEST_NAME = 300
LEAST_DESCRIBING = 0.45
LEAST_SHARE = 0.2


def collect(
    work: str,
    files: Sequence[tuple[str, bytes]],
    *,
    finder: MovementFinder,
    method: str = "",
    limit: int = 0,
    cache: Cache | None = None,
    models: Path | None = None,
) -> tuple[list[Passage], list[RitornelloError]]:
    """The passages that describe the work's music, best first, and an error for each file that cannot be read."""
    method = choose("method", method, METHODS)
    if limit < 0:
        raise RitornelloError("the limit cannot be negative", Code.INVALID_OPTION)
    if not files:
        raise RitornelloError("give at least one source to collect from", Code.INVALID_OPTION)
    limits.COLLECTED_SOURCES.check(len(files))
    names = read_name(work)
    weights = model.load(locate(model.NAME, model.SHIPPED, models))
    lda = topics.load(locate(topics.NAME, model.SHIPPED, models)) if method == "lda" else None
    indexes, errors = read_indexes(files, weights, cache or Cache())
    return describe(search.search(names, indexes), weights, finder, lda)[: limit or DEFAULT_LIMIT], errors


def read_name(work: str) -> list[Work]:
    if len(work) > LONGEST_NAME or not (names := list(readings(work))):
        message = 'name the composer and the work, as in "Beethoven Symphony No. 5" or "Smetana: Vltava"'
        raise RitornelloError(message, Code.INVALID_OPTION)
    return names


def read_indexes(
    files: Sequence[tuple[str, bytes]], weights: model.Model, cache: Cache
) -> tuple[list[Index], list[RitornelloError]]:
    errors: dict[bytes, RitornelloError] = {}

    def build(content: bytes) -> bytes | None:
        built = attempt(lambda: index.build(read_document("", content), weights.describing))
        if isinstance(built, RitornelloError):
            errors[content] = built
            return None
        return built

    contents, scope = (
        [content for _, content in files],
        f"{code_digest(Path(__file__).parents[1])} {weights.fingerprint}",
    )
    stored = cache.fetch("index", scope, contents, lambda missing: [build(contents[at]) for at in missing])
    indexes = [Index(name, value) for (name, _), value in zip(files, stored, strict=True) if value]
    return indexes, [
        errors[content].within(name) for (name, content), value in zip(files, stored, strict=True) if not value
    ]


def describe(
    found: search.Found, weights: model.Model, finder: MovementFinder, lda: topics.Topics | None = None
) -> list[Passage]:
    def by_regression(source: Index, sentences: list[int]) -> float:
        return float(np.average(source.describes[sentences], weights=np.diff(source.offsets)[sentences]))

    def by_topics(source: Index, sentences: list[int]) -> float:
        return float(lda.classify([" ".join(map(source.text, sentences))])[0, 0]) if lda else 0

    discussions = list(search.discussions(found, weights.tracking))
    judge, least = (by_topics, LEAST_SHARE) if lda else (by_regression, LEAST_DESCRIBING)
    return passages.cut(discussions, judge, least, found.work.facts.kind, finder)
