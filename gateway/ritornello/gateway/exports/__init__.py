"""Results as the files that other tools open. Each module has a `FORMATS` table for one kind of result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Format(Generic[Result]):
    suffix: str
    media_type: str
    write: Callable[[Result], bytes]
