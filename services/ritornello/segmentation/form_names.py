"""What a player would call the form of a song."""

from collections.abc import Sequence

import numpy as np

from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.song.codes import encode
from ritornello.segmentation.tune.bars import is_blues

BLUES = "12-bar blues"
SUNG = ("verse", "prechorus", "chorus", "refrain", "bridge", "theme", "other")
LONGEST_PATTERN = 12


def name_form(chart: Chart, sections: Sequence[Section]) -> str:
    """Empty if it has no name."""
    sung = [section for section in sections if section.label in SUNG]
    labels = {section.label for section in sung}
    if not sung or all(chord.label == chart.chords[0].label for chord in chart.chords):
        return ""
    if chart.unit != "positions" and 3 * _blues_among(chart, sung) > 2 * len(sung):
        return BLUES
    if labels == {"other"}:
        return _pattern([section.letter for section in sung])
    if "verse" in labels and (returning := labels & {"chorus", "refrain"}):
        return f"verse–{min(returning)}"
    if labels - {"other"} == {"verse", "bridge"}:
        return (
            "AABA"
            if [section.label for section in sung[:4]] == ["verse", "verse", "bridge", "verse"]
            else "verse–bridge"
        )
    return "strophic" if len(labels) == 1 < len(sung) else ""


def _pattern(letters: list[str]) -> str:
    """The letters of one time through."""
    size = next(size for size in range(1, len(letters) + 1) if letters == letters[:size] * (len(letters) // size))
    times = len(letters) // size
    if times > 1 and (size == 1 or (size == 2 < times)):
        return "strophic"
    pattern = letters if size == 2 else letters[:size]
    return "".join(pattern) if len(pattern) <= LONGEST_PATTERN else ""


def _blues_among(chart: Chart, sections: Sequence[Section]) -> int:
    """A section of a chart with bars must have twelve, or a double bar for each."""
    starts, bars = [chord.start for chord in chart.chords], [bar.start for bar in chart.bars]
    spans = np.array([section[:2] for section in sections])
    moments = spans[:, :1] + np.diff(spans) * (np.arange(12) + 0.2) / 12
    if bars:
        moments = moments[np.isin(np.diff(np.searchsorted(bars, spans)), (11, 12, 13, 24)).ravel()]
    codes = np.array([encode(chord.label) for chord in chart.chords])
    return sum(map(is_blues, codes[np.searchsorted(starts, moments, "right") - 1]))
