"""What looks like chords is read or reported, and nothing else is taken for them. All the lyrics are made up."""

import json

import pytest

from ritornello.music.chord_spellings import to_harte
from ritornello.runtime.errors import RitornelloError

OPENSONG = """<?xml version="1.0"?>
<song>
<title>The Mill</title>
<presentation>V1 C V2 C</presentation>
<lyrics>{}
[C]
.F    C
 Carry me home</lyrics>
</song>"""
CHARTS = {
    "a fingering": ("C  G  Am (X02210)", "C G Am"),
    "a fingering first": ("Am (x02210)  G  C\nF x33211 G 3-2-0-0-0-3 D", "Am G C F G D"),
    "fingerings over words": ("C (x32010)  G (320003)\nDown by the mill\n\nF\nwe wait", "C G F"),
    "a fingering in a stanza": ("C\nD (xx0232)\nG", "C D G"),
    "a fingering after words": ("C G\nDown by the mill (x02210)", "C G"),
    "a remark in a bar": ("| C | G |\n| F | G drums stop here and the band comes in | C | C |", "C G F G C C"),
    "words that spell chords in a remark": ("| F | G then a long fill as we go | C |", "F G C"),
    "a remark after chords": ("C G\nAm F the whole band comes in here", "C G Am F"),
    "unknown chords": ("| C | G |\nX X X X X X X X\n| F | C |", "C G X X X X X X X X F C"),
    "lyrics in do re mi": ("Do Sol\nMi fa cantare\nLam Fa\nLa la la la", "C G Am F"),
    "a sung vowel": ("C G\nA a a a\nF C\nEm em em", "C G F C"),
    "chords that a phone typed": ("C g am f\nA a d e", "C G Am F A A D E"),
    "opensong": (OPENSONG.format("[V1]\n.C  G\n Down by\n[V2]\n.Am G\n Up on"), "C G F C Am G F C"),
    "opensong's numbered verses": (OPENSONG.format("[V]\n.C  G\n1Down by\n2Up on"), "C G F C C G F C"),
    "a saved page": ("<html><body><p>A B C</p>\n<pre><b>C</b> G\nDown by the mill</pre><a>D E</a>", "C G"),
    "transposed": ("{transpose: 2}\n[C]Down by the [G/B]mill", "D A/C#"),
    "a chorus taken up a step": (
        "{soc}\n[C]Carry me [F]home\n{eoc}\n{transpose: +1f}\n{chorus}\n{transpose}\n[C]Home",
        "C F Db Gb C",
    ),
    "nashville numbers": ("Key: G\n1 4 5 1\n6m 4 1 5", "G C D G Em C G D"),
    "numbers with more to them": (
        "Key of F\nVerse 1: | 1 5/7 | 2m7 b7 | x2\n57 4maj7",
        "F C/E Gm7 Eb " * 2 + "C7 Bbmaj7",
    ),
    "numbers in the words": ("{key: D}\n[1]Down by the [6m]mill at [5]4", "D Bm A"),
    "numerals": ("Key: A\nI IV V7 vi\nI am by the mill", "A D E7 F#m"),
    "recalled chords": (
        "{sov}\n[C]Down [G]by [Am]the [F]mill\n{eov}\n{sov}\n[^]Up [^]on [E7]the [^]hill\n{eov}",
        "C G Am F C G E7 F",
    ),
    "a strum line": ("{sog}\n|: C . . . | G . . . :|\n|:S dn up dn up | dn up dn up :|\n{eog}", "C G C G"),
    "a section in braces": ("{title: Mill}\n{Intro: D A}\n[C]Down", "D A C"),
}


@pytest.mark.parametrize(("text", "expected"), CHARTS.values(), ids=CHARTS)
def test_the_chords_are_those_meant(read, text, expected):
    chart = read(text)
    assert [chord.label for chord in chart.chords] == [to_harte(typed) for typed in expected.split()]
    assert not chart.warnings


def test_chords_that_share_a_cell_of_a_grid(read):
    assert [chord.start for chord in read("{start_of_grid}\n| C~G . F . |\n{end_of_grid}").chords] == [0, 0.5, 2]


@pytest.mark.parametrize(
    "line", ["here the band plays over G D Em C until it all dies away", "Notes: G D Em C", "{x_notes: G D Em C}"]
)
def test_chords_that_are_not_read_are_reported(read, line):
    chart = read(f"{{title: Mill}}\nC G\nDown by the mill\n{line}")
    assert [(warning.code, warning.place.line) for warning in chart.warnings] == [("unread_chords", 4)]


def test_a_stanza_that_the_order_leaves_out_is_reported(read):
    chart = read("Order: Verse, Verse\n\nVerse: C G\n\nBridge: Am F")
    assert [(warning.code, warning.place.line) for warning in chart.warnings] == [("order", 5)]


@pytest.mark.parametrize(
    "events",
    [
        [{"start_time": 0, "end_time": 2.5, "chord": "C:maj"}, {"start_time": 2.5, "end_time": 4, "chord": "G"}],
        [{"startMs": 0, "endMs": 2500, "name": "C"}, {"startMs": 2500, "endMs": 4000, "name": "G"}],
        [{"onset": "0:00", "duration": 2.5, "symbol": "C"}, {"onset": "0:02.5", "duration": 1.5, "symbol": "G"}],
        [{"duration": 2.5, "chord": "C"}, {"duration": 1.5, "chord": "G"}],
    ],
)
def test_times_in_json_by_any_usual_name(read, events):
    chart = read(json.dumps(events))
    assert (chart.unit, [chord[:3] for chord in chart.chords]) == ("seconds", [(0, 2.5, "C:maj"), (2.5, 4, "G:maj")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 4 5 1\n6m 4 1 5", "Key: G"),
        ('<?xml version="1.0"?>\n<tune>\nC G Am F\n</tune>', "XML"),
        ('\\version "2.24"\n\\chordmode {\nc g a:m f\n}', "LilyPond"),
        ("**kern\t**mxhm\nC\tG\nF\tC", "Humdrum"),
    ],
)
def test_what_would_be_half_read_is_refused(read, text, cause):
    with pytest.raises(RitornelloError, match=cause):
        read(text)
