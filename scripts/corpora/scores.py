"""MusicXML scores with their form by written bar.

For the labels, give checkouts of Taking Form and When in Rome: see `taking_form` and `when_in_rome`. The project's own
model-labelled rows in data/score-forms.jsonl take their place, and each says where its score lies. For the scores, give
When in Rome, whose sonatas and quartets are DCML's (CC BY-NC-SA 4.0), and these from https://github.com:
fosfrancesco/asap-dataset (CC BY-NC-SA 4.0), jcdevaney/TAVERN (CC BY-SA 4.0), napulen/AugmentedNet (corrected scores,
with no licence of their own) and musetrainer/library (public domain).
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from scripts.corpora import taking_form, when_in_rome
from scripts.corpora.entries import DATA, Entry, converting, find, read_lines
from scripts.corpora.forms import Analysis, Marks, form_of, require_same_length, title_of, work_of

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers import musicxml
from ritornello.segmentation.readers.notation.score import Measure, number_measures

ROWS = "scores/movements.jsonl"
NON_COMMERCIAL, SHARE_ALIKE = "CC BY-NC-SA 4.0", "CC BY-SA 4.0"


def convert(folders: Sequence[Path]) -> Iterator[Entry]:
    files = find(folders, "*.mxl") + find(folders, "*xml")
    own = {row["id"]: row for row in map(json.loads, read_lines(DATA / "score-forms.jsonl"))}
    for name, row in own.items():
        with converting(Path(name)):
            yield _own(row, files)
    analyses = when_in_rome.sonatas(folders) | when_in_rome.variations(folders) | taking_form.tables(folders)
    for name, file in analyses.items():
        if name not in own:
            with converting(file):
                yield _public(name, file, files)


def _own(row: dict[str, Any], files: list[Path]) -> Entry:
    pattern, last = row.pop("score"), row["sections"][-1][1]
    for file in files:
        if file.match(pattern) and _measures(file)[-1].number == last:
            return _entry(row, file)
    raise RitornelloError(f"no score of {last} bars at {pattern}")


def _public(name: str, file: Path, files: list[Path]) -> Entry:
    analysis = taking_form.read(file) if file.suffix == ".csv" else when_in_rome.read(file)
    for pattern, source, licence in _places(name, file):
        if score := next((score for score in files if score.match(pattern)), None):
            about = {"id": name, "title": title_of(name), "source": f"{source} + {analysis.source}", "licence": licence}
            return _entry(about | {"labels_licence": analysis.licence} | _labels(analysis, _measures(score)), score)
    raise RitornelloError(f"no score of {name} in the folders given")


def _places(name: str, file: Path) -> Iterator[tuple[str, str, str]]:
    """Where a movement's score may lie, best first, with its source and licence."""
    composer, catalogue, number, movement = re.findall(r"(\w+)-([a-z]+)(\d+)\w*-?(\d?)", name)[0]
    if sonata := re.match(r"sonata(\d+)", file.name):
        yield f"Beethoven/Piano_Sonatas/{sonata[1]}-{movement}/xml_score.musicxml", "ASAP", NON_COMMERCIAL
        yield f"corrections/BPS/bps_{sonata[1]:0>2}_0{movement}.mxl", "AugmentedNet", "not stated"
    elif movement:
        yield f"Piano_Sonatas/Mozart*/K{number}/{movement}/score.mxl", "DCML, in When-in-Rome", NON_COMMERCIAL
    else:
        code = {"woo": "Wo0", "op": "Opus", "k": "K"}[catalogue] + number
        yield f"*Tavern/{composer.title()}/{code.replace('Wo', 'B')}.mxl", "TAVERN, in AugmentedNet", SHARE_ALIKE
        yield f"{composer.title()}/*/Krn/{code}.xml", "TAVERN", SHARE_ALIKE


def _entry(row: dict[str, Any], score: Path) -> Entry:
    copy = row["id"] + score.suffix
    return Entry(row | {"file": copy}, work_of(row["id"]), files={f"scores/{copy}": score.read_bytes()})


def _measures(score: Path) -> list[Measure]:
    """A later part of the file that counts afresh is numbered on."""
    measures: list[Measure] = []
    for piece in musicxml.read(score.read_bytes()):
        part = piece().measures
        before = measures[-1].number if measures and part[0].number <= 1 else 0
        measures += [replace(measure, number=before + measure.number) for measure in part]
    return measures


def _labels(analysis: Analysis, measures: list[Measure]) -> dict[str, Any]:
    form, labels = form_of(analysis.parts)
    # An analysis may write out the da capo that the score leaves to a sign.
    da_capo = [bar - 1 for bar, label in labels.items() if form == "ternary" and label == "return"]
    fits = ((length, written) for length in [analysis.last_bar, *da_capo] for written in _countings(measures))
    length, written = min(fits, key=lambda fit: abs(fit[0] - max(fit[1])))
    require_same_length(length, max(written))
    first, last = measures[0].number, measures[-1].number

    def placed(marks: Marks) -> Marks:
        return {first if bar <= 1 else written[bar]: marks[bar] for bar in sorted(marks) if bar in written}

    sections = _spans(placed(labels), last)
    themes = [
        span
        for start, end, label in sections
        if label in ("exposition", "recapitulation")
        for span in _spans({bar: name for bar, name in placed(analysis.themes).items() if start <= bar <= end}, end)
    ]
    return {"form": form, "sections": sections, "themes": themes}


def _countings(measures: list[Measure]) -> list[dict[int, int]]:
    """The file's number for each bar as analysts count it: with first and second endings as the same bars, or not."""
    counted = [replace(measure) for measure in measures]
    number_measures(counted)
    shared: dict[int, int] = {}
    apart: dict[int, int] = {}
    first_ending = doubled = 0
    for measure, count in zip(measures, counted, strict=True):
        if 1 in measure.ending:
            first_ending = count.number
        elif measure.ending and first_ending:
            first_ending, doubled = 0, doubled + count.number - first_ending
            shared = {bar: number for bar, number in shared.items() if bar < count.number - doubled}
        shared.setdefault(count.number - doubled, measure.number)
        apart.setdefault(count.number, measure.number)
    return [shared, apart]


def _spans(starts: Marks, last: int) -> list[tuple[int, int, str]]:
    ends = [*(bar - 1 for bar in list(starts)[1:]), last]
    return [(start, end, label) for (start, label), end in zip(starts.items(), ends, strict=False) if label]
