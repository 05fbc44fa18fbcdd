"""Train chord embeddings on chord progressions.

SONGS are JSON rows, or chord files of any kind, or folders of them. They need no sections.
"""

import argparse

from ritornello.cli import chord_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser)
    parser.add_argument("--method", metavar="NAME", help="pitchclass2vec, word2vec or fasttext (default: all three)")


def run(options: argparse.Namespace) -> None:
    from ritornello.runtime.errors import choose
    from ritornello.segmentation.corpus import in_split
    from ritornello.segmentation.embeddings import EMBEDDINGS
    from ritornello.segmentation.training.vectors import train_embedding

    names = [choose("embedding", options.method, EMBEDDINGS)] if options.method else list(EMBEDDINGS)
    pieces = in_split(chord_training.read(options.songs, annotated=False), "train")
    songs = [[chord.label for chord in piece.chart.chords] for piece in pieces]
    for name in names:
        print(f"wrote {train_embedding(name, songs, chord_training.run_of(options, 'embeddings', ['--method', name]))}")
