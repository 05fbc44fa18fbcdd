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
from itertools import pairwise
from pathlib import Path

from ritornello.alignment.readers.blocks import Block
from ritornello.alignment.readers.layout import MINOR_HEADING, WORD, is_title, paragraph_starts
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
LINE_END_HYPHENS = str.maketrans(dict.fromkeys("\x02\xad\ufffe\f"))
LIGATURE = re.compile("[\ufb00-\ufb06]")
PAGE_NUMBER = re.compile(r"^(?:page )?\d+(?: of \d+)?\b|(?<!no\. )\b(?:page )?\d+(?: of \d+)?$", re.I)


def read(content: bytes) -> Iterator[Block]:
    pages = [[line.strip() for line in text.splitlines() if line.strip()] for text in _page_texts(content)]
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
        for start, end in pairwise([*paragraph_starts(lines), len(lines)] if lines else []):
            text = " ".join(lines[start:end])
            if WORD.search(text):
                yield Block(text, page=page, heading=MINOR_HEADING if is_title(text) else 0)


def _unnumbered(line: str) -> str:
    return PAGE_NUMBER.sub("", line[:200].strip("-– "))


def _page_texts(content: bytes) -> list[str]:
    texts = json.loads(_run_reader(content) or '"damaged"')
    if isinstance(texts, str):
        raise FAULTS[texts]()
    unbroken = (text.translate(LINE_END_HYPHENS) for text in texts)
    return [LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text) for text in unbroken]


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
