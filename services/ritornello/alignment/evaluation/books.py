"""Books, and the labels that point into them by line."""

import csv
import functools
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

from ritornello.alignment.collection.topics import CLASSES
from ritornello.alignment.readers import read_document
from ritornello.alignment.readers.blocks import Block
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.records import split_named
from ritornello.runtime.text import decode

PARAGRAPHS = Path(__file__).with_name("paragraphs.csv")
WEB_PARAGRAPHS = Path(__file__).with_name("web-paragraphs.txt")


class KnownWork(NamedTuple):
    name: str
    ranges: list[tuple[str, int, int]]
    """The book, and the first and last line, of each place where it is discussed."""
    sentences: list[str]
    """Those known to describe its music."""


class Paragraph(NamedTuple):
    text: str
    classes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Books:
    folder: Path

    @functools.cached_property
    def files(self) -> dict[str, bytes]:
        if not (paths := sorted(self.folder.glob("*.txt"))):
            raise RitornelloError("no .txt books in this folder", place=Place(str(self.folder)))
        return {path.name: _read(path) for path in paths}

    @functools.cached_property
    def blocks(self) -> dict[str, tuple[Block, ...]]:
        return {name: read_document(name, content).blocks for name, content in self.files.items()}

    @functools.cached_property
    def lines(self) -> dict[str, list[str]]:
        return {name: decode(content).split("\n") for name, content in self.files.items()}

    def paragraphs(self, book: str, first: int, last: int) -> list[str]:
        blocks = (block for block in self.blocks.get(book, ()) if first <= block.line <= last and not block.heading)
        return [" ".join(block.text.split()) for block in blocks]


def letters(text: str) -> str:
    """What stays the same however a text is wrapped, quoted or footnoted."""
    return re.sub("[^a-z]+", "", re.sub(r"\[[^\]]{0,200}\]", "", text).lower())


def read_works(path: Path, split: str, books: Books) -> list[KnownWork]:
    works = []
    for number, line in enumerate(decode(_read(path)).split("\n"), 1):
        try:
            if line.strip() and split_named((row := orjson.loads(line)).get("split")) in (split, ""):
                ranges = [(str(book), int(first), int(last)) for book, first, last in row["ranges"]]
                works.append(KnownWork(str(row["name"]), ranges, [str(text) for text in row["sentences"]]))
                if absent := {book for book, _, _ in ranges} - books.files.keys():
                    raise RitornelloError(f"{min(absent)} is not among the books", place=Place(str(path), number))
        except (ValueError, KeyError, TypeError, AttributeError):
            message = "expected a JSON object with a name, ranges of [book, first line, last line] and sentences"
            raise RitornelloError(message, place=Place(str(path), number)) from None
    if not works:
        raise RitornelloError(f"no works in the split {split!r}", place=Place(str(path)))
    return works


def read_paragraphs(path: Path, books: Books) -> Iterator[Paragraph]:
    """The labelled paragraphs of the books at hand, and the samples of what web pages hold besides."""
    text = decode(_read(path))
    for number, row in enumerate(csv.reader(io.StringIO(re.sub("[;\t]", ",", text))), 1):
        cells = [cell.strip() for cell in row if cell.strip()]
        if any(map(str.isdigit, cells)):
            classes = tuple(" ".join(cells[3:]).lower().split())
            if not classes or not set(classes) <= set(CLASSES) or not (cells[1] + cells[2]).isdecimal():
                message = f"expected a book, a first and a last line, and some of the classes {', '.join(CLASSES)}"
                raise RitornelloError(message, place=Place(str(path), number))
            yield from (Paragraph(text, classes) for text in books.paragraphs(cells[0], int(cells[1]), int(cells[2])))
    for line in WEB_PARAGRAPHS.read_text(encoding="utf-8").splitlines():
        name, _, sample = line.partition(": ")
        yield Paragraph(sample, (name,))


def described_paragraphs(works: list[KnownWork], books: Books) -> Iterator[Paragraph]:
    """The paragraphs that are mostly sentences known to describe a work."""
    for work in works:
        known = set(map(letters, work.sentences))
        for text in dict.fromkeys(text for place in work.ranges for text in books.paragraphs(*place)):
            whole = letters(text)
            if sum(len(sentence) for sentence in known if sentence in whole) > len(whole) / 2:
                yield Paragraph(text, ("description",))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RitornelloError(error.strerror or "cannot be read", place=Place(str(path))) from None
