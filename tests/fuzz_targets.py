"""What scripts/fuzz.py fuzzes, and what must hold of each result.

The product is imported inside the functions, so that the fuzzer can first choose what to instrument.
"""

import contextlib
import functools
import io
import logging
import math
import zipfile
import zlib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

SEEDS = Path(__file__).parent / "fuzz" / "seeds"


class Target(NamedTuple):
    check: Callable[[bytes], None]
    packages: str
    """Those that are instrumented."""


class Reraise(logging.Handler):
    """A batch logs a fault and goes on. Here it must come out."""

    def emit(self, record):
        raise record.exc_info[1]


def run(target, data):
    from ritornello.runtime import batches
    from ritornello.runtime.errors import RitornelloError

    batches.log.addHandler(handler := Reraise())
    try:
        with contextlib.suppress(RitornelloError):
            target.check(data)
    finally:
        batches.log.removeHandler(handler)


def one_in(count, data):
    """For checks that are too slow for every input. The same input always gets the same answer."""
    return zlib.crc32(data) % count == 0


@functools.cache
def segmentation_service():
    from ritornello.runtime.cache import Cache
    from ritornello.runtime.settings import Settings
    from ritornello.segmentation.service import SegmentationService

    return SegmentationService(Cache(), Settings())


def check_tiling(spans, chords):
    assert (spans[0].start, spans[-1].end) == (chords[0].start, chords[-1].end)
    assert all(-math.inf < span.start < span.end < math.inf for span in spans)
    assert all(span.end == after.start for span, after in pairwise(spans))


def check_segments(content, **options):
    from ritornello.runtime import json_form
    from ritornello.v1.segmentation_pb2 import SegmentBatchRequest

    request = SegmentBatchRequest(requests=[{"file": {"content": content}, "roman": True, **options}])
    results = segmentation_service().segment_batch(request).results
    found = [result.segmentation for result in results if result.HasField("segmentation")]
    for segmentation in found:
        json_form.to_json(segmentation)
        check_tiling(segmentation.sections, segmentation.chords)
    return found


def chart_file(content):
    from ritornello.music.harte import pitches
    from ritornello.segmentation.chart import Chart
    from ritornello.segmentation.readers import read_charts

    for chart in read_charts(content):
        if isinstance(chart, Chart):
            check_tiling(chart.chords, chart.chords)
            assert all(bar.start < after.start for bar, after in pairwise(chart.bars))
            for label in {chord.label for chord in chart.chords}:
                pitches(label)
    if one_in(32, content):
        options = [{}, {}, {"style": "classical"}, {"use_headings": True}]
        check_segments(content, **options[len(content) % len(options)])


def ireal(music):
    """A song's grid as it is, as a scrambled one, and as a link's fields."""
    chart_file([b"irealbook://T=C=S=Eb-=n=[", b"irealb://T=C==S=C==1r34LbKcu7", b"irealb://"][len(music) % 3] + music)


def chords(data):
    from ritornello.music.chord_dialects import read_together
    from ritornello.music.chord_spellings import to_harte
    from ritornello.music.harte import pitches
    from ritornello.segmentation.harmony import key_finding, roman
    from ritornello.segmentation.readers import chart_from_rows

    typed = data.decode(errors="replace").split("\n")
    for label in filter(None, [*map(to_harte, typed), *(each.label for each in read_together(set(typed)).values())]):
        assert pitches(to_harte(label)) == pitches(label), label
    if one_in(8, data):
        chart = chart_from_rows([(0, 0, each) for each in typed])
        if key := key_finding.find_key(chart):
            roman.numerals(chart.chords, key)


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(name, content)
    return archive.getvalue()


def musicxml(data):
    """Plain, inside a sound archive, and inside one with a damaged byte."""
    if one_in(4, data):
        data = bytearray(zipped("score.xml", data))
        if (checksum := zlib.crc32(data)) % 2:
            data[checksum // 2 % 140 - 100] ^= checksum >> 24
    chart_file(bytes(data))


def midi(data):
    """The lengths of the chunks are put right, or nearly every change would end at the header."""
    header, *tracks = data.split(b"MTrk")
    chunks = [b"MTrk" + len(track[4:]).to_bytes(4) + track[4:] for track in tracks]
    chart_file(data if one_in(8, data) else b"MThd\0\0\0\6\0" + header[9:14] + b"".join(chunks))


def sheet(content):
    from ritornello.exports.charts import with_headings
    from ritornello.segmentation.readers import read_charts

    chart_file(content)
    if one_in(16, content) and (found := check_segments(content)):
        headed = with_headings(content, *found)
        assert len(headed) >= len(content)
        read_charts(headed)


def prose(data):
    from reading import FINDER

    from ritornello.alignment.readers import read_source
    from ritornello.alignment.text.reading import read

    content = zipped("word/document.xml", data) if data.startswith(b"<w:document") else data
    sentences = read_source("", content, sentence_per_line=one_in(16, data)).sentences
    assert sentences and all(sentence.text.strip().encode() for sentence in sentences)
    assert len(FINDER.divide([sentences])[0]) == len(sentences)
    for sentence in sentences:
        read(sentence.text)


def collection(data):
    """The name of a work on the first line, and a book on the rest."""
    from reading import FINDER

    from ritornello.alignment.collection import collect

    name, _, book = data.partition(b"\n")
    passages, _ = collect(
        name.decode(errors="replace"), [("book", book)], finder=FINDER, method="lda" if one_in(16, data) else ""
    )
    assert all(passage.text.strip() and math.isfinite(passage.score) for passage in passages)


def guide(content):
    from ritornello.exports import formats_of
    from ritornello.guide.saved import open_guide

    opened = open_guide(content)
    formats = list(formats_of(type(opened)).values())
    formats[len(content) % len(formats)].write(opened)


def recording(content):
    from ritornello.segmentation.audio.recording import Recording

    rows = Recording(content).chroma.rows
    assert rows.shape[1] == 24 and math.isfinite(rows.sum())


NOTATION = "segmentation.readers segmentation.harmony"
TARGETS = {
    "musicxml": Target(musicxml, NOTATION),
    "abc": Target(chart_file, NOTATION),
    "ireal": Target(ireal, NOTATION),
    "romantext": Target(chart_file, NOTATION),
    "midi": Target(midi, NOTATION),
    "chords": Target(chords, "music"),
    "tables": Target(chart_file, "segmentation.readers"),
    "json": Target(chart_file, "segmentation.readers"),
    "sheets": Target(sheet, "segmentation.readers exports.charts music"),
    "prose": Target(prose, "alignment.readers alignment.text alignment.movements"),
    "collection": Target(collection, "alignment.collection"),
    "guide": Target(guide, "guide exports"),
    "recording": Target(recording, "segmentation.audio runtime.sound"),
}


def seeds(name):
    return [path.read_bytes() for path in sorted((SEEDS / name).iterdir())]
