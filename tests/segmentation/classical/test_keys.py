import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.music.chord_spellings import to_harte
from ritornello.music.keys import Key, read_key
from ritornello.segmentation.chart import Chart, Chord
from ritornello.segmentation.harmony.key_finding import find_key, key_plan
from ritornello.segmentation.harmony.roman import numeral, numerals

FLATS, SHARPS = "C Db D Eb E F Gb G Ab A Bb B", "B# C# D D# Fb E# F# G G# A A# Cb"
HARMONIES = st.lists(st.tuples(st.integers(0, 11), st.sampled_from(["maj", "min", "7", "dim", "5"])), min_size=1)


def chart(text, key=""):
    chords = (Chord(at, at + 1, to_harte(name)) for at, name in enumerate(text.split()))
    return Chart(tuple(chords), "positions", key=key)


def spelled(harmonies, shift, names):
    return chart(" ".join(f"{names.split()[(root + shift) % 12]}:{quality}" for root, quality in harmonies))


@pytest.mark.parametrize(
    ("chords", "key"),
    [
        ("C G Am F C G F C", "C major"),
        ("Am F C G Am F G Am", "A minor"),
        ("E7 E7 E7 E7 A7 A7 E7 E7 B7 A7 E7 B7", "E major"),
        ("Cm7 Cm7 Fm7 Cm7 Ab7 G7 Cm7 G7", "C minor"),
        ("Fm7 Bb7 Ebmaj7 Cm7 Fm7 Bb7 Eb6", "Eb major"),
        ("Dm Dm C Dm F Dm G Dm C Dm", "D minor"),
        ("D C G D D C G D", "D major"),
        ("Gm Cm D7 Gm Eb Cm D G", "G minor"),
        ("C G7 C G7 C G7 C G7", "C major"),
        ("Gb Cb Db7 Gb", "Gb major"),
        ("F# B C#7 F#", "F# major"),
        ("A# D# F7 A#", "Bb major"),
        ("N Dbm Gbm Ab7 Dbm N", "C# minor"),
    ],
)
def test_key(chords, key):
    assert str(find_key(chart(chords))) == key


@pytest.mark.parametrize(
    ("chords", "stated", "key"),
    [
        ("Em Am B7 Em C B7 Em", "G major", "E minor"),
        ("Em C G D Em C G D", "G major", "G major"),
        ("C D C D Em D C", "G major", "G major"),
        ("G D Em C G D Em C", "E minor", "E minor"),
        ("A D E7 A F#m D E7 A", "C major", "A major"),
        ("A D E7 A", "H sharp", "A major"),
    ],
)
def test_a_stated_key_is_evidence(chords, stated, key):
    assert str(find_key(chart(chords, stated))) == key


def test_silence_has_no_key():
    silence = chart("N N")
    assert (find_key(silence), key_plan(silence), numerals(silence.chords, [])) == (None, [], ["", ""])


def test_a_modulation_changes_the_key_and_an_applied_chord_does_not():
    tonic, dominant = "C F G7 C A7 Dm G7 C F G7 C ", "G D7 G Em Am D7 G Bm Am D7 G D7 G " * 2
    plan = key_plan(chart(f"N {tonic * 2} {dominant} {tonic * 2}"))
    assert [str(span.key) for span in plan] == ["C major", "G major", "C major"]
    assert (plan[0].start, plan[-1].end) == (0, 71)
    assert all(before.end == after.start for before, after in itertools.pairwise(plan))


@given(HARMONIES, st.integers(1, 11))
def test_keys_and_numerals_follow_a_transposition(harmonies, shift):
    low, high = spelled(harmonies, 0, FLATS), spelled(harmonies, shift, SHARPS)
    moved, found = find_key(low).transposed(shift), find_key(high)
    assert (moved.pitch, moved.minor) == (found.pitch, found.minor)
    assert numerals(low.chords, key_plan(low)) == numerals(high.chords, key_plan(high))


@pytest.mark.parametrize(
    ("key", "labels", "expected"),
    [
        ("C major", "C D:min/b3 C/5 G:7 G:7/3 G:7/5 G:7/b7", "I ii6 I64 V7 V65 V43 V42"),
        ("C major", "B:dim/b3 B:hdim7 B:dim7/bb7 C:aug F:maj7 F:maj7/3", "vii°6 viiø7 vii°42 I+ IVmaj7 IVmaj65"),
        ("C major", "D:7/3 E A:7 C:7 F#:dim7 G#:dim", "V65/V V/vi V7/ii V7/IV vii°7/V vii°/vi"),
        ("C major", "Bb Ab F:min Db/3", "bVII bVI iv bII6"),
        ("C major", "G:sus4 G:sus4(b7) C:maj6 G:7(b9) G:9 C:5 F/2", "Vsus4 V7sus4 Iadd6 V7(b9) V9 I5 IV/5"),
        ("C major", "D:(b3,5,b7) C:maj(9) C:maj(9)/3 G:sus4/5", "ii7 I(9) I6(9) Vsus4/2"),
        ("A minor", "A:min B:dim C E:7 F G G#:dim7 B:7 G:7 D A", "i ii° III V7 VI VII vii°7 V7/V VII7 IV I"),
    ],
)
def test_numeral(key, labels, expected):
    assert " ".join(numeral(label, read_key(key)) for label in labels.split()) == expected


@pytest.mark.parametrize(
    ("chords", "expected"),
    [
        ("C7 F7 C7 G7", "I7 IV7 I7 V7"),
        ("C C7 C7 F", "I V7/IV V7/IV IV"),
        ("C D F C", "I II IV I"),
        ("C D7 C/G G", "I V7/V I64 V"),
        ("C C+ C", "I I+ I"),
        ("C N Ab7 G", "I  bVI7 V"),
    ],
)
def test_a_chord_is_applied_only_if_it_resolves(chords, expected):
    assert " ".join(numerals(chart(chords).chords, Key("C"))) == expected


def test_a_key_plan_names_augmented_sixths():
    piece = chart("Cm Ab7 Cm/G G7 Cm Ab:7(*5) G Cm")
    assert numerals(piece.chords, key_plan(piece)) == ["i", "Ger65", "i64", "V7", "i", "It6", "V", "i"]
