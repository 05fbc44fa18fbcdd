"""Train chord embeddings on chord progressions.

SONGS are JSON rows, or chord files of any kind, or folders of them. They need no sections.
"""

import argparse

from ritornello.cli import chord_training, training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    chord_training.add_options(parser)
    parser.add_argument("--method", metavar="NAME", help="pitchclass2vec, word2vec or fasttext (default: all three)")


def run(options: argparse.Namespace) -> int:
    from ritornello.runtime.errors import choose
    from ritornello.segmentation.embeddings import EMBEDDINGS, folder_name
    from ritornello.segmentation.evaluation.corpus import in_split
    from ritornello.segmentation.training.chord_embeddings import train_embedding

    names = [choose("embedding", options.method, EMBEDDINGS)] if options.method else list(EMBEDDINGS)

    corpus, status = chord_training.read(options.songs, annotated=False)
    songs = [[chord.label for chord in piece.chart.chords] for piece in in_split(corpus.pieces, "train")]
    with training.drafting(options, *map(folder_name, names)) as folder:
        for name in names:
            train_embedding(name, songs, chord_training.run_of(options, folder, "embeddings", ["--method", name]))
    return status
