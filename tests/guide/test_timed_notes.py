"""Notes that give a recording's times, on music that has none."""

import re

import pytest

from ritornello.api import File, Ritornello, export
from ritornello.gateway.examples import example
from ritornello.guide import messages
from ritornello.guide.outline import Outline

POINTS = {
    "0:00 Exposition: first theme in C major": 1,
    "0:24 Second theme in G major": 14,
    "0:46 Closing fanfare": 26,
    "0:52 Exposition played again": 1,
    "1:16 Second theme again": 14,
    "1:44 Development, in G minor": 29,
    "2:08 Recapitulation in F major": 42,
    "2:40 Second theme, now in C major": 59,
}


@pytest.fixture(scope="module")
def made():
    client = Ritornello()
    return lambda *notes, chords: client.guide([File(text=text) for text in notes], chords=chords)


def chapters(guide):
    return Outline(messages.read(guide.movements[0])).chapters


@pytest.mark.parametrize("form", ["{0} {1}\n", "{1} {0}\n", "- {0} – {1}\n", "## {0} {1}\n\nA tune sings.\n\n"])
def test_a_timed_list_times_the_parts(made, form):
    parts = [("0:00", "Exposition"), ("1:44", "Development"), ("2:10", "Recapitulation")]
    found = chapters(made("".join(form.format(*part) for part in parts), chords=example("k545").chords))
    assert [(each.time, each.title) for each in found] == parts
    assert [[entry.place.start for entry in each.entries] for each in found] == [[each.section.start] for each in found]


def test_a_timed_list_times_the_sections_of_a_song(made):
    notes = "0:00 Intro\n0:12 Verse\n0:40 Chorus\n1:02 Verse\n1:30 Chorus\n1:55 Bridge\n2:20 Chorus\n"
    found = chapters(made(notes, chords=example("song").chords))
    assert [each.time for each in found[:7]] == re.findall(r"\d:\d\d", notes)


@pytest.mark.parametrize("has_repeat", [False, True])
def test_a_repeat_has_its_own_rows_and_captions(made, examples, has_repeat):
    lines = (examples / "k545/chords.txt").read_text().splitlines()
    if has_repeat:
        lines[0], lines[6] = "|:" + lines[0][1:], lines[6][:-1] + ":|"
    guide = made("\n".join(POINTS), chords=File(text="\n".join(lines)))
    entries = [(chapter.title, entry) for chapter in chapters(guide) for entry in chapter.entries]
    assert [(each.time, each.voices[0].text, int(re.search(r"\d+", each.where)[0])) for _, each in entries] == [
        (point[:4], point, bar) for point, bar in POINTS.items()
    ]
    assert entries[3][0] == "Exposition" + " again" * has_repeat
    cues = re.findall(r"00:0(\d:\d\d)\.000 --> .*\n<v Source>Source: (.*)</v>", export(guide, "vtt").decode())
    assert cues == [(point[:4], point) for point in POINTS]


@pytest.mark.parametrize("with_chords", [False, True])
def test_points_with_different_times_share_no_row(made, with_chords):
    timed = "0:00 A singing melody\n0:08 Scales run up\n0:10 Scales run down\n0:12 More scales\n0:24 Second theme"
    other = "A melody sings. Scales run up and down. The second theme follows."
    guide = made(timed, other, chords=example("k545").chords if with_chords else None)
    voices = [voice for chapter in chapters(guide) for entry in chapter.entries for voice in entry.voices]
    assert sorted(voice.text for voice in voices if not voice.source) == timed.splitlines()
