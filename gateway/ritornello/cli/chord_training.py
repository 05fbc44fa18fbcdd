"""What the commands that train or score on songs have in common."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.cli import terminal, training
from ritornello.cli.arguments import whole
from ritornello.runtime import messages

if TYPE_CHECKING:
    from ritornello.segmentation.corpus import Piece
    from ritornello.segmentation.training.run import Run


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("songs", nargs="+", type=Path, metavar="SONGS", help="files or folders")
    parser.add_argument("--epochs", type=whole, default=0, metavar="N", help="passes over the songs")
    training.add_options(parser)


def read(paths: Sequence[Path], *, annotated: bool = True) -> "list[Piece]":
    from ritornello.segmentation.corpus import read_pieces, repairs

    pieces = read_pieces(paths, annotated=annotated)
    for notice in repairs(pieces):
        terminal.report(messages.problem(notice))
    return pieces


def run_of(options: argparse.Namespace, command: str, more: Sequence[str]) -> "Run":
    from ritornello.segmentation.training.run import Run

    epochs = ["--epochs", options.epochs] if options.epochs else []
    provenance = training.begin(options, command, options.songs, [*more, *epochs])
    return Run(options.output, options.seed, options.epochs, *provenance, terminal.progress)
