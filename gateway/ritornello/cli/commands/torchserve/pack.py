"""Pack a segmenter as a model archive."""

import argparse
from pathlib import Path

from ritornello.cli import writing
from ritornello.runtime.models import folder_of_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", default="default", help="a method of `segment`, recogniser or recordings")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="take it from what `ritornello train` wrote there")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: METHOD.mar")
    writing.add_option(parser)


def run(options: argparse.Namespace) -> None:
    from ritornello.segmentation.torchserve.archive import pack

    writing.Writer(options.force).write(
        pack(options.method, options.model and folder_of_models(options.model)),
        options.output or f"{options.method}.mar",
    )
