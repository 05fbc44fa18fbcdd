"""Fit the lettering of standards, blues and folk tunes again. It learns from tunes that it makes up."""

import argparse

from ritornello.cli import terminal, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    training.add_options(parser)


def run(options: argparse.Namespace) -> None:
    from ritornello.segmentation.training.run import Run
    from ritornello.segmentation.training.tunes import train_tunes

    with training.drafting(options, "tunes") as folder:
        train_tunes(Run(folder, options.seed, 0, *training.provenance(options, "tunes", []), terminal.progress))
