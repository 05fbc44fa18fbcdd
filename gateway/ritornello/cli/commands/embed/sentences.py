"""Give the embeddings of sentences, by the sentence encoder. Each has length 1."""

import argparse

from ritornello.cli import connection
from ritornello.cli.tables import embeddings
from ritornello.inputs import files
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.alignment_pb2 import EmbedTextRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sentences", nargs="*", type=embeddings.typed, metavar="SENTENCE", help="each in quotes")
    parser.add_argument("--file", help="a text file with a sentence on each line, or - for standard input")
    embeddings.add_options(parser)
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    sentences = options.sentences + (_lines(options.file) if options.file else [])
    if not sentences:
        raise RitornelloError("give one or more sentences, or a --file that has some", Code.INVALID_OPTION)
    found = connection.connect(options).embed_text(EmbedTextRequest(texts=sentences))
    embeddings.write(found, options, (options.file,) if options.file else ())


def _lines(path: str) -> list[str]:
    from ritornello.runtime.text import decode

    try:
        text = decode(content) if (content := files.read(path).content) else ""
    except RitornelloError as error:
        raise error.within(path) from None
    return [line.strip() for line in text.split("\n") if line.strip()]
