"""The JSON form of the contract's messages: field names as in the .proto files, and zeros printed."""

import base64
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from ritornello.runtime.errors import Code, RitornelloError

M = TypeVar("M", bound=Message)
Converter = Callable[[Any], Any]
SCALARS: dict[int, Converter] = {
    FieldDescriptor.TYPE_BYTES: lambda value: base64.b64encode(value).decode(),
    FieldDescriptor.TYPE_FLOAT: lambda value: float(f"{value:.9g}"),
}


def to_dict(message: Message) -> dict[str, Any]:
    """Protobuf's own MessageToDict takes longer over a song than segmenting it does, and shuffles the fields."""
    return _converter(message.DESCRIPTOR)(message)


def to_json(message: Message) -> bytes:
    if results := getattr(message, "results", None):  # A whole batch as dictionaries is ten times its JSON.
        partial = orjson.dumps(getattr(message, "partial", False))
        return b'{"results":[%b],"partial":%b}' % (b",".join(map(to_json, results)), partial)
    return orjson.dumps(to_dict(message))


def from_json(text: bytes | str, message: M) -> M:
    try:
        return from_dict(orjson.loads(text), message)
    except orjson.JSONDecodeError as error:
        raise _refusal(message, f"{error.msg}, at line {error.lineno}") from None


def from_dict(fields: object, message: M) -> M:
    from google.protobuf import json_format

    if not isinstance(fields, dict):
        raise _refusal(message, "it must be an object")
    try:
        return json_format.ParseDict(fields, message)
    except (json_format.ParseError, ValueError, TypeError, OverflowError) as error:
        raise _refusal(message, " ".join(str(error).split())[:400]) from None


def _refusal(message: Message, fault: str) -> RitornelloError:
    return RitornelloError(f"not a {message.DESCRIPTOR.name} in JSON: {fault}", Code.INVALID_OPTION)


@functools.cache
def _converter(kind: Descriptor) -> Converter:
    fields = [(field.name, field.has_presence, _field_converter(field)) for field in kind.fields]

    def convert(message: Message) -> dict[str, Any]:
        return {
            name: converter(getattr(message, name)) if converter else getattr(message, name)
            for name, optional, converter in fields
            if not optional or message.HasField(name)
        }

    return convert


def _field_converter(field: FieldDescriptor) -> Converter | None:
    """None where the value is already as JSON has it."""
    inner = field.message_type
    if inner and inner.GetOptions().map_entry:
        of_value = _field_converter(inner.fields_by_name["value"]) or (lambda value: value)
        return lambda entries: {str(key): of_value(entries[key]) for key in sorted(entries)}
    one = _converter(inner) if inner else SCALARS.get(field.type)
    if field.is_repeated:
        return (lambda values: list(map(one, values))) if one else list
    return one
