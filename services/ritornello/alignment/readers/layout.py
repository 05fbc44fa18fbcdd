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
LONGEST_CASELESS_HEADING = 30
CLOSERS = "\"'”’»)」』） \n\t"
STOPS = (".", "!", "?", "…", "。", "！", "？", "؟", "।")
SMALL_WORDS = re.compile(
    r"a|an|the|of|in|on|for|and|to|from|with|by|at|or|after|no|op|major|minor|flat|sharp|[a-g]|[ivx]+|movement|mvt"
    r"|de|des|du|la|le|l|d|di|da|del|der|die|das|und|von|van|et|un|alla|con|ma|non|poco|più|piu|molto|assai|quasi"
    r"|troppo|tanto|brio|moto|fuoco|vivace|moderato|maestoso|cantabile|sostenuto|allegro|andante|adagio|s|st|nd|rd|th"
)
WORD = re.compile(r"[^\W\d_]+")
NUMBERED = re.compile(r"(?:[IVX]{1,4}|\d{1,2})[.):] +[A-Z\"“]")
_TIME = r"(?:\d:)?\d{1,2}[:'′]\d\d[\"″]?"
_TO = r" ?(?:[-–—]|to) ?"
_BARS = rf"(?:bars?|measures?|mm?\.?|bb?\.?) ?\d{{1,4}}(?:{_TO}(?:\d{{1,4}}|end))?"
POSITION = re.compile(
    r"[(\[]?(?:[≈~]|c\.|ca\.|approx\.|about)? ?"
    rf"(?:{_TIME}(?:{_TO}{_TIME})?|{_BARS}|\d{{1,3}} ?[-–] ?\d{{1,3}})(?!\w)[)\]]?",
    re.I,
)
"""A time or some bars, as in the first column of a listening guide."""
TIMED = re.compile(rf"\s[(\[]?{_TIME}[)\]]?$")
BULLET = re.compile(r"\s*(?:[-*+•·▪‣◦–→]|->) +|\s*・")
HALF_SAID = re.compile(
    r"(?i)(?:[,:;(、，،]|--|—|\b(?:e\.g\.|i\.e\.|viz\.|the|an?|of|and|or|in|to|by|with|is|as|that|for))$"
)
"""The end of a line that cannot be the end of a sentence or a note."""
LONGEST_POINT = 500
NARROWEST_WRAP = 45


def is_title(text: str) -> bool:
    """Whether a line reads as a heading, such as "SYMPHONY NO. 5." or "II. Andante con moto", and not as prose."""
    if len(text) > LONGEST_HEADING or not (words := WORD.findall(text)) or text.rstrip().endswith((",", ";")):
        return False
    letters = "" if text.isascii() else "".join(words)
    if 2 * sum(letter.lower() == letter.upper() for letter in letters) > len(letters):  # As in Japanese or Arabic.
        return len(text) <= LONGEST_CASELESS_HEADING and not (ends_sentence(text) or re.search("[。、，،]", text))
    if text.isupper():
        return True
    if (text.endswith(":") and len(words) > 4) or (words[0].islower() and not text.lstrip()[0].isdigit()):
        return False
    plain = _plain_words(text)
    if ends_sentence(text):
        return not plain and text.rstrip(CLOSERS).endswith(".") and not text.rstrip().endswith(('"', "”"))
    return len(words) <= 16 and plain <= (3 if NUMBERED.match(text.lstrip()) else len(words) // 4)


def has_content(text: str) -> bool:
    return bool(WORD.search(text) or POSITION.fullmatch(text.strip()))


def ends_sentence(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith(STOPS)


def paragraphs_of(lines: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
    """The first line of each paragraph in a run of lines, the line after its last, and whether it is a point."""
    notes = _are_notes(lines)
    starts = _point_starts(lines) if notes else _paragraph_starts(lines)
    for start, end in pairwise([*starts, len(lines)]):
        yield start, end, notes or bool(BULLET.match(lines[start]) or POSITION.match(lines[start].lstrip()))


def laid_out(text: str, line: int = 0, page: int = 0, *, point: bool = False, level: int = MINOR_HEADING) -> Block:
    """A block of a format without styles. A point is a heading only if it has nothing but a title's words."""
    text = (text[bullet.end() :] if (bullet := BULLET.match(text)) else text).strip()
    if is_title(text) and not (point and (bullet or _has_place(text) or _plain_words(text))):
        return Block(text, line, page, level)
    return Block(text, line, page, point=point and len(text) <= LONGEST_POINT)


def _are_notes(lines: Sequence[str]) -> bool:
    """Whether the lines were ended by their writer, and not by the margin or by a full stop."""
    if len(lines) < 2:
        return False
    sample = [line.strip() for line in lines[:60]]
    width = max(map(len, sample))
    if 2 * sum(bool(POSITION.match(line)) for line in sample) > len(sample):
        return True
    if ends_sentence(sample[-1]) or 3 * sum(bool(HALF_SAID.search(line)) for line in sample) > len(sample):
        return False
    if HALF_SAID.search(sample[-1]) or any(re.search("[a-z]-$", line) for line in sample):
        return False
    early = sum(_had_room(above, line, width) for above, line in pairwise(sample))
    return width < NARROWEST_WRAP or 2 * early >= len(sample) - 1 or not any(map(_has_stop_within, sample))


def _point_starts(lines: Sequence[str]) -> Iterator[int]:
    yield 0
    width = max(map(len, lines))
    for index in checked(range(1, len(lines))):
        above, line = lines[index - 1].rstrip(), lines[index]
        if BULLET.match(line) or POSITION.match(line.lstrip()):
            yield index
        elif _indent(line) > _indent(above) and (BULLET.match(above) or POSITION.match(above.lstrip())):
            continue
        elif _had_room(above, line, width) or not (HALF_SAID.search(above) or _goes_on(above, line, width)):
            yield index


def _goes_on(above: str, line: str, width: int) -> bool:
    return width >= NARROWEST_WRAP and _indent(line) == _indent(above) > 0 and line.lstrip()[:1].islower()


def _had_room(above: str, line: str, width: int) -> bool:
    return len(above) + len(line.split()[0] if line.strip() else "") < 0.8 * width or width > WIDEST_WRAP


def _has_stop_within(line: str) -> bool:
    return bool(re.search(r"[a-z]{3}[.!?] [A-Z]", line)) or bool(HALF_SAID.search(line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _has_place(text: str) -> bool:
    return bool(POSITION.match(text) or (TIMED.search(text) and not NUMBERED.match(text)))


def _plain_words(text: str) -> int:
    return sum(word.islower() and not SMALL_WORDS.fullmatch(word) for word in WORD.findall(text))


def _paragraph_starts(lines: Sequence[str]) -> Iterator[int]:
    """Which lines of a run begin a paragraph: the first, items of a list, and those after a line cut short."""
    yield (start := 0)
    width = max(map(len, lines))
    short = width + 1 if width > WIDEST_WRAP else width * 0.7
    for index in checked(range(1, len(lines))):
        above, line = lines[index - 1], lines[index]
        if (NUMBERED.match(line.lstrip()) and NUMBERED.match(lines[start].lstrip())) or (
            POSITION.match(line.lstrip()) and POSITION.match(lines[start].lstrip()) and not HALF_SAID.search(above)
        ):
            yield (start := index)
        elif len(above) < short:
            if BULLET.match(line) or (not line.lstrip()[:1].islower() and (ends_sentence(above) or is_title(above))):
                yield (start := index)
        elif line[:1] in "-*•·▪ \t" and (BULLET.match(line) or (above[:1].strip() and ends_sentence(above))):
            yield (start := index)


def styled(text: str, line: int = 0, *, level: int = 0, bold: bool = False, item: bool = False) -> Block:
    """A block of a format with styles, whose authors often make a heading by hand. An `item` is one of a list."""
    if level or (bold and len(text) <= LONGEST_HEADING and not ends_sentence(text)):
        return Block(text, line, heading=level or MINOR_HEADING)
    if item:
        return Block(text, line, point=len(text) <= LONGEST_POINT)
    return laid_out(text, line, point=bool(BULLET.match(text) or POSITION.match(text)))


def rejoin(blocks: Iterable[Block]) -> Iterator[Block]:
    """Mend the sentences that a music example, a footnote or the end of a page cut in two, or a time from its words."""
    run: list[Block] = []
    position = ""
    for block in blocks:
        if POSITION.fullmatch(block.text):
            position = f"{block.text}: "
            continue
        if position and block.heading in (0, MINOR_HEADING):
            block = block._replace(text=position + block.text, heading=0, point=len(block.text) <= LONGEST_POINT)
        position = ""
        if run and not _continues(run[-1], block):
            yield _joined(run)
            run = []
        run.append(block)
    if run:
        yield _joined(run)


def _continues(above: Block, block: Block) -> bool:
    if not block.text[0].islower() or above.heading or above.point or block.point:
        return False
    if HALF_SAID.search(above.text[-20:]):
        return True
    is_note = len(above.text) < LONGEST_HEADING and above.page == block.page and not ends_sentence(block.text)
    return not (ends_sentence(above.text) or is_note)


def _joined(run: list[Block]) -> Block:
    if len(run) == 1:
        return run[0]
    pieces = [run[0].text]
    for above, block in pairwise(run):
        lines = block.line - above.line - above.text.count("\n")
        pieces += ["\n" * lines + "\f" * (block.page - above.page) or " ", block.text]
    return run[0]._replace(text="".join(pieces))
