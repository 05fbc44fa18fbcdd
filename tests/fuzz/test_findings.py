"""Inputs that once crashed a parser, or took time out of all proportion to their size."""

import json

import pytest
from fuzz_targets import SEEDS, check_segments
from reading import movements_of

from ritornello.alignment.readers.sentences import split
from ritornello.exports.charts import with_headings
from ritornello.guide.saved import open_guide
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.audio.chroma import read_chroma
from ritornello.segmentation.readers import read_charts

TUNE = "X:1\nK:C\n"


def read(text):
    return read_charts(text.encode())


def test_endless_character_reference_in_a_link():
    [chart] = read("irealbook://&#" + "9" * 5000 + ";=A=Swing=C=n=[C |G Z")
    assert [chord.label for chord in chart.chords] == ["C:maj", "G:maj"]


def test_endless_key_field():
    [chart] = read("X:1\nK:D" + "a" * 1_000_000 + '=\n"D"d8|')
    assert chart.key == "D major"


def test_pieces_that_fail_still_count_towards_the_limit_of_a_file():
    with pytest.raises(RitornelloError, match="quarter notes in a file"):
        read((TUNE + '|:z99"^x4000":|\n') * 4000)
    with pytest.raises(RitornelloError, match="quarter notes in a file"):
        read("m1 C: I\n" + "Movement: 2\nm1\nm2 I\n" * 4000)


SONG = "[Verse]\nC G\nUp in the morning\n"
LONG_CHORUS = "[Chorus]\nC G\n" + "sing\n" * 150


@pytest.mark.parametrize("line", ["(" + " " * 200_000 + "la " * 40, "[A]" + "A" * 100_000 + "a"], ids=["(", "[A]"])
def test_endless_line_in_a_typed_chart(line):
    [chart] = read(SONG + line)
    assert [chord.label for chord in chart.chords[:2]] == ["C:maj", "G:maj"]


def test_endless_bar_is_divided_so_that_repeating_it_is_cheap():
    [chart] = read("| C " + ". " * 1000 + "| % |")
    assert len(chart.bars) == 9


@pytest.mark.parametrize(
    "text",
    [
        LONG_CHORUS + "\nRepeat chorus\n" * 400,
        "Order: " + "Chorus, " * 400 + "\n" + LONG_CHORUS,
        "{title: Lark}\n[C]Up\n" + "{start_of_abc}\nK:C\nz|\n{end_of_abc}\n" * 300,
    ],
    ids=["recalled", "ordered", "abc"],
)
def test_lyrics_and_abc_blocks_count_towards_the_limit_of_a_song(text):
    with pytest.raises(RitornelloError, match="over the limit"):
        read(text)


@pytest.mark.parametrize("padding", [b"\0", b"\0\0"])
def test_a_stray_zero_does_not_make_a_chart_utf_16(padding):
    content = b"C G Am F\nUp in the morning\n" * 20 + padding
    headed = with_headings(content, *check_segments(content))
    assert headed.startswith(b"[") and headed.endswith(content[-20:])


def test_headings_for_utf_16_that_is_cut_short():
    content = ("C G Am F\nUp in the morning\n" * 4).encode("utf-16")
    with pytest.raises(RitornelloError, match="cut short"):
        with_headings(content[:-1], *check_segments(content))


def test_bars_of_a_table_are_in_order_when_its_rows_are_not():
    [chart] = read("bar,beat,duration,chord\n2,1,1,G\n1,1,1,C\n3,1,1,F\n")
    assert chart.bars == ((0, 1), (4, 2), (8, 3))


@pytest.mark.parametrize("space", "\xa0\x85\u2003\u2028\u202f\u3000", ids=ascii)
def test_any_space_before_a_full_stop(space):
    assert split(f"It ends. I{space}. It begins.") == split("It ends. I . It begins.")


@pytest.mark.parametrize("text", ["The ſecond movement is slow.", "The FİRST movement.", "It is in ſix movements."])
def test_letters_that_match_ascii_only_when_case_is_ignored(text):
    assert movements_of(text) == [[0]]


@pytest.mark.parametrize("kind", ["section", "part", "key", "bars", "time", "theme", "variation"])
@pytest.mark.parametrize(
    "value", ["", " 2", "verse ²", "²", "verse 0", "verse " + "9" * 5000], ids=lambda value: value[:9]
)
def test_an_odd_fact_in_a_saved_guide_is_refused_or_passed_over(kind, value):
    for seed in sorted((SEEDS / "guide").iterdir()):
        guide = json.loads(seed.read_bytes())
        guide["movements"][0]["alignment"]["sources"][0]["sentences"][0]["facts"] = [{"kind": kind, "value": value}]
        if value[:1].strip() and len(value) < 10:
            assert open_guide(json.dumps(guide).encode()).movements[0].placings
        else:
            with pytest.raises(RitornelloError, match="a fact whose value"):
                open_guide(json.dumps(guide).encode())


@pytest.mark.parametrize("name", ["BeAt", "BEAT", "beat"])
def test_the_columns_of_a_grid_in_any_case(name):
    [chart] = read(f"{name} 1,{name} 2,{name} 3\nC,,G\nF,,C\n")
    assert [chord.start for chord in chart.chords] == [0, 2, 3, 5]


def test_chroma_whose_only_row_is_lost_in_decoding():
    with pytest.raises(RitornelloError, match="no row has them"):
        read_chroma(("0" + ",1.5" * 24 + "x\n").encode())


def test_a_count_that_was_saved_as_a_fraction():
    [chart] = read("Bar 1,Bar 2,Times\nC,G,2.0\n")
    assert len(chart.chords) == 4
