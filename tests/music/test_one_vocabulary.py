"""A chart, a sentence and a correction fold every name alike."""

import pytest

from ritornello.alignment.collection.names.mentions import in_title
from ritornello.alignment.text.facts import read_facts
from ritornello.music.chord_names import chord_name, signed, spelt_in
from ritornello.music.keys import Key, read_key
from ritornello.music.sections import CLASSICAL_NAMES, SONG_NAMES, plain_names
from ritornello.segmentation.readers import read_charts
from ritornello.segmentation.readers.headings import sections_from_headings


def stated(kind, text):
    return [fact.value for fact in read_facts(text) if fact.kind == kind]


def labels(text):
    return [section.label for section in sections_from_headings(read_charts(text.encode())[0])]


@pytest.mark.parametrize(("name", "label"), plain_names(SONG_NAMES).items())
def test_a_section_of_a_song(name, label):
    assert labels(f"[{name.title()}]\nC G") == [label]
    assert stated("section", f"Then comes the {name}, softly.") == [label]


@pytest.mark.parametrize(("name", "label"), plain_names(CLASSICAL_NAMES).items())
def test_a_part_of_a_movement(name, label):
    assert labels(f"[Exposition]\nC G\n\n[{name.title()}]\nF C")[1] == label
    assert stated("part", f"Then comes the {name}, softly.") == [label]


@pytest.mark.parametrize("name", ["F#m", "F♯ minor", "F sharp minor", "F-sharp Minor", "F# min"])
def test_a_key(name):
    assert read_key(name) == Key("F#", "minor")
    assert read_charts(f"Key: {name}\nF#m D".encode())[0].key == "F# minor"
    assert stated("key", f"The theme is in {name}, softly.") == ["F# minor"]
    assert in_title(f"Sonata in {name}").key == "F# minor"


def test_chords_are_spelt_in_the_key():
    names = [
        signed(chord_name(spelt_in(Key("C#", "minor"), label))) for label in ("Gb:min7/b3", "Ab:7", "C:dim7", "A:maj")
    ]
    assert names == ["F♯m7/A", "G♯7", "B♯dim7", "A"]
