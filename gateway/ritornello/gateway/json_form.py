"""The JSON form of the contract's messages: field names as in the .proto files, and zeros printed."""

from typing import Any, TypeVar

import orjson
from google.protobuf import json_format
from google.protobuf.message import Message

from ritornello.runtime.errors import Code, RitornelloError

M = TypeVar("M", bound=Message)


def to_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def to_json(message: Message) -> bytes:
    return orjson.dumps(to_dict(message))


def from_json(text: bytes | str, message: M) -> M:
    try:
        return from_dict(orjson.loads(text), message)
    except orjson.JSONDecodeError as error:
        raise _refusal(message, f"{error.msg}, at line {error.lineno}") from None


def from_dict(fields: object, message: M) -> M:
    if not isinstance(fields, dict):
        raise _refusal(message, "it must be an object")
    try:
        return json_format.ParseDict(fields, message)
    except (json_format.ParseError, ValueError, TypeError, OverflowError) as error:
        raise _refusal(message, " ".join(str(error).split())[:400]) from None


def _refusal(message: Message, fault: str) -> RitornelloError:
    return RitornelloError(f"not a {message.DESCRIPTOR.name} in JSON: {fault}", Code.INVALID_OPTION)
