"""`segment FILE` with no options: the style, the form and the sections of what musicians own."""

import json

import pytest

from ritornello.api import File, Ritornello, export

VERSES = [
    "[G]I left a lamp on [C]in the hall\n[G]And never saw the [D]morning call\n[G]The kettle sang its [C]little tune\n"
    "[G]Beneath a [D]thin and [G]tired moon\n",
    "[G]The winter came with [C]heavy feet\n[G]And laid its coat a[D]long the street\n[G]I counted every "
    "[C]empty chair\n[G]And swept the [D]ashes [G]from the stair\n",
    "[G]Now April knocks up[C]on the door\n[G]With daffodils and [D]little more\n[G]I tie my boots and "
    "[C]lift the latch\n[G]And leave the [D]swallows [G]in the thatch\n",
]
CHORUS = "[C]Row me home, [G]row me home\n[Am]Over the water and [D]over the foam\n"
CHORUS += "[C]Row me home, [Em]row me home\n[C]Row [D]me [G]home\n"
A, B = "| Cmaj7 | Am7 | Dm7 | G7 | Em7 | A7 | Dm7 G7 | C6 |\n", "| Gm7 | C7 | Fmaj7 | Fmaj7 | Am7 | D7 | Dm7 | G7 |\n"
BLUES = "| E7 | A7 | E7 | E7 |\n| A7 | A7 | E7 | E7 |\n| B7 | A7 | E7 | B7 |\n"


@pytest.fixture(scope="module")
def segment():
    ritornello = Ritornello()
    return lambda text, **options: ritornello.segment(File(text=text), **options)


def labels(result):
    return [section.label for section in result.sections]


def test_a_chorus_that_is_typed_once_is_found(segment):
    assert labels(segment("\n".join([VERSES[0], CHORUS, *VERSES[1:]]))) == ["verse", "chorus", "verse", "verse"]


def test_a_sheet_needs_no_blank_lines(segment):
    assert labels(segment("".join([VERSES[0], CHORUS, VERSES[1], CHORUS]))) == ["verse", "chorus"] * 2


def test_a_strophic_song_gets_no_chorus(segment):
    result = segment("\n".join(VERSES))
    assert (labels(result), result.form) == (["verse"] * 3, "strophic")


def test_one_heading_is_kept_and_teaches_the_rest(segment):
    sheet = "\n".join([VERSES[0], f"Bridge:\n{CHORUS}", VERSES[1], CHORUS])
    assert labels(segment(sheet)) == ["verse", "bridge"] * 2
    assert labels(segment(sheet, use_headings=False)) == ["verse", "chorus"] * 2


def test_a_sheet_comes_back_with_its_headings_and_all_its_words(segment):
    chart = export(segment("\n".join([VERSES[0], CHORUS, VERSES[1]])), "chart").decode()
    assert [line for line in chart.splitlines() if line.startswith("{")] == [
        f"{{comment: {name}}}" for name in ("Verse 1", "Chorus", "Verse 2")
    ]
    assert CHORUS in chart


@pytest.mark.parametrize(("chart", "form", "letters"), [(A + A + B + A, "AABA", "AABA"), (BLUES, "12-bar blues", "A")])
def test_a_tune_gets_letters_and_no_pop_names(segment, chart, form, letters):
    result = segment(chart)
    assert (result.form, "".join(each.letter for each in result.sections)) == (form, letters)
    assert set(labels(result)) == {"other"}
    assert set(labels(segment(chart, style="pop"))) != {"other"}


@pytest.mark.parametrize(
    "chart", [BLUES.replace("7", ""), f"Slow blues\n{BLUES}", BLUES.replace("|", "")], ids=["triads", "title", "list"]
)
def test_a_blues_that_is_typed_once_with_a_count_gets_letters(segment, chart):
    assert [(each.label, each.letter) for each in segment(f"{chart}x3").sections] == [("other", "A")] * 3


def test_a_pop_song_in_bare_bars_has_verses_and_choruses(cli, examples):
    result = json.loads(cli("segment", examples / "song/chords.txt", "--no-use-headings", "--format", "json").stdout)
    assert {"verse", "chorus"} <= {section["label"] for section in result["sections"]}


def test_a_sonata_is_known_for_one_and_has_its_themes(segment, examples):
    result = segment((examples / "k545/chords.txt").read_text(encoding="utf-8"))
    assert (result.style, result.form) == ("classical", "sonata")
    assert labels(result) == ["exposition", "development", "recapitulation"]
    second = [theme.first_bar for theme in result.themes if theme.label == "second theme"]
    assert len(second) == 2
    assert second[0] == pytest.approx(13, abs=2)
    assert b"second theme" in export(result, "csv")
