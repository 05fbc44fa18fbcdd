"""What the commands that train or score on songs have in common."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.cli import terminal
from ritornello.runtime import messages

if TYPE_CHECKING:
    from ritornello.segmentation.corpus import Piece
    from ritornello.segmentation.training.run import Run


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("songs", nargs="+", type=Path, metavar="SONGS", help="files or folders")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER", help="the folder of models")
    parser.add_argument("--epochs", type=_whole, default=0, metavar="N", help="passes over the songs")
    parser.add_argument("--seed", type=_whole, default=0, metavar="N")
    parser.add_argument(
        "--credit",
        nargs=2,
        action="append",
        default=[],
        metavar=("SOURCE", "LICENCE"),
        help="name a source of the songs in the model's manifest",
    )


def read(paths: Sequence[Path], *, annotated: bool = True) -> "list[Piece]":
    from ritornello.segmentation.corpus import read_pieces, repairs

    pieces = read_pieces(paths, annotated=annotated)
    for notice in repairs(pieces):
        terminal.report(messages.problem(notice))
    return pieces


def run_of(options: argparse.Namespace, command: str, more: Sequence[str]) -> "Run":
    """The manifest gets the names of the files without their folders."""
    from ritornello.segmentation.training.run import Run

    names = [path.resolve().name for path in options.songs]
    epochs = ["--epochs", str(options.epochs)] if options.epochs else []
    words = ["ritornello", "train", command, *names, *more, *epochs, "--seed", str(options.seed), "-o", "FOLDER"]
    sources = options.credit or [(name, "not stated") for name in names]
    credits = [{"name": name, "licence": licence} for name, licence in sources]
    return Run(options.output, options.seed, options.epochs, shlex.join(words), credits, terminal.progress)


def _whole(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)
