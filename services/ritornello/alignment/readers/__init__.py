"""Files → blocks → sentences. The format is found from the content, and each reader is imported only when needed."""

import re
from collections.abc import Iterable

from ritornello.alignment.readers import plain
from ritornello.alignment.readers.blocks import Block, Document, Sentence
from ritornello.alignment.readers.language import require_english
from ritornello.alignment.readers.layout import rejoin
from ritornello.alignment.readers.sentences import sentences_of, sentences_of_lines
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode

FORMATS = "plain text, Markdown, HTML, PDF or .docx"
SAMPLE = 20_000
HTML = re.compile(r"<(?:!doctype html|html|head|body|main|article|section|div|p|h[1-6]|br|li|td|span)[\s>/]", re.I)
HTML_START = re.compile(r"\s*<(?:!doctype html|\?xml|html|head|body|meta|title|script|style)", re.I)
MARKDOWN = re.compile(r"^#{1,6} +\S|^```|^> |\A---\n|\w\n(?:={3,}|-{3,})$|\*\*\w[^*\n]{0,200}\*\*|\]\([\w/#.]", re.M)


def read_document(name: str, content: bytes) -> Document:
    """The paragraphs and headings of a file in English."""
    try:
        blocks = tuple(rejoin(checked(_blocks(content))))
        _require_prose([block.text for block in blocks])
    except RitornelloError as error:
        raise error.within(name) from None
    return Document(name, blocks)


def read_sentences(name: str, content: bytes, sentence_per_line: bool = False) -> list[Sentence]:
    """At least one sentence. Headings count as sentences, and are marked."""
    found: list[Sentence] = []
    size = 0
    try:
        sentences = _lines(content) if sentence_per_line else sentences_of(read_document(name, content).blocks)
        for sentence in checked(sentences):
            found.append(sentence)
            limits.SENTENCES.check(len(found))
            limits.SOURCE_CHARACTERS.check(size := size + len(sentence.text))
    except RitornelloError as error:
        raise error.within(name) from None
    return found


def _lines(content: bytes) -> Iterable[Sentence]:
    limits.FILE_BYTES.check(len(content))
    if _is_pdf(content) or content.startswith(b"PK\x03\x04"):
        raise RitornelloError("only plain text has a sentence on each line; leave that option out for this file")
    lines = decode(content).split("\n") if content else []
    _require_prose([line for line in lines if line.strip()])
    return sentences_of_lines(lines)


def _require_prose(texts: list[str]) -> None:
    if not texts:
        raise RitornelloError(f"no text found; give a description as {FORMATS}")
    require_english(texts)


def _is_pdf(content: bytes) -> bool:
    return re.search(rb"(?m)^\W{0,8}%PDF-\d", content[:1024]) is not None


def _blocks(content: bytes) -> Iterable[Block]:
    limits.FILE_BYTES.check(len(content))
    if not content:
        return []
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

        return markdown.read(text)
    return plain.read(text)
