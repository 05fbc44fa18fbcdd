"""Collected passages, to read or to pipe."""

import shutil
import textwrap

from ritornello.cli.terminal import printable
from ritornello.gateway import json_form
from ritornello.v1.collection_pb2 import Collection, Passage

WIDEST = 100


def table(collection: Collection) -> bytes:
    width = max(min(shutil.get_terminal_size().columns, WIDEST), 30)
    blocks = []
    for passage in collection.passages:
        paragraphs = [
            textwrap.fill(paragraph, width, initial_indent="    ", subsequent_indent="    ")
            for paragraph in passage.text.split("\n\n")
        ]
        blocks.append(f"{_place(passage)}\n" + "\n\n".join(paragraphs) + "\n")
    return printable("\n".join(blocks)).encode()


def json_lines(collection: Collection) -> bytes:
    return b"".join(json_form.to_json(passage) + b"\n" for passage in collection.passages)


def _place(passage: Passage) -> str:
    if passage.page:
        where = f"page {passage.page}"
    elif passage.last_line > passage.first_line:
        where = f"lines {passage.first_line}-{passage.last_line}"
    else:
        where = f"line {passage.first_line}" if passage.first_line else f"paragraph {passage.paragraph}"
    movement = f"movement {passage.movement}" if passage.movement else ""
    facts = [f"{passage.source}, {where}", passage.heading, movement, f"score {passage.score:.2f}"]
    return " | ".join(filter(None, facts))
