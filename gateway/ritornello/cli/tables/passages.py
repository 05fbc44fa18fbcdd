"""Collected passages, to read or to pipe."""

import shutil
import textwrap

import orjson

from ritornello.cli.terminal import printable
from ritornello.runtime import json_form
from ritornello.runtime.partial import notice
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
    blocks += [f"{notice(collection)}\n"] if collection.partial else []
    return printable("\n".join(blocks)).encode()


def json_lines(collection: Collection) -> bytes:
    partial = {"partial": True} if collection.partial else {}
    return b"".join(orjson.dumps(json_form.to_dict(passage) | partial) + b"\n" for passage in collection.passages)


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
