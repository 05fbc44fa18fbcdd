"""Score `ritornello collect` on works whose places in some books are known.

Precision is the share of the first five passages that lie where the work is discussed. Recall is the share of its
describing sentences that are among the first 40,000 letters returned. Both are means over the works, which are given
as for `ritornello train collector`.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from ritornello.cli import connection, terminal
from ritornello.runtime import messages
from ritornello.runtime.records import split_named
from ritornello.v1.collection_pb2 import CollectRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("works", type=Path, metavar="WORKS", help="the works, as JSON lines")
    parser.add_argument("books", type=Path, metavar="BOOKS", help="the folder of .txt books that they refer to")
    parser.add_argument(
        "--split",
        type=split_named,
        default="test",
        help="score the rows of this split, and those of none (default: test)",
    )
    parser.add_argument("--method", choices=("default", "lda"), help="lda is the paper's labeled LDA")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:

    from ritornello.alignment.evaluation.books import Books, read_works
    from ritornello.alignment.evaluation.collection import measure

    books, gateway = Books(options.books), connection.connect(options)
    works = read_works(options.works, options.split, books)
    request = CollectRequest(method=options.method)
    for name, content in books.files.items():
        request.sources.add(name=name, content=content)
    scores = []
    for work in terminal.progress(works, len(works), "Collecting"):
        request.work = work.name
        found = gateway.collect(request)
        if found.errors:
            raise messages.error(found.errors[0])
        scores.append(measure(work, [passage.text for passage in found.passages], books))
    precision, recall = (round(mean(column), 3) for column in zip(*scores, strict=True))
    print(json.dumps({"works": len(works), "precision": precision, "recall": recall}))
