"""Both services, and the guide that joins them, as one."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.gateway.clients import AlignmentClient, SegmentationClient
from ritornello.runtime.batches import attempt
from ritornello.v1.common_pb2 import Progress

if TYPE_CHECKING:
    from ritornello.v1 import alignment_pb2, collection_pb2, common_pb2, guide_pb2, segmentation_pb2


class Gateway:
    """Each service is opened when it is first needed."""

    def __init__(
        self,
        segmentation: Callable[[], SegmentationClient],
        alignment: Callable[[], AlignmentClient],
        models: Path | None = None,
    ) -> None:
        self.models = models
        self.segmentation = functools.cache(segmentation)
        self.alignment = functools.cache(alignment)

    def segment(self, request: segmentation_pb2.SegmentRequest) -> segmentation_pb2.Segmentation:
        return self.segmentation().segment(request)

    def segment_batch(self, request: segmentation_pb2.SegmentBatchRequest) -> segmentation_pb2.SegmentBatchResponse:
        return self.segmentation().segment_batch(request)

    def embed_chords(self, request: segmentation_pb2.EmbedChordsRequest) -> common_pb2.Embeddings:
        return self.segmentation().embed_chords(request)

    def align(self, request: alignment_pb2.AlignRequest) -> alignment_pb2.Alignment:
        return self.alignment().align(request)

    def align_batch(self, request: alignment_pb2.AlignBatchRequest) -> alignment_pb2.AlignBatchResponse:
        return self.alignment().align_batch(request)

    def collect(self, request: collection_pb2.CollectRequest) -> collection_pb2.Collection:
        return self.alignment().collect(request)

    def embed_text(self, request: alignment_pb2.EmbedTextRequest) -> common_pb2.Embeddings:
        return self.alignment().embed_text(request)

    def list_expressions(self, request: alignment_pb2.ListExpressionsRequest) -> alignment_pb2.Expressions:
        return self.alignment().list_expressions(request)

    def list_methods(self, request: alignment_pb2.ListMethodsRequest) -> alignment_pb2.Methods:
        return self.alignment().list_methods(request)

    def make_guide(self, request: guide_pb2.GuideRequest) -> guide_pb2.Guide:
        from ritornello.guide.making import make_guide

        return make_guide(request, self, self.models)

    def get_progress(self, request: common_pb2.ProgressRequest) -> common_pb2.Progress:
        """From whichever service is at work. One that is down has nothing to say."""
        answers = (attempt(service().get_progress, request) for service in (self.segmentation, self.alignment))
        return next((each for each in answers if isinstance(each, Progress) and each.work), Progress())

    def probe(self) -> None:
        self.segmentation().probe()
        self.alignment().probe()
