"""A chart and its sections as the contract's Segmentation."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

from ritornello.music.harte import pitches
from ritornello.runtime import messages
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.harmony import key_finding
from ritornello.segmentation.readers.headings import opening_line, own_heading
from ritornello.segmentation.segmenter import Way
from ritornello.v1 import segmentation_pb2 as pb

START = itemgetter(0)


def describe(
    result: pb.Segmentation, request: pb.SegmentRequest, way: Way, chart: Chart, sections: Sequence[Section]
) -> None:
    result.name, result.style, result.method = messages.name(request.file), way.style, way.method
    result.unit, result.title, result.format = chart.unit, chart.title, chart.format
    result.capo, result.chords_inferred = chart.capo, chart.inferred
    result.warnings.extend(messages.problem(warning, request.file.name) for warning in chart.warnings)
    _add_chords(result, chart)
    _add_keys(result, chart, way.style == "classical", request.roman)
    for bar in chart.bars:
        result.bars.add(start=bar.start, number=bar.number)
    for section in sections:
        _add_section(result, chart, section)


def _add_chords(result: pb.Segmentation, chart: Chart) -> None:
    add = result.chords.add
    for start, end, label, typed, _ in chart.chords:
        if typed and typed != label:
            add(start=start, end=end, label=label, typed=typed)
        else:
            add(start=start, end=end, label=label)
    for label in {chord.label for chord in chart.chords}:
        if chord := pitches(label):
            result.pitches[label].MergeFrom(pb.Pitches(root=chord.root, bass=chord.bass, notes=sorted(chord.notes)))


def _add_keys(result: pb.Segmentation, chart: Chart, modulates: bool, numerals: bool) -> None:
    if not (key := key_finding.find_key(chart)):
        return
    result.key = str(key.transposed(chart.capo))
    plan = key_finding.key_plan(chart) if modulates else []
    for span in plan:
        result.keys.add(start=span.start, end=span.end, key=str(span.key.transposed(chart.capo)))
    if numerals:
        from ritornello.segmentation.harmony import roman

        for chord, numeral in zip(result.chords, roman.numerals(chart.chords, plan or key), strict=True):
            chord.roman = numeral


def _add_section(result: pb.Segmentation, chart: Chart, section: Section) -> None:
    added = result.sections.add(**section._replace(confidence=round(section.confidence, 3))._asdict())
    if chart.bars:
        added.first_bar = chart.bars[max(bisect_right(chart.bars, section.start, key=START) - 1, 0)].number
        added.last_bar = chart.bars[max(bisect_left(chart.bars, section.end, key=START) - 1, 0)].number
    if line := opening_line(chart, section.start):
        added.line = line
    if heading := own_heading(chart, section.start):
        added.heading = heading
