"""Score a segmentation method, or another tool's output, on annotated pieces.

PIECES are JSON rows, saved guides, or folders of annotated chord files. The measures are mir_eval's.
"""

import argparse
from pathlib import Path

from ritornello.cli import chord_training, terminal
from ritornello.cli.arguments import Paths
from ritornello.cli.commands.segment import STYLES
from ritornello.cli.tables.scores import rendered
from ritornello.runtime.cache import Cache
from ritornello.runtime.models import folder_of_models
from ritornello.runtime.records import split_named
from ritornello.runtime.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pieces", nargs="+", action=Paths, type=Path, metavar="PIECES", help="files or folders")
    scored = parser.add_mutually_exclusive_group()
    scored.add_argument("--method", default="", metavar="NAME")
    scored.add_argument("--estimates", type=Path, metavar="FOLDER", help="another tool's sections, a file a piece")
    scored.add_argument("--recordings", type=Path, metavar="FOLDER", help="hear each piece's sound or chroma instead")
    parser.add_argument("--style", default="", choices=STYLES, help="by default chosen from each piece")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="use the models that `ritornello train` wrote")
    parser.add_argument(
        "--split", type=split_named, default="test", help="for rows that name one: test (default), val, train or all"
    )
    parser.add_argument(
        "--view",
        default="bars",
        choices=("bars", "changes", "sequence", "noisy"),
        help="the rows as they are (default), with equal neighbours merged, without times, or as a recogniser's",
    )
    parser.add_argument("--name", default="label", choices=("label", "letter"), help="what to compare")
    parser.add_argument("--each", action="store_true", help="also give the figures for each piece")
    parser.add_argument("--format", default="text", choices=("text", "json"))


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.evaluation.corpus import in_split
    from ritornello.segmentation.evaluation.estimates import read_estimates
    from ritornello.segmentation.evaluation.input_forms import viewed
    from ritornello.segmentation.evaluation.scoring import score
    from ritornello.segmentation.segmenter import Segmenter, Wish

    wish = Wish(options.style, options.method, use_headings=False).checked()
    segmenter = Segmenter(Cache(), Settings(models=options.model and folder_of_models(options.model)))
    corpus, status = chord_training.read(options.pieces)
    pieces = [viewed(piece, options.view) for piece in in_split(corpus.pieces, options.split)]
    chords: dict[str, float] = {}
    if options.recordings:
        from ritornello.segmentation.evaluation.recordings import heard_by, with_recordings

        recorded = with_recordings(pieces, options.recordings)
        heard = [heard_by(segmenter, wish, each) for each in terminal.progress(recorded, len(recorded), "listening")]
        pieces, found = [each.piece for each in recorded], iter([sections for sections, _ in heard])
        chords["majmin"] = round(sum(share for _, share in heard) / len(heard), 3)
    elif options.estimates:
        found = iter(read_estimates(options.estimates, pieces))
    else:
        found = (segmenter.analyse(wish, piece.chart).sections for piece in pieces)
    results = terminal.progress(zip(pieces, found, strict=True), len(pieces), "scoring")
    scores = score(results, options.name, each=options.each) | chords
    scores |= {"skipped": [str(fault.place) for fault in corpus.skipped]} if corpus.skipped else {}
    print(terminal.printable(rendered(scores, options.format, "sections")))
    return status
