import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.segmentation.readers.notation.repeats import Signs, passes, unfold


def played(written):
    """Each word is a bar: its letter, then its signs after slashes, with _ for a space."""
    names, bars = [], []
    for word in written.split():
        name, *signs = word.split("/")
        bar = Signs(opens="(" in signs, closes=")" in signs, section="||" in signs)
        for sign in signs:
            if sign.startswith("["):
                bar.ending = passes(sign)
            else:
                bar.direct(sign.replace("_", " "))
        names.append(name)
        bars.append(bar)
    return "".join(names[index] for index in unfold(bars))


@pytest.mark.parametrize(
    ("written", "order"),
    [
        ("a b/( c/) d", "abcbcd"),
        ("a/) b c/)", "aabcbc"),
        ("a b/|| c/)", "abcbc"),
        ("a/( b/|| c/)", "abcabc"),
        ("a/( b", "ab"),
        ("a/(/3x b/)", "ababab"),
        ("a b/[1/) c/[2 d", "abacd"),
        ("a b/[1 c/) d/[2 e f g/)", "abcadefgfg"),
        ("a b/[1,2/) c/[3", "ababac"),
        ("a b/[1,3/) c/[2/) d/[4", "abacabad"),
        ("a b/[1/)/x3 c/[2", "ababac"),
        ("a b/[1/) c", "abac"),
        ("a b/[1 c/[2", "abac"),
        ("a b/[1/) c/[2 d/( e/[1/) f/[2", "abacdedf"),
        ("a b/[1/) c/[2 d/|| e/)", "abacdede"),
        ("a/)/Fine b/)/D.C._al_Fine", "aabba"),
        ("a b/D.C.", "abab"),
        ("a b/[1/) c/[2/Fine d/D.C._al_Fine", "abacdac"),
        ("a b/[1/)/Fine c/[2 d/D.C._al_Fine", "abacdab"),
        ("a b/segno c/To_Coda d/D.S._al_Coda e/Coda/( f/)", "abcdbcefef"),
        ("a b/Coda c/D.C._al_Coda d/Coda", "abcad"),
        ("a/Fine b/To_Coda c/D.C._al_Coda d", "abcabd"),
        ("a/Fine b/D.C._al_Fine c/segno/Fine d/D.S._al_Fine", "abacdc"),
        ("a b/[1/) c/[2 d/|| e/D.C._al_2nd_End.", "abacdeac"),
        ("a b/[1/) c/[2 d/|| e/D.C._al_3rd_End. f/[3", "abacdeaf"),
        ("a b/[1 c/||/D.C._al_2nd_ending d/[2", "abcad"),
    ],
)
def test_playing_order(written, order):
    assert played(written) == order


@pytest.mark.parametrize("words", ["dolce", "Finale", "refined", "a tempo", "cresc. al fine", "xylophone"])
def test_other_words_direct_nothing(words):
    bar = Signs()
    assert not bar.direct(words)
    assert bar == Signs()


@pytest.mark.parametrize("written", ["a/)/x999999999", "a/D.C. " * 1000, "a b c/)/x20000"])
def test_blowing_up_is_refused(written):
    with pytest.raises(RitornelloError, match="50,000 bars") as refusal:
        played(written)
    assert refusal.value.code is Code.TOO_LARGE


SIGNS = st.builds(
    Signs,
    **dict.fromkeys(["opens", "section", "segno", "coda", "closes", "to_coda", "fine"], st.booleans()),
    ending=st.sampled_from([(), (), (1,), (2,), (1, 2), (3,)]),
    jump=st.sampled_from(["", "", "", "capo", "segno"]),
    until=st.sampled_from(["", "fine", "coda", "2"]),
)


@given(st.lists(SIGNS, max_size=12))
def test_no_written_bar_is_lost(bars):
    assert set(unfold(bars)) == set(range(len(bars)))
