"""Find the sentences that tell of the same passage in several descriptions of a movement.

Files and URLs given together describe one movement. Each folder is a movement of its own, its files in name order.
Reads plain text, Markdown, HTML, PDF and .docx.
"""

import argparse
from pathlib import Path

from ritornello.alignment.options import ALPHA, FILTERS, METHODS
from ritornello.cli import connection, output
from ritornello.cli.batches import Batches
from ritornello.cli.tables import side_by_side
from ritornello.exports import Format
from ritornello.inputs import files
from ritornello.inputs.sources import Sources, note_unread
from ritornello.runtime import limits
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.partial import missing
from ritornello.v1.alignment_pb2 import AlignBatchRequest, Alignment, AlignRequest

TABLE = Format(".txt", "text/plain", side_by_side.table)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, a URL, a folder, or - for standard input")
    parser.add_argument("--method", choices=METHODS, help=f"default: {METHODS[0]}; w2dd-pe is the paper's")
    parser.add_argument("--sentence-per-line", action="store_true", help="take each line as one sentence")
    parser.add_argument("--alpha", type=float, help=f"for the paper's methods: the weight of w2DD (default: {ALPHA})")
    parser.add_argument("--filter", choices=FILTERS, help="for the paper's methods: which passage expressions")
    output.add_options(parser, "csv, markdown")
    connection.add_options(parser)


def run(options: argparse.Namespace) -> int:
    gateway, movements = connection.connect(options), _movements(options.sources)
    chosen = {name: vars(options)[name] for name in ("method", "sentence_per_line", "alpha", "filter")}
    out = output.Output(options, Alignment, {output.TABLE: TABLE}, [path for _, paths in movements for path in paths])
    batches = Batches(lambda requests: gateway.align_batch(AlignBatchRequest(requests=requests)), size=8)

    unread: dict[str, dict[int, RitornelloError]] = {}

    def request_for(movement: tuple[str, list[str]]) -> AlignRequest | None:
        name, paths = movement
        limits.SOURCES.check(len(paths))
        sources = Sources(attempt(files.source, path) for path in paths)
        unread[name] = sources.unread
        if sources.read:
            return AlignRequest(sources=sources.in_place(), **chosen)
        for error in sources.unread.values():
            batches.report(error)
        return None

    with out:
        for (name, _), _, (alignment,) in batches.answers(movements, request_for, "Aligning"):
            note_unread(unread[name], alignment)
            for fault in [*missing(alignment), *alignment.warnings]:
                batches.report(fault)
            with batches.reporting():
                out.write(alignment, name, several=len(movements) > 1)
    return batches.status


def _movements(sources: list[str]) -> list[tuple[str, list[str]]]:
    """A name and the paths of each. The loose files stand where the first of them was given."""
    movements: list[tuple[str, list[str]]] = []
    loose: list[str] = []
    for source in files.matching(sources):
        if Path(source).is_dir():
            movements.append((source, files.expand_prose([source])))
            continue
        if not loose:
            movements.append(("alignment", loose))
        loose.append(source)
    return movements
