"""The labelled data under some paths: works in the project's own format, and movements as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ritornello.alignment.evaluation.movements import WANTED, Movement, read_movements
from ritornello.alignment.evaluation.works import Work, is_work, read_work
from ritornello.runtime.errors import Place, RitornelloError


class Corpus(NamedTuple):
    works: list[Work]
    movements: list[Movement]
    """Those of the works too."""
    extracts: list[Movement]
    """Those whose texts were cut to one movement."""


def read_corpus(paths: Sequence[Path], split: str, books: Path | None = None) -> Corpus:
    """That of a split, or of "all", with what names none."""
    works, rows = [], []
    for path in paths:
        if not path.exists():
            raise RitornelloError("no such file or folder", place=Place(str(path)))
        for file in sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]:
            if is_work(file):
                works.append(read_work(file, books))
            elif file == path or file.suffix.startswith(".json"):
                rows += read_movements(file)
    splits = {each.split for each in rows} | {work.split for work in works}
    if not splits:
        raise RitornelloError(f"no labelled movements were found; give {WANTED}")
    wanted = splits if split == "all" else {split, ""}
    if not wanted & splits:
        raise RitornelloError(f"no movement is in the split {split!r}; these are in {', '.join(sorted(splits))}")
    works, rows = [work for work in works if work.split in wanted], [row for row in rows if row.split in wanted]
    extracts = [*rows, *(movement for work in works if work.is_extract for movement in work.movements())]
    whole = [movement for work in works if not work.is_extract for movement in work.movements()]
    return Corpus(works, [*whole, *extracts], extracts)
