"""Chords and sections of sonata-form and ternary movements, under MIT and CC BY-SA 4.0.

Give checkouts of When in Rome, Taking Form and S3: see `when_in_rome`, `taking_form` and `s3`.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from scripts.corpora import s3, taking_form, when_in_rome
from scripts.corpora.entries import Entry, Span, converting, find, read_chart
from scripts.corpora.forms import form_of, require_same_length, title_of, work_of

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers.headings import name_sections

ROWS = "songs/classical.jsonl"
FORMS = {"sonata": "sonata", "ternary": "other"}


def convert(folders: Sequence[Path]) -> Iterator[Entry]:
    for file in find(folders, s3.HARMONY):
        with converting(file.parent):
            chords, form, labels = s3.read(file)
            yield _entry(s3.id_of(file), "S3", "MIT", chords, form, sorted(labels.items()))
    tables = taking_form.tables(folders)
    for name, file in when_in_rome.sonatas(folders).items():
        with converting(file):
            yield _sonata_movement(name, file, tables.get(name))


def _sonata_movement(name: str, file: Path, table: Path | None) -> Entry:
    chart, analysis, source = read_chart(file), when_in_rome.read(file), "When-in-Rome"
    if table and not analysis.parts:
        analysis, source = taking_form.read(table), "When-in-Rome + Taking-Form"
    require_same_length(analysis.last_bar, chart.bars[-1].number)
    form, labels = form_of(analysis.parts)
    first_played = {bar.number: bar.start for bar in reversed(chart.bars)}
    starts = [(first_played[bar], label) for bar, label in labels.items() if bar in first_played]
    chords = [(chord.start, chord.end, chord.label) for chord in chart.chords]
    if [label for _, label in starts] == ["opening", "middle"]:
        trio, da_capo = starts[1][0], chords[-1][1]
        chords += [(da_capo + start, da_capo + end, label) for start, end, label in chords if start < trio]
        starts.append((da_capo, "return"))
    return _entry(name, source, when_in_rome.LICENCE, chords, form, starts)


def _entry(
    name: str, source: str, licence: str, chords: list[Span], form: str, starts: Sequence[tuple[float, str]]
) -> Entry:
    if form not in FORMS:
        raise RitornelloError(f"its form is {form}, and only sonata and ternary forms are learnt from chords")
    end = chords[-1][1]
    edges = [chords[0][0], *(float(at) for at, _ in starts[1:] if at < end), end]
    sections = name_sections([(*span, label) for span, (_, label) in zip(pairwise(edges), starts, strict=False)])
    artist, title = title_of(name).split(", ", 1)
    about = {"id": name, "title": title, "artist": artist, "source": source, "licence": licence, "unit": "quarters"}
    music = {"form": FORMS[form], "chords": chords, "sections": [section[:4] for section in sections]}
    return Entry(about | music, work_of(name))
