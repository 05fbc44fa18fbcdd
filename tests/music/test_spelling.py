import mir_eval
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ritornello.music import harte
from ritornello.music.chord_spellings import to_harte
from ritornello.segmentation.readers import read_charts

SPELLINGS = {
    "C:maj": "C Cmaj CM c (C) C* C-Dur CMAJ",
    "C:min": "Cm Cmin C- Cmi cm CMIN c-moll",
    "C:7": "C7 C⁷ Cdom7",
    "C:maj7": "Cmaj7 CM7 CΔ7 CΔ C^7 Cma7 Cj7 C7M C△7 CMaj7",
    "C:min7": "Cm7 C-7 Cmi7 C–7",
    "C:hdim7": "Cø7 Cø Cm7b5 Cm7(b5) Cm7-5 Ch7 C-7♭5 C:hdim",
    "C:dim": "C° Cdim Co Cº",
    "C:dim7": "C°7 Cdim7 Co7 C07",
    "C:aug": "C+ Caug C+5 C(#5)",
    "C:aug(b7)": "C+7 C7#5 Caug7 C7+ C7+5 C:aug7",
    "C:sus4": "Csus Csus4 C4",
    "C:sus2": "Csus2 C2",
    "C:sus4(2)": "Csus2sus4 Csus24",
    "C:sus4(b7)": "C7sus4 C7sus C7/4",
    "C:sus4(b7,9)": "C9sus4 C9sus",
    "C:maj(9)": "Cadd9 C(add9) C(9)",
    "C:min(9)": "Cm(add9) Cmadd9",
    "C:5": "C5 C(no3)",
    "C:maj6": "C6",
    "C:min6": "Cm6",
    "C:maj6(9)": "C6/9 C69 C6add9",
    "C:9": "C9",
    "C:maj9": "Cmaj9 CM9",
    "C:min9": "Cm9",
    "C:11": "C11",
    "C:maj9(11)": "Cmaj11 C:maj11",
    "C:13": "C13",
    "C:13(*9,b9)": "C13b9",
    "C:7(#9)": "C7#9 C7+9 C7(#9)",
    "C:7(b9)": "C7b9 C7-9",
    "C:7(*5,b5)": "C7b5",
    "C:maj7(#11)": "Cmaj7#11",
    "C:7(*5,b9,#9,#11,b13)": "C7alt Calt",
    "C:minmaj7": "Cm(maj7) CmM7 C-^7 Cm/maj7",
    "C:maj/3": "C/E C/e C:maj/E C/3",
    "Bb:maj/3": "Bb/D",
    "A:min/b3": "Am/C",
    "C:maj/b7": "C/Bb",
    "Bb:min": "B♭m bbm",
    "F#:min7": "F♯m7",
    "Bb:5": "Bb5",
    "B:7": "H7",
    "N": "N.C. NC N n.c.",
    "X": "X",
}
WORDS = "m - maj M Δ dim ø + aug sus sus2 add9 add4 2 4 5 6 7 9 11 13 b5 #5 b9 #9 #11 b13 alt no3 no5 (b9,#11)"
NOTES = st.builds("{}{}".format, st.sampled_from("ABCDEFGH"), st.sampled_from(["", "#", "b"]))
TYPED = st.builds(
    "{}{}{}".format,
    NOTES,
    st.lists(st.sampled_from(WORDS.split()), max_size=3).map("".join),
    st.just("") | NOTES.map("/{}".format),
)


def assert_mir_eval_agrees(label):
    mir_eval.chord.validate_chord_label(label)
    mir_eval.chord.encode(label)
    root, bitmap, bass = mir_eval.chord.encode(label, reduce_extended_chords=True)
    if pitches := harte.pitches(label):
        assert pitches == (root, (root + bass) % 12, {(root + step) % 12 for step in bitmap.nonzero()[0]})


@pytest.mark.parametrize(("label", "spellings"), SPELLINGS.items())
def test_spellings(label, spellings):
    assert {typed: to_harte(typed) for typed in spellings.split()} == dict.fromkeys(spellings.split(), label)
    assert_mir_eval_agrees(label)


def test_a_line_of_spellings():
    assert [chord.label for chord in read_charts(b"Bb/D Cadd9 C7sus4 C7(b9)")[0].chords] == [
        "Bb:maj/3",
        "C:maj(9)",
        "C:sus4(b7)",
        "C:7(b9)",
    ]


@pytest.mark.parametrize("label", ["G:min(*3)", "C:(1,5)", "Bb:maj(4)/4", "G:maj7/1", "C:1", "Fb:7/b7"])
def test_harte_passes_unchanged(label):
    assert to_harte(label) == label


@pytest.mark.parametrize("word", ["", "add", "bad", "Bed", "Cab", "Dime", "Amen", "B12", "A:", "C/", "C7(", "Cmm", "I"])
def test_words_are_no_chords(word):
    assert to_harte(word) is None


@settings(max_examples=600)
@given(TYPED)
def test_every_label_has_the_notes_that_mir_eval_gives_it(typed):
    if label := to_harte(typed):
        assert_mir_eval_agrees(label)
