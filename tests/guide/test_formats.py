import re

import pytest
from markdown_it import MarkdownIt

from ritornello.exports.guides import FORMATS
from ritornello.guide import names, parts
from ritornello.guide.names import shown_chord
from ritornello.guide.records import Chord, Source

ROWS = ["exposition; bars=1-4", "exposition; bars=14", "development; bars=29", "recapitulation; bars=42"]


def source_names(paths):
    return names.source_names([Source(path) for path in paths])


def written(guide, format):
    return FORMATS[format].write(guide).decode()


def cue_times(guide):
    return re.findall(r"00:(\d\d:\d\d)\.\d{3} --> 00:(\d\d:\d\d)", written(guide, "vtt"))


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_every_sentence_is_there_under_its_source(guide_of, format):
    guide = guide_of(ROWS)
    guide.movements[0].alignment.sources[1].sentences.add(text="It was written in Vienna.")
    text = written(guide, format).partition('id="work"')[0]
    assert re.search(r"Bars 1–4.*One.*One says 0.*Two.*says 0.*Development.*Also said.*Two.*Vienna", text, re.DOTALL)


def test_a_section_that_nobody_describes_is_listed(guide_of):
    assert "## Development\n\nBars 29–41" in written(guide_of(ROWS[::3]), "markdown")


@pytest.mark.parametrize("text", ["Horns call, e.g.", "Horns call (see Fig. 12).", "Horns call thus:", "Horns call."])
def test_a_pointer_to_a_missing_figure_is_not_shown(guide_of, text):
    assert "**One:** Horns call.\n" in written(guide_of([f"exposition; bars=1; text={text}"]), "markdown")


def test_a_repeat_is_headed_as_one(guide_of):
    form, numbers = [("exposition", 8), ("exposition", 8), ("development", 8)], [*range(1, 9), *range(1, 17)]
    text = written(guide_of(["exposition"], form, numbers=numbers), "markdown")
    assert re.findall("## (.*)", text) == ["Exposition", "Exposition again", "Development", "Sources"]


def test_the_short_version_has_one_sentence_a_moment_and_fits_two_pages(guide_of):
    assert len(re.findall(r"says \d", written(guide_of(ROWS), "short-markdown"))) == len(ROWS)
    long = guide_of(
        [f"exposition; bars={bar}; key=C major; text={'The horn calls again. ' * 6}" for bar in range(1, 74)]
    )
    text = written(long, "short-markdown")
    assert 300 < len(text.split()) < 1600
    assert all("- **" in chapter for chapter in text.split("\n## ")[1:])


def test_labels_are_in_seconds_once_a_recording_is_tapped(guide_of):
    guide = guide_of(ROWS)
    recording = guide.movements[0].recording
    recording.name, recording.duration = "concert.mp3", 200
    for position, seconds in [(0, 2), (112, 58), (164, 100)]:
        recording.taps.add(position=position, seconds=seconds)
    assert "58.000000\t100.000000\tDevelopment" in written(guide, "audacity")
    timed = parts.sections(guide.movements[0])
    assert (timed.unit, [each.start for each in timed.sections], timed.chords[-1].end) == ("seconds", [2, 58, 100], 200)


def test_captions_say_when_their_pace_is_assumed(guide_of):
    assert written(guide_of(ROWS), "vtt").startswith("WEBVTT\n\nNOTE")
    assert cue_times(guide_of(ROWS))[:2] == [("00:00", "00:26"), ("00:26", "00:56")]


def test_captions_follow_taps_through_a_repeat(guide_of):
    guide = guide_of([ROWS[0], *ROWS[2:]])
    recording = guide.movements[0].recording
    recording.duration = 200
    for position, seconds in [(0, 2), (0, 30), (112, 58), (164, 100)]:
        recording.taps.add(position=position, seconds=seconds)
    assert cue_times(guide) == [("00:02", "00:30"), ("00:30", "00:58"), ("00:58", "01:40"), ("01:40", "03:20")]
    assert "NOTE The times" not in written(guide, "vtt")


def test_users_text_stays_text(guide_of):
    guide = guide_of(ROWS)
    hostile = "1. <b>x</b> *y* [z](javascript:0) ![i](u) &amp;\n\n# 00:01.000 --> 00:02.000"
    guide.title = guide.movements[0].alignment.sources[0].sentences[0].text = hostile
    rendered = MarkdownIt().render(written(guide, "markdown"))
    assert set(re.findall(r"<(\w+)", rendered)) == {"h1", "h2", "p", "ul", "li", "strong"}
    assert rendered.count("1. &lt;b&gt;x&lt;/b&gt; *y* [z](javascript:0) ![i](u) &amp;amp; # 00:01") == 2
    captions = written(guide, "vtt")
    assert "<b>" not in captions
    assert captions.count("-->") == len(ROWS)


def test_sources_get_short_distinct_names():
    paths = ["a/band-notes.md", "b/notes.txt", "c/notes.txt", "https://example.org/works/fifth.html?x=1", "x", "x", ""]
    assert source_names(paths) == ["Band Notes", "B Notes", "C Notes", "example.org", "X 5", "X 6", "Source"]
    books = [
        "goepp-symphonies-and-their-meaning-2.txt",
        "goepp-symphonies-and-their-meaning-3.txt",
        "how-to-listen-to-music-at-a-concert",
    ]
    assert source_names(books) == [
        "Goepp Symphonies and their Meaning 2",
        "Goepp Symphonies and their Meaning 3",
        "How to Listen to Music…",
    ]


def test_harte_is_spelt_as_musicians_read_it():
    spellings = {
        "C:maj": "C", "Eb:min7/b3": "E♭m7/G♭", "D:7/3": "D7/F♯", "B:hdim7": "Bm7♭5", "Bb:maj/5": "B♭/F",
        "F#:maj(9)/3": "F♯(9)/A♯", "G:1/1": "G1", "N": "N.C.", "X": "?",
    }  # fmt: skip
    assert {label: shown_chord(Chord(0, 1, label)) for label in spellings} == spellings
    assert shown_chord(Chord(0, 1, "B:maj", "H")) == "H"
