"""Fit the choice among the classical forms, and the places of their parts and themes, to labelled scores.

SONGS are JSON rows that name a score `file` with its `form`, and its `sections` and `themes` by bar; folders of scores
whose headings name their parts; or what `train classical` reads. Training starts from the shipped model, so a few
movements are enough. Use the result with `--model FOLDER`.
"""

import argparse

from ritornello.cli import chord_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser, adapts=True)


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.training.forms import train_forms

    return chord_training.train(options, "forms", train_forms)
