"""The sections that another tool found, from its output files."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.chart import Section
from ritornello.segmentation.evaluation.annotated import read_sections
from ritornello.segmentation.evaluation.corpus import Piece

SUFFIXES = (".lab", ".txt", ".csv", ".tsv", ".jams", ".json")


def read_estimates(folder: Path, pieces: Sequence[Piece]) -> list[list[Section]]:
    """Each piece's file has its name: `name.lab` or `name.sections.lab`, at the piece's own depth in the folder."""
    if not folder.is_dir():
        raise RitornelloError("no such folder", place=Place(str(folder)))
    files = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.suffix.lower() in SUFFIXES:
            files[file.relative_to(folder).with_suffix("").as_posix().removesuffix(".sections")].append(file)
    for name, count in Counter(piece.name for piece in pieces).items():
        if count > 1:
            raise RitornelloError(f"{count} pieces are named {name}; each needs a name of its own to find its estimate")
        if len(files[name]) != 1:
            found = " and ".join(file.name for file in files[name]) or "none"
            raise RitornelloError(f"expected one file such as {name}.lab, and found {found}", place=Place(str(folder)))
    return [[each._replace(confidence=0) for each in read_sections(files[piece.name][0])] for piece in pieces]
