"""Sections as the files that other tools open. Times are in the unit of the result."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import orjson

from ritornello.exports import Format
from ritornello.exports.charts import to_chart, written_key
from ritornello.exports.spreadsheet import to_csv
from ritornello.music.sections import form_name
from ritornello.runtime.partial import notice
from ritornello.v1.segmentation_pb2 import Section, Segmentation

JAMS_VERSION = "0.3.4"


def form_in_words(result: Segmentation) -> str:
    sure = f" ({result.form_confidence:.0%} sure)" if result.HasField("form_confidence") else ""
    return result.form and form_name(result.form) + sure


def facts_of(result: Segmentation) -> list[str]:
    """Such as "C major" and "capo 2"."""
    shift, heard = result.transposition, result.unit == "seconds" and not result.timings
    facts = [
        result.key,
        f"capo {result.capo}" * bool(result.capo),
        f"played {abs(shift)} semitone{'s' * (abs(shift) > 1)} {'higher' if shift > 0 else 'lower'}" * bool(shift),
        f"chords worked out from the {'sound' if heard else 'notes'}" * result.chords_inferred,
    ]
    return list(filter(None, facts))


def name_of(section: Section) -> str:
    return section.name or section.label


def to_lab(result: Segmentation) -> bytes:
    return _comment(result) + _tab_separated([(each.start, each.end, name_of(each)) for each in result.sections])


def to_chord_lab(result: Segmentation) -> bytes:
    return _comment(result) + _tab_separated([(chord.start, chord.end, chord.label) for chord in result.chords])


def to_audacity(result: Segmentation) -> bytes:
    """Audacity knows no comments, so what is missing is a label with no length."""
    labels = [
        (each.start, each.end, name_of(each) + f" ({each.letter})" * bool(each.letter)) for each in result.sections
    ]
    labels = sorted([*labels, *((each.start, each.end, each.label) for each in result.themes)], key=itemgetter(0))
    return _tab_separated([(0, 0, notice(result)), *labels] if notice(result) else labels)


def to_table(result: Segmentation) -> bytes:
    header = ["start", "end", "label", "letter", "confidence", "unit", "first_bar", "last_bar"]
    rows = [
        [round(each.start, 6), round(each.end, 6), name_of(each), each.letter, round(each.confidence, 3), result.unit]
        + ([each.first_bar, each.last_bar] if result.bars else [])
        for each in result.sections
    ]
    table: list[Any] = [header if result.bars else header[:-2], *rows]
    if result.themes:
        told = ("; ".join(_themes_in(result, section)) for section in result.sections)
        table = [[*row, themes] for row, themes in zip(table, ["themes", *told], strict=True)]
    return to_csv(table, notice(result))


def _themes_in(result: Segmentation, section: Section) -> Iterator[str]:
    for theme in result.themes:
        if section.start <= theme.start < section.end:
            yield f"{theme.label} from " + (f"bar {theme.first_bar}" if result.bars else f"{theme.start:g}")


def to_jams(result: Segmentation) -> bytes:
    """The labels, the letters and any themes are layers in `segment_open`, in that order."""
    duration = max(result.chords[-1].end if result.chords else 0, 0)
    layers: list[tuple[str, str, list[tuple[float, float, str, float | None]]]] = [
        ("segment_open", "label", [(each.start, each.end, name_of(each), each.confidence) for each in result.sections]),
        ("segment_open", "letter", [(each.start, each.end, each.letter, None) for each in result.sections]),
        ("chord", "chord", [(chord.start, chord.end, chord.label, None) for chord in result.chords]),
    ]
    if result.themes:
        layers.append(("segment_open", "theme", [(each.start, each.end, each.label, None) for each in result.themes]))
    keys = [(span.start, span.end, span.key) for span in result.keys] or [(0, duration, result.key)]
    if result.key:
        written = [(start, end, written_key(result, key).replace(" ", ":")) for start, end, key in keys]
        layers.append(("key_mode", "key", [(*span, None) for span in written]))
    annotations = [
        {
            "namespace": namespace,
            "annotation_metadata": {"annotation_tools": "Ritornello", "data_source": "program"},
            "time": 0,
            "duration": duration,
            "sandbox": {"layer": layer},
            "data": [
                {"time": max(start, 0), "duration": end - max(start, 0), "value": value, "confidence": confidence}
                for start, end, value, confidence in rows
                if end > 0
            ],
        }
        for namespace, layer, rows in layers
    ]
    about = {"title": result.title, "duration": duration, "jams_version": JAMS_VERSION}
    sandbox = {"unit": result.unit, "style": result.style, "method": result.method, "form": result.form}
    sandbox |= {name: shift for name in ("capo", "transposition") if (shift := getattr(result, name))}
    sandbox |= {"incomplete": notice(result)} if notice(result) else {}
    document = {"file_metadata": about, "annotations": annotations, "sandbox": sandbox}
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def to_picture(result: Segmentation, kind: str, matrix: bool) -> bytes:
    from ritornello.exports import drawing, timeline

    picture = timeline.lay_out(result, matrix)
    return drawing.to_svg(picture) if kind == "svg" else drawing.to_png(picture)


def _comment(result: Segmentation) -> bytes:
    return f"# {notice(result)}\n".encode() if notice(result) else b""


def _tab_separated(rows: list[tuple[float, float, str]]) -> bytes:
    return "".join(f"{start:.6f}\t{end:.6f}\t{label}\n" for start, end, label in rows).encode()


FORMATS: dict[str, Format[Segmentation]] = {
    "lab": Format(".lab", "text/plain", to_lab),
    "chord-lab": Format(".lab", "text/plain", to_chord_lab),
    "jams": Format(".jams", "application/x-jams+json", to_jams),
    "csv": Format(".csv", "text/csv", to_table),
    "audacity": Format(".txt", "text/plain", to_audacity),
    "chart": Format(".txt", "text/plain", to_chart),
    "svg": Format(".svg", "image/svg+xml", partial(to_picture, kind="svg", matrix=False)),
    "png": Format(".png", "image/png", partial(to_picture, kind="png", matrix=False)),
    "svg-matrix": Format(".svg", "image/svg+xml", partial(to_picture, kind="svg", matrix=True)),
    "png-matrix": Format(".png", "image/png", partial(to_picture, kind="png", matrix=True)),
}
