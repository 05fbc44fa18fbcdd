"""Charts in Nashville numbers and Roman numerals."""

import pytest

from ritornello.music.chord_spellings import to_harte
from ritornello.music.harte import pitches
from ritornello.music.keys import read_key
from ritornello.segmentation.harmony.roman import numeral

ROOTS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
QUALITIES = """maj min dim aug 7 maj7 min7 minmaj7 dim7 hdim7 maj6 min6 9 min9 13 5 sus2 sus4 sus4(b7) aug(b7) maj(9)
7(b9,#11) maj/3 maj/5 maj/2 min/b3 dim/b3 7/3 7/5 7/b7 7/4 maj7/7 min7/b7 hdim7/b3 dim7/bb7 maj(9)/3 maj6/5 sus4/5"""


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("Am", "i VI III VII", "Am F C G"),
        ("Am", "i bVI bIII bVII", "Am F C G"),
        ("Am", "1m 6 3 7", "Am F C G"),
        ("Am", "1m b6 b3 b7 5/7 7dim 1m/3", "Am F C G E/G# G#dim Am/C"),
        ("Am", "6m 4 1 5", "Am F C G"),
        ("Am", "i vii°7 #vii°7 #vi imaj7 V/III", "Am G#dim7 G#dim7 F#m Am(maj7) G"),
        ("C", "V7/V V/vi ii6 V65 I64", "D7 E Dm/F G7/B C/G"),
        ("C", "I6/4 V6/5/V vii°7/ii IV7 I6/9", "C/G D7/F# C#dim7 F7 C6/9"),
        ("C", "IV/V I/III V/VII IV/5", "F/G C/E G/B F/G"),
        ("C", "I (IV V) vi", "C F G Am"),
        ("C", "16 46/5 5/7", "C6 F6/G G/B"),
        ("Cm", "i N6 Ger65 Cad64 V", "Cm Db/F Ab7 Cm/G G"),
    ],
)
def test_degrees_are_those_of_the_key(read, key, typed, expected):
    chart = read(f"Key: {key}\n{typed}")
    assert [chord.label for chord in chart.chords] == [to_harte(chord) for chord in expected.split()]
    assert not chart.warnings


@pytest.mark.parametrize("key", ["Eb major", "F# minor"])
@pytest.mark.parametrize("following", [None, "N"], ids=["applied", "plain"])
def test_our_own_numerals_read_back(read, key, following):
    labels = [f"{root}:{quality}" for root in ROOTS for quality in QUALITIES.split()]
    typed = [numeral(label, read_key(key), following) for label in labels]
    chart = read(f"Key: {key}\n" + "\n".join(f"| {each} |" for each in typed))
    found = zip(typed, labels, chart.chords, strict=True)
    assert [(each, chord.label) for each, label, chord in found if pitches(label) != pitches(chord.label)] == []
