"""Segment chord files through a running gateway: `python grpc_client.py localhost:8081 FILE...`."""

import sys
from pathlib import Path

import grpc

from ritornello.v1.common_pb2 import File
from ritornello.v1.gateway_pb2_grpc import GatewayServiceStub
from ritornello.v1.segmentation_pb2 import SegmentRequest

address, *paths = sys.argv[1:]
requests = (SegmentRequest(file=File(name=path, content=Path(path).read_bytes())) for path in paths)

with grpc.insecure_channel(address) as channel:
    for result in GatewayServiceStub(channel).SegmentStream(requests, timeout=60):
        labels = " ".join(section.label for section in result.segmentation.sections)
        print(f"{paths[result.request]}: {result.error.message or labels}")
