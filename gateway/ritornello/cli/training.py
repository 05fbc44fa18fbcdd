"""What all the `train` commands have in common."""

import argparse
import contextlib
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ritornello.cli import writing
from ritornello.cli.arguments import whole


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
    writing.add_option(parser)
    if seeded:
        parser.add_argument("--seed", type=whole, default=0, metavar="N")


@contextlib.contextmanager
def drafting(options: argparse.Namespace, *names: str) -> Iterator[Path]:
    """The folder of models to train those of these names in. They reach the user's when they are whole."""
    with writing.Writer(options.force).models(options.output, names) as draft:
        yield draft
    for name in names:
        print(f"wrote {options.output / name}")


def provenance(
    options: argparse.Namespace, command: str, inputs: Sequence[Path], more: Sequence[object] = ()
) -> Provenance:
    names = [path.resolve().name for path in inputs]
    seed = ["--seed", options.seed] if "seed" in options else []
    words = ["ritornello", "train", command, *(names if len(names) < 5 else ["FILES"]), *more, *seed, "-o", "FOLDER"]
    sources = options.credit or [(name, "not stated") for name in names]
    return Provenance(shlex.join(map(str, words)), [{"name": name, "licence": licence} for name, licence in sources])
