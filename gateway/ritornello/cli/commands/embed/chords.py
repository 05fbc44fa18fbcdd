"""Give the vectors of chords, and the chords nearest to them.

Any chord has a vector, even one never seen. With no chords, the whole vocabulary is given.
"""

import argparse

from ritornello.cli import connection
from ritornello.cli.tables import embeddings
from ritornello.v1.segmentation_pb2 import EmbedChordsRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chords", nargs="*", type=embeddings.typed, metavar="CHORD", help="such as Am7 or C:maj7")
    parser.add_argument("--method", default="", metavar="NAME", help="pitchclass2vec (default), word2vec or fasttext")
    parser.add_argument("--nearest", type=int, default=5, metavar="N", help="how many nearest chords (default: 5)")
    embeddings.add_options(parser, "word2vec")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    nearest = 0 if options.format == "word2vec" else max(min(options.nearest, 2**31 - 1), -1)
    request = EmbedChordsRequest(chords=options.chords, method=options.method, nearest=nearest)
    embeddings.write(connection.connect(options).embed_chords(request), options)
