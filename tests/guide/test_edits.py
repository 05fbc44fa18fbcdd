import csv
import re

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from ritornello.api import File, Ritornello, export
from ritornello.guide import correcting, parts, saved
from ritornello.guide.messages import ref
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.json_form import to_dict
from ritornello.v1.guide_pb2 import Edit

ROWS = ["exposition; bars=1-4", "exposition; bars=14-17", "development; part=development", "recapitulation; bars=42-45"]
SHEET = "[Verse]\nC      G\nA lamp in the hall\nAm    F\nA coat on the wall\n\n"
SHEET += "Chorus:\nF    G\nRow me home\nF    C\nOver the foam\n"


def edited(guide, *changes, **change):
    for each in (*changes, change) if change or not changes else changes:
        correcting.apply(edit := Edit(guide=guide, **each))
        guide = edit.guide
    return guide


def sentence(source, number):
    return {"source": source, "sentence": number}


def link(left, right):
    return {"left": sentence(0, left), "right": sentence(1, right)}


def rows(guide):
    return [[ref(each) for each in row.sentences] for row in guide.movements[0].alignment.rows]


def bars(guide):
    return [(each.first_bar, each.last_bar) for each in guide.movements[0].placings]


def form(guide):
    return [(each.label, each.start, each.end) for each in guide.movements[0].segmentation.sections]


def test_only_the_row_that_starts_a_section_goes_with_its_boundary(guide_of):
    guide = edited(guide_of(ROWS), move={"section": 1, "start": 120})
    assert [(each.first_bar, each.last_bar) for each in guide.movements[0].segmentation.sections[:2]] == [
        (1, 30),
        (31, 41),
    ]
    assert [first for first, _ in bars(guide)] == [1, 14, 31, 42]


def test_a_tapped_boundary_takes_its_tap_along(guide_of):
    guide = guide_of(ROWS)
    guide.movements[0].recording.MergeFrom(
        type(guide.movements[0].recording)(duration=99, taps=[{"position": 112, "seconds": 50}])
    )
    assert edited(guide, move={"section": 1, "start": 120}).movements[0].recording.taps[0].position == 120


@pytest.mark.parametrize("name", ["Second subject in G", "Middle eight", "coda"])
def test_a_name_stays_as_typed_and_no_row_moves(guide_of, name):
    before = guide_of(ROWS)
    after = edited(before, rename={"section": 1, "label": f" {name} "})
    assert (rows(after), bars(after)) == (rows(before), bars(before))
    assert not after.movements[0].disagreements
    for format in ("html", "markdown", "short", "lab", "audacity", "chart"):
        assert name in export(after, format).decode().partition('id="work"')[0]


def test_split_rename_and_join(guide_of):
    guide = edited(guide_of(ROWS), {"split": {"section": 2}}, {"rename": {"section": 3, "label": "Coda"}})
    assert form(guide)[2:] == [("recapitulation", 164, 228), ("coda", 228, 292)]
    assert len({section.letter for section in guide.movements[0].segmentation.sections}) == 4
    assert form(edited(guide, join={"section": 3})) == form(guide_of(ROWS))


def test_unlinked_sentences_part_and_linked_ones_meet(guide_of):
    guide = edited(guide_of(ROWS), link=link(1, 1))
    assert (rows(guide)[1:3], bars(guide)[1:3]) == ([[(0, 1)], [(1, 1)]], [(14, 17)] * 2)
    guide = edited(guide, link=link(2, 1))
    assert rows(guide)[1:3] == [[(0, 1)], [(0, 2), (1, 1), (1, 2)]]
    assert guide.movements[0].alignment.sources[1].sentences[1].part == "development"


def test_a_remark_that_is_linked_and_unlinked_is_a_remark_again(guide_of):
    guide = guide_of(ROWS)
    guide.movements[0].alignment.sources[1].sentences.add(text="It was written in Vienna.")
    assert (1, 4) in rows(edited(guide, link=link(1, 4)))[1]
    assert edited(guide, {"link": link(1, 4)}, {"link": link(1, 4)}) == guide


def test_a_sentence_is_moved_hidden_or_added(guide_of):
    guide = edited(
        guide_of(ROWS),
        {"place": {"sentence": sentence(1, 0), "where": "bars 50 – 53"}},
        {"hide": {"sentence": sentence(0, 1)}},
        {"add": {"text": "Clap here.", "where": "20"}},
        {"credit": {"source": "two.txt", "title": "Spring concert", "author": "The orchestra"}},
    )
    text = export(guide, "markdown").decode()
    assert "**Bars 50–53** (stated, placed by the editor): C\n\n- **The orchestra:** Two says 0." in text
    assert "**Bar 20** (stated, placed by the editor): C\n\n- **Editor’s notes:** Clap here." in text
    assert "The orchestra, “Spring concert” (two.txt)" in text
    assert "One says 1." not in text
    assert b"One says 1." in export(edited(guide, hide={"sentence": sentence(0, 1)}), "markdown")


def test_a_disagreement_can_be_dismissed_for_good(guide_of):
    guide = guide_of(["opening; bars=29"], [("opening", 12)])
    assert guide.movements[0].disagreements
    assert not saved.open_guide(export(edited(guide, dismiss=True))).movements[0].disagreements


def test_the_headings_of_a_sheet_follow_the_corrections():
    guide = Ritornello().guide([File(text=SHEET)])

    def chart(*changes):
        return export(edited(guide, *changes), "chart").decode()

    assert export(guide, "chart").decode() == SHEET
    assert chart({"rename": {"section": 1, "label": "Big hook"}}) == SHEET.replace("Chorus:", "Big hook:")
    assert chart({"join": {"section": 1}}) == SHEET.replace("Chorus:", "")
    assert chart({"split": {"section": 1}}) == SHEET.replace("F    C", "[Chorus]\nF    C")
    assert chart({"move": {"section": 1, "start": 2}}) == SHEET.replace("Chorus:", "").replace("Am ", "[Chorus]\nAm ")


def test_no_heading_is_lost_wherever_a_boundary_is_moved():
    sheet = "[Verse 1]\nC G\nAm F\n\n[Chorus]\nF G\nC Am\n\n[Verse 2]\nC G\nAm F\n\n[Chorus]\n\n[Bridge]\nDm Em\nF G\n"
    guide = Ritornello().guide([], chords=File(text=sheet))
    sections = guide.movements[0].segmentation.sections
    for at in range(1, len(sections)):
        for start in range(int(sections[at - 1].start) + 1, int(sections[at].end)):
            chart = export(edited(guide, move={"section": at, "start": start}), "chart").decode()
            assert re.findall(r"\[.*\]", chart) == re.findall(r"\[.*\]", sheet)


def test_a_time_is_a_place_once_the_guide_has_times(guide_of):
    guide, change = guide_of(ROWS), {"add": {"text": "Clap here.", "where": "1:05-1:09"}}
    with pytest.raises(RitornelloError, match=r"no times.*bars 1–73"):
        edited(guide, change)
    for position, seconds in ((0, 9), (112, 65)):
        guide.movements[0].recording.taps.add(position=position, seconds=seconds)
    assert "**Bars 29–30 · 1:05** (stated, placed by the editor)" in export(edited(guide, change), "markdown").decode()


def test_the_editors_own_words_can_be_changed(guide_of):
    reworded = {"sentence": sentence(2, 0), "where": "bar 20", "text": "Stamp here."}
    guide = edited(guide_of(ROWS), {"add": {"text": "Clap.", "where": "20"}}, {"place": reworded}, title="Year 9")
    text = export(guide, "markdown").decode()
    assert text.startswith("# Year 9\n")
    assert "**Bar 20** (stated, placed by the editor): C\n\n- **Editor’s notes:** Stamp here." in text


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
        {"place": {"where": "74"}},
        {"place": {"where": "9-3"}},
        {"place": {"where": "1:05"}},
        {"place": {"where": "last 3"}},
        {"place": {"where": "3", "text": "Not the author's words."}},
        {"title": " "},
        {"add": {"text": " ", "where": "3"}},
        {"hide": {"sentence": sentence(-1, 0)}},
        {"movement": 1, "split": {}},
        {},
    ],
)
def test_impossible_edits_are_refused(guide_of, change):
    with pytest.raises(RitornelloError):
        edited(guide_of(ROWS), **change)


SECTION, NUMBER = st.integers(0, 4), st.integers(0, 3)
SENTENCE = st.builds(sentence, st.integers(0, 1), NUMBER)
WHERE = st.one_of(st.just(""), st.integers(1, 70).map(lambda bar: f"{bar}-{bar + 3}"))
CHANGES = st.one_of(
    st.fixed_dictionaries({kind: st.fixed_dictionaries(fields)})
    for kind, fields in {
        "move": {"section": SECTION, "start": st.integers(1, 72).map(lambda bar: 4 * bar)},
        "rename": {"section": SECTION, "label": st.sampled_from(["Coda", "Storm in G", "b section"])},
        "split": {"section": SECTION},
        "join": {"section": SECTION},
        "link": {"left": SENTENCE, "right": SENTENCE},
        "place": {"sentence": SENTENCE, "where": WHERE},
        "hide": {"sentence": SENTENCE},
        "add": {"text": st.just("Three says 0."), "where": WHERE},
    }.items()
)


@given(st.lists(CHANGES, max_size=12), st.sampled_from(["json", "html"]))
def test_after_any_corrections_and_reopening_every_view_agrees(guide_of, changes, format):
    guide = guide_of(ROWS)
    for change in changes:
        try:
            guide = edited(guide, change)
        except RitornelloError as error:
            assert "damaged" not in str(error)
    assert saved.open_guide(export(guide, format)) == guide
    movement, page = guide.movements[0], html.fromstring(export(guide, "html"))
    sections, said = movement.segmentation.sections, r"(?:One|Two|Three) says \d\."

    chapters = page.find_class("chapter")
    headings = [chapter.findtext(".//h2") for chapter in chapters]
    under = [sorted(re.findall(said, chapter.text_content())) for chapter in chapters]
    assert headings == [button.get("title") for button in page.find_class("section")]
    assert headings == [line.split("\t")[2] for line in export(guide, "lab").decode().splitlines()]
    assert all(section.name in ("", heading) for section, heading in zip(sections, headings, strict=True))

    stored = [[] for _ in sections]
    for row, placing in zip(movement.alignment.rows, movement.placings, strict=True):
        assert sections[placing.section].start <= placing.start < sections[placing.section].end
        shown = (each for each in row.sentences if each not in movement.hidden)
        stored[placing.section] += [
            movement.alignment.sources[each.source].sentences[each.sentence].text for each in shown
        ]
    assert under == list(map(sorted, stored))

    blocks = export(guide, "markdown").decode().split("\n## ")[1 : len(sections) + 1]
    assert [(block.partition("\n")[0], sorted(re.findall(said, block))) for block in blocks] == list(
        zip(headings, under, strict=True)
    )
    assert sorted(re.findall(said, export(guide, "vtt").decode())) == sorted(text for own in under for text in own)
    table = csv.DictReader(export(parts.alignment(movement), "csv").decode("utf-8-sig").splitlines())
    assert sorted((row["part"], row["text"]) for row in table if row["row"]) == sorted(
        (heading, text) for heading, own in zip(headings, under, strict=True) for text in own
    )
    assert len(re.findall(said, page.find_class("reading")[0].text_content())) + len(movement.hidden) == sum(
        len(source.sentences) for source in movement.alignment.sources
    )


@pytest.mark.parametrize("format", ["json", "html"])
def test_saved_work_opens_whole(guide_of, format):
    guide = edited(guide_of(ROWS), rename={"section": 0, "label": "</script> <!-- é"})
    guide.movements[0].recording.taps.add(position=112, seconds=61.5)
    content = export(guide, format)
    for resaved in (content, content.decode().replace("\n", "\r\n").encode("utf-16")):
        assert saved.is_saved(resaved)
        assert saved.open_guide(resaved) == guide


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda work: work.update(format_version=3, later_field=1), "saved in format 3"),
        (lambda work: work.pop("format_version"), "not a saved guide"),
        (lambda work: work["movements"][0]["alignment"]["sources"].pop(), "sentence that is not there"),
        (lambda work: work["movements"][0]["segmentation"]["sections"].pop(1), "without gap"),
        (lambda work: work["movements"][0]["segmentation"]["chords"][3].update(end="NaN"), "out of range"),
        (lambda work: work["movements"][0]["placings"].pop(), "one placing"),
        (lambda work: work["movements"][0]["placings"][0].update(end=1e5), "outside the music"),
    ],
)
def test_damaged_work_is_refused(guide_of, damage, message):
    work = to_dict(guide_of(ROWS))
    damage(work)
    with pytest.raises(RitornelloError, match=message):
        saved.open_guide(orjson.dumps(work))
