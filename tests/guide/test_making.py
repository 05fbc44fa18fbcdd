import json
import shutil

import pytest
from servers import free_port

from ritornello.exports.guides import to_markdown
from ritornello.gateway import assembly
from ritornello.gateway.examples import example
from ritornello.guide.asides import framing, reveries, set_aside
from ritornello.guide.outline import Outline
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import load
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import GuideRequest


@pytest.fixture(scope="module")
def gateway():
    return assembly.gateway(load())


def entry_with(guide, words):
    chapters = Outline(guide.movements[0]).chapters
    found = [(c, e) for c in chapters for e in c.entries if any(words in voice.text for voice in e.voices)]
    assert len(found) == 1
    return found[0]


def test_the_sonata_is_told_in_order_and_nothing_is_lost(gateway):
    guide = gateway.make_guide(example("k545"))
    movement, outline = guide.movements[0], Outline(guide.movements[0])
    assert (guide.title, movement.style) == ("Mozart: Piano Sonata in C major, K. 545", "classical")
    assert [chapter.title for chapter in outline.chapters][:3] == ["Exposition", "Development", "Recapitulation"]
    assert entry_with(guide, "seizes that fanfare")[1].placing.first_bar == 29
    assert any("June 1788" in voice.text for voice in outline.remarks)
    voices = [voice for chapter in outline.chapters for entry in chapter.entries for voice in entry.voices]
    shown = sorted((voice.source, number) for voice in voices + outline.remarks for number in voice.sentences)
    sources = movement.alignment.sources
    assert shown == [
        (s, n) for s, one in enumerate(sources) for n, each in enumerate(one.sentences) if not each.heading
    ]


def test_one_source_lands_on_the_sections_that_a_chart_names(gateway):
    chart = "[Verse]\n| C | Am |\n[Chorus]\n| F | G |\n[Verse]\n| C | Am |\n[Chorus]\n| F | G |\n"
    prose = "The second chorus is the best of it. Before that, the first verse is only a whisper."
    guide = gateway.make_guide(GuideRequest(sources=[File(text=prose)], chords=File(text=chart)))
    assert guide.movements[0].style == "song"
    assert [(c.title, e.where) for c, e in (entry_with(guide, words) for words in ("best", "whisper"))] == [
        ("Chorus 2", "Bars 7–8"),
        ("Verse 1", "Bars 1–2"),
    ]


def test_a_note_on_several_movements_is_divided(gateway):
    note = (
        "# I. Allegro\n\nThe first movement opens with a theme for the violins. The oboe has the second theme.\n\n"
        "# II. Andante\n\nThe second movement opens with a melody for the horn. The strings then repeat it softly.\n"
    )
    request = GuideRequest(sources=[File(name="note.md", text=note)], chords=File(text="C F G C"), movement=2)
    first, second = gateway.make_guide(request).movements
    assert (first.title, second.title) == ("First movement", "Second movement")
    assert "horn" in second.alignment.sources[0].sentences[1].text
    assert [len(each.segmentation.chords) for each in (first, second)] == [0, 4]
    request.movement = 3
    with pytest.raises(RitornelloError, match="choose from 1, 2"):
        gateway.make_guide(request)
    tunes = File(text='X:1\nM:4/4\nL:1/1\nK:C\n"C"C|"G"G|]\n\nX:2\nM:4/4\nL:1/1\nK:F\n"F"F|"C"C|]\n')
    guide = gateway.make_guide(GuideRequest(sources=request.sources, chords=tunes))
    assert [each.segmentation.chords[0].label for each in guide.movements] == ["C:maj", "F:maj"]
    assert not guide.warnings


@pytest.mark.parametrize(
    ("down", "code", "kept"),
    [("alignment", "descriptions_missing", "Bars 29–41"), ("segmentation", "sections_missing", "seizes that fanfare")],
)
def test_with_one_service_down_the_other_still_answers(down, code, kept):
    guide = assembly.gateway(load({f"{down}_address": f"127.0.0.1:{free_port()}"})).make_guide(example("k545"))
    assert [warning.code for warning in guide.warnings] == [code]
    assert kept in to_markdown(guide).decode()
    assert b"missing from this guide" in to_markdown(guide)


def test_without_the_encoder_words_alone_align(tmp_path):
    guide = assembly.gateway(load({"encoder": str(tmp_path)})).make_guide(example("k545"))
    assert [warning.code for warning in guide.warnings] == ["encoder_missing"]
    assert guide.movements[0].alignment.links


def test_with_both_down_there_is_no_guide():
    nowhere = {f"{service}_address": f"127.0.0.1:{free_port()}" for service in ("alignment", "segmentation")}
    with pytest.raises(RitornelloError) as raised:
        assembly.gateway(load(nowhere)).make_guide(example("k545"))
    assert raised.value.code == Code.UNAVAILABLE


def test_a_work_is_collected_from_books_movement_by_movement(gateway, shared_data):
    books = [shared_data / "books" / name for name in ("biancolli-tschaikowsky.txt", "hale-programme-notes.txt")]
    sources = [File(name=book.name, content=book.read_bytes()) for book in books]
    guide = gateway.make_guide(GuideRequest(sources=sources, work="Tchaikovsky Symphony No. 4"))
    assert {movement.number for movement in guide.movements} >= {1, 2, 3, 4}
    assert "lines " in Outline(guide.movements[-1]).citations()[0][1]


def test_the_command_writes_a_guide_and_exports_it_again(cli, server, examples, tmp_path):
    folder = shutil.copytree(examples / "k545", tmp_path / "notes")
    making = ("guide", folder, "--server", server.http, "-o")
    assert [cli(*making, folder / "guide.html").returncode for _ in range(2)] == [0, 0]
    assert str(tmp_path) not in (folder / "guide.html").read_text(encoding="utf-8")
    work = json.loads(cli("guide", folder / "guide.html", "--format", "json").stdout)
    names = [source["name"] for source in work["movements"][0]["alignment"]["sources"]]
    assert names == ["listener.md", "programme-note.md", "teacher.md"]
    assert len(work["movements"][0]["segmentation"]["bars"]) == 73
    assert "will not be overwritten" in cli(*making, folder / "teacher.md").stderr


@pytest.mark.parametrize(("first", "aside"), [("He wrote it in a week.", True), ("It opens with a jolt.", False)])
def test_a_first_paragraph_is_set_apart_only_if_it_says_nothing_of_the_music(guide_of, first, aside):
    alignment = guide_of(["exposition", "development"]).movements[0].alignment
    opening, later = alignment.sources[0].sentences
    opening.text, later.paragraph = first, 1
    set_aside(alignment, framing(alignment))
    assert (opening.part == "", len(alignment.rows[0].sentences), len(alignment.links)) == (aside, 2 - aside, 2 - aside)


def test_a_source_with_no_facts_is_a_reverie_unless_another_bears_it_out(guide_of):
    alignment = guide_of(["exposition; key=C major"] * 2).movements[0].alignment
    assert not reveries(alignment)
    del alignment.links[:]
    assert reveries(alignment) == {(1, 0), (1, 1)}
    del alignment.sources[0]
    assert not reveries(alignment)
