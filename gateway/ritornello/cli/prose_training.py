"""What `train vectors`, `train expressions` and `train aligner` have in common."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ritornello.cli import terminal, training
from ritornello.cli.arguments import Paths
from ritornello.inputs import files
from ritornello.runtime import messages
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest


def add_options(parser: argparse.ArgumentParser, inputs: str, *, seeded: bool = True) -> None:
    parser.add_argument("inputs", nargs="+", action=Paths, type=Path, metavar=inputs, help="files or folders")
    training.add_options(parser, seeded=seeded)


def add_books(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--books", type=Path, metavar="FOLDER", help="the books that labelled works point into")


def begin(options: argparse.Namespace, name: str, kind: str, more: Sequence[object] = ()) -> Manifest:
    return Manifest(kind, *training.provenance(options, name, options.inputs, more))


def paragraphs(options: argparse.Namespace) -> list[str]:
    """Of all the texts. One that cannot be read is reported and passed over."""
    from ritornello.alignment.readers import read_document

    found: list[str] = []
    paths = files.expand_prose(options.inputs)
    for path in terminal.progress(paths, len(paths), "Reading"):
        try:
            found += [block.text for block in read_document(path, messages.content(files.read(path))).blocks]
        except RitornelloError as error:
            terminal.report(error)
    if not found:
        raise RitornelloError("no text to learn from")
    return found
