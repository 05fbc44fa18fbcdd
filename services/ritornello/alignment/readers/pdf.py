"""PDF, without running heads and page numbers."""

import json
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from concurrent import futures
from pathlib import Path

from ritornello.alignment.readers.blocks import Block, Credit
from ritornello.alignment.readers.layout import (
    WORD,
    has_content,
    laid_out,
    paragraphs_of,
)
from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint
from ritornello.runtime.errors import RitornelloError

READER = Path(__file__).with_name("pdf_text.py")
POLL_SECONDS = 0.05
FAULTS = {
    "pages": limits.PAGES.refusal,
    "characters": limits.UNPACKED_BYTES.refusal,
    "encrypted": lambda: RitornelloError("this PDF is encrypted; save a copy with no password"),
    "damaged": lambda: RitornelloError("this PDF is damaged; download or save it again"),
}
LINE_END_HYPHEN = "\x02"
MARKS = str.maketrans({"\ufffe": LINE_END_HYPHEN, "\xad": None, "\f": None})
LIGATURE = re.compile("[\ufb00-\ufb06]")
PAGE_NUMBER = re.compile(r"^(?:page )?\d+(?: of \d+)?\b|(?<!no\. )\b(?:page )?\d+(?: of \d+)?$", re.I)


def read(content: bytes) -> tuple[Credit, Iterator[Block]]:
    found = json.loads(_run_reader(content) or '"damaged"')
    if isinstance(found, str):
        raise FAULTS[found]()
    return Credit(found["title"], found["author"]), _blocks([_lines(text) for text in found["pages"]])


def _blocks(pages: list[list[str]]) -> Iterator[Block]:
    if not any(WORD.search(line) for lines in pages for line in lines):
        raise RitornelloError("this PDF has no text, as when it is a scan; run text recognition (OCR) on it first")
    margins = Counter(margin for lines in pages for margin in {_unnumbered(line) for line in lines[:1] + lines[-1:]})
    seen: set[str] = set()
    for page, lines in enumerate(checked(pages, 1), 1):
        for edge in (0, -1):
            margin = _unnumbered(lines[edge]) if lines else ""
            running = margins[margin] > max(1, len(pages) // 3)
            # The first running head stays: it may be all that names the work.
            if lines and (not WORD.search(margin) or (running and (edge or margin in seen))):
                del lines[edge]
            seen.add(margin)
        for start, end, point in paragraphs_of(lines) if lines else []:
            if has_content(text := "\n".join(lines[start:end])):
                yield laid_out(text, page=page, point=point)


def _unnumbered(line: str) -> str:
    return PAGE_NUMBER.sub("", line[:200].strip("-– "))


def _lines(page: str) -> list[str]:
    """PDFium joins the two lines of a broken word, with a mark of its own for the hyphen."""
    text = LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), page.translate(MARKS))
    return [line.strip() for line in text.replace(LINE_END_HYPHEN, "-\n").splitlines() if line.strip()]


def _run_reader(content: bytes) -> bytes:
    command = [sys.executable, "-S", "-P", str(READER), str(limits.PAGES.most), str(limits.UNPACKED_BYTES.most)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as reader,
        futures.ThreadPoolExecutor(1) as thread,
    ):
        try:
            talk = thread.submit(reader.communicate, content)
            while not futures.wait([talk], POLL_SECONDS).done:
                checkpoint()
            return talk.result()[0]
        finally:
            reader.kill()
