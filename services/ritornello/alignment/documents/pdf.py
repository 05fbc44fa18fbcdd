"""PDF, without running heads and page numbers."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2

from ritornello.alignment.document import Block
from ritornello.alignment.documents.layout import MINOR_HEADING, WORD, is_title, paragraph_starts
from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import RitornelloError

PDFIUM = threading.Lock()
"""PDFium must never be entered from two threads."""
LINE_END_HYPHENS = str.maketrans(dict.fromkeys("\x02\xad\ufffe\f"))
LIGATURE = re.compile("[\ufb00-\ufb06]")
PAGE_NUMBER = re.compile(r"^(?:page )?\d+(?: of \d+)?\b|(?<!no\. )\b(?:page )?\d+(?: of \d+)?$", re.I)


def read(content: bytes) -> Iterator[Block]:
    pages = [[line.strip() for line in text.splitlines() if line.strip()] for text in _page_texts(content)]
    if not any(WORD.search(line) for lines in pages for line in lines):
        raise RitornelloError("this PDF has no text, as when it is a scan; run text recognition (OCR) on it first")
    margins = Counter(margin for lines in pages for margin in {_unnumbered(line) for line in lines[:1] + lines[-1:]})
    seen: set[str] = set()
    for page, lines in enumerate(pages, 1):
        for edge in (0, -1):
            margin = _unnumbered(lines[edge]) if lines else ""
            running = margins[margin] > max(1, len(pages) // 3)
            # The first running head stays: it may be all that names the work.
            if lines and (not WORD.search(margin) or (running and (edge or margin in seen))):
                del lines[edge]
            seen.add(margin)
        for start, end in pairwise([*paragraph_starts(lines), len(lines)] if lines else []):
            text = " ".join(lines[start:end])
            if WORD.search(text):
                yield Block(text, page=page, heading=MINOR_HEADING if is_title(text) else 0)


def _unnumbered(line: str) -> str:
    return PAGE_NUMBER.sub("", line[:200].strip("-– "))


def _page_texts(content: bytes) -> list[str]:
    texts, size = [], 0
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            limits.PAGES.check(len(document))
            for page in document:
                checkpoint()
                with closing(page), closing(page.get_textpage()) as text:
                    size += text.count_chars()
                    limits.UNPACKED_BYTES.check(size)
                    texts.append(text.get_text_range().translate(LINE_END_HYPHENS))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise RitornelloError("this PDF is encrypted; save a copy with no password") from None
        raise RitornelloError("this PDF is damaged; download or save it again") from None
    return [LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text) for text in texts]
