"""The segmentation service: messages in, messages out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ritornello.runtime import limits, messages, progress
from ritornello.runtime.batches import attempt
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, Notice, RitornelloError, choose
from ritornello.runtime.settings import Settings
from ritornello.runtime.sound import is_recording
from ritornello.segmentation import readers, results
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.results import Answer
from ritornello.segmentation.segmenter import Segmenter, Way, Wish
from ritornello.v1 import common_pb2
from ritornello.v1 import segmentation_pb2 as pb

UNITS = ("seconds", "beats", "quarters")
CHORDS_AT_ONCE = 20_000


class Waiting(NamedTuple):
    """To go through its network with others."""

    chart: Chart
    way: Way


Piece = Waiting | Answer | RitornelloError


class SegmentationService:
    def __init__(self, cache: Cache, settings: Settings) -> None:
        self._cache, self._models = cache, settings.models
        self._segmenter = Segmenter(cache, settings)

    def segment(self, request: pb.SegmentRequest) -> pb.Segmentation:
        pieces, result = self._pieces(request), pb.SegmentResult()
        _write(result, request, self._answers(pieces[:1])[0])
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
        for group in self._in_groups(request.requests):
            for (number, _), answer in zip(group, self._answers([piece for _, piece in group]), strict=True):
                _write(response.results.add(request=number), request.requests[number], answer)
        response.partial = any(result.HasField("error") for result in response.results)
        return response

    def embed_chords(self, request: pb.EmbedChordsRequest) -> common_pb2.Embeddings:
        from ritornello.segmentation import chord_vectors

        return chord_vectors.embed(request, self._cache, self._models)

    def get_progress(self, request: common_pb2.ProgressRequest) -> common_pb2.Progress:
        return progress.get(request)

    def probe(self) -> None:
        self._segmenter.probe()

    def _in_groups(self, requests: Sequence[pb.SegmentRequest]) -> Iterator[list[tuple[int, Piece]]]:
        """Enough pieces to fill the network's batches, and few enough to keep memory flat."""
        group: list[tuple[int, Piece]] = []
        waiting = total = 0
        for number, request in enumerate(requests):
            for piece in [limits.BATCH_CHORDS.refusal()] if total > limits.BATCH_CHORDS.most else self._pieces(request):
                group.append((number, piece))
                size = 0 if isinstance(piece, RitornelloError) else len(piece.chart.chords)
                waiting, total = waiting + size, total + size
                if waiting >= CHORDS_AT_ONCE:
                    yield group
                    group, waiting = [], 0
        yield group

    def _pieces(self, request: pb.SegmentRequest) -> Sequence[Piece]:
        found = attempt(self._read, request)
        return [found] if isinstance(found, RitornelloError) else found

    def _read(self, request: pb.SegmentRequest) -> Sequence[Piece]:
        use_headings = request.use_headings if request.HasField("use_headings") else None
        wish, content = (
            Wish(request.style, request.method, use_headings, request.form).checked(),
            messages.content(request.file),
        )
        if is_recording(content):
            if request.HasField("recording"):
                raise RitornelloError("this is a recording too; give a chart or a score to follow", Code.INVALID_OPTION)
            ear = self._segmenter.ear(content)
            return [Answer(ear.chart, self._segmenter.analyse_recording(wish, ear), samples=ear.recording.samples)]
        pieces = [
            each
            if isinstance(each, RitornelloError)
            else Waiting(
                replace(each, expected_form=wish.form) if wish.form else each, self._segmenter.way_for(wish, each)
            )
            for each in _charts(request, content)
        ]
        return self._followed(pieces, request.recording) if request.HasField("recording") else pieces

    def _followed(self, pieces: Sequence[Piece], file: common_pb2.File) -> Sequence[Piece]:
        """Those pieces of a file that the recording has."""
        from ritornello.segmentation.audio.following.timing import as_played

        def follow(answer: Answer) -> Answer:
            followed = ear.follow(answer.chart, answer.analysis.sections)
            return Answer(*as_played(answer.chart, answer.analysis, followed), followed.stretches)

        limits.FOLLOWED_PIECES.check(len(pieces))
        if isinstance(ear_or_fault := attempt(self._segmenter.ear, messages.content(file)), RitornelloError):
            raise ear_or_fault.within(file.name)
        ear, found = ear_or_fault, list[Piece]()
        for answer in self._answers(pieces):
            played = attempt(follow, answer) if isinstance(answer, Answer) else None
            found.append(played.within(file.name) if isinstance(played, RitornelloError) else played or answer)
        return [each for each in found if isinstance(each, Answer)] or found[:1]

    def _answers(self, pieces: Sequence[Piece]) -> list[Answer | RitornelloError]:
        charts: dict[Way, list[Chart]] = defaultdict(list)
        for piece in pieces:
            if isinstance(piece, Waiting):
                charts[piece.way].append(piece.chart)
        found = {way: iter(self._segmenter.segment(way, own)) for way, own in charts.items()}

        def answer(piece: Waiting) -> Answer | RitornelloError:
            analysis = next(found[piece.way])
            return analysis if isinstance(analysis, RitornelloError) else Answer(piece.chart, analysis)

        return [answer(piece) if isinstance(piece, Waiting) else piece for piece in pieces]


def _write(result: pb.SegmentResult, request: pb.SegmentRequest, answer: Answer | RitornelloError) -> None:
    fault = attempt(results.describe, result.segmentation, request, answer) if isinstance(answer, Answer) else answer
    if isinstance(fault, RitornelloError):
        result.error.CopyFrom(messages.problem(fault, request.file.name))


def _charts(request: pb.SegmentRequest, content: bytes) -> list[Chart | RitornelloError]:
    unit = request.unit and choose("unit", request.unit, UNITS)
    if request.HasField("file") == bool(request.chords):
        raise RitornelloError("give either a file or a list of chords")
    if request.chords:
        limits.CHORDS.check(len(request.chords))
        return [readers.chart_from_rows([(chord.start, chord.end, chord.label) for chord in request.chords], unit)]
    pieces = readers.read_charts(content, unit)
    if not 0 <= request.piece <= len(pieces):
        raise RitornelloError(f"there is no piece {request.piece}; choose from 1 to {len(pieces)}", Code.NOT_FOUND)
    return [pieces[request.piece - 1]] if request.piece else pieces
