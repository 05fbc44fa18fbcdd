"""Paragraphs and headings where only the layout shows them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ritornello.alignment.readers.blocks import Block
from ritornello.runtime.calls import checked

MINOR_HEADING = 7
"""The level of a heading that its format does not mark as one."""
LONGEST_HEADING = 160
WIDEST_WRAP = 140
CLOSERS = "\"'”’») \n\t"
STOPS = (".", "!", "?", "…")
SMALL_WORDS = re.compile(
    r"a|an|the|of|in|on|for|and|to|from|with|by|at|or|after|no|op|major|minor|flat|sharp|[a-g]|[ivx]+|movement|mvt"
    r"|de|des|du|la|le|l|d|di|da|del|der|die|das|und|von|van|et|un|alla|con|ma|non|poco|più|piu|molto|assai|quasi"
    r"|troppo|tanto|brio|moto|fuoco|vivace|moderato|maestoso|cantabile|sostenuto|allegro|andante|adagio|s|st|nd|rd|th"
)
WORD = re.compile(r"[^\W\d_]+")
NUMBERED = re.compile(r"(?:[IVX]{1,4}|\d{1,2})[.):] +[A-Z\"“]")
POSITION = re.compile(
    r"(?:(?:bars?|mm?\.) ?)?\d{1,3}(?::\d\d|(?::\d\d)? ?[-–] ?\d{1,3}(?::\d\d)?)|(?:bars?|mm?\.) ?\d{1,3}", re.I
)
"""A time or some bars, as in the first column of a listening guide."""
BULLET = re.compile(r"\s*[-*•·▪] +")


def is_title(text: str) -> bool:
    """Whether a line reads as a heading, such as "SYMPHONY NO. 5." or "II. Andante con moto", and not as prose."""
    if len(text) > LONGEST_HEADING or not (words := WORD.findall(text)) or text.rstrip().endswith((",", ";")):
        return False
    if text.isupper():
        return True
    if (text.endswith(":") and len(words) > 4) or (words[0].islower() and not text.lstrip()[0].isdigit()):
        return False
    plain = sum(word.islower() and not SMALL_WORDS.fullmatch(word) for word in words)
    if ends_sentence(text):
        return not plain and text.rstrip(CLOSERS).endswith(".") and not text.rstrip().endswith(('"', "”"))
    return len(words) <= 16 and plain <= (3 if NUMBERED.match(text.lstrip()) else len(words) // 4)


def has_content(text: str) -> bool:
    return bool(WORD.search(text) or POSITION.fullmatch(text.strip()))


def ends_sentence(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith(STOPS)


def paragraph_starts(lines: Sequence[str]) -> Iterator[int]:
    """Which lines of a run begin a paragraph: the first, items of a list, and those after a line cut short."""
    yield (start := 0)
    width = max(map(len, lines))
    short = width + 1 if width > WIDEST_WRAP else width * 0.7
    for index in checked(range(1, len(lines))):
        above, line = lines[index - 1], lines[index]
        if NUMBERED.match(line.lstrip()) and NUMBERED.match(lines[start].lstrip()):
            yield (start := index)
        elif len(above) < short:
            if BULLET.match(line) or (not line.lstrip()[:1].islower() and (ends_sentence(above) or is_title(above))):
                yield (start := index)
        elif line[:1] in "-*•·▪ \t" and (BULLET.match(line) or (above[:1].strip() and ends_sentence(above))):
            yield (start := index)


def styled(text: str, line: int = 0, *, level: int = 0, bold: bool = False) -> Block:
    """A block of a format with styles, whose authors often make a heading by hand."""
    by_hand = is_title(text) or (bold and len(text) <= LONGEST_HEADING and not ends_sentence(text))
    return Block(text, line, heading=level or (MINOR_HEADING if by_hand else 0))


def rejoin(blocks: Iterable[Block]) -> Iterator[Block]:
    """Mend the sentences that a music example, a footnote or the end of a page cut in two, or a table from its time."""
    run: list[Block] = []
    position = ""
    for block in blocks:
        if POSITION.fullmatch(block.text):
            position = f"{block.text}: "
            continue
        if position:
            block, position = block._replace(text=position + block.text), ""
        if run and not (block.text[0].islower() and not run[-1].heading and not _closed(run[-1].text)):
            yield _joined(run)
            run = []
        run.append(block)
    if run:
        yield _joined(run)


def _closed(text: str) -> bool:
    return ends_sentence(text) and not text.endswith(("e.g.", "i.e.", "viz."))


def _joined(run: list[Block]) -> Block:
    if len(run) == 1:
        return run[0]
    pieces = [run[0].text]
    for above, block in pairwise(run):
        lines = block.line - above.line - above.text.count("\n")
        pieces += ["\n" * lines + "\f" * (block.page - above.page) or " ", block.text]
    return run[0]._replace(text="".join(pieces))
