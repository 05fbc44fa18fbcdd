import dataclasses
import itertools
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.music.sections import SONG_LABELS
from ritornello.segmentation import methods
from ritornello.segmentation.chart import Bar, Chart, Chord
from ritornello.segmentation.evaluation.corpus import in_split, read_corpus
from ritornello.segmentation.evaluation.input_forms import viewed
from ritornello.segmentation.evaluation.scoring import score
from ritornello.segmentation.readers import chart_from_rows, read_charts

SHARPS = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
FLATS = ["B#", "Db", "Ebb", "Eb", "Fb", "E#", "Gb", "G", "Ab", "Bbb", "Bb", "Cb"]
chords = st.tuples(
    st.integers(0, 11),
    st.sampled_from(["maj", "min", "7", "dim7", "aug", "maj/3", "N"]),
    st.sampled_from([0.01, 0.5, 1, 2, 2, 3.37, 8]),
)
progressions = st.builds(
    lambda a, b: a + a + b + a, st.lists(chords, min_size=1, max_size=9), st.lists(chords, max_size=9)
)
units = st.sampled_from(["seconds", "beats", "positions"])


def played(progression, unit="seconds", names=SHARPS, up=0, origin=0.0):
    lengths = [1 if unit == "positions" else length for *_, length in progression]
    edges = [origin + time for time in itertools.accumulate(lengths, initial=0)]
    labels = ["N" if kind == "N" else f"{names[(root + up) % 12]}:{kind}" for root, kind, _ in progression]
    return Chart(tuple(map(Chord, edges, edges[1:], labels)), unit)


def assert_tiles(sections, chart):
    assert (sections[0].start, sections[-1].end) == (chart.chords[0].start, chart.chords[-1].end)
    assert all(before.end == after.start for before, after in itertools.pairwise(sections))
    assert all(s.start < s.end and s.label in SONG_LABELS and s.letter and 0 <= s.confidence <= 1 for s in sections)


def test_a_plain_song_gets_its_form(default, song, chart):
    assert [list(section[:4]) for section in default.segment([chart])[0]] == song["sections"]


@pytest.mark.parametrize(("unit", "scale"), [("beats", 2), ("quarters", 1.5), ("seconds", 1000)])
def test_other_units_give_the_same_form(default, song, unit, scale):
    chart = chart_from_rows([(start * scale, end * scale, label) for start, end, label in song["chords"]], unit)
    found = [(section.start / scale, section.label) for section in default.segment([chart])[0]]
    assert found == [(start, label) for start, _, label, _ in song["sections"]]


def test_a_row_for_each_frame_is_as_good_as_the_changes(default, song):
    frames = [(start + i / 8, start + (i + 1) / 8, label) for start, _, label in song["chords"] for i in range(16)]
    runs = [list(run) for _, run in itertools.groupby(song["chords"], lambda row: row[2])]
    changes = [(run[0][0], run[-1][1], run[0][2]) for run in runs]
    sampled, merged = default.segment([chart_from_rows(frames), chart_from_rows(changes)])
    assert sampled == merged
    assert 8 in [section.start for section in merged], "the verse starts inside a held chord"


@given(progressions, units, st.integers(0, 11))
def test_key_and_spelling_change_nothing(default, progression, unit, up):
    first, second = default.segment([played(progression, unit), played(progression, unit, FLATS, up)])
    assert first == second


@given(progressions, st.sampled_from([0.1, 7.333, 86_400.25]))
def test_a_shift_in_time_moves_the_sections_with_it(default, progression, shift):
    first, second = default.segment([played(progression), played(progression, origin=shift)])
    assert [section[2:] for section in first] == [section[2:] for section in second]
    assert [section.start + shift for section in first] == pytest.approx(
        [section.start for section in second], abs=1e-6
    )


@pytest.mark.parametrize("name", methods.METHODS)
def test_every_method_covers_any_chords(name):
    method = methods.load(name)

    @given(st.lists(chords, min_size=1, max_size=4) | progressions, units)
    def covers(progression, unit):
        chart = played(progression, unit, origin=3)
        assert_tiles(method.segment([chart])[0], chart)

    covers()


@pytest.mark.parametrize("lengths", [[1e-9] * 9, [1e12, 1, 1, 1e12], [2, 2, 1e-7, 2, 5000, 2], [1e300, 1e300]])
def test_absurd_lengths_are_covered(default, lengths):
    chart = played([(5 * place, "maj", length) for place, length in enumerate(lengths)])
    assert_tiles(default.segment([chart])[0], chart)


def test_one_chord_is_one_section_however_it_is_cut(default):
    rows, whole = default.segment([played([(4, "min", 2)] * 64), played([(4, "min", 128)])])
    assert rows == whole
    assert [section[:2] for section in whole] == [(0, 128)]


def test_silence_is_one_section(default):
    assert [section[:3] for section in default.segment([played([(0, "N", 30)])])[0]] == [(0, 30, "other")]


def test_sections_start_on_bar_lines(default, song):
    pushed = chart_from_rows(
        [(max(2 * start - 1, 0), 2 * end - 1, label) for start, end, label in song["chords"]], "quarters"
    )
    chart = dataclasses.replace(pushed, bars=tuple(Bar(4 * bar, bar + 1) for bar in range(len(song["chords"]))))
    starts = [section.start for section in default.segment([chart])[0]]
    assert len(starts) > 4
    assert all(start % 4 == 0 for start in starts)


def test_sections_of_a_sheet_start_with_a_line(default, song):
    words = [f"[{label}]la" for *_, label in song["chords"]]
    (chart,) = read_charts("\n".join(" ".join(words[at : at + 3]) for at in range(0, len(words), 3)).encode())
    starts = [section.start for section in default.segment([chart])[0]]
    assert len(starts) > 4
    assert all(start % 3 == 0 for start in starts)


def test_a_very_long_piece_takes_little_memory(default, song):
    labels = [label for *_, label in song["chords"]] * 100
    chart = chart_from_rows([(2 * bar, 2 * bar + 2, label) for bar, label in enumerate(labels)])
    tracemalloc.start()
    (sections,) = default.segment([chart])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_tiles(sections, chart)
    assert 400 < len(sections) < 1300
    assert peak < 40e6


def test_songs_in_a_batch_do_not_affect_each_other(default):
    draw = random.Random(1)
    charts = [played([(draw.randrange(12), "maj", 2) for _ in range(count)]) for count in (3, 700, 90)]
    assert default.segment(charts) == [default.segment([chart])[0] for chart in charts]


def test_accuracy_on_billboard(default, shared_data):
    pieces = [
        viewed(piece, "bars") for piece in in_split(read_corpus([shared_data / "songs/billboard.jsonl"]).pieces, "val")
    ]
    scores = score(zip(pieces, default.segment([piece.chart for piece in pieces]), strict=True))
    assert scores["pairwise_f"] > 0.72
    assert scores["boundary_f"] > 0.70
    assert scores["calibration_error"] < 0.08
