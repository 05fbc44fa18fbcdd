"""Give the vectors of chords, and the chords nearest to them.

Any chord has a vector, even one never seen. With no chords, the whole vocabulary is given.
"""

import argparse

from ritornello.cli import connection, files, terminal
from ritornello.gateway import json_form
from ritornello.v1.common_pb2 import Embedding, Embeddings
from ritornello.v1.segmentation_pb2 import EmbedChordsRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chords", nargs="*", metavar="CHORD", help="such as Am7, Bb/D or C:maj7")
    parser.add_argument("--method", default="", metavar="NAME", help="pitchclass2vec (default), word2vec or fasttext")
    parser.add_argument("--nearest", type=int, default=5, metavar="N", help="how many nearest chords (default: 5)")
    parser.add_argument("--format", default="text", choices=("text", "json", "word2vec"))
    parser.add_argument("-o", "--output", metavar="FILE")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    nearest = 0 if options.format == "word2vec" else max(min(options.nearest, 2**31 - 1), -1)
    request = EmbedChordsRequest(chords=map(terminal.printable, options.chords), method=options.method, nearest=nearest)
    found = connection.connect(options).embed_chords(request)
    write = {"text": _text, "json": lambda message: json_form.to_json(message).decode(), "word2vec": _word2vec}
    files.write(f"{write[options.format](found)}\n".encode(), options.output)


def _text(found: Embeddings) -> str:
    lines = []
    for chord in found.embeddings:
        lines += [terminal.printable(chord.text), f"  vector   {_numbers(chord, '.3f')}"]
        if chord.nearest:
            lines.append("  nearest  " + ", ".join(f"{near.text} {near.similarity:.2f}" for near in chord.nearest))
    return "\n".join(lines)


def _word2vec(found: Embeddings) -> str:
    rows = {"".join(chord.text.split()): _numbers(chord, ".6g") for chord in found.embeddings}
    return "\n".join([f"{len(rows)} {len(found.embeddings[0].vector)}", *map(" ".join, rows.items())])


def _numbers(chord: Embedding, style: str) -> str:
    return " ".join(format(number, style) for number in chord.vector)
