"""What a caller may ask of each service, be it in this process or across the network."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ritornello.v1.alignment_pb2 import (
        AlignBatchRequest,
        AlignBatchResponse,
        Alignment,
        AlignRequest,
        EmbedTextRequest,
        Expressions,
        ListExpressionsRequest,
        ListMethodsRequest,
        Methods,
    )
    from ritornello.v1.collection_pb2 import Collection, CollectRequest
    from ritornello.v1.common_pb2 import Embeddings, Progress, ProgressRequest
    from ritornello.v1.guide_pb2 import Guide, GuideRequest
    from ritornello.v1.segmentation_pb2 import (
        EmbedChordsRequest,
        Segmentation,
        SegmentBatchRequest,
        SegmentBatchResponse,
        SegmentRequest,
    )


class SegmentationClient(Protocol):
    def segment(self, request: SegmentRequest) -> Segmentation: ...
    def segment_batch(self, request: SegmentBatchRequest) -> SegmentBatchResponse: ...
    def embed_chords(self, request: EmbedChordsRequest) -> Embeddings: ...
    def get_progress(self, request: ProgressRequest) -> Progress: ...
    def probe(self) -> None: ...


class AlignmentClient(Protocol):
    def align(self, request: AlignRequest) -> Alignment: ...
    def align_batch(self, request: AlignBatchRequest) -> AlignBatchResponse: ...
    def collect(self, request: CollectRequest) -> Collection: ...
    def embed_text(self, request: EmbedTextRequest) -> Embeddings: ...
    def list_expressions(self, request: ListExpressionsRequest) -> Expressions: ...
    def list_methods(self, request: ListMethodsRequest) -> Methods: ...
    def get_progress(self, request: ProgressRequest) -> Progress: ...
    def probe(self) -> None: ...


class GatewayClient(SegmentationClient, AlignmentClient, Protocol):
    def make_guide(self, request: GuideRequest) -> Guide: ...
