import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.alignment.collection.names import mentions
from ritornello.alignment.collection.names.work import readings
from ritornello.alignment.collection.words import sound


def work(name):
    return next(readings(name))


@pytest.mark.parametrize(
    "spellings",
    [
        "Tchaikovsky Tschaikowsky Tchaïkovsky Chaikovskii",
        "Rachmaninoff Rachmaninow Rakhmaninov",
        "Mussorgsky Moussorgsky Musorgsky",
        "Shostakovich Schostakowitsch Chostakovitch",
        "Dvořák Dvorak DVÔRÁK",
        "Handel Händel Haendel",
        "Pathétique Pathetic",
    ],
)
def test_spellings_of_a_name_sound_alike(spellings):
    assert len(set(map(sound, spellings.split()))) == 1


@pytest.mark.parametrize(
    "name",
    [
        "Beethoven's Fifth",
        "beethovens 5th",
        "Beethoven 5",
        "Beethoven: Symphony in C minor",
        "Beethoven op 67",
        "Symphony No. 5 by Ludwig van Beethoven",
        "Ludwig van Beethoven - Symphony #5, first movement",
    ],
)
def test_one_work_can_be_asked_for_in_many_ways(name):
    assert work(name) == work("Beethoven Symphony No. 5")


def test_a_composer_in_a_title_is_not_the_composer():
    assert {
        work(name).composer for name in ["Brahms Variations on a Theme by Haydn", "Haydn Variations by Brahms"]
    } == {sound("Brahms")}


@pytest.mark.parametrize(
    ("sentence", "facts"),
    [
        ("The Fifth Symphony in C minor, op. 67, is short.", [("symphony", "", "5", "C minor", "op67")]),
        ("His B-flat minor Piano Concerto came next.", [("concerto", "piano", "", "Bb minor", "")]),
        ("Take the Sonata in F♯ major, Op. 2, No. 3.", [("sonata", "", "", "F# major", "op2/3")]),
        ("K. 550 follows the Ninth.", [("", "", "", "", "k550"), ("symphony", "", "9", "", "")]),
        ("The symphony in a word is grand.", [("symphony", "", "", "", "")]),
        ("The Boston Symphony Orchestra played the second theme in sonata form.", []),
    ],
)
def test_the_facts_of_a_mention(sentence, facts):
    assert [mention[:5] for mention in mentions.in_sentence(sentence)] == facts


def test_another_key_is_another_work():
    (mention,) = mentions.in_sentence("The A major Symphony dances.")
    assert work("Beethoven Symphony No. 5").agreement(mention) < 0


def test_a_key_that_two_symphonies_share_names_neither():
    (mention,) = mentions.in_sentence("The F major Symphony is genial.")
    assert work("Beethoven Symphony No. 8").agreement(mention) == 0
    assert work("Brahms Symphony No. 3").agreement(mention) > 0


@given(st.lists(st.sampled_from("Bach by 's : No. 5 op in ſymphony İİ ² Sonata ( “ ” - K # ß first".split())))  # noqa: SIM905
def test_whatever_is_typed_is_read_as_a_work_or_as_none(words):
    assert all(reading.composer or reading.titles for reading in readings(" ".join(words)))
