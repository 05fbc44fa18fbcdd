"""The shapes in which people write about music: notes, tables, lists, and the marks of print."""

import io

import docx
import pytest
from reportlab.pdfgen import canvas

from ritornello.alignment.readers import read_source
from ritornello.alignment.text.reading import read

ROW = "≈ 0:45: Horns call; Theme 2, in E-flat major"
NOTES = ["b1-4 1st subj, trill", "b5 same 8ve lower", "b8 bridge"]
SHAPES = {
    "notes": ("\n".join(NOTES), NOTES),
    "notes in Markdown": ("# Notes\n" + "\n".join(NOTES), ["# Notes", *NOTES]),
    "notes in a page": ("<p>" + "<br>".join(NOTES), NOTES),
    "notes with no bars": (
        "opens with a horn call\nstrings answer, quietly at first and then louder\ncoda fades",
        ["opens with a horn call", "strings answer, quietly at first and then louder", "coda fades"],
    ),
    "keys and initials": (
        "The exposition ends in G. Horns then lead back to C. Mozart adds a coda, as J. C. Bach did.",
        ["The exposition ends in G.", "Horns then lead back to C.", "Mozart adds a coda, as J. C. Bach did."],
    ),
    "a possessive": (
        "It is a tune of Mozart's. The coda is short.",
        ["It is a tune of Mozart's.", "The coda is short."],
    ),
    "marks": (
        "It ends softly.[3]: 12 The oboe enters.[note 1] A coda follows the movement.1 The end is at No.2 Here.",
        ["It ends softly.", "The oboe enters.", "A coda follows the movement.", "The end is at No.2 Here."],
    ),
    "hyphens": (
        "The horns have a tune in E-\nflat major, which is well-\nknown from the devel-\nopment.",
        ["The horns have a tune in E-flat major, which is well-known from the development."],
    ),
    "unclosed tags": ("<html>" + "<font><b>" * 300 + "<p>The horns begin.", ["The horns begin."]),
    "a framed heading": ("=== I. Allegro ===\nThe strings begin.", ["# I. Allegro", "The strings begin."]),
    "an underlined heading": ("The slow one\n------\nThe strings begin.", ["# The slow one", "The strings begin."]),
    "a table": ("| Time | Music | Form |\n|---|---|---|\n| ≈ 0:45 | Horns call | Theme 2, in E-flat major |", [ROW]),
    "a table with no rule": ("| ≈ 0:45 | Horns call | Theme 2, in E-flat major |", [ROW]),
    "a table in a page": (
        "<html><table><tr><th>Bars<th>What<tr><td>1-4<td>Horns call. <i>Strings</i> answer.</table>",
        ["Bars 1-4: Horns call. Strings answer."],
    ),
    "a last time": (
        "| Time | Music |\n|---|---|\n| 9:00 | It ends |\n| 10:00 | |\n\n## I. Allegro\nThe strings begin.",
        ["9:00: It ends", "# I. Allegro", "The strings begin."],
    ),
    "a list": ("- 0:00 Horns call. Strings answer.\n- 0:42 Oboe", ["0:00 Horns call. Strings answer.", "0:42 Oboe"]),
}


def sentences(content):
    return ["# " * sentence.heading + sentence.text for sentence in read_source("", content).sentences]


@pytest.mark.parametrize(("text", "expected"), SHAPES.values(), ids=SHAPES)
def test_each_passage_is_one_sentence(text, expected):
    assert sentences(text.encode()) == expected


def test_a_word_document_with_a_table_and_its_credit():
    document, file = docx.Document(), io.BytesIO()
    document.core_properties.title, document.core_properties.author = "Fifth Symphony", "The Orchestra"
    cells = ["Time", "Music", "Form", "≈ 0:45", "Horns call", "Theme 2, in E-flat major"]
    for cell, text in zip((cell for row in document.add_table(2, 3).rows for cell in row.cells), cells, strict=True):
        cell.text = text
    document.save(file)
    assert sentences(file.getvalue()) == [ROW]
    assert read_source("", file.getvalue()).credit == ("Fifth Symphony", "The Orchestra")


def test_the_hyphens_and_marks_of_a_pdf():
    page = canvas.Canvas(file := io.BytesIO())
    for line, text in enumerate(["It has a tune in E-", "flat major in the devel-", "opment.1 The end is near."]):
        page.drawString(70, 700 - 14 * line, text)
    page.save()
    assert sentences(file.getvalue()) == ["It has a tune in E-flat major in the development.", "The end is near."]
    assert read_source("", file.getvalue()).credit == ("", "")


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: The Fifth\nauthor: Philip Hale\n---\nIt opens.",
        "<html><meta name=author content='Philip Hale'><h1>The Fifth</h1><p>It opens.",
        "# The Fifth\n\nNotes by Philip Hale\n\nIt opens.",
        "Title: The Fifth\n\nAuthor: Philip Hale\n\n*** START OF THE BOOK ***\nIt opens.",
    ],
)
def test_the_title_and_the_author_come_from_the_file(text):
    assert read_source("", text.encode()).credit == ("The Fifth", "Philip Hale")


@pytest.mark.parametrize("word", ["ſubj", "tımp", "pİzz"])
def test_letters_that_only_fold_to_shorthand_are_left(word):
    assert read(f"The 1st {word} is heard").text == f"The first {word} is heard"


def test_shorthand_is_understood():
    facts = {f"{kind} {value}" for kind, value in read("b. 51 recap: 1st subj. in ww, dom. key").facts}
    assert facts == {"bars 51", "part recapitulation", "theme first", "instrument woodwind", "key dominant"}
