"""Exit with 0 if TorchServe makes a real prediction. Its own ping answers even with no working model."""

import argparse

from ritornello.runtime import settings
from ritornello.runtime.cache import Cache


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("torchserve_address", nargs="?", default="127.0.0.1:7070", metavar="ADDRESS")
    parser.add_argument("--timeout", dest="timeout_seconds", type=float, default=5, metavar="SECONDS")


def run(options: argparse.Namespace) -> None:
    from ritornello.segmentation.segmenter import Segmenter

    Segmenter(Cache(), settings.load(vars(options))).probe()
    print("ready")
