"""Prose as it was read, and as sentences. Places count from 1; 0 means that the format has no such thing."""

from dataclasses import dataclass
from typing import NamedTuple


class Block(NamedTuple):
    """A paragraph or a heading."""

    text: str
    """Keeps the line breaks of the source, and its page breaks as form feeds, so that each word has a place."""
    line: int = 0
    page: int = 0
    heading: int = 0
    """The level of a heading, 1 being the highest; 0 for a paragraph."""
    point: bool = False
    """A table's row, a list's item or a line of notes, which is one passage whatever full stops it has."""


class Credit(NamedTuple):
    """What a file says of itself."""

    title: str = ""
    author: str = ""


@dataclass(frozen=True)
class Document:
    name: str
    blocks: tuple[Block, ...]
    credit: Credit = Credit()  # noqa: RUF009


class Sentence(NamedTuple):
    text: str
    line: int = 0
    page: int = 0
    paragraph: int = 0
    heading: bool = False


class Source(NamedTuple):
    sentences: list[Sentence]
    credit: Credit = Credit()
