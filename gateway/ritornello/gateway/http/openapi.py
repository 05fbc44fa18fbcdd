"""The OpenAPI document, derived from the .proto files and their comments."""

import functools
from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ritornello import exports
from ritornello.gateway.http import bodies
from ritornello.gateway.http.endpoints import TIMEOUT
from ritornello.gateway.paths import PATHS, PROBLEM, RPCS
from ritornello.runtime import contract
from ritornello.runtime.errors import Code
from ritornello.runtime.version import __version__
from ritornello.v1 import common_pb2

Schema = dict[str, Any]
UPLOAD = {"type": "string", "format": "binary"}
SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "format": "byte"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_FLOAT: {"type": "number", "format": "float"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number", "format": "double"},
}

SONG = {"file": {"text": "C G Am F C G Am F Dm G C Am Dm G C C"}}
NOTES = {
    "sources": [{"text": "Horns give out the theme. A quiet coda follows."}, {"text": "Horns begin. It ends softly."}]
}
EXAMPLES = {
    "segment": SONG,
    "segment_batch": {"requests": [SONG]},
    "align": NOTES,
    "align_batch": {"requests": [NOTES]},
    "collect": NOTES | {"work": "Schubert Symphony No. 9"},
    "make_guide": NOTES,
    "embed_chords": {"chords": ["Am7"], "nearest": 3},
    "embed_text": {"texts": ["oboe"], "kind": "word", "nearest": 3},
    "list_expressions": {},
    "list_methods": {},
    "get_progress": {"request_id": "the-id-of-a-long-call"},
}


def document(keyed: bool) -> Schema:
    schemas: dict[str, Schema] = {}
    paths = {path: {"post": _operation(RPCS[name], schemas)} for name, path in PATHS.items()}
    paths["/healthz"] = {"get": _check("Whether the process answers.")}
    paths["/readyz"] = {"get": _check("Whether a real prediction works on both services.")}
    schemas["ProblemDocument"] = _problem_document(schemas)
    about = f"{_about('ritornello.v1.GatewayService')} Any call takes the header `{TIMEOUT}`, the seconds to allow it."
    return {
        "openapi": "3.0.3",
        "info": {"title": "Ritornello", "version": __version__, "description": about},
        "paths": paths,
        "security": [{"key": []}] if keyed else [],
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(rpc: contract.Rpc, schemas: dict[str, Schema]) -> Schema:
    formats = exports.formats_of(rpc.response)
    answers: Schema = {format.media_type.partition(";")[0]: {"schema": {}} for format in formats.values()}
    answers["application/json"] = {"schema": _reference(rpc.response.DESCRIPTOR, schemas)}
    accepted = {
        "application/json": {"schema": _reference(rpc.request.DESCRIPTOR, schemas), "example": EXAMPLES[rpc.name]},
    }
    if bodies.takes_form(rpc.request.DESCRIPTOR):
        accepted["multipart/form-data"] = {"schema": _form(rpc.request.DESCRIPTOR, schemas)}
    return {
        "operationId": rpc.name,
        "summary": _about(rpc.path[1:].replace("/", ".")),
        "parameters": [{"name": "format", "in": "query", "schema": {"type": "string", "enum": list(formats)}}],
        "requestBody": {"required": True, "content": accepted},
        "responses": {
            "200": {"description": "The result, in the format asked for.", "content": answers},
            "207": {"description": "A partial result, in a format other than JSON.", "content": answers},
            **_failures(),
        },
    }


def _check(summary: str) -> Schema:
    states = {"type": "object", "additionalProperties": {"type": "string"}}
    good = {"description": "It does.", "content": {"application/json": {"schema": states}}}
    return {"summary": summary, "security": [], "responses": {"200": good, "503": _failures()["503"]}}


def _failures() -> Schema:
    content = {PROBLEM: {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}}
    return {str(code.value.http): {"description": code.name.lower(), "content": content} for code in Code}


def _problem_document(schemas: dict[str, Schema]) -> Schema:
    properties = {name: {"type": "string"} for name in ("type", "title", "detail")} | {
        "status": {"type": "integer"},
        "code": {"type": "string", "enum": [code.name.lower() for code in Code]},
        "place": _reference(common_pb2.Place.DESCRIPTOR, schemas),
    }
    return {"type": "object", "properties": properties, "required": list(properties)}


def _form(message: Descriptor, schemas: dict[str, Schema]) -> Schema:
    if (batch := message.fields_by_name.get("requests")) and batch.message_type:
        form = _form(batch.message_type, schemas)
        form["properties"]["file"] = {"type": "array", "items": UPLOAD, "description": "A request for each file."}
        return form
    fields = bodies.form_fields(message)
    properties = {
        name: _field(field, schemas, UPLOAD if field.message_type else None) for name, field in fields.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _reference(message: Descriptor, schemas: dict[str, Schema]) -> Schema:
    if message.name not in schemas:
        schema = schemas[message.name] = {"type": "object", "description": _about(message.full_name)}
        schema["properties"] = {field.name: _field(field, schemas) for field in message.fields}
        schema["additionalProperties"] = False
    return {"$ref": f"#/components/schemas/{message.name}"}


def _field(field: FieldDescriptor, schemas: dict[str, Schema], item: Schema | None = None) -> Schema:
    about, inner = {"description": _about(field.full_name)}, field.message_type
    if inner and inner.GetOptions().map_entry:
        return about | {"type": "object", "additionalProperties": _field(inner.fields_by_name["value"], schemas)}
    item = item or ({"allOf": [_reference(inner, schemas)]} if inner else SCALARS[field.type])
    return about | ({"type": "array", "items": item} if field.is_repeated else item)


def _about(name: str) -> str:
    return _comments().get(name, "")


@functools.cache
def _comments() -> dict[str, str]:
    """By full name. The stubs drop comments, so these come from a descriptor set that is generated beside them."""
    stored = (resources.files("ritornello.v1") / "comments_pb2.binpb").read_bytes()
    comments = {}
    for file in descriptor_pb2.FileDescriptorSet.FromString(stored).file:
        for location in file.source_code_info.location:
            if location.leading_comments:
                element: Any = file
                name = file.package
                for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                    element = getattr(element, element.DESCRIPTOR.fields_by_number[number].name)[index]
                    name += f".{element.name}"
                comments[name] = " ".join(location.leading_comments.split())
    return comments
