"""McGill Billboard (Burgoyne, Wild and Fujinaga, 2011), CC0, from https://ddmal.music.mcgill.ca.

Give the folder of `NNNN/salami_chords.txt`. Add that of `NNNN/bothchroma.csv` for the chroma, and that of
`NNNN/full.lab` for McGill's own chord times, which the shipped models learnt from. Without it, a line's bars share
its time equally.
"""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scripts.corpora.entries import Entry, converting, find, read_chart, read_lines

from ritornello.music.harte import NO_CHORD
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers.headings import sections_from_headings

ROWS = "songs/billboard.jsonl"
DECIMALS = 3
CHROMA_COLUMNS = range(2, 26)
CHROMA_SCALE, HIGHEST_LEVEL = 14, 31
"""A byte stands for (byte / 14) ** 2."""


def convert(folders: Sequence[Path]) -> Iterator[Entry]:
    labs, chromas = ({file.parent.name: file for file in find(folders, f)} for f in ("full.lab", "bothchroma.csv"))
    for file in find(folders, "salami_chords.txt"):
        with converting(file):
            entry = _song(file, labs.get(file.parent.name))
            if chroma := chromas.get(file.parent.name):
                with converting(chroma):
                    entry.files[f"recordings/billboard/{entry.row['id']}.npz"] = _packed(chroma)
            yield entry


def _song(file: Path, lab: Path | None) -> Entry:
    chart = read_chart(file)
    artist = next((line.partition(":")[2].strip() for line in read_lines(file) if line.startswith("# artist:")), "")
    chords = (read_chart(lab) if lab else chart).chords
    sounding = [chord for chord in chords if chord.label != NO_CHORD]
    if not (artist and chart.headings and sounding):
        raise RitornelloError("an artist, sections and chords are all needed")
    start, end = round(chart.headings[0].start, DECIMALS), round(sounding[-1].end, DECIMALS)
    # The reader drops primes, and makes up a letter where the annotator gave none.
    letters = {at: "".join(re.findall(r"^[A-Z]'*(?=,|$)", name)) for at, name in chart.headings}
    sections = [
        (*section[:3], letters.get(max(section.start, chart.headings[0].start), ""))
        for section in sections_from_headings(chart)
    ]
    row = {"id": f"billboard-{file.parent.name}", "title": chart.title, "artist": artist}
    timed = {"chords": _within(start, end, [chord[:3] for chord in chords]), "sections": _within(start, end, sections)}
    return Entry(row | timed, family=_plain(artist), identity=f"{_plain(artist)} {_plain(chart.title)}")


def _within(start: float, end: float, rows: Sequence[tuple]) -> list[tuple]:
    clipped = [(max(round(at, DECIMALS), start), min(round(to, DECIMALS), end), *names) for at, to, *names in rows]
    return [row for row in clipped if row[0] < row[1]]


def _plain(name: str) -> str:
    return re.sub(r"\W|\b(?:the|and)\b", "", name.lower())


def _packed(file: Path) -> bytes:
    values = np.loadtxt(file, delimiter=",", quotechar='"', usecols=CHROMA_COLUMNS, ndmin=2)
    if not (values.size and (values >= 0).all()):
        raise RitornelloError("chroma is needed, as numbers that are not negative")
    levels = np.minimum(np.rint(CHROMA_SCALE * np.sqrt(values)), HIGHEST_LEVEL)
    np.savez_compressed(packed := io.BytesIO(), chroma=levels.astype(np.uint8))
    return packed.getvalue()
