"""A client for any service of the contract, over gRPC."""

import functools
from collections.abc import Sequence
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2, health_pb2_grpc

from ritornello.runtime import channels, contract, limits
from ritornello.runtime.errors import Code, RitornelloError


class GrpcClient:
    """Has a method for each unary call of the service."""

    def __init__(
        self,
        service: ServiceDescriptor,
        channel: grpc.Channel,
        peer: str,
        timeout: float,
        metadata: Sequence[tuple[str, str]] = (),
    ) -> None:
        self._peer = peer
        self._invoke = functools.partial(channels.invoke, peer=peer, timeout=timeout, metadata=metadata)
        self._health = health_pb2_grpc.HealthStub(channel)
        for rpc in contract.rpcs(service).values():
            if not rpc.streams:
                method: Any = channel.unary_unary(rpc.path, response_deserializer=rpc.response.FromString)
                setattr(self, rpc.name, functools.partial(self._call, method))

    def probe(self) -> None:
        health = self._invoke(self._health.Check, health_pb2.HealthCheckRequest())
        if health.status != health_pb2.HealthCheckResponse.SERVING:
            raise RitornelloError(f"{self._peer} is not ready", Code.UNAVAILABLE)

    def _call(self, method: grpc.UnaryUnaryMultiCallable, request: Message) -> Any:
        body = request.SerializeToString()
        limits.REQUEST_BYTES.check(len(body))
        return self._invoke(method, body)
