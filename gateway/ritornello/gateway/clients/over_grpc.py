"""A client for any service of the contract, over gRPC."""

import functools
from typing import Any

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from grpc_health.v1.health_pb2 import HealthCheckResponse

from ritornello.runtime import contract, limits
from ritornello.runtime.channels import Peer
from ritornello.runtime.errors import Code, RitornelloError

HEALTH = "/grpc.health.v1.Health/Check"


class GrpcClient:
    """Has a method for each unary call of the service."""

    def __init__(self, service: ServiceDescriptor, peer: Peer) -> None:
        self._peer = peer
        for rpc in contract.rpcs(service).values():
            if not rpc.streams:
                setattr(self, rpc.name, functools.partial(self._call, rpc))

    def probe(self) -> None:
        if self._peer.call(HEALTH, b"", HealthCheckResponse).status != HealthCheckResponse.SERVING:
            raise RitornelloError(f"{self._peer.name} is not ready", Code.UNAVAILABLE)

    def _call(self, rpc: contract.Rpc, request: Message) -> Any:
        body = request.SerializeToString()
        limits.REQUEST_BYTES.check(len(body))
        return self._peer.call(rpc.path, body, rpc.response)
