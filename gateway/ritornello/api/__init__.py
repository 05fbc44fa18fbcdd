"""What the commands do, for Python programs. Results are the messages of the contract in `ritornello.v1`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from google.protobuf.message import Message

from ritornello import exports
from ritornello.gateway import assembly
from ritornello.inputs import files
from ritornello.inputs.sources import Sources, note_unread
from ritornello.runtime import messages
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.json_form import to_dict
from ritornello.v1.alignment_pb2 import (
    Alignment,
    AlignRequest,
    EmbedTextRequest,
    ListExpressionsRequest,
    ListMethodsRequest,
    Method,
)
from ritornello.v1.collection_pb2 import Collection, CollectRequest
from ritornello.v1.common_pb2 import Embedding, File
from ritornello.v1.guide_pb2 import Guide, GuideRequest
from ritornello.v1.segmentation_pb2 import Chord, EmbedChordsRequest, Segmentation, SegmentBatchRequest, SegmentRequest

__all__ = ["Code", "File", "Ritornello", "RitornelloError", "export", "to_dict"]

Input = str | os.PathLike[str] | File
"""A path, or a `File(name=..., text=...)` or `File(name=..., content=...)`."""
Chords = Sequence[str | tuple[float, float, str]]
M = TypeVar("M", bound=Message)
BATCH = 64


class Ritornello:
    """Works in this process, or through the gateway at `server`. One object may serve many threads.

    The `options` of each method are the fields of its request in the .proto files.
    """

    def __init__(
        self, server: str | None = None, *, api_key: str | None = None, model: str | os.PathLike[str] | None = None
    ) -> None:
        self._gateway = assembly.connect(server, api_key, model)

    def segment(self, piece: Input | Chords, /, **options: Any) -> Segmentation:
        """The sections of a file, of a list of chords, or of (start, end, chord) rows."""
        return self._gateway.segment(_segment_request(piece, options))

    def segment_all(
        self, pieces: Input | Iterable[Input | Chords], **options: Any
    ) -> Iterator[Segmentation | RitornelloError]:
        """A result or an error for every piece, in order. A folder or a collection gives one for each of its pieces."""
        batch = SegmentBatchRequest()
        for piece in _expanded(pieces, files.expand):
            try:
                batch.requests.append(_segment_request(piece, options))
            except RitornelloError as error:
                yield from self._flush(batch)
                yield error
            if len(batch.requests) == BATCH:
                yield from self._flush(batch)
        yield from self._flush(batch)

    def align(self, sources: Iterable[Input], **options: Any) -> Alignment:
        """The links between descriptions of one movement."""
        given = _sources(sources)
        request = _request(AlignRequest, sources=given.in_place(), **options)
        return note_unread(given.unread, self._gateway.align(request))

    def collect(self, work: str, sources: Iterable[Input], **options: Any) -> Collection:
        """The passages that describe a work's music, from files and folders."""
        given = _sources(sources)
        request = _request(CollectRequest, work=work, sources=given.read, **options)
        return note_unread(given.unread, self._gateway.collect(request))

    def guide(
        self, sources: Iterable[Input], chords: Input | None = None, recording: Input | None = None, **options: Any
    ) -> Guide:
        """A listening guide."""
        chart, sound = (None if each is None else _file(each) for each in (chords, recording))
        given = _sources(sources)
        request = _request(GuideRequest, sources=given.read, chords=chart, recording=sound, **options)
        return note_unread(given.unread, self._gateway.make_guide(request))

    def embed_chords(self, chords: Iterable[str] = (), **options: Any) -> Sequence[Embedding]:
        return self._gateway.embed_chords(_request(EmbedChordsRequest, chords=_several(chords), **options)).embeddings

    def embed_text(self, texts: Iterable[str], **options: Any) -> Sequence[Embedding]:
        return self._gateway.embed_text(_request(EmbedTextRequest, texts=_several(texts), **options)).embeddings

    def expressions(self, **options: Any) -> Sequence[str]:
        return self._gateway.list_expressions(_request(ListExpressionsRequest, **options)).expressions

    def methods(self) -> Sequence[Method]:
        """The methods of alignment that can be used, the default first."""
        return self._gateway.list_methods(ListMethodsRequest()).methods

    def _flush(self, batch: SegmentBatchRequest) -> Iterator[Segmentation | RitornelloError]:
        results = self._gateway.segment_batch(batch).results if batch.requests else []
        batch.Clear()
        return (messages.error(result.error) if result.HasField("error") else result.segmentation for result in results)


def export(result: Message, format: str = "json") -> bytes:
    """A segmentation, an alignment or a guide as a file."""
    if not isinstance(result, Message):
        raise RitornelloError("export takes one result, such as that of `segment`", Code.INVALID_OPTION)
    return exports.format_for(type(result), format).write(result)


def _request(kind: type[M], /, **fields: Any) -> M:
    try:
        return kind(**fields)
    except (TypeError, ValueError) as error:
        raise RitornelloError(f"not a valid {kind.__name__}: {error}", Code.INVALID_OPTION) from None


def _file(source: Input) -> File:
    if not isinstance(source, str | os.PathLike | File):
        raise RitornelloError(f"expected a path or a File, not {type(source).__name__}")
    return source if isinstance(source, File) else files.read(os.fspath(source))


def _several(given: Any) -> Iterable[Any]:
    """One thing given alone stands for a list of one."""
    return given if _is_list(given) else [given]


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _expanded(given: Any, expand: Callable[[list[str]], list[str]]) -> Iterator[Any]:
    for each in _several(given):
        yield from expand([os.fspath(each)]) if isinstance(each, str | os.PathLike) else [each]


def _sources(given: Iterable[Input]) -> Sources:
    sources = Sources(attempt(_file, each) for each in _expanded(given, files.expand_prose))
    if sources.unread and not sources.read:
        raise sources.unread[0]
    return sources


def _segment_request(piece: Any, options: dict[str, Any]) -> SegmentRequest:
    if options.get("recording") is not None:
        options = options | {"recording": _file(options["recording"])}
    if not _is_list(piece):
        return _request(SegmentRequest, file=_file(piece), **options)
    rows = ((0, 0, row) if isinstance(row, str) else row for row in piece)
    chords = (Chord(start=start, end=end, label=label) for start, end, label in rows)
    return _request(SegmentRequest, chords=chords, **options)
