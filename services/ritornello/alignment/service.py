"""The alignment service: the contract's messages in and out."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from ritornello.alignment import options, pipeline
from ritornello.alignment.methods import Method, Models
from ritornello.alignment.readers import read_source
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results.findings import Ref
from ritornello.alignment.results.rows import Row
from ritornello.alignment.text.words import fold
from ritornello.runtime import limits, messages, progress
from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache, code_digest
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Code, Notice, Place, RitornelloError, choose
from ritornello.runtime.partial import missing
from ritornello.runtime.settings import Settings
from ritornello.v1 import alignment_pb2, collection_pb2, common_pb2


class AlignmentService:
    def __init__(self, cache: Cache, settings: Settings = Settings()) -> None:  # noqa: B008
        self._cache, self._settings = cache, settings
        self._models = Models(cache, settings)

    def align(self, request: alignment_pb2.AlignRequest) -> alignment_pb2.Alignment:
        if not request.sources:
            raise RitornelloError("no sources; give one or more descriptions of the music")
        limits.SOURCES.check(len(request.sources))
        method = self._models.method(
            request.method, request.alpha if request.HasField("alpha") else None, request.filter
        )
        (result,) = self._cache.fetch(
            "alignment",
            f"{code_digest(Path(__file__).parent)} {method.fingerprint}",
            [request.SerializeToString(deterministic=True)],
            lambda indices: [_align(request, method).SerializeToString() for _ in indices],
        )
        return alignment_pb2.Alignment.FromString(result or b"")

    def align_batch(self, request: alignment_pb2.AlignBatchRequest) -> alignment_pb2.AlignBatchResponse:
        limits.BATCH_ITEMS.check(len(request.requests))
        response = alignment_pb2.AlignBatchResponse()
        for index, each in enumerate(request.requests):
            outcome = attempt(self.align, each)
            if isinstance(outcome, RitornelloError):
                response.results.add(request=index, error=messages.problem(outcome))
            else:
                response.results.add(request=index, alignment=outcome)
        response.partial = bool(missing(response))
        return response

    def collect(self, request: collection_pb2.CollectRequest) -> collection_pb2.Collection:
        from ritornello.alignment.collection import collect

        files = [(messages.name(source), messages.content(source)) for source in request.sources]
        passages, errors = collect(
            request.work,
            files,
            method=request.method,
            limit=request.limit,
            cache=self._cache,
            models=self._models.folder,
            finder=self._models.finder,
        )
        return collection_pb2.Collection(
            passages=[collection_pb2.Passage(**passage._asdict()) for passage in passages],
            errors=map(messages.problem, errors),
            partial=bool(errors),
        )

    def embed_text(self, request: alignment_pb2.EmbedTextRequest) -> common_pb2.Embeddings:
        kind = choose("kind", request.kind, ("sentence", "passage", "word"))
        limits.EMBEDDED_ITEMS.check(len(request.texts))
        limits.NEAREST.check(request.nearest)
        if request.nearest < 0 or (request.nearest and kind != "word"):
            raise RitornelloError("nearest is a count of neighbours, and for words only", Code.INVALID_OPTION)
        if not request.texts:
            raise RitornelloError(f"no {kind}s to embed")
        for item, text in enumerate(request.texts, 1):
            if not text.strip():
                raise RitornelloError(f"this {kind} is empty", place=Place(item=item))
        if kind == "word":
            found = self._embed_words(request.texts, request.nearest)
        else:
            encoder = self._models.encoder if kind == "passage" else self._models.general_encoder
            found = [common_pb2.Embedding(vector=row.tolist()) for row in encoder.embed(request.texts)]
        for embedding, text in zip(found, request.texts, strict=True):
            embedding.text = text
        return common_pb2.Embeddings(embeddings=found)

    def list_expressions(self, request: alignment_pb2.ListExpressionsRequest) -> alignment_pb2.Expressions:
        name = choose("filter", request.filter, options.FILTERS)
        return alignment_pb2.Expressions(expressions=self._models.expressions[name], filter=name)

    def list_methods(self, request: alignment_pb2.ListMethodsRequest) -> alignment_pb2.Methods:
        methods = alignment_pb2.Methods()
        for name in options.METHODS:
            if name != options.LANGUAGE_MODEL:
                methods.methods.add(name=name)
            elif self._settings.language_model and self._settings.language_model_url:
                methods.methods.add(name=name, model=self._models.chat.model, sends_text_to=self._models.chat.host)
        return methods

    def get_progress(self, request: common_pb2.ProgressRequest) -> common_pb2.Progress:
        return progress.get(request)

    def probe(self) -> None:
        """Loads the models, runs the encoder past the cache and aligns two sentences, or raises."""
        texts = ["The horns begin.", "It opens with horns."]
        pipeline.align([[Sentence(text)] for text in texts], self._models.method())
        self._models.encoder.run(texts[0])

    def _embed_words(self, texts: Sequence[str], nearest: int) -> list[common_pb2.Embedding]:
        """A word that has no vector gets an empty one."""
        vectors = self._models.vectors
        words = [fold(text).strip().lower() for text in texts]

        def compute(indices: list[int]) -> Iterator[bytes | None]:
            for word in map(words.__getitem__, indices):
                checkpoint()
                if word not in vectors.rows:
                    yield None
                    continue
                neighbours = vectors.nearest(word, nearest) if nearest else []
                yield common_pb2.Embedding(
                    vector=vectors.vectors[vectors.rows[word]].tolist(),
                    nearest=[common_pb2.Neighbour(text=text, similarity=round(near, 4)) for text, near in neighbours],
                ).SerializeToString()

        scope = f"{vectors.manifest.fingerprint} {nearest}"
        found = self._cache.fetch("word", scope, [word.encode() for word in words], compute)
        return [common_pb2.Embedding.FromString(value or b"") for value in found]


def _align(request: alignment_pb2.AlignRequest, method: Method) -> alignment_pb2.Alignment:
    result = alignment_pb2.Alignment(method=method.name, confidence_means=options.CONFIDENCES[method.name])
    sources = _read(request, result)
    aligned = pipeline.align(sources, method)
    rows = {ref: row for movement in aligned.movements for row in movement.rows for ref in row.sentences}
    for source, sentences in enumerate(sources):
        for index, sentence in enumerate(sentences):
            row = rows.get(Ref(source, index), Row((), ""))
            result.sources[source].sentences.add(
                text=sentence.text,
                part=row.part,
                finer_part=row.name,
                line=sentence.line,
                page=sentence.page,
                paragraph=sentence.paragraph,
                heading=sentence.heading,
                movement=aligned.numbers[source][index],
                aside=round(aligned.asides.get(Ref(source, index), 0), 3),
                facts=[fact._asdict() for fact in aligned.facts[source][index]],
            )
    for left, right, confidence, evidence in aligned.links:
        result.links.add(left=left._asdict(), right=right._asdict(), confidence=round(confidence, 3), evidence=evidence)
    for number, form, own in aligned.movements:
        for refs, part, name, seconds in own:
            cells = [ref._asdict() for ref in refs]
            result.rows.add(sentences=cells, part=part, movement=number, finer_part=name, form=form, seconds=seconds)
    result.warnings.extend(map(messages.problem, _unlinked(result)))
    result.partial = bool(missing(result))
    return result


def _read(request: alignment_pb2.AlignRequest, result: alignment_pb2.Alignment) -> list[list[Sentence]]:
    """The sentences of each source, which is added to `result`. One that cannot be read has none, and its error."""
    sources: list[list[Sentence]] = []
    errors = []
    any_language = result.method == options.LANGUAGE_MODEL
    read = functools.partial(read_source, sentence_per_line=request.sentence_per_line, any_language=any_language)
    for item, file in enumerate(request.sources, 1):
        source = result.sources.add(name=messages.name(file))
        outcome = attempt(read, file.name, messages.content(file))
        if isinstance(outcome, RitornelloError):
            place = outcome.place if file.name else outcome.place._replace(item=item)
            errors.append(RitornelloError(outcome.message, outcome.code, place).within(file.name))
            source.error.CopyFrom(messages.problem(errors[-1]))
        else:
            source.title, source.author = outcome.credit
        sources.append([] if isinstance(outcome, RitornelloError) else outcome.sentences)
        limits.ALL_SENTENCES.check(sum(map(len, sources)))
    if len(errors) == len(sources):
        first, *others = errors
        raise RitornelloError("; ".join([first.message, *map(str, others)]), first.code, first.place)
    return sources


def _unlinked(result: alignment_pb2.Alignment) -> Iterator[Notice]:
    readable = [index for index, source in enumerate(result.sources) if source.sentences]
    linked = {end.source for link in result.links for end in (link.left, link.right)}
    for index in readable if len(readable) > 1 else []:
        if index not in linked:
            message = "no sentence here is linked to another source; check that they describe the same music"
            yield Notice("unlinked_source", message, Place(result.sources[index].name))
