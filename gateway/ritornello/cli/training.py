"""What all the `train` commands have in common."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ritornello.cli.arguments import whole
from ritornello.runtime.errors import Code, Place, RitornelloError


class Provenance(NamedTuple):
    """For a manifest, which names no folder of the user's."""

    command: str
    credits: list[dict[str, str]]


def add_options(parser: argparse.ArgumentParser, *, seeded: bool = True) -> None:
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER", help="the folder of models")
    parser.add_argument(
        "--credit",
        nargs=2,
        action="append",
        default=[],
        metavar=("SOURCE", "LICENCE"),
        help="name a source of the data in the model's manifest",
    )
    if seeded:
        parser.add_argument("--seed", type=whole, default=0, metavar="N")


def begin(options: argparse.Namespace, command: str, inputs: Sequence[Path], more: Sequence[object] = ()) -> Provenance:
    """Checks that the result can be written before any time is spent."""
    try:
        options.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"cannot be a folder of models: {(error.strerror or '').lower()}"
        raise RitornelloError(message, Code.INVALID_OPTION, Place(str(options.output))) from None
    names = [path.resolve().name for path in inputs]
    seed = ["--seed", options.seed] if "seed" in options else []
    words = ["ritornello", "train", command, *(names if len(names) < 5 else ["FILES"]), *more, *seed, "-o", "FOLDER"]
    sources = options.credit or [(name, "not stated") for name in names]
    return Provenance(shlex.join(map(str, words)), [{"name": name, "licence": licence} for name, licence in sources])
