"""What the converters share: finding sources, naming the bad ones, and the splits."""

import contextlib
import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ritornello.cli.terminal import report
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import read_charts

DATA = Path(__file__).resolve().parents[2] / "data"

Span = tuple[float, float, str]


@dataclass
class Entry:
    row: dict[str, Any]
    family: str
    """The artist or the work, which must not be on both sides of a split."""
    identity: str = ""
    """The same for duplicates, where their ids differ."""
    files: dict[str, bytes] = field(default_factory=dict)
    """To be written with the row, by their paths in the output folder."""


def find(folders: Sequence[Path], pattern: str) -> list[Path]:
    """A folder's own name may be the start of the pattern."""
    found = (file for folder in folders for file in sorted(folder.resolve().rglob(pattern.rpartition("/")[2])))
    return [file for file in found if file.match(pattern) and file.is_file()]


@contextlib.contextmanager
def converting(source: Path) -> Iterator[None]:
    """A fault in the block is reported, and ends only the block."""
    try:
        yield
    except RitornelloError as error:
        report(error.within(str(source)))
    except (OSError, ValueError, LookupError, csv.Error) as error:
        report(RitornelloError(f"cannot be read: {type(error).__name__}: {error}", place=Place(str(source))))


def read_chart(file: Path) -> Chart:
    if isinstance(chart := read_charts(file.read_bytes())[0], RitornelloError):
        raise chart
    return chart


def read_lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines() if line.strip()]


def cut(chords: Iterable[Span], bar_lines: Sequence[float]) -> list[Span]:
    """At least a row a bar."""
    return [
        (*span, label)
        for start, end, label in chords
        for span in pairwise([start, *(line for line in bar_lines if start < line < end), end])
    ]


def with_splits(entries: Iterable[Entry]) -> list[Entry]:
    """Without duplicates, and without those that would give a held-out artist or work away."""
    splits = {name: split for split, *names in map(str.split, read_lines(DATA / "splits.txt")) for name in names}
    held_out_first = sorted(entries, key=lambda entry: entry.row["id"] not in splits)
    held_out = {entry.family for entry in held_out_first if entry.row["id"] in splits}
    kept: dict[str, Entry] = {}
    for entry in held_out_first:
        name = entry.row["id"]
        entry.row["split"] = splits.get(name, "train")
        if name not in splits and entry.family in held_out:
            report(RitornelloError(f"{name} is left out: its artist or work is held out"))
        else:
            kept.setdefault(entry.identity or name, entry)
    return sorted(kept.values(), key=lambda entry: entry.row["id"])
