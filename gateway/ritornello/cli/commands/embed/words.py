"""Give the vectors of words, and the words nearest to them.

The vectors were trained on books about music. A word that the books seldom use has none.
"""

import argparse

from ritornello.cli import connection, terminal
from ritornello.cli.tables import embeddings
from ritornello.runtime.errors import RitornelloError
from ritornello.v1.alignment_pb2 import EmbedTextRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", type=embeddings.typed, metavar="WORD", help="such as oboe or scherzo")
    parser.add_argument("--nearest", type=int, default=5, metavar="N", help="how many nearest words (default: 5)")
    embeddings.add_options(parser, "word2vec")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    nearest = 0 if options.format == "word2vec" else max(min(options.nearest, 2**31 - 1), -1)
    found = connection.connect(options).embed_text(EmbedTextRequest(texts=options.words, kind="word", nearest=nearest))
    embeddings.write(found, options)
    unknown = [word.text[:40] for word in found.embeddings if not word.vector]
    faults = (RitornelloError(f"{word!r} has no vector; give one English word, or a commoner one") for word in unknown)
    return max(map(terminal.report, faults), default=0)
