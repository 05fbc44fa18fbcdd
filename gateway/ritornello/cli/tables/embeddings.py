"""Vectors, to read or for other programs."""

import argparse
import os

from ritornello.cli import terminal, writing
from ritornello.inputs import files
from ritornello.runtime import json_form
from ritornello.v1.common_pb2 import Embedding, Embeddings


def add_options(parser: argparse.ArgumentParser, *formats: str) -> None:
    parser.add_argument("-f", "--format", default="text", choices=("text", "json", *formats))
    parser.add_argument("-o", "--output", metavar="FILE")
    writing.add_option(parser)


def typed(argument: str) -> str:
    """A command-line argument as text, whatever its bytes."""
    return os.fsencode(argument).decode(errors="replace")


def write(found: Embeddings, options: argparse.Namespace, inputs: tuple[str, ...] = ()) -> None:
    render = {"text": _text, "json": lambda message: json_form.to_json(message).decode(), "word2vec": _word2vec}
    if options.output:
        files.Inputs(inputs).protect(options.output)
    writing.Writer(options.force).write(f"{render[options.format](found)}\n".encode(), options.output)


def _text(found: Embeddings) -> str:
    lines = []
    for item in found.embeddings:
        lines += [terminal.printable(item.text), f"  vector   {_numbers(item, '.3f') or 'none'}"]
        if item.nearest:
            lines.append("  nearest  " + ", ".join(f"{near.text} {near.similarity:.2f}" for near in item.nearest))
    return "\n".join(lines)


def _word2vec(found: Embeddings) -> str:
    rows = {"".join(item.text.split()): _numbers(item, ".6g") for item in found.embeddings if item.vector}
    size = max(len(item.vector) for item in found.embeddings)
    return "\n".join([f"{len(rows)} {size}", *map(" ".join, rows.items())])


def _numbers(item: Embedding, style: str) -> str:
    return " ".join(format(number, style) for number in item.vector)
