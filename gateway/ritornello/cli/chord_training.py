"""What the commands that train or score on songs have in common."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.cli import terminal, training
from ritornello.cli.arguments import Paths, whole
from ritornello.runtime import messages

if TYPE_CHECKING:
    from ritornello.segmentation.evaluation.corpus import Corpus
    from ritornello.segmentation.training.run import Run


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("songs", nargs="+", action=Paths, type=Path, metavar="SONGS", help="files or folders")
    parser.add_argument("--epochs", type=whole, default=0, metavar="N", help="passes over the songs")
    training.add_options(parser)


def read(paths: Sequence[Path], *, annotated: bool = True) -> "tuple[Corpus, int]":
    """Reports what was repaired or passed over, and gives the exit status that this calls for."""
    from ritornello.segmentation.evaluation.corpus import read_corpus, repairs

    corpus = read_corpus(paths, annotated=annotated)
    faults = [*repairs(corpus.pieces), *corpus.skipped]
    return corpus, max((terminal.report(messages.problem(fault)) for fault in faults), default=0)


def run_of(options: argparse.Namespace, folder: Path, command: str, more: Sequence[str]) -> "Run":
    from ritornello.segmentation.training.run import Run

    epochs = ["--epochs", options.epochs] if options.epochs else []
    provenance = training.provenance(options, command, options.songs, [*more, *epochs])
    return Run(folder, options.seed, options.epochs, *provenance, terminal.progress)
