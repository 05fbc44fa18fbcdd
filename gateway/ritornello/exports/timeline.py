"""The timeline picture: sections, the roots of the chords, and on request where the piece repeats itself."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL import Image, ImageOps

from ritornello.exports.colours import INK, section_colour
from ritornello.exports.drawing import Box, Picture, Raster, Shape, Text, text_width
from ritornello.music.sections import form_name
from ritornello.runtime.partial import notice
from ritornello.v1.segmentation_pb2 import Segmentation

WIDTH, LEFT, SPAN = 1000, 56, 912
BAND_TOP, BAND_HEIGHT, THEME_HEIGHT, ROOT_HEIGHT = 84, 56, 20, 12
SHORT_NAMES = {"first theme": "1st", "transition": "tr.", "second theme": "2nd", "closing": "cl."}
FAINT, PALE, MINOR, DEEP = "#6b7280", "#f1f2f5", "#8a9cc4", "#23407a"
MATRIX_CELLS = 456
CONTEXT_CHORDS = 6
"""The matrix compares stretches of about this many chords."""


def lay_out(result: Segmentation, matrix: bool) -> Picture:
    title = result.title or result.name or "Sections"
    roots = _roots(result)
    roots_top = BAND_TOP + BAND_HEIGHT + 10 + (THEME_HEIGHT + 4) * bool(result.themes)
    axis_top = roots_top + ROOT_HEIGHT * len(roots) + 4
    shapes: list[Shape] = [
        Text(LEFT, 34, _fitted(title, 22, SPAN), 22, INK),
        Text(LEFT, 60, _summary(result), 13, FAINT),
        *_band(result),
        *_themes(result),
        *_root_rows(result, roots, roots_top),
        *_axis(result, axis_top),
    ]
    shapes += _legend(result, axis_top + 44)
    if incomplete := notice(result):
        shapes.append(Text(LEFT, shapes[-1].y + 28, _fitted(incomplete, 13, SPAN), 13, INK))
    bottom = round(shapes[-1].y) + 28
    if matrix:
        shapes += _matrix(result, bottom)
        bottom += SPAN + 44
    return Picture(WIDTH, bottom, title, shapes)


def repetition(result: Segmentation) -> np.ndarray:
    """How alike the chords around each two moments are, from 0 to 1. Its size does not grow with the piece."""
    notes = np.zeros((MATRIX_CELLS, 12))
    for cell, label in enumerate(_sampled(result, MATRIX_CELLS)):
        if label in result.pitches:
            notes[cell, list(result.pitches[label].notes)] = 1
    notes /= np.maximum(np.linalg.norm(notes, axis=1, keepdims=True), 1)
    reach = min(max(round(CONTEXT_CHORDS / 2 * MATRIX_CELLS / len(result.chords)), 2), MATRIX_CELLS // 16)
    alike = np.pad((notes @ notes.T) ** 2, reach)
    inside = np.pad(np.ones((MATRIX_CELLS, MATRIX_CELLS)), reach)
    windows = [(slice(shift, shift + MATRIX_CELLS),) * 2 for shift in range(2 * reach + 1)]
    return np.asarray(sum(alike[window] for window in windows) / sum(inside[window] for window in windows))


def _x(result: Segmentation, time: float) -> float:
    start, end = result.chords[0].start, result.chords[-1].end
    return LEFT + SPAN * (time - start) / (end - start)


def _sampled(result: Segmentation, count: int) -> list[str]:
    """The labels at evenly spaced moments."""
    ends = np.array([chord.end for chord in result.chords])
    moments = np.linspace(result.chords[0].start, ends[-1], 2 * count + 1)[1::2]
    return [result.chords[at].label for at in np.searchsorted(ends, moments).tolist()]


def _summary(result: Segmentation) -> str:
    end = result.chords[-1].end
    length = {"seconds": _clock(end), "positions": f"{len(result.chords):,} chords"}
    facts = [
        result.form and form_name(result.form),
        result.key,
        f"capo {result.capo}" if result.capo else "",
        f"{len(result.bars):,} bars" if result.bars else length.get(result.unit, f"{end:g} {result.unit}"),
        f"{len(result.sections):,} section{'s' * (len(result.sections) != 1)}",
    ]
    return "  ·  ".join(filter(None, facts))


def _band(result: Segmentation) -> Iterator[Shape]:
    for section in result.sections:
        left, right = _x(result, section.start), _x(result, section.end)
        width, middle, name = right - left, (left + right) / 2, section.name or section.label.replace("other", "")
        gap, tip = min(1, width / 8), f"{name} {section.letter}".strip()
        yield Box(
            left + gap,
            BAND_TOP,
            width - 2 * gap,
            BAND_HEIGHT,
            section_colour(section.label, section.letter),
            4 * gap,
            tip,
        )
        size = next((size for size in (13, 11, 9) if name and text_width(name, size) < width - 4), 0)
        if text_width(section.letter, 16) < width - 2:
            yield Text(middle, BAND_TOP + (19 if size else BAND_HEIGHT / 2), section.letter, 16, INK, "middle")
        if size:
            yield Text(middle, BAND_TOP + 39, name, size, INK, "middle")


def _themes(result: Segmentation) -> Iterator[Shape]:
    top = BAND_TOP + BAND_HEIGHT + 4
    for theme in result.themes:
        left, right = _x(result, theme.start), _x(result, theme.end)
        yield Box(left + 0.5, top, max(right - left - 1, 0), THEME_HEIGHT, PALE, 3, theme.label)
        names = (theme.label, SHORT_NAMES.get(theme.label, ""))
        if name := next((name for name in names if text_width(name, 11) < right - left - 3), ""):
            yield Text((left + right) / 2, top + THEME_HEIGHT / 2, name, 11, INK, "middle")


def _roots(result: Segmentation) -> dict[int, str]:
    """The name of each root that is used, from the top row down to the first chord's."""
    labels = dict.fromkeys(chord.label for chord in result.chords if chord.label in result.pitches)
    names = {result.pitches[label].root: label.split(":")[0] for label in reversed(labels)}
    lowest = next((result.pitches[label].root for label in labels), 0)
    return dict(sorted(names.items(), key=lambda root: (root[0] - lowest) % 12, reverse=True))


def _root_rows(result: Segmentation, roots: dict[int, str], top: int) -> Iterator[Shape]:
    tops = {root: top + row * ROOT_HEIGHT for row, root in enumerate(roots)}
    for root, name in roots.items():
        yield Box(LEFT, tops[root], SPAN, ROOT_HEIGHT - 2, PALE)
        yield Text(LEFT - 8, tops[root] + ROOT_HEIGHT / 2 - 1, name[:4], 10, FAINT, "end")
    x = LEFT
    for label, run in groupby(_sampled(result, SPAN)):
        width = len(list(run))
        if label in result.pitches:
            root = result.pitches[label].root
            minor = {(root + 3) % 12} == {(root + 3) % 12, (root + 4) % 12} & set(result.pitches[label].notes)
            yield Box(x, tops[root], width, ROOT_HEIGHT - 2, MINOR if minor else DEEP, tip=label)
        x += width


def _axis(result: Segmentation, top: int) -> Iterator[Shape]:
    if in_bars := bool(result.bars) and result.unit != "seconds":
        ticks = [(bar.start, str(bar.number)) for bar in result.bars[:: _step(len(result.bars), (1, 2, 4, 8))]]
    else:
        start, end = result.chords[0].start, result.chords[-1].end
        timed = result.unit == "seconds"
        step = _step(end - start, (1, 2, 5, 10, 15, 30, 60) if timed else (1, 2, 4, 8))
        times = range(math.ceil(start / step) * step, math.floor(end) + 1, step)
        ticks = [(time, _clock(time) if timed else str(time)) for time in times]
    for time, name in ticks:
        yield Box(_x(result, time) - 0.5, top, 1, 5, FAINT)
        yield Text(_x(result, time), top + 15, name, 11, FAINT, "middle")
    if in_bars:
        yield Text(LEFT - 14, top + 15, "bar", 11, FAINT, "end")


def _legend(result: Segmentation, y: int) -> Iterator[Shape]:
    labels = dict.fromkeys(section.label for section in result.sections if section.label != "other")
    entries = [(label, section_colour(label)) for label in labels] + [
        ("minor or diminished chord", MINOR),
        ("other chord", DEEP),
    ]
    x: float = LEFT
    for name, colour in entries:
        width = text_width(name, 12) + 34
        if x + width > LEFT + SPAN:
            x, y = LEFT, y + 20
        yield Box(x, y - 6, 12, 12, colour, 3)
        yield Text(x + 18, y, name, 12, INK)
        x += width


def _matrix(result: Segmentation, top: int) -> Iterator[Shape]:
    shades = Image.fromarray((255 * repetition(result).clip(0, 1) ** 3).astype(np.uint8))
    yield Raster(LEFT, top, SPAN, ImageOps.colorize(shades, "#fafbfd", DEEP, mid="#a9bde3"))
    for section in result.sections:
        start, end = _x(result, section.start) - LEFT, _x(result, section.end) - LEFT
        yield Box(LEFT - 14, top + start, 10, end - start, section_colour(section.label, section.letter))
        yield Box(LEFT + start, top - 12, end - start, 8, section_colour(section.label, section.letter))
        if end - start > 14:
            yield Text(LEFT - 20, top + (start + end) / 2, section.letter, 12, INK, "end")
            yield Box(LEFT + start - 0.25, top - 12, 0.5, SPAN + 12, FAINT)
            yield Box(LEFT - 14, top + start - 0.25, SPAN + 14, 0.5, FAINT)
    yield Text(LEFT, top + SPAN + 20, "A dark diagonal is a passage whose chords come again.", 12, FAINT)


def _step(length: float, steps: tuple[int, ...]) -> int:
    """The first step, or doubling of the last, that gives at most 16 ticks."""
    return next((step for step in steps if length <= 16 * step), 0) or 2 * _step(length / 2, steps[-1:])


def _clock(seconds: float) -> str:
    minutes, rest = divmod(abs(round(seconds)), 60)
    return f"{'-' * (seconds < 0)}{minutes}:{rest:02}"


def _fitted(text: str, size: int, width: float) -> str:
    text = " ".join(text[:200].split())
    while text_width(text, size) > width:
        text = text[:-5] + "..."
    return text
