"""A request's message, from a body in JSON or protobuf, or from a form with uploads."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from ritornello.gateway.paths import PROTOBUF
from ritornello.runtime import contract, json_form, limits
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.common_pb2 import File

M = TypeVar("M", bound=Message)
Form = list[tuple[str, str | File]]
FLAGS = dict.fromkeys(["true", "1", "on", "yes"], True) | dict.fromkeys(["false", "0", "off", "no", ""], False)
FILE_NAME = re.compile(r"\S{1,300}\.[a-z][a-z\d]{1,7}")


STALL_SECONDS, SLOWEST_BYTES_A_SECOND = 10.0, 1000
"""A sender may fall behind that rate by so long."""


class FormParser(MultiPartParser):
    spool_max_size = limits.REQUEST_BYTES.most  # No upload touches the disk.


async def receive(request: Request, hold: Callable[[int], None]) -> bytes | Form:
    """`hold` gets the size so far, and may refuse it."""
    limits.REQUEST_BYTES.check(int(request.headers.get("content-length", 0)))
    chunks = _chunks(request, hold)
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return b"".join([chunk async for chunk in chunks])
    most = limits.BATCH_ITEMS.most
    parser = FormParser(request.headers, chunks, max_files=most, max_part_size=limits.FILE_BYTES.most)
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError) as error:
        raise RitornelloError(f"the form cannot be read: {error}", Code.INVALID_OPTION) from None
    return [
        (name, File(name=part.filename or "", content=part.file.read()) if isinstance(part, UploadFile) else part)
        for name, part in form.multi_items()
    ]


def parse(kind: type[M], request: Request, body: bytes | Form) -> M:
    """Query parameters count as fields of a form."""
    if not isinstance(body, bytes):
        message, form = kind(), body
        if not takes_form(message.DESCRIPTOR):
            raise _refusal("a form cannot say which sources belong together; send this batch as JSON")
    elif request.headers.get("content-type") == PROTOBUF:
        message, form = contract.parse(kind, body), []
    else:
        message, form = json_form.from_json(body or b"{}", kind()), []
    if fields := [field for field in (*form, *request.query_params.multi_items()) if field[0] != "format"]:
        _fill_batch(message, fields) if hasattr(message, "requests") else _fill(message, fields)
    return message


def asked_format(request: Request, body: bytes | Form) -> str:
    given = {} if isinstance(body, bytes) else dict(body)
    return str(request.query_params.get("format") or given.get("format", ""))


def form_fields(kind: Descriptor) -> dict[str, FieldDescriptor]:
    """The fields that a form can give. `file` stands for the first one that takes files."""
    fields = {field.name: field for field in kind.fields if field.message_type in (None, File.DESCRIPTOR)}
    uploads = [field for field in fields.values() if field.message_type]
    return {"file": uploads[0]} | fields if uploads else fields


def takes_form(kind: Any) -> bool:
    """A form cannot say which of a batch's uploads belong together."""
    batch = kind.fields_by_name.get("requests")
    return not (batch and batch.message_type and form_fields(batch.message_type)["file"].is_repeated)


def size_of(body: bytes | Form) -> int:
    if isinstance(body, bytes):
        return len(body)
    return sum(part.ByteSize() if isinstance(part, File) else len(part) for _, part in body)


async def _chunks(request: Request, hold: Callable[[int], None]) -> AsyncGenerator[bytes, None]:
    size, clock = 0, asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(STALL_SECONDS) as stall:
            async for chunk in request.stream():
                hold(size := size + len(chunk))
                earned = (stall.when() or 0) + len(chunk) / SLOWEST_BYTES_A_SECOND
                stall.reschedule(min(earned, clock() + STALL_SECONDS))
                yield chunk
    except TimeoutError:
        raise RitornelloError("the request stopped arriving; send it again", Code.DEADLINE_EXCEEDED) from None


def _fill_batch(batch: Any, form: Form) -> None:
    """Each upload is a request, and the other fields hold for all."""
    for name, part in form:
        if isinstance(part, File):
            _fill(batch.requests.add(), [(name, part)])
    options = [(name, part) for name, part in form if not isinstance(part, File)]
    for request in batch.requests:
        _fill(request, options)


def _fill(message: Any, form: Iterable[tuple[str, str | File]]) -> None:
    fields = form_fields(message.DESCRIPTOR)
    for name, part in form:
        if not (field := fields.get(name)):
            raise _refusal(f"unknown field {name[:40]!r}; the fields are {', '.join(fields)}")
        if field.message_type:
            _add_file(message, field, part if isinstance(part, File) else _typed(name, part))
        elif isinstance(part, File):
            raise _refusal(f"the field {name} takes text, not a file")
        else:
            value = FLAGS.get(part.lower(), part) if field.type == field.TYPE_BOOL else part
            message.MergeFrom(json_form.from_dict({name: [value] if field.is_repeated else value}, type(message)()))


def _typed(name: str, text: str) -> File:
    if FILE_NAME.fullmatch(text):
        raise _refusal(f"the field {name} holds only a file's name; upload the file, as in curl -F {name}=@FILE")
    return File(name=name, text=text)


def _add_file(message: Any, field: FieldDescriptor, file: File) -> None:
    if field.is_repeated:
        getattr(message, field.name).append(file)
    elif message.HasField(field.name):
        raise _refusal(f"the field {field.name} takes one file; many pieces go to the batch route")
    else:
        getattr(message, field.name).CopyFrom(file)


def _refusal(message: str) -> RitornelloError:
    return RitornelloError(message, Code.INVALID_OPTION)
