"""Time and peak memory of whole commands, at ten and a hundred times the usual size and past the limits."""

import subprocess
import time
from collections.abc import Iterator

from servers import RITORNELLO

from benchmarks.inputs import Inputs, lab
from benchmarks.interfaces import WORK
from benchmarks.measuring import Table, shown
from ritornello.runtime import limits

Case = tuple[str, list[object]]


def cases(inputs: Inputs) -> Iterator[Case]:
    for count in (200, 2_000, 20_000):
        yield f"segment, {count:,} chords", ["segment", inputs.file(lab(inputs.long_song(count)))]
    for count in (100, 1_000, 10_000):
        folder = inputs.folder()
        for index in range(count):
            inputs.file(lab(inputs.songs[index % len(inputs.songs)]), folder)
        yield f"segment, {count:,} files", ["segment", folder]
    for count, sentences in [(2, 20), (2, 200), (2, 2_000), (20, 20), (20, 200)]:
        yield f"align, {count} sources of {sentences:,} sentences", ["align", *inputs.sources(count, sentences)]
    for size in (50_000, 500_000, 5_000_000):
        yield f"collect, {size / 1e6:g} MB", ["collect", WORK, inputs.book(size)]


def refusals(inputs: Inputs) -> Iterator[Case]:
    most = limits.FILE_BYTES.most
    yield "A file over the limit", ["segment", inputs.file(b"C " * most)]
    yield "A file just within it, of chords", ["segment", inputs.file(b"C G " * (most // 4))]
    yield "A file just within it, of sentences", ["align", inputs.file(b"The horns play. " * (most // 16))]
    yield "A repeat of 99,999,999 times", ["segment", inputs.file("|: C | G :| x99999999\n")]


def measured(name: str, arguments: list[object], status: int) -> list[str]:
    """GNU time starts the command, since a child of this process would count this one's memory as its own."""
    command = ["time", "--format=%M", RITORNELLO, *map(str, arguments), "--format", "json"]
    began = time.perf_counter()
    finished = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    elapsed = time.perf_counter() - began
    if finished.returncode != status:
        raise RuntimeError(finished.stderr)
    return [name, shown(elapsed), f"{int(finished.stderr.split()[-1]) / 1000:.0f} MB"]


def tables(inputs: Inputs) -> Iterator[Table]:
    header = ["Command", "Time", "Peak memory"]
    yield Table("Growth", header, (measured(*case, 0) for case in cases(inputs)))
    yield Table("Refusals", header, (measured(*case, 1) for case in refusals(inputs)))
