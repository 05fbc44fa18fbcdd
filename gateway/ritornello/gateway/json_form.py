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
        return json_format.Parse(text, message)
    except (json_format.ParseError, UnicodeError) as error:
        raise RitornelloError(f"not a {message.DESCRIPTOR.name} in JSON: {error}", Code.INVALID_OPTION) from None
