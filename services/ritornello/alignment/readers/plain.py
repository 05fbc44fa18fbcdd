"""Plain text, hard-wrapped or not, with the conventions of Project Gutenberg."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ritornello.alignment.readers.blocks import Block
from ritornello.alignment.readers.layout import BULLET, MINOR_HEADING, WORD, is_title, paragraph_starts
from ritornello.runtime.calls import checked

GONE = "\0"
"""Holds the lines of what was taken out, so that line numbers stay true and no paragraph is cut in two."""
ASIDE = re.compile(
    r"\[(?:(?:footnote|music|illustration|transcriber)(?:[^\[\]]++|\[[^\[\]]*+\])*+|\d{1,4}|\*|citation needed|edit)\]",
    re.I,
)
NOTE = re.compile(r"\s*\[(?:\d{1,4}|[A-Z])\] ")
NOTE_MARK = re.compile(r"\[(?<=\S\[)[A-Za-z]\]")
FIGURE_LETTER = re.compile(r"\(\w\)")
RUN_OF_LINES = re.compile(r"^(?:[^\S\n]*+\S.*+\n)++", re.M)
SIDENOTE = re.compile(r"\[Sidenote:([^\[\]]{0,400})\]")
SIDENOTE_TITLE = re.compile(r"\x01([^\x01\n]*)\x01")
SIDE_HEADING = MINOR_HEADING - 1
STARRED = re.compile(r"\*(?<![\w*]\*)\*?(\w[^*]{0,200}?)\*{1,2}(?![\w*])")
BOOK_START = re.compile(r"\*\*\* ?START OF TH.{0,300}")
BOOK_END = re.compile(r"\*\*\* ?END OF TH")


def read(text: str) -> Iterator[Block]:
    text = _without_licence(text).replace("\f", " ") + "\n"
    text = ASIDE.sub(lambda aside: aside[0] if _opens_note(aside) else _blank(aside[0]), text)
    text = SIDENOTE.sub(_titled, text)
    line, position, gap = 1, 0, 4
    for run in checked(RUN_OF_LINES.finditer(text)):
        skipped = text.count("\n", position, run.start())
        line, position, gap = line + skipped, run.end(), max(gap, skipped)
        for block in _paragraphs(run[0], line, gap):
            yield block
            gap = 0
        line += run[0].count("\n")


def _without_licence(text: str) -> str:
    if end := BOOK_END.search(text):
        text = text[: end.start()]
    start = BOOK_START.search(text)
    return "\n" * text.count("\n", 0, start.end()) + text[start.end() :] if start else text


def _opens_note(aside: re.Match[str]) -> bool:
    """Whether this is the number that a footnote starts with, and not the mark that refers to it."""
    return aside[0][1].isdigit() and aside.string[max(aside.start() - 12, 0) : aside.start()].rstrip(" ")[-2:] == "\n\n"


def _blank(text: str) -> str:
    return GONE + f"\n{GONE}" * text.count("\n")


def _titled(sidenote: re.Match[str]) -> str:
    """The first paragraph of a sidenote, on one line between marks."""
    title = " ".join(sidenote[1].partition("\n\n")[0].replace("=", "").split())
    return f"\x01{title}\x01{_blank(sidenote[0])}"


def _paragraphs(run: str, line: int, gap: int) -> Iterator[Block]:
    if NOTE.match(run):
        return
    run = NOTE_MARK.sub("", run).replace(GONE, "").replace("_", "")
    if "*" in run:
        run = STARRED.sub(r"\1", run)
    if (sidenote := SIDENOTE_TITLE.match(run.lstrip(" "))) and WORD.search(sidenote[1]):
        yield Block(sidenote[1].strip(), line, heading=SIDE_HEADING)
    if "\x01" in run:
        run = SIDENOTE_TITLE.sub("", run)
    lines = run[:-1].split("\n")
    for start, end in checked(pairwise([*paragraph_starts(lines), len(lines)])):
        whole = "\n".join(lines[start:end])
        text = (whole[bullet.end() :] if (bullet := BULLET.match(whole)) else whole).strip()
        if WORD.search(text) and not FIGURE_LETTER.fullmatch(text):
            first = line + start + whole.count("\n", 0, whole.index(text[0]))
            yield Block(text, first, heading=_level(gap if start == 0 else 0) if is_title(text) else 0)


def _level(empty_lines_above: int) -> int:
    return 1 if empty_lines_above >= 4 else 2 if empty_lines_above >= 2 else MINOR_HEADING
