"""Charts as people type them. All the lyrics are made up."""

import pytest
from stanzas import CHORUS, VERSE, WORDS

from ritornello.music.chord_spellings import to_harte
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.segmentation.readers import read_charts

CHARTS = {
    "no chord over a lyric": ("N.C.  G  D\nwait for the rain", "N G D"),
    "a lyric that starts like a chord": ("A bell rang\nC  G\nDown by the mill", "C G"),
    "lyrics that spell chords": ("C G\nAm I a fool\nF\nGo\nG\nla la la\nD\nAh ah ah\nE\nA fine day", "C G F G D E"),
    "commas": ("C, G, Am, F,\nC,G,F", "C G Am F C G F"),
    "dashes": ("C - G - Am - F\nC-G/B-Am7-F\nD – A — Bm", "C G Am F C G/B Am7 F D A Bm"),
    "arrows and slashes": ("C -> G → Am > F\nC/G/Am/F\nC / G /", "C G Am F C G Am F C G"),
    "jazz minors": ("D-7 G7 C^7 A-", "Dm7 G7 Cmaj7 Am"),
    "lower case": ("c g am f\nbb f/a gm7 eb", "C G Am F Bb F/A Gm7 Eb"),
    "lower case over lyrics": ("c     g\ndown by the mill\nam    f\na wheel goes round\na\nround", "C G Am F A"),
    "small minors": ("C  a  d  G7\nwlazł kotek na płotek\ne  H7  fis", "C Am Dm G7 Em B7 F#m"),
    "small minors beside Hm": ("G Hm e a D7", "G Bm Em Am D7"),
    "caps lock": ("C G AM F\nEM DM BB", "C G Am F Em Dm Bb"),
    "german": (
        "Strophe 1:\nF  B  C7\nAm Brunnen stand ein Baum\nRefrain:\nEs As H7 Fism\nEs war",
        "F Bb C7 Eb Ab B7 F#m",
    ),
    "do re mi": ("DO    SOL\nLa luna sale\nLAm   FA  SIb7\nla la la\nRe7/Fa#\nMi amor", "C G Am F Bb7 D7/F#"),
    "brazilian": ("Tom: C\n\n[Intro] C7M  Dm7(9)  G7/4  Bm7(5-)", "Cmaj7 Dm7(9) G7sus4 Bm7b5"),
    "counts": ("C G x2\nAm F (2x)\n(D A) x2 E\nBb Eb ×2", "C G C G Am F Am F D A D A E Bb Eb Bb Eb"),
    "count after a lyric": ("C   G\nRow the boat (x2)\nF\nhome", "C G C G F"),
    "count under a stanza": ("C G\nAm F\nx2\n\nD", "C G Am F C G Am F D"),
    "count on a heading": ("[Intro] x2\nC G\n\n[Chorus x2]\nF\nla di da\n\nOutro (2x): Am", "C G C G F F Am Am"),
    "remarks": ("C  G (let ring)  Am*  F(hold)  G stop\nwords go here\n(C)  Dm~  E7!", "C G Am F G C Dm E7"),
    "repeat signs without bars": ("|: C G Am F :| D", "C G Am F C G Am F D"),
    "counts in words": ("Intro: D A (2 times)\nG (4 bars) C (2 bars)\nEnd on D", "D A D A G C D"),
    "counts with spaces": ("Am(x2) F(x2)\nC x 2, G x 2", "Am Am F F C C G G"),
    "a bass that walks": ("G  /F#  /E  C", "G G/F# G/E C"),
    "spelt out": ("C major, A minor, D min7, G sus4", "C Am Dm7 Gsus4"),
    "chords after the words": (
        "C        G\nDown by the mill    Am F\nD\nHold on\nE\nround      A wheel",
        "C G Am F D E",
    ),
    "numbers that are no times": ("12 bar blues in A\nA7 D7\nBar 3: E7\n1 2 3 go", "A7 D7 E7"),
    "a heading that is no list of chords": ("Chords:\nG    C\nDown by the mill\nD\nwe wait", "G C D"),
    "cyrillic": ("Припев: Аm Е7\nDm\nТёмная ночь", "Am E7 Dm"),
    "numbered lines": ("1. C G Am F\n2. C G F F", "C G Am F C G F F"),
    "chords in round brackets": ("(C)Down by the (G)mill we (Am)wait (oh yeah)\n(F)here", "C G Am F"),
    "ultimate guitar markup": ("[Verse]\n[tab][ch]C[/ch]   [ch]G[/ch]\nDown by the mill[/tab]", "C G"),
    "opensong": ("[V1]\n.C    G\n Down by the mill\n[C]\n.F   C\n Carry me home", "C G F C"),
    "markdown": (
        "# Mill\n\n## Verse\n```\nC   G\nDown by the mill\n```\n\n**Chorus:** F C\n\n## Chorus",
        "C G F C F C",
    ),
    "cells": ("Verse,C,G,Am,F\nChorus,F,C,,\n,G,G,,\n", "C G Am F F C G G"),
    "cells under a header": ("Section;Chord 1;Chord 2;Chord 3\nVerse;C;G;Am\nChorus;F;C;G\n", "C G Am F C G"),
    "quoted cells": ('"C","G"\n"Am","F"', "C G Am F"),
    "a column": ("Chord\nC\nG\n\nAm\nF", "C G Am F"),
    "only a list of the chords": ("Chords: C G Am F", "C G Am F"),
    "headings of the writer's own": ("Riff A: E G\nThe quiet bit:\nAm F\n[Big finish]\nC", "E G Am F C"),
    "lyrics that start like headings": ("C\nBridge over the river\nG\nEnd of the line\nF\nTime: it flies", "C G F"),
    "unnamed verse": (f"{VERSE}\n{WORDS}", "C G Am F C G Am F"),
    "verse after a recalled chorus": (
        f"{VERSE}\nChorus:\n{CHORUS}\n{WORDS}\nChorus\n\n{WORDS}\n(Repeat chorus twice)",
        "C G Am F F C G C G Am F F C G C G Am F F C G F C G",
    ),
    "named stanzas without chords": (
        f"[Verse 1]\n{VERSE}\n[Chorus]\n{CHORUS}\n[Verse 2]\n{WORDS}\n[Chorus]\n\n[Solo] (same as verse)",
        "C G Am F F C G C G Am F F C G C G Am F",
    ),
    "a chorus known by its words": (f"{VERSE}\n{CHORUS}\nCarry me over the water...", "C G Am F F C G F C G"),
    "several recalls": (f"Verse 1\n{VERSE}\nChorus\n{CHORUS}\nRepeat verse 1 and chorus", "C G Am F F C G " * 2),
    "notes at the end": (f"{VERSE}\nThat is all, tabbed by ear.\nSend me your comments!", "C G Am F"),
    "double spacing": (f"{VERSE}\n{WORDS}".replace("\n", "\n\n"), "C G Am F C G Am F"),
    "chords of each section above the lyrics": (
        f"Verse: C G\nChorus: F C\n\nVerse 1\n{WORDS}\nChorus\nCarry me\nhome\n\nVerse 2\n{WORDS}",
        "C G F C C G",
    ),
    "running order": (f"Order: V1 C V1 Cx2\n\nVerse 1\n{VERSE}\nChorus\n{CHORUS}", "C G Am F F C G " * 2 + "F C G"),
    "pasted from a tab site": (
        """
        The Mill chords by The Millers
        1,234 views, added to favorites 56 times
        Difficulty: beginner
        Tuning: E A D G B E
        Key: A
        Capo: 2nd fret

        Chords used:
        G      320003
        Cadd9  x32033
        Em7    0-2-2-0-3-3
        D/F#   2 x 0 2 3 2

        Strumming
        D  D U  U D U

        [Intro]
        G  D/F#  Em7  Cadd9   x2

        e|-----3-------2-----|
        B|---3---3---3---3h5-|  x2
        G|-0-------2---------|

        [Verse 1]

        G              D/F#
          Down by the mill

        Em7       Cadd9
          A wheel goes round

        [Pre-Chorus]
        Am7    D   N.C.
        And I say:

        [Verse 2]
          Up on the hill
          A bell gives sound

        ************************************
        | /  slide up
        | h  hammer-on
        ************************************
        X
        """,
        "G D/F# Em7 Cadd9 " * 3 + "Am7 D N G D/F# Em7 Cadd9",
    ),
    "worship chart": (
        """
        Morning Light
        A. Writer | B. Writer
        Key - D | Tempo - 72 | Time - 4/4

        INTRO
        | D / / / | Gmaj7 / A / |

        VERSE 1
        D          G2      Asus  A
        Morning light is on the hill

        CHORUS 1A
        Bm7   G     D/F#  A(4)
        Sing it out and sing a - gain
                     (To Br.)

        TURNAROUND (2X)
        | G | A |

        REPEAT CHORUS

        TAG
        Em7   D
        A - men

        CCLI Song # 0000000
        © 2020 Nobody Music
        """,
        "D Gmaj7 A D G2 Asus A Bm7 G D/F# Asus G A G A Bm7 G D/F# Asus Em7 D",
    ),
    "recalled chorus": ("{soc}\n[F]la [C]la\n{eoc}\n[Am]oh\n{chorus}", "F C Am F C"),
    "chordpro without directives": (
        "Verse 1:\n[C]Down by the [G/B]mill\n\nChorus:\n[F]Carry me\n\nChorus",
        "C G/B F F",
    ),
    "chordpro comment before its block": ("{c:Chorus}\n{soc}\n[F]la\n\n[C]la\n{eoc}\n{c:Chorus}\n{chorus}", "F C F C"),
    "chordpro labels": (
        '{sov: Verse 1}\n[C]a\n{eov}\n{start_of_chorus label="Chorus 1"}\n[F]b\n{eoc}\n{soc: Chorus 2}\n[G]c\n{eoc}\n'
        "{start_of_verse}\nno chords\n{end_of_verse}\n{chorus: Chorus 1}\n{Chorus}",
        "C F G C F G",
    ),
    "chordpro asides": (
        "{define: Am base-fret 1 frets x 0 2 2 1 0}\n# [D] is hard\n[*Softly][C]Down [G///]by [x2]\n"
        "{sot}\nE|--0--[2]--|\n{eot}\n{c: Outro: Am F}",
        "C G C G Am F",
    ),
    "chordpro flow": ("{flow: Verse 1,Chorus,Verse 2,Chorus}\n[C]a b\n\n{soc}\n[F]c\n{eoc}\n\n[G]d e", "C F G F"),
    "chordpro with abc": ('{start_of_abc}\nX:1\nL:1/4\nK:C\n|:"C"C4|"G"G4:|\n{end_of_abc}\n[F]la', "C G C G F"),
}

BAR_CHARTS = {
    "beats and a repeated bar": ("| C . G . | % |", "C@0 G@2 C@4 G@6 8"),
    "no outer bar lines": ("C | G Am | F", "C@0 G@4 Am@6 F@8 12"),
    "slashes": ("|C///|G / / Am|F/ G/|", "C@0 G@4 Am@7 F@8 G@10 12"),
    "dashes": ("| C - - - | G - Am - | F - G |\n|C---|", "C@0 G@4 Am@6 F@8 G@10 C@12 16"),
    "held bars": ("| C | . . G . |    | F |", "C@0 C@4 G@6 G@8 F@12 16"),
    "a waltz": ("| C . . | G . D |", "C@0 G@3 D@5 6"),
    "time signatures": ("Time: 6/8\n| C | G D | 2/4 F |", "C@0 G@3 D@4.5 F@6 8"),
    "endings": ("|: C |1 F :|2 G |]", "C@0 F@4 C@8 G@12 16"),
    "endings on their own lines": ("||: C | D |\n1. | F :||\n2. | G ||", "C@0 D@4 F@8 C@12 D@16 G@20 24"),
    "counted repeats": ("|: C :| x3\n| F | G | (x2)", "C@0 C@4 C@8 F@12 G@16 F@20 G@24 28"),
    "repeats back to back": ("|: C :|: G :| |: F :|", "C@0 C@4 G@8 G@12 F@16 F@20 24"),
    "da capo": ("| C | G | Fine\n| F | D.C. al Fine", "C@0 G@4 F@8 C@12 G@16 20"),
    "dal segno": ("| C | Segno G | To Coda\n| F | D.S. al Coda\n\nCoda\n| D |", "C@0 G@4 F@8 G@12 D@16 20"),
    "letters in the margin": ("A | C | G |\nB | F | G |", "C@0 G@4 F@8 G@12 16"),
    "letters above": ("[A]\n| C |\n[B]\n| F |\n[A]", "C@0 F@4 C@8 12"),
    "a form": ("Form: AABA\nA:\n| C |\nB:\n| F |", "C@0 C@4 F@8 C@12 16"),
    "chords before the first bar line": ("A | D | E | A |\nD | E | A | A |", "A@0 D@4 E@8 A@12 D@16 E@20 A@24 A@28 32"),
    "words in the margin": ("| E5 | G5 | palm muted", "E5@0 G5@4 8"),
    "bar numbers": ("1 | C | G |\n3 | F | C |", "C@0 G@4 F@8 C@12 16"),
    "grid": (
        "{start_of_grid 4x2}\nA || C . | G . | %% . | . . |\n|: F . :| repeat 3 times\n{eog}",
        "C@0 G@4 C@8 G@12 F@16 F@20 F@24 28",
    ),
}


@pytest.mark.parametrize(("text", "expected"), CHARTS.values(), ids=CHARTS)
def test_chords_are_those_that_a_musician_would_play(read, text, expected):
    chart = read(text)
    assert [chord.label for chord in chart.chords] == [to_harte(typed) for typed in expected.split()]
    assert [(chord.start, chord.end) for chord in chart.chords] == [(at, at + 1) for at in range(len(chart.chords))]
    assert chart.unit == "positions"


@pytest.mark.parametrize(("text", "expected"), BAR_CHARTS.values(), ids=BAR_CHARTS)
def test_bar_charts_are_timed_in_quarters(read, text, expected):
    chart = read(text)
    assert (
        " ".join(f"{chord.typed}@{chord.start:g}" for chord in chart.chords) + f" {chart.chords[-1].end:g}" == expected
    )
    assert (chart.unit, chart.warnings) == ("quarters", ())


def test_repeated_bars_keep_their_numbers(read):
    assert [bar.number for bar in read("|: C |1 F :|2 G |]").bars] == [1, 2, 1, 3]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["worship chart", "pasted from a tab site", "chordpro flow"])
def test_a_chart_saved_on_windows_reads_the_same(read, name, encoding):
    text = CHARTS[name][0].strip("\n").replace("\n        ", "\n").strip()
    assert read_charts(text.replace("\n", "\r\n").encode(encoding)) == [read(text)]


@pytest.mark.parametrize(
    "text",
    ["C G\nAm Qx7 F", "C\nQx7\nG\nAm\nF", "[C]Down [G]by\n[Am]the [Qx7]old [F]mill", "| C | G |\n| Am | Qx7 | F |"],
)
def test_an_odd_chord_costs_that_chord(read, text):
    chart = read(text)
    assert [chord.label for chord in chart.chords if chord.label != "X"] == ["C:maj", "G:maj", "A:min", "F:maj"]
    ((code, message, place),) = chart.warnings
    assert (code, place.line, len(chart.chords)) == ("unknown_chord", 2, 5)
    assert "Qx7" in message


def test_b_beside_h_is_b_flat_with_a_warning(read):
    assert [chord.label for chord in read("Em H7 Em").chords] == ["E:min", "B:7", "E:min"]
    assert not read("Em H7 Em").warnings
    chart = read("Em H7\nF B")
    assert chart.chords[-1].label == "Bb:maj"
    assert [(warning.place.line, "B as Bb:maj" in warning.message) for warning in chart.warnings] == [(2, True)]


@pytest.mark.parametrize(
    ("line", "capo"),
    [
        ("Capo 3", 3),
        ("capo on 2nd fret", 2),
        ("CAPO: IV", 4),
        ("(Capo on the first fret)", 1),
        ("Key: Eb  Capo: 3", 3),
        ("Kapo 5. Bund", 5),
        ("{capo: 2}", 2),
        ("{c: Capo 2}", 2),
        ("No capo", 0),
        ("Capo: none, 120 bpm", 0),
    ],
)
def test_a_capo_leaves_the_chords_alone(read, line, capo):
    chart = read(f"{line}\n{VERSE}")
    assert (chart.capo, chart.key, [chord.typed for chord in chart.chords]) == (capo, "", ["C", "G", "Am", "F"])


@pytest.mark.parametrize(
    ("line", "key"), [("Key: F#m", "F# minor"), ("Key of Bb", "Bb major"), ("{key: E minor}", "E minor")]
)
def test_the_stated_key_is_kept(read, line, key):
    assert read(f"{line}\n{VERSE}").key == key


def test_recalled_and_borrowed_chords_stand_on_their_own_lines(read):
    chart = read("{soc}\n[F]la\n{eoc}\n[C]Down by the mill\n[G]we waited\n\n{chorus}\nUp on the hill\nwe wandered")
    assert [chord.line for chord in chart.chords] == [2, 4, 5, 7, 8, 9]
    assert chart.headings == ((0, "Chorus"), (1, ""), (3, "Chorus"), (4, ""))


def test_each_song_of_a_file_has_its_own_result():
    first, second, third = read_charts(b"{t:One}\n[C]la\n{ns}\n{t:Two}\nno chords\n{title:Three}\n[G]la")
    assert (first.title, third.title, third.chords[0].line) == ("One", "Three", 7)
    assert second.place.item == 2


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b" \n\n",
        b"{title: Hymn}\n{soc}\nOnly the words\n{eoc}",
        b"A quick note. Am I late?\nBe good, and add a bad egg.",
        b"Appendix\n\nA\n\n" + b"This is a long report about nothing at all.\n" * 5,
        b"apple\npear\nC\nplum\nfig",
        b"name,age\nAda,36\nTom,41",
        b"0 10 intro\n10 20 verse\n20 30 A",
        b"def f(a):\n    return a[1] + b[i] + c[key]",
        b"%PDF-1.7\nC G Am F",
        b"{\\rtf1 C G\\\nAm F}",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    ],
)
def test_a_file_that_is_mostly_not_chords_is_refused_with_the_formats(content):
    with pytest.raises(RitornelloError, match=r"no chords.*ChordPro"):
        read_charts(content)


@pytest.mark.parametrize(
    "text",
    [
        "C G x999999999",
        "|: C | G :| x999999",
        "[Chorus] x99999999\nC G",
        "((C G) x900) x900",
        "{soc}\n" + "[C]a" * 500 + "\n{eoc}\n" + "{chorus}\n" * 500,
        "C " * 50_001,
        "0 1 C\n" * 50_001,
        "la\n" * 100_001,
    ],
    ids=lambda text: text[:20],
)
def test_what_would_blow_up_is_refused(text):
    with pytest.raises(RitornelloError, match="limit of") as raised:
        read_charts(text.encode())
    assert raised.value.code is Code.TOO_LARGE
