"""The books on music in data/books.csv, from Project Gutenberg, with the places of data/book-places.jsonl.

Give a folder of their plain texts, each with its Gutenberg number in its name, such as `pg56208.txt` or `56208-0.txt`.
The labels count lines in the editions that https://github.com/GITenberg mirrors, so a book that differs is refused.
"""

import csv
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from scripts.corpora.entries import DATA, Entry, converting, find, read_lines

from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode

ROWS = "descriptions/works.jsonl"
LONGEST_HEADER = 200


def convert(folders: Sequence[Path]) -> Iterator[Entry]:
    listed = {book["gutenberg"]: book for book in csv.DictReader(read_lines(DATA / "books.csv"))}
    books: dict[str, list[str]] = {}
    for file in find(folders, "*.txt"):
        if (number := re.search(r"\d+", file.name)) and (book := listed.get(number[0])):
            with converting(file):
                books[book["file"]] = _body(file, int(book["lines"]), book["sha256"])
    files = {f"books/{name}": "\n".join([*lines, ""]).encode() for name, lines in books.items()}
    for work in map(json.loads, read_lines(DATA / "book-places.jsonl")):
        words = {
            at: " ".join(books[book][first - 1 : last]).split()
            for at, (book, first, last) in enumerate(work["ranges"])
            if book in books
        }
        if words:
            sentences = [" ".join(words[at][start:end]) for at, start, end in work["sentences"] if at in words]
            row = work | {"ranges": [work["ranges"][at] for at in words], "sentences": sentences}
            yield Entry(row, family=work["id"], files=files)


def _body(file: Path, length: int, digest: str) -> list[str]:
    """The book's own lines, without Gutenberg's header, its producers' credit and its licence."""
    lines = [line.rstrip() for line in re.split(r"\r\n|\r|\n", decode(file.read_bytes()))]
    for start in range(LONGEST_HEADER):
        body = lines[start : start + length]
        if hashlib.sha256("\n".join(body).encode()).hexdigest().startswith(digest):
            return body
    raise RitornelloError("this is not the edition that the labels point into")
