"""Whatever the file, the result is a sound chart or a plain error."""

import json
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from ritornello.music.harte import pitches
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import read_charts
from ritornello.segmentation.readers.headings import sections_from_headings

WORDS = """
    C Am7 G/B H N.C. Qx7 a Sol Fis /E | |: :| % %% . / - ( ) [ ] x2 x0 1. 2. 0 1.5 -3 1e9 0:04 3/4 , ; : "
    [C] [Chorus] Verse Chorus: {soc} {eoc} {chorus} {sog} {eog} {ns} {start_of_abc} {end_of_abc} {flow:V1,C}
    D.C. Fine Coda Capo Key: Chords: Order: repeat words start end chord bar beat duration silence
"""
FIELDS = "annotations namespace data chord chords sections time duration start end value label"
PIECES = [*WORDS.split(), " ", "\t", "\n", "\n", "\n\n", "# metre: 3/4"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " ", "\n"])).map("".join), max_size=40)
KEYS = st.sampled_from(FIELDS.split())
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1.5, -1, 1e300, "C", "chord", "segment_open", ""]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
)


def check(text):
    try:
        results = read_charts(text.encode())
    except RitornelloError:
        return
    for chart in filter(lambda result: isinstance(result, Chart), results):
        for spans in filter(None, [chart.chords, sections_from_headings(chart)]):
            assert (spans[0].start, spans[-1].end) == (chart.chords[0].start, chart.chords[-1].end)
            assert all(span.start < span.end for span in spans)
            assert all(span.end == after.start for span, after in pairwise(spans))
        assert all(chord.label in ("N", "X") or pitches(chord.label) for chord in chart.chords)


@settings(max_examples=300)
@given(TEXTS.map("".join))
def test_any_text(text):
    check(text)


@settings(max_examples=100)
@given(JSON.map(json.dumps))
def test_any_json(text):
    check(text)
