"""The calls of a service, read from its descriptor, so that servers and clients need no code for each one."""

import re
from typing import Any, NamedTuple, TypeVar

from google.protobuf import message_factory
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import DecodeError, Message

from ritornello.runtime.errors import Code, RitornelloError

M = TypeVar("M", bound=Message)
REQUEST_ID = "x-request-id"


class Rpc(NamedTuple):
    name: str
    """Of the Python method that answers it: `segment_batch` for SegmentBatch."""
    path: str
    request: type[Any]
    response: type[Any]
    streams: bool


def rpcs(service: ServiceDescriptor) -> dict[str, Rpc]:
    found = (
        Rpc(
            re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower(),
            f"/{service.full_name}/{method.name}",
            message_factory.GetMessageClass(method.input_type),
            message_factory.GetMessageClass(method.output_type),
            method.client_streaming,
        )
        for method in service.methods
    )
    return {rpc.name: rpc for rpc in found}


def parse(kind: type[M], body: bytes) -> M:
    try:
        return kind.FromString(body)
    except DecodeError:
        raise RitornelloError(f"not a {kind.DESCRIPTOR.name} message", Code.INVALID_OPTION) from None
