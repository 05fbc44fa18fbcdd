import pytest

from ritornello.music.harte import pitches
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers.romantext.numerals import Scale, to_label

FIGURES = """I i6 I6/4 I7 IV7 IV65 Id7 ii7 iiø65 ii/o4/3 iio6 III III+6 V V7 V43 V2 V4/2 V9 V+ V7[no5]
VI vi VI7 bVI bVII7 VII
viio7 viio42 viiø7 #viio7 #ivo7 N6 bII It6 Ger65 Ger7 Fr43 Cad64 V7/V viio7/v V65/vi V/V/V V7/N Cad64/V It6/ii"""


@pytest.mark.parametrize("minor", [False, True])
def test_numerals_agree_with_music21(minor):
    from music21 import roman

    cautionary = dict.fromkeys(["sixthMinor", "seventhMinor"], roman.Minor67Default.CAUTIONARY)
    for figure in FIGURES.split():
        expected = roman.RomanNumeral(figure, "e-" if minor else "E-", **cautionary)
        found = pitches(to_label(figure, Scale(-3, minor)))
        assert (figure, found.bass, found.notes) == (figure, expected.bass().pitchClass, set(expected.pitchClasses))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Time Signature: 3/4\nm0 b3 G: V\nm1 I b2.5 vi e: i\nm3 V", "0 D|1 G|2.5 E|4 E|7 B"),
        ("Time Signature: 6/8\nm1 C: I b1.66 ii b2 V", "0 C|1 D|1.5 G"),
        ("Time Signature: 3/8\nm1 C: I b3 V", "0 C|1 G"),
        ("m1 C: I\nm1var1 vi\nNote: m2 ii\nm2 V\nm3-4 = m1-2", "0 C|4 G|8 C|12 G"),
        ("m1 C: I\nm2 ||: IV\nm3a V :||\nm3b I", "0 C|4 F|8 G|12 F|16 C"),
        ("m0 b4 C: V\nm1 I :|| b4 IV\nm2 ii", "0 G|1 C|4 G|5 C|8 F|9 D"),
    ],
)
def test_times_and_roots(read, text, rows):
    [chart] = read(text)
    assert "|".join(f"{chord.start:g} {chord.label[0]}" for chord in chart.chords) == rows


def test_movements_headings_and_odd_numerals(read):
    first, second = read("Title: Sonata\nMovement: 1\nForm: Exposition\nm1 f#: i b3 W7\nMovement: 2\nm1 Bb: I")
    assert (first.title, first.key, first.headings) == ("Sonata, movement 1", "F# minor", ((0, "Exposition"),))
    assert [(chord.label, chord.typed) for chord in first.chords] == [("F#:min", "i"), ("X", "W7")]
    assert [warning.place.line for warning in first.warnings] == [4]
    assert (second.title, second.key) == ("Sonata, movement 2", "Bb major")


@pytest.mark.parametrize("bar", ["m99999999 V", "m2-99999999 = m1-99999998"])
def test_blowing_up_is_refused(read, bar):
    with pytest.raises(RitornelloError, match="limit of 50,000"):
        read("m1 C: I\n" + bar)


def test_a_copy_may_leave_out_the_m_and_a_suspension_may_be_the_bass(read):
    [chart] = read("Title: T\nm1 D: I\nm2 I6[no3][add4]\nm3-4 = 1-2\nm5 = m9")
    assert [pitches(chord.label).bass for chord in chart.chords[:4]] == [2, 7, 2, 7]
    assert [(warning.code, warning.place.line) for warning in chart.warnings] == [("missing_bar", 5)]
