"""Plain text, hard-wrapped or not, with the conventions of Project Gutenberg."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ritornello.alignment.readers.blocks import Block, Credit
from ritornello.alignment.readers.credits import from_fields
from ritornello.alignment.readers.layout import (
    LONGEST_HEADING,
    MINOR_HEADING,
    WORD,
    ends_sentence,
    has_content,
    laid_out,
    paragraphs_of,
)
from ritornello.alignment.readers.tables import LONGEST_ROW, Row, blocks_of
from ritornello.runtime.calls import checked

GONE = "\0"
"""Holds the lines of what was taken out, so that line numbers stay true and no paragraph is cut in two."""
ASIDE = re.compile(
    r"\[(?:(?:footnote|music|illustration|transcriber)(?:[^\[\]]++|\[[^\[\]]*+\])*+)\]",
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
FRAMED = re.compile(r"(={2,}|#{1,6}|-{2,}|\*{2,}|~{2,}) *([^\s=#*~-].{0,160}?) *\1[=#*~-]*")
RULE = re.compile(r"[ \t]*([-=*~_+|])(?:[-=*~_+|: ]{2,})")
ROW = re.compile(r"[^|\n]*(?:\|[^|\n]*){2,}|[^\t\n]+(?:\t+[^\t\n]+){2,}")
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


def credit(text: str) -> Credit:
    start = BOOK_START.search(text)
    return from_fields(text[: start.start() if start else 300])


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
    if (sidenote := SIDENOTE_TITLE.match(run.lstrip(" "))) and WORD.search(sidenote[1]):
        yield Block(sidenote[1].strip(), line, heading=SIDE_HEADING)
    if "\x01" in run:
        run = SIDENOTE_TITLE.sub("", run)
    lines = run[:-1].split("\n")
    for kind, group in groupby(enumerate(checked(lines)), lambda each: _kind(lines, each[0])):
        numbers, texts = zip(*((line + at, STARRED.sub(r"\1", text)) for at, text in group), strict=True)
        if kind == "prose":
            yield from _prose(texts, numbers[0], gap if numbers[0] == line else 0)
        elif kind == "table":
            rows = [Row(re.split(r"\||\t+", text), at) for at, text in zip(numbers, texts, strict=True)]
            yield from blocks_of([row for row in rows if has_content(" ".join(row.cells))])
        elif kind == "heading":
            for at, text in zip(numbers, texts, strict=True):
                yield Block(text.strip("=#*~- \t"), at, heading=SIDE_HEADING)


def _kind(lines: list[str], at: int) -> str:
    text = lines[at].strip()
    if ROW.fullmatch(text[:LONGEST_ROW]):
        return "table"
    if RULE.fullmatch(text):
        return "table" if "|" in text or "+" in text else "rule"
    underlined = at + 1 < len(lines) and re.fullmatch(r"\s*([-=~])\1{2,}\s*", lines[at + 1]) and not ends_sentence(text)
    marked = FRAMED.fullmatch(text) or (underlined and len(text) <= LONGEST_HEADING)
    return "heading" if marked and WORD.search(text) else "prose"


def _prose(lines: Sequence[str], line: int, gap: int) -> Iterator[Block]:
    for start, end, point in checked(paragraphs_of(lines)):
        whole = "\n".join(lines[start:end])
        if has_content(text := whole.strip()) and not FIGURE_LETTER.fullmatch(text):
            first = line + start + whole.count("\n", 0, whole.index(text[0]))
            yield laid_out(text, first, point=point, level=_level(gap if start == 0 else 0))


def _level(empty_lines_above: int) -> int:
    return 1 if empty_lines_above >= 4 else 2 if empty_lines_above >= 2 else MINOR_HEADING
