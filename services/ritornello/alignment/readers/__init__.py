"""Files → blocks → sentences. The format is found from the content, and each reader is imported only when needed."""

import re
from collections.abc import Iterable

from ritornello.alignment.readers import plain
from ritornello.alignment.readers.blocks import Block, Credit, Document, Sentence, Source
from ritornello.alignment.readers.credits import credit_of
from ritornello.alignment.readers.language import ENGLISH, language_of
from ritornello.alignment.readers.layout import rejoin
from ritornello.alignment.readers.sentences import sentences_of, sentences_of_lines
from ritornello.alignment.readers.tidying import tidied
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode

FORMATS = "plain text, Markdown, HTML, PDF or .docx"
SAMPLE = 20_000
HTML = re.compile(r"<(?:!doctype html|html|head|body|main|article|section|div|p|h[1-6]|br|li|td|span)[\s>/]", re.I)
HTML_START = re.compile(r"\s*<(?:!doctype html|\?xml|html|head|body|meta|title|script|style)", re.I)
MARKDOWN = re.compile(r"^#{1,6} +\S|^```|^> |\A---\n|^\|? ?:?---+:? ?\||\*\*\w[^*\n]{0,200}\*\*|\]\([\w/#.]", re.M)


def read_document(name: str, content: bytes, *, any_language: bool = False) -> Document:
    """The paragraphs and headings of a file."""
    try:
        stated, found = _read(content)
        tidy = (block._replace(text=tidied(block.text).strip(" ")) for block in checked(found))
        blocks = tuple(rejoin(block for block in tidy if block.text.strip()))
        _require_prose([block.text for block in blocks], any_language)
    except RitornelloError as error:
        raise error.within(name) from None
    return Document(name, blocks, credit_of(stated, blocks))


def read_source(name: str, content: bytes, *, sentence_per_line: bool = False, any_language: bool = False) -> Source:
    """At least one sentence. Headings count as sentences, and are marked."""
    found: list[Sentence] = []
    size = 0
    try:
        if sentence_per_line:
            credit, sentences = Credit(), _lines(content, any_language)
        else:
            document = read_document(name, content, any_language=any_language)
            language = language_of([block.text for block in document.blocks]) if any_language else ENGLISH
            credit, sentences = document.credit, sentences_of(document.blocks, language.code)
        for sentence in checked(sentences):
            found.append(sentence)
            limits.SENTENCES.check(len(found))
            limits.SOURCE_CHARACTERS.check(size := size + len(sentence.text))
    except RitornelloError as error:
        raise error.within(name) from None
    return Source(found, credit)


def _lines(content: bytes, any_language: bool) -> Iterable[Sentence]:
    limits.FILE_BYTES.check(len(content))
    if _is_pdf(content) or content.startswith(b"PK\x03\x04"):
        raise RitornelloError("only plain text has a sentence on each line; leave that option out for this file")
    lines = decode(content).split("\n") if content else []
    _require_prose([line for line in lines if line.strip()], any_language)
    return sentences_of_lines(lines)


def _require_prose(texts: list[str], any_language: bool) -> None:
    if not texts:
        raise RitornelloError(f"no text found; give a description as {FORMATS}")
    if not any_language and (language := language_of(texts)) != ENGLISH:
        advice = "translate it, or use the method language-model"
        raise RitornelloError(f"this text seems to be in {language.name}, and only English can be read here; {advice}")


def _is_pdf(content: bytes) -> bool:
    return re.search(rb"(?m)^\W{0,8}%PDF-\d", content[:1024]) is not None


def _read(content: bytes) -> tuple[Credit, Iterable[Block]]:
    limits.FILE_BYTES.check(len(content))
    if not content:
        return Credit(), []
    if _is_pdf(content):
        from ritornello.alignment.readers import pdf

        return pdf.read(content)
    if content.startswith(b"PK\x03\x04"):
        from ritornello.alignment.readers import word

        return word.read(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise RitornelloError("this is an old or password-protected Office file; save it as .docx with no password")
    if content.startswith(b"{\\rtf"):
        raise RitornelloError(f"this is an RTF file; save it as {FORMATS}")
    text = decode(content)
    start = text[:SAMPLE]
    marked_down = MARKDOWN.search(start)
    if HTML_START.match(start) or (HTML.search(start) and not marked_down):
        from ritornello.alignment.readers import web_page

        return web_page.read(text)
    if marked_down:
        from ritornello.alignment.readers import markdown

        return markdown.credit(text), markdown.read(text)
    return plain.credit(text), plain.read(text)
