import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.alignment.text import places
from ritornello.alignment.text.facts import Fact, read_facts
from ritornello.alignment.text.reading import read


@pytest.mark.parametrize(
    ("kind", "text", "values"),
    [
        ("bars", "In mm. 5-8 the bass falls, and in bar 12 it rises.", ["5-8", "12"]),
        ("bars", "The music of bars 1-4 returns at bar 42.", ["42"]),
        ("bars", "The first theme (bars 1-4) is heard again, in F, from bar 42.", ["42"]),
        ("bars", "As in bar 25, the codetta at bar 70 has a trill.", ["70"]),
        ("bars", "Bar 59 repeats the tune of bar 14.", ["59"]),
        ("bars", "The tune from bar 3 comes back.", []),
        ("bars", "The first theme (bar 42) returns in F.", ["42"]),
        ("bars", "Bars 50-53 return to the tonic in bar 54.", ["50-53", "54"]),
        ("bars", "In the last 3 bars two chords end it.", []),
        ("bars", "The last 3 bars (71-73) are a fanfare.", ["71-73"]),
        ("metre", "The final 3-4 bars are loud.", []),
        ("time", "The tune from 0:24 returns at 2:40.", ["160"]),
        ("bars", "Note the fifths in measures 126–27.", ["126-127"]),
        ("bars", "It lasts from bar 9 to bar 16.", ["9-16"]),
        ("bars", "Compare bars 3 and 40, then bars 7 and 8.", ["3", "40", "7-8"]),
        ("bars", "In the twelfth bar, and at bar two, it halts.", ["12", "2"]),
        ("bars", "The second theme (45-63) is brilliant.", ["45-63"]),
        ("bars", "Mozart (b. 1756) wrote a four-bar phrase, and the third bar of the theme halts.", []),
        ("bars", "The first bar, in (12-16) time, is short.", ["1"]),
        ("time", "At 1:25 the drums enter, and at 1:02:03 they stop.", ["85", "3723"]),
        ("time", "The solo (2:10-2:45) was heard at 7:30 p.m.", ["130"]),
        ("key", "It moves from E-flat minor to G major, then to F♯ minor.", ["Eb minor", "G major", "F# minor"]),
        ("key", "The theme is in G, and later in B flat.", ["G", "Bb"]),
        ("key", "A major climax follows in the B section, on a held C.", []),
        ("key", "A minor is reached at last.", ["A minor"]),
        ("key", "It closes in the dominant, not in the relative major.", ["dominant", "relative major"]),
        ("key", "The dominant mood leads to the dominant seventh.", []),
        ("theme", "The chief subject yields to the second principal theme.", ["first", "second"]),
        ("theme", "A bridge passage leads to the closing group.", ["transition", "closing"]),
        ("theme", "The first movement theme is recalled.", []),
        ("section", "Verse 2 adds a pre-chorus before the final big chorus.", ["verse 2", "prechorus", "chorus last"]),
        ("section", "The second chorus leads to the middle eight.", ["chorus 2", "bridge"]),
        ("section", "A male chorus sings after the bridge passage.", []),
        ("section", "They play the chorus two times.", ["chorus"]),
        ("variation", "Variation IV is slower than the 3rd variation.", ["4", "3"]),
        ("instrument", "The cor anglais answers the violoncellos and horns.", ["english horn", "cello", "horn"]),
        ("metre", "Allegro, 6-8, in bars 3-4.", ["6/8"]),
    ],
)
def test_facts_come_in_their_normal_form(kind, text, values):
    assert [fact.value for fact in read_facts(text) if fact.kind == kind] == values


@pytest.mark.parametrize(
    ("kind", "one", "other", "sign"),
    [
        ("bars", "12-19", "14", 1),
        ("bars", "1-4", "5-10", -1),
        ("bars", "14", "60", -1),
        ("time", "85", "87", 1),
        ("time", "85", "140", -1),
        ("section", "chorus 2", "chorus", 1),
        ("section", "chorus 2", "chorus 1", -1),
        ("section", "chorus last", "chorus 1", -1),
        ("section", "verse 1", "chorus 1", -1),
    ],
)
def test_places_agree_or_differ(kind, one, other, sign):
    ours, theirs = [Fact(kind, one)], [Fact(kind, other)]
    assert places.agreement(ours, theirs) * sign > 0
    assert places.agreement(ours, theirs) == places.agreement(theirs, ours)


PIECES = "bar bars mm. 12 ٣ 0 007 - – to and two 1:25 : verse chorus last var. iv xxx in A b flat minor ( ) ² İ ſ 3rd"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "]) | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_facts_that_can_be_shown_and_compared(text):
    reading = read(text)
    assert all(str(fact) for fact in reading.facts)
    assert places.agreement(places.of(reading), places.of(reading)) >= 0
