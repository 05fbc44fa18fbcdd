"""Train the choice between a pop song, a tune and a classical movement.

SONGS are annotated songs and movements, as for `train segmenter` and `train forms`; the tunes are made up. Use the
result with `--model FOLDER`.
"""

import argparse

from ritornello.cli import chord_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser)


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.training.styles import train_styles

    return chord_training.train(options, "styles", train_styles)
