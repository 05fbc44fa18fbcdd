"""What the guide asks of the services."""

from typing import Protocol

from ritornello.runtime import messages
from ritornello.runtime.errors import Code, Notice
from ritornello.v1.alignment_pb2 import Alignment, AlignRequest
from ritornello.v1.collection_pb2 import Collection, CollectRequest
from ritornello.v1.guide_pb2 import Guide
from ritornello.v1.segmentation_pb2 import Segmentation, SegmentRequest

OUTAGES = (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED, Code.OVERLOADED, Code.MODEL_MISSING, Code.INTERNAL)
"""Faults that are no fault of the input, after which half a guide is better than none."""


class Services(Protocol):
    def align(self, request: AlignRequest, /) -> Alignment: ...
    def collect(self, request: CollectRequest, /) -> Collection: ...
    def segment(self, request: SegmentRequest, /) -> Segmentation: ...


def warn(guide: Guide, code: str, message: str, file: str = "") -> None:
    guide.warnings.append(messages.problem(Notice(code, message), file))
