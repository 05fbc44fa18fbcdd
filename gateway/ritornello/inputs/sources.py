"""The sources of one call. One that cannot be read costs only itself, and the result says so."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from ritornello.runtime import messages
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.partial import missing
from ritornello.v1.alignment_pb2 import Alignment
from ritornello.v1.collection_pb2 import Collection
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide

Result = TypeVar("Result", Alignment, Collection, Guide)


class Sources:
    def __init__(self, outcomes: Iterable[File | RitornelloError]) -> None:
        self._outcomes = list(outcomes)
        self.read = [each for each in self._outcomes if isinstance(each, File)]
        self.unread = {at: each for at, each in enumerate(self._outcomes) if isinstance(each, RitornelloError)}

    def in_place(self) -> list[File]:
        """For aligning: an empty file keeps the number of one that could not be had."""
        return [each if isinstance(each, File) else File(name=each.place.file) for each in self._outcomes]


def note_unread(unread: Mapping[int, RitornelloError], result: Result) -> Result:
    for at, error in unread.items():
        if isinstance(result, Alignment):
            result.sources[at].error.CopyFrom(messages.problem(error))
        else:
            (result.errors if isinstance(result, Collection) else result.warnings).append(messages.problem(error))
    result.partial = bool(missing(result))
    return result
