"""What the commands that train or score on songs have in common."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.cli import terminal, training
from ritornello.cli.arguments import Paths, whole
from ritornello.runtime import messages
from ritornello.runtime.models import Manifest

if TYPE_CHECKING:
    from ritornello.segmentation.evaluation.corpus import Corpus
    from ritornello.segmentation.training.run import Run


def add_options(parser: argparse.ArgumentParser, *, adapts: bool = False) -> None:
    parser.add_argument("songs", nargs="+", action=Paths, type=Path, metavar="SONGS", help="files or folders")
    parser.add_argument("--epochs", type=whole, default=0, metavar="N", help="passes over the songs")
    if adapts:
        parser.add_argument("--from-scratch", action="store_true", help="do not start from the shipped model")
    training.add_options(parser)


def train(options: argparse.Namespace, name: str, trainer: Callable[..., Manifest]) -> int:
    from ritornello.segmentation.evaluation.corpus import in_split

    corpus, status = read(options.songs)
    chosen = {"from_scratch": options.from_scratch} if "from_scratch" in options else {}
    with training.drafting(options, name) as folder:
        run = run_of(options, folder, name, ["--from-scratch"] * any(chosen.values()))
        manifest = trainer(in_split(corpus.pieces, "train"), run, **chosen)
    for counted, count in manifest.scores.items():
        print(f"learnt from {count} {counted}")
    return status


def read(paths: Sequence[Path], *, annotated: bool = True) -> "tuple[Corpus, int]":
    """Reports what was repaired or passed over, and gives the exit status that this calls for."""
    from ritornello.segmentation.evaluation.corpus import read_corpus, repairs

    corpus = read_corpus(paths, annotated=annotated)
    faults = [*(each for each in repairs(corpus.pieces) if each.code != "inferred_chords"), *corpus.skipped]
    return corpus, max((terminal.report(messages.problem(fault)) for fault in faults), default=0)


def run_of(options: argparse.Namespace, folder: Path, command: str, more: Sequence[str]) -> "Run":
    from ritornello.segmentation.training.run import Run

    epochs = ["--epochs", options.epochs] if options.epochs else []
    provenance = training.provenance(options, command, options.songs, [*more, *epochs])
    return Run(folder, options.seed, options.epochs, *provenance, terminal.progress)
