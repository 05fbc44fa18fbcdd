"""Results as the files that other tools open. Each module has a `FORMATS` table for one kind of result."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from ritornello.runtime import json_form
from ritornello.runtime.errors import choose

Result = TypeVar("Result")


@dataclass(frozen=True)
class Format(Generic[Result]):
    suffix: str
    media_type: str
    write: Callable[[Result], bytes]


JSON: Format[Message] = Format(".json", "application/json", lambda message: json_form.to_json(message) + b"\n")
MODULES = {"Segmentation": "sections", "Alignment": "alignments", "Guide": "guides"}


def formats_of(kind: type[Message]) -> dict[str, Format[Any]]:
    """Every format for a kind of result, JSON first."""
    module = MODULES.get(kind.DESCRIPTOR.name)
    return {"json": JSON} | (importlib.import_module(f"{__name__}.{module}").FORMATS if module else {})


def format_for(kind: type[Message], name: str) -> Format[Any]:
    if name in ("", "json"):
        return JSON
    formats = formats_of(kind)
    return formats[choose("format", name, formats)]
