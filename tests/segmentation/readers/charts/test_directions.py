"""Signs, capos and words that say what to play. All the lyrics are made up."""

import pytest
from stanzas import CHORUS, VERSE, WORDS

from ritornello.segmentation.readers import read_charts

SONG = f"[Verse]\n{VERSE}\n[Chorus]\n{CHORUS}\n"
"""Twelve lines."""
V, C = "C G Am F ", "F C G "

PLAYED = {
    "a segno on its own line": ("| C |\nSegno\n| F |\n| D | D.S.", "C F D F D"),
    "a segno in brackets": ("| C |\n[𝄋]\n| F |\n| D |\nD.S.", "C F D F D"),
    "a segno after a heading": ("| C |\n[Verse] 𝄋\n| F | D.S.", "C F F"),
    "a segno in a heading": ("| C |\n[Verse (Segno)]\n| F | D.S.", "C F F"),
    "a segno before a heading": ("| C |\n𝄋 Verse: | F | D.S.", "C F F"),
    "a segno in a label": ("[C]la\n{soc: Chorus 𝄋}\n[F]la\n{eoc}\n{c: D.S.}", "C F F"),
    "a segno on a recall": ("Chorus: C\nVerse: G\n𝄋 Chorus\nBridge: F\nD.S.", "C G C F C F"),
    "a segno that is sung": ("C\nUn segno di te\nG\nD.C.", "C G C G"),
    "a coda sign on its own line": ("| C |\n𝄋\n| F | To Coda\n| D | D.S. al Coda\n𝄌\n| E |", "C F D F E"),
    "endings in a repeat": ("[Verse]\n|: C |\n1st ending: | F :|\n2nd ending: | G |", "C F C G"),
    "endings alone": ("Intro: D\nVerse: C\n[First ending]\nF\n\n[Second ending]\nG", "D C F C G"),
    "a repeat in German": (f"Refrain\n{CHORUS}\nStrophe\n{VERSE}\nRefrain 2x wiederholen", C + V + C + C),
    "from the top": (f"{SONG}Repeat from the top", (V + C) * 2),
    "from the top after a recall": (f"{SONG}[Chorus]\n\n(Repeat from the top)", (V + C + C) * 2),
    "the last line": (f"{VERSE}Repeat last line", V + "Am F"),
    "the last lines": (f"{VERSE}\n(repeat the last two lines x2)", V * 3),
    "a bend": (f"{VERSE}\ne|--12b14--|\nB|-7b9r7~-|\nG|--7b9 (full)--|\nD|5h7p5-|\n|--12b14--|", V),
    "passing chords in brackets": ("C(G) F (Am)\nDown by the mill", "C G F Am"),
    "a tag": (f"{SONG}F        C\nCarry me over the water", V + C + "F C"),
    "a chorus that trails off": (f"{VERSE}\n{CHORUS}\nCarry me...", V + C + C),
}
WARNED = {
    "typos": (f"{VERSE}Emm Cc\nsing a song", V + "Emm Cc", "unknown_chord", 5),
    "other typos": (f"{VERSE}Bn Asu4\nsing a song", V + "Bn Asu4", "unknown_chord", 5),
    "typos after chords": ("Gmaj7 Dsus Emm Cc\nsing a song", "Gmaj7 Dsus Emm Cc", "unknown_chord", 1),
    "a verse's first chord": (f"{SONG}[Verse 2]\nC\n{WORDS}", V + C + V, "borrowed_chords", 13),
    "a verse's first line": (f"{VERSE * 2}\nC   G\n{WORDS * 2}", V * 4, "borrowed_chords", 10),
    "the first chord of an unnamed verse": (f"{VERSE}\nC\n{WORDS}", V + V, "borrowed_chords", 6),
    "a cue's first chord": (f"{SONG}F\nCarry me over...", V + C + C, "borrowed_chords", 13),
    "a heading and a chord": (f"{SONG}Chorus: F", V + C + C, "borrowed_chords", 13),
    "no segno": ("| C |\n| F | D.S.", "C F C F", "no_segno", 2),
    "no chords": (f"{VERSE}\nNo chords, just the voice\nall alone", V, "no_chords", 6),
    "a lone line": (f"{VERSE}\nAll alone\n\n{CHORUS}", V + C, "no_chords", 6),
    "an empty solo": (f"{SONG}[Solo]\n\n[Chorus]", V + C + C, "no_chords", 13),
    "a solo in tablature": (f"{SONG}[Solo]\ne|--5--7--|", V + C, "no_chords", 13),
    "an odd repeat": (f"{VERSE}Repeat the last two bars", V, "unread_repeat", 5),
    "capo shapes": ("Bb(G) F(D)\nDown by the mill\nGm (Em)\nwe wait", "Bb F Gm", "capo_shapes", 1),
    "a late capo": (f"{SONG}Capo 2\n[Chorus]", V + C + C, "capo", 13),
}


@pytest.mark.parametrize(("text", "expected"), PLAYED.values(), ids=PLAYED)
def test_what_is_understood_is_played(read, text, expected):
    chart = read(text)
    assert ([chord.typed for chord in chart.chords], chart.warnings) == (expected.split(), ())


@pytest.mark.parametrize(("text", "expected", "code", "line"), WARNED.values(), ids=WARNED)
def test_what_is_in_doubt_is_reported(read, text, expected, code, line):
    chart = read(text)
    assert [chord.typed for chord in chart.chords] == expected.split()
    assert {(warning.code, warning.place.line) for warning in chart.warnings} == {(code, line)}


def test_an_ending_is_no_section(read):
    assert read("[Verse]\nC\n1st ending: F\n2nd ending: G").headings == ((0, "Verse"),)


@pytest.mark.parametrize(
    ("text", "capo"),
    [
        (f"2nd fret capo\n{SONG}", 2),
        (f"{SONG}Capo 2", 2),
        (f"{SONG}[Chorus] (capo 2)\n{CHORUS}", 0),
        (f"Capo 1\n{SONG}Capo 3\n{CHORUS}", 1),
        (f"Capo 2 for the last chorus\n{SONG}", 0),
        ("Capo 3\nBb(G) F(D)", 0),
        ("Capo 3\nG(Bb) D(F)", 3),
    ],
)
def test_the_capo_is_how_much_higher_the_whole_song_sounds(read, text, capo):
    assert read(text).capo == capo


@pytest.mark.parametrize(
    "header", ["Hill\nKey: G\nCapo 3", "Hill\nby Nobody\nTempo: 90\nCapo 3", "-----\nHill\n\nKey: G, capo 3"]
)
def test_a_title_with_a_key_or_a_capo_starts_another_song(header):
    charts = read_charts(f"Mill\nKey: C\n\n{SONG}{header}\n{VERSE}".encode())
    assert [(chart.title, chart.capo, len(chart.chords)) for chart in charts] == [("Mill", 0, 7), ("Hill", 3, 4)]


@pytest.mark.parametrize("change", ["Key: D", "Last chorus, a tone up\nCapo 2", f"{WORDS}\nKey: D", "[Bridge]\nKey: D"])
def test_a_change_of_key_starts_no_song(read, change):
    assert read(f"Mill\nKey: C\n\n{SONG}{change}\n{CHORUS}").key == "C major"
