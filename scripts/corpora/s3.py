"""S3, four symphonies (Lin, Kuo and others, 2024), MIT.

Give a checkout of https://github.com/iis-mctl/mctl-symphony-dataset. Times are in quarter notes, with repeats played.
"""

import csv
from pathlib import Path

from scripts.corpora.entries import Span, cut, read_lines
from scripts.corpora.forms import Marks, form_of

from ritornello.music.harte import SHORTHANDS, UNKNOWN
from ritornello.music.pitch import DEGREES_BY_FIFTHS, note_name, place_of
from ritornello.segmentation.readers.romantext.numerals import Scale, to_label

HARMONY = "??[1-4]/[aA]nnotations/form/harmony.csv"
WORKS = {"mo": "mozart-sym41", "be": "beethoven-sym9", "dv": "dvorak-sym9", "tc": "tchaikovsky-sym6"}
QUALITIES = {
    "M": "maj", "m": "min", "d": "dim", "a": "aug",
    "M7": "maj7", "m7": "min7", "D7": "7", "d7": "dim7", "h7": "hdim7", "mM7": "minmaj7",
}  # fmt: skip
SCHERZO_PARTS = {"I": "A", "II": "B", "III": "A"}
"""Beethoven's scherzo has sonata form within it, in sections such as `III_exposition`."""
HALFWAY = 0.05
"""The first theme within this share of the middle of an exposition starts its repeat."""
SHARP = 7


def id_of(file: Path) -> str:
    piece = file.parts[-4]
    return f"{WORKS[piece[:2]]}-{piece[2]}"


def read(file: Path) -> tuple[list[Span], str, Marks]:
    """The chords, the form and its sections."""
    downbeats = [float(row["onset"]) for row in _rows(file.parents[1] / "temporal_attributes" / "downbeat.csv")]
    harmonies = {float(row["onset"]): row for row in _rows(file)}
    starts = sorted(harmonies)
    ends = [*starts[1:], float(harmonies[starts[-1]]["offset"])]
    chords = [(start, end, _label(harmonies[start])) for start, end in zip(starts, ends, strict=True)]
    table = _rows(file.with_name("form_analysis.csv"))
    phrases = {_nearest(float(row["phrase onset"]), downbeats): row for row in table}
    names = {at: SCHERZO_PARTS.get(row["section"].split("_")[0], row["section"]) for at, row in phrases.items()}
    form, labels = form_of(names)
    if form == "sonata":
        start, end, *_ = (at for at, label in labels.items() if label != "introduction")
        first_themes = [at for at in phrases if phrases[at]["theme"] == phrases[start]["theme"]]
        distance, repeat = min((abs(at - (start + end) / 2), at) for at in first_themes)
        if distance < HALFWAY * (end - start):
            labels[repeat] = "exposition"
    return cut(chords, downbeats), form, labels


def _rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(file), restval=""))


def _nearest(time: float, downbeats: list[float]) -> int:
    nearest = min(reversed(downbeats), key=lambda downbeat: abs(downbeat - time))
    return round(nearest)


def _label(row: dict[str, str]) -> str:
    key = Scale(place_of(row["key"].replace("+", "#")), minor=row["key"][0].islower())
    if row["quality"] == "a6":
        return to_label(row["roman number"].replace("Gr", "Ger"), key) or UNKNOWN
    if not (quality := QUALITIES.get(row["quality"])):
        return UNKNOWN
    degree, _, target = row["degree"].partition("/")
    if target:
        key = Scale(_root(target, key), minor=row["roman number"].rpartition("/")[2].islower())
    notes = SHORTHANDS[quality].split()
    bass = notes[int(row["inversion"]) % len(notes)]
    # In minor, a diminished chord on the sixth or seventh degree is on the raised one.
    root = _root(degree, key) + SHARP * (key.minor and "dim" in quality and degree in ("6", "7"))
    return f"{note_name(root)}:{quality}/{bass}".removesuffix("/1")


def _root(degree: str, key: Scale) -> int:
    """On the line of fifths, of a degree such as `-2`."""
    step = int(degree.strip("+-"))
    shift = degree.count("+") - degree.count("-") - (key.minor and step in (3, 6, 7))
    return key.tonic + DEGREES_BY_FIFTHS[step - 1] + SHARP * shift
