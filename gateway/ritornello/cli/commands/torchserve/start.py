"""Start TorchServe with model archives, on CUDA where there is a device."""

import argparse
from pathlib import Path

from ritornello.cli.arguments import Paths
from ritornello.runtime import settings
from ritornello.runtime.errors import Place, RitornelloError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "archives", nargs="*", action=Paths, type=Path, metavar="ARCHIVE", help="default: the default segmenter"
    )
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="for gRPC (default: 7070)")


def run(options: argparse.Namespace) -> int:
    from ritornello.segmentation.torchserve import archive, server

    chosen = settings.load(vars(options))
    settings.check_for_serving(chosen)
    if missing := [path for path in options.archives if not path.is_file()]:
        raise RitornelloError("no such archive; `ritornello torchserve pack` makes one", place=Place(str(missing[0])))
    archives = [path.read_bytes() for path in options.archives]
    return server.run(
        archives or [archive.pack(name, chosen.models) for name in chosen.torchserve_methods or [""]], chosen
    )
