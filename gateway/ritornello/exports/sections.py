"""Sections as the files that other tools open. Times are in the unit of the result."""

from functools import partial

import orjson

from ritornello.exports import Format
from ritornello.exports.spreadsheet import to_csv
from ritornello.runtime.partial import notice
from ritornello.v1.segmentation_pb2 import Segmentation

JAMS_VERSION = "0.3.4"


def to_lab(result: Segmentation) -> bytes:
    return _comment(result) + _tab_separated([(each.start, each.end, each.label) for each in result.sections])


def to_chord_lab(result: Segmentation) -> bytes:
    return _comment(result) + _tab_separated([(chord.start, chord.end, chord.label) for chord in result.chords])


def to_audacity(result: Segmentation) -> bytes:
    """Audacity knows no comments, so what is missing is a label with no length."""
    labels = [(each.start, each.end, each.label + f" ({each.letter})" * bool(each.letter)) for each in result.sections]
    return _tab_separated([(0, 0, notice(result)), *labels] if notice(result) else labels)


def to_table(result: Segmentation) -> bytes:
    header = ["start", "end", "label", "letter", "confidence", "unit", "first_bar", "last_bar"]
    rows = [
        [round(each.start, 6), round(each.end, 6), each.label, each.letter, round(each.confidence, 3), result.unit]
        + ([each.first_bar, each.last_bar] if result.bars else [])
        for each in result.sections
    ]
    return to_csv([header if result.bars else header[:-2], *rows], notice(result))


def to_jams(result: Segmentation) -> bytes:
    """The labels and the letters are two layers in `segment_open`, in that order."""
    duration = max(result.chords[-1].end if result.chords else 0, 0)
    layers: list[tuple[str, str, list[tuple[float, float, str, float | None]]]] = [
        ("segment_open", "label", [(each.start, each.end, each.label, each.confidence) for each in result.sections]),
        ("segment_open", "letter", [(each.start, each.end, each.letter, None) for each in result.sections]),
        ("chord", "chord", [(chord.start, chord.end, chord.label, None) for chord in result.chords]),
    ]
    keys = [(span.start, span.end, span.key) for span in result.keys] or [(0, duration, result.key)]
    if result.key:
        layers.append(("key_mode", "key", [(start, end, key.replace(" ", ":"), None) for start, end, key in keys]))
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
    sandbox = {"unit": result.unit, "style": result.style, "method": result.method}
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
    "svg": Format(".svg", "image/svg+xml", partial(to_picture, kind="svg", matrix=False)),
    "png": Format(".png", "image/png", partial(to_picture, kind="png", matrix=False)),
    "svg-matrix": Format(".svg", "image/svg+xml", partial(to_picture, kind="svg", matrix=True)),
    "png-matrix": Format(".png", "image/png", partial(to_picture, kind="png", matrix=True)),
}
