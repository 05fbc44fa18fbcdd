"""Score a method of `ritornello align` on movements whose sentences are linked.

MOVEMENTS are given as for `ritornello train aligner`. Links are counted over all movements together.

views:
  passages   whole passages with their asides, all sources of a movement at once
  matched    two sources at a time, only the sentences that are linked between them
  unrelated  passages about different works, which should get no links
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ritornello.alignment.options import FILTERS, METHODS
from ritornello.cli import connection, prose_training, terminal
from ritornello.cli.arguments import Paths
from ritornello.cli.tables.scores import rendered
from ritornello.runtime import messages
from ritornello.runtime.records import split_named
from ritornello.v1.alignment_pb2 import AlignRequest

if TYPE_CHECKING:
    from ritornello.alignment.evaluation.movements import Movement


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("movements", nargs="+", action=Paths, type=Path, metavar="MOVEMENTS", help="files or folders")
    parser.add_argument("--method", choices=METHODS, help=f"default: {METHODS[0]}")
    parser.add_argument("--alpha", type=float, help="as for `ritornello align`")
    parser.add_argument("--filter", choices=FILTERS, help="as for `ritornello align`")
    parser.add_argument(
        "--split", type=split_named, default="test", help="for rows that name one: test (default), train or all"
    )
    parser.add_argument("--view", default="passages", choices=("passages", "matched", "unrelated"))
    parser.add_argument("--format", default="text", choices=("text", "json"))
    prose_training.add_books(parser)
    connection.add_options(parser)


def run(options: argparse.Namespace) -> None:
    from ritornello.alignment.evaluation.corpus import read_corpus
    from ritornello.alignment.evaluation.scoring import Estimate, cases, score

    chosen = cases(read_corpus(options.movements, options.split, options.books).movements, options.view)
    gateway = connection.connect(options)

    def estimate(case: "Movement") -> Estimate:
        request = AlignRequest(
            method=options.method, alpha=options.alpha, filter=options.filter, sentence_per_line=True
        )
        for number, text in enumerate(case.texts):
            request.sources.add(name=f"{case.work}, passage {number}", text="\n".join(each.text for each in text))
        alignment = gateway.align(request)
        for source in alignment.sources:
            if source.error.code:
                raise messages.error(source.error)
        links = {
            (link.left.source, link.left.sentence, link.right.source, link.right.sentence): link.confidence
            for link in alignment.links
        }
        return Estimate(links, [[sentence.part for sentence in source.sentences] for source in alignment.sources])

    scores = score((case, estimate(case)) for case in terminal.progress(chosen, len(chosen), "Aligning"))
    print(rendered(scores, options.format, "links"))
