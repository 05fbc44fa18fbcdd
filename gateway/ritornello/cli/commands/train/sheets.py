"""Train the segmenter of chord sheets with lyrics, on sheets that have their headings.

SONGS are folders of such sheets, or JSON rows with a sheet's `text` and its `stanzas` by line. Training starts from
the shipped model, so a few sheets are enough. The model keeps none of the words. Use it with `--model FOLDER`.
"""

import argparse

from ritornello.cli import chord_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser, adapts=True)


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.training.sheets import train_sheets

    return chord_training.train(options, "sheets", train_sheets)
