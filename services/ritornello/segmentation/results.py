"""A chart and its sections as the contract's Segmentation."""

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import zip_longest
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ritornello.music.harte import pitches
from ritornello.runtime import messages
from ritornello.segmentation.chart import Analysis, Chart, Section
from ritornello.segmentation.harmony import key_finding
from ritornello.segmentation.readers.headings import opening_line, own_heading
from ritornello.v1 import segmentation_pb2 as pb

if TYPE_CHECKING:
    from ritornello.segmentation.audio.following.timing import Stretch
    from ritornello.segmentation.bar_details import Details

START = itemgetter(0)


class Answer(NamedTuple):
    chart: Chart
    analysis: Analysis
    stretches: Sequence["Stretch"] = ()
    """How the page was followed through a recording."""
    samples: np.ndarray | None = None


def describe(result: pb.Segmentation, request: pb.SegmentRequest, answer: Answer) -> None:
    chart, analysis, *_ = answer
    result.name, result.style, result.method = messages.name(request.file), analysis.style, analysis.method
    result.form = analysis.form
    if analysis.form_confidence:
        result.form_confidence = round(min(analysis.form_confidence, 0.99), 3)
    result.unit, result.title, result.format = chart.unit, chart.title, chart.format
    result.capo, result.transposition, result.chords_inferred = chart.capo, chart.transposition, chart.inferred
    result.metre = chart.metre
    result.sheet_line, result.sheet = chart.sheet
    result.warnings.extend(messages.problem(warning, request.file.name) for warning in chart.warnings)
    _add_chords(result, chart, request.details)
    _add_keys(result, chart, analysis.style == "classical", request.roman)
    for bar, details in zip_longest(chart.bars, _details(answer) if request.details else ()):
        result.bars.add(start=bar.start, number=bar.number, details=details and details._asdict())
    for start, end, since, until, sure in answer.stretches:
        result.timings.add(start=start, end=end, since=since, until=until, doubtful=not sure)
    for section in analysis.sections:
        _add_section(result, chart, section)
    for theme in analysis.themes:
        _add_bars(result.themes.add(**theme._asdict()), chart)


def _details(answer: Answer) -> list["Details"]:
    from ritornello.segmentation import bar_details

    chart, samples = answer.chart, answer.samples
    return bar_details.of_score(chart) if samples is None else bar_details.of_sound(chart, samples)


def _add_chords(result: pb.Segmentation, chart: Chart, with_lines: bool) -> None:
    add = result.chords.add
    for start, end, label, typed, _ in chart.chords:
        if typed and typed != label:
            add(start=start, end=end, label=label, typed=typed)
        else:
            add(start=start, end=end, label=label)
    for added, chord in zip(result.chords, chart.chords if with_lines and chart.sheet[1] else (), strict=False):
        added.line = chord.line
    for label in {chord.label for chord in chart.chords}:
        if own := _pitches(label):
            result.pitches[label].MergeFrom(own)


@functools.lru_cache(maxsize=1024)
def _pitches(label: str) -> pb.Pitches | None:
    own = pitches(label)
    return pb.Pitches(root=own.root, bass=own.bass, notes=sorted(own.notes)) if own else None


def _add_keys(result: pb.Segmentation, chart: Chart, modulates: bool, numerals: bool) -> None:
    if not (key := key_finding.find_key(chart)):
        return
    result.key = str(key.transposed(shift := chart.capo + chart.transposition))
    plan = key_finding.key_plan(chart) if modulates else []
    for span in plan:
        result.keys.add(start=span.start, end=span.end, key=str(span.key.transposed(shift)))
    if numerals:
        from ritornello.segmentation.harmony import roman

        for chord, numeral in zip(result.chords, roman.numerals(chart.chords, plan or key), strict=True):
            chord.roman = numeral


def _add_section(result: pb.Segmentation, chart: Chart, section: Section) -> None:
    added = result.sections.add(**section._replace(confidence=round(section.confidence, 3))._asdict())
    _add_bars(added, chart)
    if line := opening_line(chart, section.start):
        added.line = line
    if heading := own_heading(chart, section.start):
        added.heading = heading


def _add_bars(span: pb.Section | pb.Theme, chart: Chart) -> None:
    if chart.bars:
        span.first_bar = chart.bars[max(bisect_right(chart.bars, span.start, key=START) - 1, 0)].number
        span.last_bar = chart.bars[max(bisect_left(chart.bars, span.end, key=START) - 1, 0)].number
