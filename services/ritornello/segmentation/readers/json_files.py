"""Chords in JSON: JAMS, old and current, Ritornello's own results, and lists of chords or of rows."""

import functools
import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import orjson

from ritornello.music.keys import read_key
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import Notice, Place, RitornelloError
from ritornello.segmentation.chart import Chart, Heading, Section
from ritornello.segmentation.readers.headings import SILENT, heading_for
from ritornello.segmentation.readers.tables import cells, columns
from ritornello.segmentation.readers.timeline import Row, assemble, each_piece, no_chords, until_next

CHORD_NAMESPACES = ("chord", "chord_harte")
NO_FIELD = ("", None)
UNITS = ("seconds", "beats", "quarters", "positions")


def read(text: str, unit: str) -> list[Chart | RitornelloError]:
    limits.FILE_CHORDS.check(text.count("[") + text.count("{"))
    return each_piece([partial(_chart, document, unit) for document in _documents(text)])


def read_sections(text: str) -> list[Section]:
    """Those of the first piece, with their names as typed."""
    return list(_sections(_documents(text)[0]))


def _documents(text: str) -> list[Any]:
    """The one document of a file, or that of each line."""
    text = re.sub(r"\b(?:NaN|Infinity)(?=\s{0,99}[,\]}])", "null", text).replace(
        "-null", "null"
    )  # As Python writes it.
    try:
        return [orjson.loads(text)]
    except orjson.JSONDecodeError as error:
        try:
            return [orjson.loads(line) for line in text.split("\n") if line.strip()]
        except orjson.JSONDecodeError:
            raise RitornelloError(f"not valid JSON: {error.msg}", place=Place(line=error.lineno)) from None


def _chart(document: Any, unit: str) -> Chart:
    if isinstance(document, list):
        document = {"chords": document}
    about = _get(document, "file_metadata") or document
    if _get(document, "chords") is not None:
        format, chords = "json", document["chords"]
    else:
        format, chords = "jams", _annotation(document, CHORD_NAMESPACES)
    keys = _annotation(document, ("key_mode", "key"))
    sections = [section for section in _sections(document) if section.label.lower() not in SILENT]
    rows, warnings = _rows(chords, _number(_get(about, "duration")))
    stated = _get(document, "unit") or _get(_get(document, "sandbox"), "unit")
    unit = stated if stated in UNITS else unit or "seconds"
    if not rows and (spellings := [typed for _, _, typed in _events(chords)]) and all(spellings):
        rows, warnings, unit = _in_a_row(chords, spellings, unit)
    if not rows:
        raise no_chords("no chords found: the JSON has no `chords` list, and no chord or chord_harte annotation")
    title, capo = _get(about, "title"), _get(document, "capo") or _get(_get(document, "sandbox"), "capo")
    return assemble(
        rows,
        unit,
        warnings,
        format=format,
        title=title if isinstance(title, str) else "",
        key=next((str(read_key(key) or "") for _, _, key in _events(keys)), ""),
        capo=capo if capo in range(12) and isinstance(capo, int) else 0,
        headings=tuple(Heading(section.start, heading_for(section)) for section in sorted(sections)),
    )


def _in_a_row(chords: Any, spellings: list[str], unit: str) -> tuple[list[Row], list[Notice], str]:
    """Chords with no starts follow one another, by their durations if they have them."""
    lengths, warnings = _lengths(chords), []
    if len(lengths) != len(spellings) or not all(length > 0 for length in lengths):
        lengths, unit = [1.0] * len(spellings), "positions"
        fields = chords[0].items() if isinstance(chords[0], dict) else ()
        if numbers := [name[:40] for name, value in fields if type(value) in (int, float)]:
            message = f"{', '.join(numbers[:4])}: not taken for times; call the times `start` and `end`"
            warnings.append(Notice("bad_time", message))
    spans = pairwise(accumulate(lengths, initial=0.0))
    return [(*span, typed, 0) for span, typed in zip(spans, spellings, strict=True)], warnings, unit


def _annotation(document: Any, namespaces: tuple[str, ...]) -> list[Any]:
    """The observations of the first annotation of a kind that has any. Before JAMS 0.2, each kind had its own list."""
    found = [
        annotation
        for annotation in _list(_get(document, "annotations"))
        if (name := str(_get(annotation, "namespace"))) in namespaces or name.startswith(f"{namespaces[0]}_")
        if name != "chord_roman"
    ]
    found += [annotation for name in namespaces for annotation in _list(_get(document, name))]
    # Of SALAMI's three layers, only this one has names.
    found.sort(key=lambda annotation: _get(annotation, "namespace") != "segment_salami_function")
    for annotation in found:
        data = _get(annotation, "data")
        if isinstance(data, dict):
            columns = {name: _list(data.get(name)) for name in ("time", "duration", "value")}
            data = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=False)]
        if _list(data):
            return list(data)
    return []


def _rows(observations: Any, duration: float) -> tuple[list[Row], list[Notice]]:
    events = list(_events(observations))
    timed = [(start, end, typed, 0) for start, end, typed in events if math.isfinite(start)]
    warnings = [
        Notice("bad_time", f"{typed[:40]} has no time, and was dropped", Place(item=number))
        for number, (start, _, typed) in enumerate(events, 1)
        if not math.isfinite(start)
    ]
    if not any(end > start for start, end, _, _ in timed):
        return until_next(timed, duration), warnings
    following = {start: end for start, end, _, _ in until_next(timed, duration)}
    return [(row[0], following.get(row[0], row[0]), *row[2:]) if math.isnan(row[1]) else row for row in timed], warnings


def _sections(document: Any) -> Iterator[Section]:
    sections = _list(_get(document, "sections")) or _annotation(document, ("segment",))
    for section, (start, end, name) in zip(sections, _events(sections), strict=True):
        letter = section[3] if len(_list(section)) > 3 else _get(section, "letter")
        if math.isfinite(start):
            yield Section(start, end, name, letter if isinstance(letter, str) else "")


def _events(observations: Any) -> Iterator[tuple[float, float, str]]:
    """Start, end and label. A time that is missing is NaN."""
    limits.CHORDS.check(len(_list(observations)))
    for item in checked(_list(observations)):
        if isinstance(item, dict):
            fields = {role: (name, item[name]) for role, name in _roles(tuple(item)).items()}
            start, label = _time(*fields.get("start", NO_FIELD)), _unwrapped(fields.get("chord", NO_FIELD)[1])
            end = _time(*fields["end"]) if "end" in fields else start + _time(*fields.get("duration", NO_FIELD))
        elif len(_list(item)) >= 2:
            start, end, label = _number(item[0]), _number(item[1]), item[min(len(item), 3) - 1]
        else:
            start, end, label = math.nan, math.nan, item
        yield start, end, str(label).strip() if isinstance(label, str | int) else ""


@functools.lru_cache(maxsize=64)
def _roles(names: tuple[str, ...]) -> dict[str, str]:
    """The fields of an event have the names that the columns of a table have."""
    roles = {role: names[column] for role, column in columns.roles_of(names).items()}
    label = next((name for name in ("value", "label") if name in names), roles.get("chord") or roles.get("label"))
    return roles | ({"chord": label} if label else {})


def _time(name: str, value: Any) -> float:
    value = _unwrapped(value)
    number = cells.time(value) if isinstance(value, str) else None
    return (_number(value) if number is None else number) / (1000 if re.search(r"_ms$|Ms$|(?i:millis)", name) else 1)


def _unwrapped(value: Any) -> Any:
    """Old JAMS wraps each field in an object."""
    return value.get("value") if isinstance(value, dict) else value


def _lengths(observations: Any) -> list[float]:
    """The durations of chords that have no starts."""
    fields = ((_roles(tuple(item)).get("duration"), item) for item in _list(observations) if isinstance(item, dict))
    return [_time(name, item[name]) for name, item in fields if name]


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def _get(item: Any, name: str) -> Any:
    return item.get(name) if isinstance(item, dict) else None


def _list(item: Any) -> list[Any]:
    return item if isinstance(item, list) else []
