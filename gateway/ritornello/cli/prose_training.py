"""What `train vectors`, `train expressions` and `train aligner` have in common."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from ritornello.cli import files, terminal
from ritornello.runtime import messages
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.models import Manifest


def add_options(parser: argparse.ArgumentParser, inputs: str) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar=inputs, help="files or folders")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER", help="the folder of models")
    parser.add_argument(
        "--credit",
        nargs=2,
        action="append",
        default=[],
        metavar=("SOURCE", "LICENCE"),
        help="name a source of the data in the model's manifest",
    )


def whole(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def begin(options: argparse.Namespace, name: str, kind: str, more: Sequence[object] = ()) -> Manifest:
    """Checks that the result can be written before any time is spent. The manifest names no folder of the user's."""
    try:
        options.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"cannot be a folder of models: {(error.strerror or '').lower()}"
        raise RitornelloError(message, Code.INVALID_OPTION, Place(str(options.output))) from None
    names = [path.resolve().name for path in options.inputs]
    shown = names if len(names) < 5 else ["FILES"]
    command = shlex.join(["ritornello", "train", name, *shown, *map(str, more), "-o", "FOLDER"])
    credits = options.credit or [(each, "not stated") for each in names]
    return Manifest(kind, command, [{"name": source, "licence": licence} for source, licence in credits])


def paragraphs(options: argparse.Namespace) -> list[str]:
    """Of all the texts. One that cannot be read is reported and passed over."""
    from ritornello.alignment.documents import read_document

    found: list[str] = []
    paths = files.expand(options.inputs)
    for path in terminal.progress(paths, len(paths), "Reading"):
        try:
            found += [block.text for block in read_document(path, messages.content(files.read(path))).blocks]
        except RitornelloError as error:
            terminal.report(error)
    if not found:
        raise RitornelloError("no text to learn from")
    return found
