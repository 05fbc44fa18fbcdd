import re

import pytest
from markdown_it import MarkdownIt

from ritornello.exports.guides import FORMATS
from ritornello.guide.names import shown_chord, source_names
from ritornello.v1.segmentation_pb2 import Chord

ROWS = ["exposition; bars=1-4", "exposition; bars=14", "development", "recapitulation"]


def written(guide, format):
    return FORMATS[format].write(guide).decode()


def cue_times(guide):
    return re.findall(r"00:(\d\d:\d\d)\.\d{3} --> 00:(\d\d:\d\d)", written(guide, "vtt"))


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_every_sentence_is_there_under_its_source(guide_of, format):
    guide = guide_of(ROWS)
    guide.movements[0].alignment.sources[1].sentences.add(text="It was written in Vienna.")
    text = written(guide, format).partition('id="work"')[0]
    assert re.search(r"Bars 1–4.*One.*sentence 0.*Two.*says 0.*Development.*Also said.*Two.*Vienna", text, re.DOTALL)


def test_a_section_that_nobody_describes_is_listed(guide_of):
    assert "## Development\n\nBars 29–41" in written(guide_of(["exposition", "recapitulation"]), "markdown")


def test_a_doubled_chorus_is_one_chapter(guide_of):
    form = [("verse", 4), ("chorus", 4), ("verse", 4), ("chorus", 4), ("chorus", 4)]
    text = written(guide_of(["; section=chorus last"], form, style="song"), "markdown")
    assert re.findall("## (.*)", text) == ["Verse 1", "Chorus 1", "Verse 2", "Chorus 2–3", "Sources"]
    assert "**Bars 13–20**" in text


def test_an_author_who_goes_on_alone_is_read_as_a_paragraph(guide_of):
    guide = guide_of(["exposition"] * 3)
    for row in guide.movements[0].alignment.rows[1:]:
        del row.sentences[0]
    assert "**About bars 10–28** (rough, estimated): C\n\n- **Two:** Two says 1. Two says 2." in written(
        guide, "markdown"
    )


def test_captions_say_when_their_pace_is_assumed(guide_of):
    assert written(guide_of(ROWS), "vtt").startswith("WEBVTT\n\nNOTE")
    assert cue_times(guide_of(ROWS))[:2] == [("00:00", "00:08"), ("00:26", "00:56")]


def test_captions_follow_taps_through_a_repeat(guide_of):
    guide = guide_of(ROWS[1:])
    recording = guide.movements[0].recording
    recording.duration = 200
    for position, seconds in [(0, 2), (0, 30), (112, 58), (164, 100)]:
        recording.taps.add(position=position, seconds=seconds)
    assert cue_times(guide) == [("00:15", "00:30"), ("00:43", "00:58"), ("00:58", "01:40"), ("01:40", "03:20")]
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
    names = {
        "C:maj": "C", "Eb:min7/b3": "E♭m7/G♭", "D:7/3": "D7/F♯", "B:hdim7": "Bm7♭5", "Bb:maj/5": "B♭/F",
        "F#:maj(9)/3": "F♯(9)/A♯", "G:1/1": "G1", "N": "N.C.", "X": "?",
    }  # fmt: skip
    assert {label: shown_chord(Chord(label=label)) for label in names} == names
    assert shown_chord(Chord(label="B:maj", typed="H")) == "H"
