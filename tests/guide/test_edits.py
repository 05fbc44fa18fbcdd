import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.exports import formats_of
from ritornello.guide import edits, saved
from ritornello.guide.prose import ref
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.json_form import to_dict
from ritornello.v1.guide_pb2 import Edit, Guide

ROWS = ["exposition", "exposition", "development", "recapitulation"]


def edited(guide, **change):
    return edits.apply(Edit(guide=guide, **change))


def link(left, right):
    return {"left": {"source": 0, "sentence": left}, "right": {"source": 1, "sentence": right}}


def rows(guide):
    return [[ref(each) for each in row.sentences] for row in guide.movements[0].alignment.rows]


def form(guide):
    return [(each.label, each.start, each.end) for each in guide.movements[0].segmentation.sections]


def test_rows_follow_a_moved_boundary(guide_of):
    movement = edited(guide_of(ROWS), move={"section": 1, "start": 80}).movements[0]
    assert [(each.first_bar, each.last_bar) for each in movement.segmentation.sections[:2]] == [(1, 20), (21, 41)]
    assert movement.placings[2].first_bar == 21


def test_split_rename_and_join(guide_of):
    guide = edited(edited(guide_of(ROWS), split={"section": 2}), rename={"section": 3, "label": " Coda "})
    assert form(guide)[2:] == [("recapitulation", 164, 228), ("coda", 228, 292)]
    assert len({section.letter for section in guide.movements[0].segmentation.sections}) == 4
    assert form(edited(guide, join={"section": 3})) == form(guide_of(ROWS))


def test_unlinked_sentences_part_and_linked_ones_meet(guide_of):
    guide = edited(guide_of(ROWS), link=link(1, 1))
    assert rows(guide)[1:3] == [[(0, 1)], [(1, 1)]]
    guide = edited(guide, link=link(2, 1))
    assert rows(guide)[1:3] == [[(0, 1)], [(0, 2), (1, 1), (1, 2)]]
    assert guide.movements[0].alignment.sources[1].sentences[1].part == "development"


@pytest.mark.parametrize(
    "change",
    [
        {"move": {"section": 0, "start": 4}},
        {"move": {"section": 1, "start": 200}},
        {"move": {"section": 1, "start": float("nan")}},
        {"rename": {"section": 1, "label": " "}},
        {"join": {"section": 7}},
        {"link": link(0, 9)},
        {"link": {"right": {"sentence": 1}}},
        {"movement": 1, "split": {}},
        {},
    ],
)
def test_impossible_edits_are_refused(guide_of, change):
    with pytest.raises(RitornelloError):
        edited(guide_of(ROWS), **change)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_no_sentence_is_lost_however_links_change(guide_of, pairs):
    guide = guide_of(ROWS)
    for pair in pairs:
        guide = edited(guide, link=link(*pair))
    assert sorted(each for row in rows(guide) for each in row) == [(s, n) for s in range(2) for n in range(4)]
    saved.check(guide)


@pytest.mark.parametrize("format", ["json", "html"])
def test_saved_work_opens_whole(guide_of, format):
    guide = edited(guide_of(ROWS), rename={"section": 0, "label": "</script> <!-- é"})
    guide.movements[0].recording.taps.add(position=112, seconds=61.5)
    content = formats_of(Guide)[format].write(guide)
    for resaved in (content, content.decode().replace("\n", "\r\n").encode("utf-16")):
        assert saved.is_saved(resaved)
        assert saved.open_guide(resaved) == guide


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda work: work.update(format_version=2, later_field=1), "saved in format 2"),
        (lambda work: work.pop("format_version"), "not a saved guide"),
        (lambda work: work["movements"][0]["alignment"]["sources"].pop(), "sentence that is not there"),
        (lambda work: work["movements"][0]["segmentation"]["sections"].pop(1), "without gap"),
        (lambda work: work["movements"][0]["segmentation"]["chords"][3].update(end="NaN"), "out of range"),
    ],
)
def test_damaged_work_is_refused(guide_of, damage, message):
    work = to_dict(guide_of(ROWS))
    damage(work)
    with pytest.raises(RitornelloError, match=message):
        saved.open_guide(orjson.dumps(work))
