"""The one error type, and how each of its codes shows over gRPC, over HTTP and at a terminal."""

from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from ritornello.runtime.credentials import without_credentials


class Status(NamedTuple):
    grpc: str
    http: int
    exit: int


class Code(Enum):
    INVALID_INPUT = Status("INVALID_ARGUMENT", 422, 1)
    INVALID_OPTION = Status("INVALID_ARGUMENT", 400, 2)
    TOO_LARGE = Status("OUT_OF_RANGE", 413, 1)
    MODEL_MISSING = Status("FAILED_PRECONDITION", 409, 1)
    NOT_FOUND = Status("NOT_FOUND", 404, 1)
    UNAUTHENTICATED = Status("UNAUTHENTICATED", 401, 1)
    FORBIDDEN = Status("PERMISSION_DENIED", 403, 1)
    OVERLOADED = Status("RESOURCE_EXHAUSTED", 429, 1)
    UNAVAILABLE = Status("UNAVAILABLE", 503, 1)
    BAD_ANSWER = Status("ABORTED", 502, 1)
    DEADLINE_EXCEEDED = Status("DEADLINE_EXCEEDED", 504, 1)
    CANCELLED = Status("CANCELLED", 499, 1)
    INTERNAL = Status("INTERNAL", 500, 1)


class Place(NamedTuple):
    """Numbers count from 1; 0 means unknown."""

    file: str = ""
    line: int = 0
    page: int = 0
    item: int = 0

    def __str__(self) -> str:
        numbers = (f"{unit} {number}" for unit, number in zip(self._fields[1:], self[1:], strict=True) if number)
        return ", ".join(filter(None, [self.file, *numbers]))


class Notice(NamedTuple):
    """A warning: something odd that was repaired or passed over."""

    code: str
    message: str
    place: Place = Place()


class RitornelloError(Exception):
    """A fault with a stable code, a message that says what to change, and a place."""

    def __init__(self, message: str, code: Code = Code.INVALID_INPUT, place: Place = Place()) -> None:  # noqa: B008
        message, place = without_credentials(message), place._replace(file=without_credentials(place.file))
        super().__init__(message, code, place)
        self.message, self.code, self.place = message, code, place

    def __str__(self) -> str:
        return ": ".join(filter(None, [str(self.place), self.message]))

    def within(self, file: str) -> "RitornelloError":
        """The same error placed in `file`, unless it already names one."""
        return RitornelloError(self.message, self.code, self.place._replace(file=self.place.file or file))


def choose(option: str, value: str, choices: Collection[str]) -> str:
    """`value` if it is one of `choices`, the first choice if it is empty, and otherwise an error that lists them."""
    if not value:
        return next(iter(choices))
    if value not in choices:
        raise RitornelloError(f"unknown {option} {value[:40]!r}; choose from {', '.join(choices)}", Code.INVALID_OPTION)
    return value
