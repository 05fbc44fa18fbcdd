"""The Python API forgives what it can, and refuses the rest with its own error."""

from pathlib import Path

import pytest

from ritornello.api import File, Ritornello, RitornelloError, export
from ritornello.runtime.partial import notice

K545 = Path(__file__).parents[2] / "examples/k545"
NOTES, CHORDS = K545 / "teacher.md", K545 / "chords.txt"


@pytest.fixture(scope="module")
def ritornello():
    return Ritornello()


def test_a_missing_source_costs_only_itself(ritornello):
    sources = [NOTES, "gone.txt", K545 / "listener.md"]
    alignment = ritornello.align(sources)
    assert {(link.left.source, link.right.source) for link in alignment.links} == {(0, 2)}
    for result in (alignment, ritornello.guide(sources, chords=CHORDS), ritornello.collect("Mozart K. 545", sources)):
        assert result.partial
        assert "gone.txt: no such file" in notice(result)


def test_a_string_alone_is_one_item(ritornello):
    assert [each.text for each in ritornello.embed_text("oboe", kind="word")] == ["oboe"]
    assert len(ritornello.embed_chords("Am7")) == 1
    assert [each.form for each in ritornello.segment_all(str(CHORDS))] == ["sonata"]


def test_a_batch_takes_folders_and_outlives_what_is_no_piece(ritornello, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("C G Am F " * 8)
    results = ritornello.segment_all([None, tmp_path, [(0, 1)], ["C", "G"]])
    assert [isinstance(each, RitornelloError) for each in results] == [True, False, False, True, False]


def test_a_piece_of_a_collection_can_be_asked_for(ritornello):
    tunes = "".join(f'X:{at}\nT:Tune {at}\nK:C\n"C"C8|"G"G8|"F"F8|"C"C8|]\n\n' for at in (1, 2))
    assert ritornello.segment(File(text=tunes), piece=2).title == "Tune 2"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda ours: ours.segment(CHORDS, romans=True), "romans"),
        (lambda ours: ours.segment(b"C G Am F"), "a path or a File"),
        (lambda ours: ours.segment(K545), "this is a folder"),
        (lambda ours: ours.align(["gone.txt", "lost.txt"]), "gone.txt: no such file"),
        (lambda ours: ours.guide([NOTES], chords=CHORDS, movement=-1), "numbered from 1"),
        (lambda ours: ours.embed_chords(["C"], nearest=101), "ask for fewer"),
        (lambda ours: export(ours.embed_chords(["C"])), "one result"),
    ],
)
def test_a_mistake_is_named(ritornello, call, said):
    with pytest.raises(RitornelloError, match=said):
        call(ritornello)
