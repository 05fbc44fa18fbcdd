import json
import shutil
from itertools import pairwise

import pytest
from servers import free_port
from sounds import BAR, CHORUS, VERSE, encoded, played

from ritornello.cli.writing import Writer
from ritornello.exports.guides import to_captions, to_markdown
from ritornello.gateway import assembly
from ritornello.gateway.examples import example
from ritornello.guide import messages, parts
from ritornello.guide.asides import framing, reveries
from ritornello.guide.outline import Outline
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import load
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import GuideRequest


@pytest.fixture(scope="module")
def gateway():
    return assembly.gateway(load())


def outline_of(guide, movement=0):
    return Outline(messages.read(guide.movements[movement]))


def entry_with(guide, words):
    chapters = outline_of(guide).chapters
    found = [(c, e) for c in chapters for e in c.entries if any(words in voice.text for voice in e.voices)]
    assert len(found) == 1
    return found[0]


def test_the_sonata_is_told_in_order_and_nothing_is_lost(gateway):
    guide = gateway.make_guide(example("k545"))
    movement, outline = guide.movements[0], outline_of(guide)
    assert (guide.title, movement.style) == ("Mozart: Piano Sonata in C major, K. 545", "classical")
    assert [chapter.title for chapter in outline.chapters][:3] == ["Exposition", "Development", "Recapitulation"]
    assert entry_with(guide, "seizes that fanfare")[1].where.startswith("Bars 29–")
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


def test_files_are_used_as_what_they_are(gateway, examples):
    given = example("song")
    mixed = GuideRequest(sources=[given.chords, *given.sources])
    assert gateway.make_guide(mixed) == gateway.make_guide(given)
    mixed.sources.add(name="link", text="https://example.org/notes\n")
    assert ["web address" in warning.message for warning in gateway.make_guide(mixed).warnings] == [True]
    mixed.sources.add(name="tune.abc", text='X:1\nM:4/4\nL:1/1\nK:C\n"C"C|"G"G|"F"F|"C"C|]\n')
    with pytest.raises(RitornelloError, match=r"chords\.txt and tune\.abc"):
        gateway.make_guide(mixed)


def test_prose_that_is_full_of_keys_is_no_chart(gateway):
    notes = "A section in C, then G, D and A minor.\nB section in F, Bb and Eb.\nA again in C."
    assert not gateway.make_guide(GuideRequest(sources=[File(text=notes)])).movements[0].segmentation.chords


@pytest.mark.parametrize(
    "notes",
    [
        "b.1-4 1st subj, C major\nb.14-21 2nd subj, G major\nb.29 devt, G minor, D minor\nb.42 recap, F major",
        "bb. 1-4: theme, C\nbb. 14-21: 2nd theme, G\nbb. 29-41: dev, Gm Dm Am\nbb. 42-45: recap, F",
    ],
)
def test_shorthand_is_no_chart(gateway, notes):
    guide = gateway.make_guide(GuideRequest(sources=[File(text=notes), example("k545").chords]))
    assert [each.first_bar for each in guide.movements[0].placings] == [1, 14, 29, 42]


def test_a_doubtful_chart_yields_to_the_one_that_is_named(gateway):
    notes = File(
        name="notes.txt",
        text="Opening tune goes\nC G7 C F\nSecond tune goes like this\nG D7 G\nvery brightly, like some small child",
    )
    guide = gateway.make_guide(GuideRequest(sources=[notes], chords=example("k545").chords))
    assert [(each.code, each.place.file) for each in guide.warnings] == [("read_as_prose", "notes.txt")]


@pytest.mark.parametrize("work", ["", "Mozart Sonata K. 545"])
def test_notes_on_different_movements_are_kept_apart(gateway, work):
    notes = [
        File(name=name, text=f"{name}\n\nA melody opens it. It returns.") for name in ("I. Allegro", "II. Andante")
    ]
    guide = gateway.make_guide(GuideRequest(sources=notes, work=work))
    assert [(each.number, len(each.alignment.sources)) for each in guide.movements] == [(1, 1), (2, 1)]
    assert guide.title == (work or "Listening guide")


def test_themes_start_where_an_author_says(gateway):
    guide = gateway.make_guide(example("k545"))
    themes = [(each.label, each.first_bar, each.last_bar) for each in guide.movements[0].segmentation.themes]
    assert {("transition", 5, 13), ("second theme", 14, 26), ("second theme", 59, 70)} <= set(themes)
    entries = [entry for chapter in outline_of(guide).chapters for entry in chapter.entries]
    assert [entry.where for entry in entries if entry.theme == "Second theme"] == ["Bars 14–17", "Bars 59–62"]
    assert all(one.place.end <= other.place.start for one, other in pairwise(entries))


@pytest.mark.parametrize(("name", "advice"), [("out.pdf", "print"), ("out.DOCX", ".md"), ("out.csv", "--format")])
def test_an_ending_that_is_not_written_is_refused(cli, examples, tmp_path, name, advice):
    run = cli("guide", examples / "k545", "-o", tmp_path / name)
    assert (run.returncode, advice in run.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_no_command_writes_under_the_ending_of_another_format(tmp_path):
    with pytest.raises(RitornelloError, match=r"no format ends in \.xlsx"):
        Writer(force=True).write(b"text", tmp_path / "out.xlsx")


def test_notes_are_all_kept_when_the_work_is_named(gateway):
    request = example("k545")
    request.work = "Mozart Piano Sonata K. 545"
    assert len(gateway.make_guide(request).movements[0].alignment.sources) == 3
    request.sources.add(
        name="other.md", text="# Brahms: Symphony No. 2\n\nThe horns open it. The cellos sing a lullaby."
    )
    guide = gateway.make_guide(request)
    assert {source.name for movement in guide.movements for source in movement.alignment.sources} == {
        "listener.md", "programme-note.md", "teacher.md"
    }  # fmt: skip
    assert [(warning.code, warning.place.file) for warning in guide.warnings] == [("not_used", "other.md")]


def test_an_authors_times_time_the_captions(gateway):
    notes = (
        "- 0:00 A horn call opens it.\n- 0:42 The oboe sings a second theme.\n- 2:50 Trombones end it with a chorale.\n"
    )
    captions = to_captions(gateway.make_guide(GuideRequest(sources=[File(text=notes)]))).decode()
    assert "00:00:42.000 --> 00:02:50.000\n<v Source>Source: 0:42" in captions


@pytest.mark.parametrize("with_chart", [True, False])
def test_a_recording_times_the_rows(gateway, with_chart):
    sound = File(name="take.wav", content=encoded(played(" ".join([VERSE, CHORUS] * 2))))
    chart = File(text=f"[Verse]\n| {' | '.join(VERSE.split())} |\n[Chorus]\n| {' | '.join(CHORUS.split())} |\n")
    notes = File(text="The first verse is only a whisper. The first chorus brings in the drums.")
    guide = gateway.make_guide(GuideRequest(sources=[notes, sound, *[chart] * with_chart]))
    movement = guide.movements[0]
    assert movement.recording.name == "take.wav"
    assert all(placing.HasField("seconds") for placing in movement.placings)
    assert b"even pace" not in to_captions(guide)
    if with_chart:
        assert [each.seconds for each in movement.placings] == pytest.approx([0, 8 * BAR], abs=1)
        assert to_captions(guide).count(b"the drums") == 2


def test_chords_that_are_worked_out_are_spelt_in_the_key(gateway):
    tune = "X:1\nM:4/4\nL:1/1\nK:C#m\n" + "[C,EG]|[A,,CF]|[G,,^B,D]|[C,EG]|" * 2 + "]\n"
    text = to_markdown(gateway.make_guide(GuideRequest(chords=File(text=tune)))).decode()
    assert "F♯m/A" in text
    assert "♭" not in text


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
    credits = dict(parts.citations([outline_of(guide)]))
    assert all("lines " in citation for citation in credits.values())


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
    movement = messages.read(guide_of([f"exposition; text={first}", "development; bars=29"]).movements[0])
    assert ((0, 0) in framing(movement)) == aside


def test_a_source_with_no_facts_is_a_reverie_unless_another_bears_it_out(guide_of):
    movement = messages.read(guide_of(["exposition; key=C major"] * 2).movements[0])
    assert not reveries(movement)
    movement.links.clear()
    assert reveries(movement) == {(1, 0), (1, 1)}
    del movement.sources[0]
    assert not reveries(movement)


def test_a_row_is_timed_by_its_own_sentence(gateway, examples):
    timed = "0:00 A singing tune in bars 1-4.\n\n0:20 Scales in bar 5.\n\n0:50 The second theme in bar 14.\n"
    sources = [File(name="timed.txt", text=timed), File(name="other.txt", text="Scales run on from bar 9.")]
    chords = File(content=(examples / "k545/chords.txt").read_bytes())
    placings = gateway.make_guide(GuideRequest(sources=sources, chords=chords)).movements[0].placings
    assert {each.first_bar: each.seconds for each in placings if each.first_bar != 9} == {1: 0, 5: 20, 14: 50}


def test_a_repeated_second_half_is_named_as_a_repeat(gateway):
    chart = (
        "Exposition:\n|: C | G | D7 | G :|\nDevelopment:\n|: Gm | Dm | Am | G7 |\nRecapitulation:\n| C | F | G7 | C :|"
    )
    guide = gateway.make_guide(GuideRequest(chords=File(text=chart)))
    assert not [chapter.title for chapter in outline_of(guide).chapters if chapter.title[-1].isdigit()]
