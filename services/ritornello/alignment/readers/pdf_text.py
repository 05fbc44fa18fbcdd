"""A program that gives a PDF's title, its author and the text of its pages as JSON, or the name of a fault.

PDFium cannot be stopped within a page, unpacks without bound and must not be entered by two threads. In a process of
its own, it can be limited and killed.
"""

import json
import sys
from contextlib import closing, suppress

import pypdfium2

MOST_MEMORY = 1 << 30


def page_texts(content: bytes, most_pages: int, most_characters: int) -> dict[str, object] | str:
    texts = []
    try:
        document = pypdfium2.PdfDocument(content)
        if len(document) > most_pages:
            return "pages"
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                if (most_characters := most_characters - text.count_chars()) < 0:
                    return "characters"
                texts.append(text.get_text_range())
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return "encrypted" if locked else "damaged"
    return {"pages": texts, **{name.lower(): document.get_metadata_value(name) for name in ("Title", "Author")}}


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    print(json.dumps(page_texts(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
