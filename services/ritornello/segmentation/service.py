"""The segmentation service: messages in, messages out."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ritornello.runtime import limits, messages
from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, Notice, RitornelloError, choose
from ritornello.runtime.settings import Settings
from ritornello.segmentation import readers, results
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.segmenter import HEADINGS, Segmenter, Way, choose_way
from ritornello.v1 import common_pb2
from ritornello.v1 import segmentation_pb2 as pb

UNITS = ("seconds", "beats", "quarters")
CHORDS_AT_ONCE = 20_000


class Piece(NamedTuple):
    number: int
    request: pb.SegmentRequest
    way: Way | None
    chart: Chart | RitornelloError


class SegmentationService:
    def __init__(self, cache: Cache, settings: Settings) -> None:
        self._cache, self._models = cache, settings.models
        self._segmenter = Segmenter(cache, settings)

    def segment(self, request: pb.SegmentRequest) -> pb.Segmentation:
        pieces = _pieces(0, request)
        result = pb.SegmentResult()
        self._answer(pieces[:1], [result])
        if result.HasField("error"):
            raise messages.error(result.error)
        if len(pieces) > 1:
            advice = (
                f"this is the first of {len(pieces)} pieces; choose one with `piece`, or use the batch call for all"
            )
            result.segmentation.warnings.append(messages.problem(Notice("more_pieces", advice), request.file.name))
            result.segmentation.partial = True
        return result.segmentation

    def segment_batch(self, request: pb.SegmentBatchRequest) -> pb.SegmentBatchResponse:
        limits.BATCH_ITEMS.check(len(request.requests))
        response = pb.SegmentBatchResponse()
        for pieces in _in_groups(request.requests):
            self._answer(pieces, [response.results.add(request=piece.number) for piece in pieces])
        response.partial = any(result.HasField("error") for result in response.results)
        return response

    def embed_chords(self, request: pb.EmbedChordsRequest) -> common_pb2.Embeddings:
        from ritornello.segmentation import chord_vectors

        return chord_vectors.embed(request, self._cache, self._models)

    def probe(self) -> None:
        self._segmenter.probe()

    def _answer(self, pieces: Sequence[Piece], answers: Sequence[pb.SegmentResult]) -> None:
        for piece, sections, answer in zip(pieces, self._sections(pieces), answers, strict=True):
            fault: object = sections
            if not isinstance(sections, RitornelloError):
                fault = attempt(results.describe, answer.segmentation, piece.request, piece.way, piece.chart, sections)
            if isinstance(fault, RitornelloError):
                answer.error.CopyFrom(messages.problem(fault, piece.request.file.name))

    def _sections(self, pieces: Sequence[Piece]) -> Iterator[list[Section] | RitornelloError]:
        for way, run in itertools.groupby(pieces, lambda piece: piece.way):
            read = [piece.chart for piece in run]
            good = [chart for chart in read if isinstance(chart, Chart)]
            found = iter(self._segmenter.segment(way, good) if way and good else [])
            yield from (next(found) if isinstance(chart, Chart) else chart for chart in read)


def _in_groups(requests: Sequence[pb.SegmentRequest]) -> Iterator[list[Piece]]:
    """Enough pieces to fill the network's batches, and few enough to keep memory flat."""
    group: list[Piece] = []
    waiting = total = 0
    for index, request in enumerate(requests):
        if total > limits.BATCH_CHORDS.most:
            group.append(Piece(index, request, None, limits.BATCH_CHORDS.refusal()))
            continue
        for piece in _pieces(index, request):
            group.append(piece)
            size = len(piece.chart.chords) if isinstance(piece.chart, Chart) else 0
            waiting, total = waiting + size, total + size
            if waiting >= CHORDS_AT_ONCE:
                yield group
                group, waiting = [], 0
    yield group


def _pieces(index: int, request: pb.SegmentRequest) -> list[Piece]:
    piece = functools.partial(Piece, index, request)
    way = attempt(choose_way, request.style, request.method)
    if isinstance(way, RitornelloError):
        return [piece(None, way)]
    read = attempt(_read, request)
    headed = way._replace(method=HEADINGS) if request.use_headings else way
    return [
        piece(headed if isinstance(chart, Chart) and chart.headings else way, chart)
        for chart in ([read] if isinstance(read, RitornelloError) else read)
    ]


def _read(request: pb.SegmentRequest) -> list[Chart | RitornelloError]:
    unit = request.unit and choose("unit", request.unit, UNITS)
    if request.HasField("file") == bool(request.chords):
        raise RitornelloError("give either a file or a list of chords")
    if request.chords:
        limits.CHORDS.check(len(request.chords))
        return [readers.chart_from_rows([(chord.start, chord.end, chord.label) for chord in request.chords], unit)]
    pieces = readers.read_charts(messages.content(request.file), unit)
    if not 0 <= request.piece <= len(pieces):
        raise RitornelloError(f"there is no piece {request.piece}; choose from 1 to {len(pieces)}", Code.NOT_FOUND)
    return [pieces[request.piece - 1]] if request.piece else pieces
