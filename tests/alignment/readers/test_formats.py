import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from reportlab.pdfgen.canvas import Canvas

from ritornello.alignment.readers import read_source
from ritornello.runtime import limits
from ritornello.runtime.errors import RitornelloError

EXPECTED = [("Finale", True), ("The horn’s Ländler opens softly.", False), ("The strings reply.", False)]
WORD_XML = '<document xmlns="urn:w"><body><p><r><t>{}</t></r></p></body></document>'


def read(content):
    return read_source("misleading.lab", content if isinstance(content, bytes) else content.encode()).sentences


def said(content):
    return [(sentence.text, sentence.heading) for sentence in read(content)]


def pdf(*pages, **options):
    canvas = Canvas(buffer := io.BytesIO(), **options)
    for lines in pages:
        canvas.rect(10, 10, 5, 5)
        for number, line in enumerate(lines):
            canvas.drawString(72, 760 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def archive(name, text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(name, text)
    return buffer.getvalue()


def test_markdown_gives_its_words_alone():
    text = (
        "---\ntitle: Notes\n---\n## Finale\n\nThe *horn’s* [Ländler](https://example.org/x) opens\nsoftly.[^1] "
        "![a picture](a.png)\n\n```\nC G Am\n```\n\n- The **strings** reply.\n\n[^1]: A footnote.\n"
    )
    assert said(text) == EXPECTED
    assert [sentence.line for sentence in read(text)] == [4, 6, 13]


def test_a_page_gives_its_main_text_alone():
    page = """<!DOCTYPE html><html><head><title>Finale</title><script>var a = "The end."</script></head>
    <body class="has-sidebar"><nav><a href="/">Home</a></nav><div id="cookie-notice">We use cookies.</div>
    <div class="content"><h1>Finale</h1>
    <p>The <i>horn&rsquo;s</i> <a href="/l">Ländler</a> opens
    softly.<sup class="reference">[1]</sup> The strings reply.</p><p hidden>Secret.</p>
    <figure><figcaption>The composer.</figcaption></figure><ul><li><a href="/next">The next symphony</a></li></ul></div>
    <div class="comments">Great!</div><footer>All rights reserved.</footer></body></html>"""
    assert said(page) == EXPECTED
    assert [sentence.line for sentence in read(page)] == [3, 4, 5]


@pytest.mark.parametrize(
    "table",
    [
        "<table><tr><td>0:45</td><td>Horns call.</td></tr><tr><td>Bars 5-8</td><td>the oboe answers.</td></tr></table>",
        "# 1\n\n| | |\n|---|---|\n| 0:45 | Horns call. |\n| Bars 5-8 | the oboe answers. |",
    ],
)
def test_a_time_in_a_table_stays_with_its_words(table):
    assert [text for text, _ in said(table)] == ["0:45: Horns call.", "Bars 5-8: the oboe answers."]


def test_an_endless_character_reference_is_passed_over():
    assert said(f"# Finale\n\n<div>It races.&#{'9' * 5000}</div>") == [("Finale", True), ("It races.", False)]


def test_blocks_of_a_page_are_never_fused():
    pieces = [text for text, _ in said("<div>Slow start<h2>Finale</h2>It races.</div>")]
    assert pieces == ["Slow start", "Finale", "It races."]


@pytest.mark.parametrize(
    ("declared", "saved", "word"),
    [("iso-8859-1", "latin-1", "Ländler"), ("windows-1250", "cp1250", "Dvořák"), ("iso-8859-1", "utf-8", "Ländler")],
)
def test_a_declared_charset_is_followed_unless_the_page_is_unicode(declared, saved, word):
    page = f'<html><head><meta charset="{declared}"></head><body><p>The {word} returns.</p></body></html>'
    assert said(page.encode(saved)) == [(f"The {word} returns.", False)]


@pytest.mark.parametrize("by_hand", [False, True])
def test_word_documents_keep_their_headings(by_hand):
    document = docx.Document()
    if by_hand:
        document.add_paragraph().add_run("Finale").bold = True
    else:
        document.add_heading("Finale", 2)
    paragraph = document.add_paragraph("The horn’s Länd")
    paragraph.add_run("ler opens softly.").italic = True
    document.add_table(1, 1).cell(0, 0).text = "The strings reply."
    document.save(buffer := io.BytesIO())
    assert said(buffer.getvalue()) == EXPECTED
    assert [sentence.paragraph for sentence in read(buffer.getvalue())] == [1, 2, 3]


def test_what_word_hides_or_has_deleted_is_not_read():
    document = docx.Document()
    document.styles.add_style("Answer", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Key", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Small key", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Key"]
    paragraph = document.add_paragraph("The horn calls.")
    paragraph.add_run(" Secret one.").font.hidden = True
    paragraph.add_run(" Secret two.", "Answer")
    deleted = paragraph.add_run(" Secret three.").element
    paragraph.add_run(" It stops.", "Answer").font.hidden = False
    deleted.addprevious(change := OxmlElement("w:del"))
    change.append(deleted)
    document.add_paragraph("Secret four.", "Small key")
    document.save(buffer := io.BytesIO())
    assert said(buffer.getvalue()) == [("The horn calls.", False), ("It stops.", False)]


@pytest.mark.parametrize("start", ["<html><body>", "# 1\n\n"])
@pytest.mark.parametrize(
    "hidden",
    [
        '<p style="color: red; DISPLAY : none">Secret.</p>',
        "<table><tr hidden><td>0:10</td><td>Secret.</td></tr></table>",
        '<table><tr><td style="display:none">Secret.</td></tr></table>',
        "<article hidden><div><div>Secret.</div>A longer secret than all the rest.</div></article>",
        "<h1 hidden>Secret</h1>",
    ],
)
def test_what_html_hides_is_not_read(start, hidden):
    text = f'{start}{hidden}\n\n<p title="a hidden gem">The horn <span hidden>secretly </span>calls.</p>'
    assert said(text) == [("The horn calls.", False)]


def test_a_pdf_sentence_runs_over_the_page_without_its_running_head():
    first = [
        "Winter Season",
        "Finale",
        "The horn’s Ländler opens softly. The whole orches-",
        "tra takes it up and",
        "1",
    ]
    second = ["Winter Season", "drives it home. The strings reply.", "2"]
    assert [(sentence.text, sentence.page) for sentence in read(pdf(first, second))] == [
        ("Winter Season", 1),
        ("Finale", 1),
        ("The horn’s Ländler opens softly.", 1),
        ("The whole orchestra takes it up and drives it home.", 1),
        ("The strings reply.", 2),
    ]


REFUSALS = {
    "OCR": lambda: pdf([]),
    "encrypted": lambda: pdf(["The theme."], encrypt="secret"),
    "PDF is damaged": lambda: b"%PDF-1.7\nnothing",
    "not a Word document": lambda: archive("notes.txt", "The theme."),
    "Word document is damaged": lambda: archive("word/document.xml", WORD_XML)[:-30],
    "unpacked": lambda: archive("word/document.xml", WORD_XML.format(" " * limits.UNPACKED_BYTES.most)),
    "Word document defines XML entities": lambda: archive(
        "word/document.xml", '<!DOCTYPE d [<!ENTITY a "The theme.">]>' + WORD_XML.format("&a;")
    ),
    "nested too deeply": lambda: archive("word/document.xml", WORD_XML.format("<a>" * 5000 + "</a>" * 5000)),
    "page defines XML entities": lambda: '<?xml version="1.0"?><!DOCTYPE html [<!ENTITY a "b">]><html>&a;</html>',
    "200 levels of nesting": lambda: "<div>" * 50_000 + "The theme.",
    "columns in a Markdown table": lambda: "# Finale\n\n" + "|a" * 2000 + "\n" + "|-" * 2000 + "\n|" * 50,
    "nesting in Markdown": lambda: "> " * 5000 + "The theme.",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_file_that_cannot_be_read_says_why(message):
    with pytest.raises(RitornelloError, match=message):
        read(REFUSALS[message]())
