"""List the passage expressions: the nouns that point to a stretch of the music.

The seeds come first, then the others in the order in which bootstrapping found them.
"""

import argparse

from ritornello.alignment.options import FILTERS
from ritornello.cli import connection, terminal
from ritornello.runtime import json_form
from ritornello.v1.alignment_pb2 import ListExpressionsRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--filter", choices=FILTERS, help=f"default: {FILTERS[0]}")
    parser.add_argument("--format", default="text", choices=("text", "json"))
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    found = connection.connect(options).list_expressions(ListExpressionsRequest(filter=options.filter))
    as_json = options.format == "json"
    print(json_form.to_json(found).decode() if as_json else terminal.printable("\n".join(found.expressions)))
