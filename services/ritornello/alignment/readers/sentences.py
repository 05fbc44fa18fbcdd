"""Blocks to sentences, each with its place."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

from ritornello.alignment.readers.blocks import Block, Sentence
from ritornello.alignment.readers.layout import is_title
from ritornello.runtime.calls import checkpoint

# The splitter keeps whatever is quoted or bracketed in one piece, and programme notes quote whole pages.
# It also panics on some white space outside ASCII, such as a no-break space before a lone letter or a full stop.
QUOTES = re.compile(r"""["“”„‘’'()\[\]«»「」『』（）\s]""")
APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
KEY_LETTER = re.compile(
    r"(?:(?<=\b(?:in|to|of|on|or))|(?<=\b(?:and|low|top))|(?<=\b(?:into|high|home|than))|(?<=\b(?:tonic|pedal|major))"
    r"|(?<=\b(?:reaches|towards))|(?<=\bdominant)|(?<=[,;])|(?<=\ba))\s(?:[A-GIV]|[pf])(?=\.\s+[A-Z](?!\.))"
)
"""A letter that names a key, a note, a chord or a dynamic, which the splitter would take for an initial."""
BEFORE_A_NUMBER = "op|opp|no|nos|nr|m|mm|ms|meas|k|kv|d|bwv|hob|woo|rv|ex|fig|vol|p|pp|mvt|mov|movt|var|ca|c|reh|posth"
BEFORE_A_NUMBER += "|b|bb|approx|t|mes"
ABBREVIATED = re.compile(rf"\b(?:{BEFORE_A_NUMBER})\.\s+$", re.I)
NUMBER = re.compile(r"\d|[IVX]+\b(?! [a-z]+ )|[IVX]{2,}\b|No\b")
LEADS_ON = re.compile(r"\b(?:e\.g|i\.e|viz|cf|vs|Mme|Mlle|MM)\.\s+$|^\W*(?:\d+|[IVX]+|[a-z])\.\s+$")
ORDINAL = re.compile(r"(?i)\b(?:der|die|das|des|dem|den|im|am|zum|vom|ein|sein|ihr)\w* \d\d?\.\s+$")
UNSPACED = re.compile(r"[^。！？]+(?:[。！？]+[」』）”]*|$)")
WRAPPED_UNSPACED = re.compile(r"\n(?<=[\u3001-\u9fff\uff01-\uff5e]\n)(?=[\u3001-\u9fff\uff01-\uff5e])")
WINDOW = 50_000


def split(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in spans(text)]


def spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """The start and end of each sentence of a paragraph. An endless one is read a window at a time."""
    done = 0
    while done < len(text):
        found = _spans(text[done : done + WINDOW], language)
        cut_off = found.pop()[0] if len(found) > 1 and done + WINDOW < len(text) else WINDOW
        yield from ((done + start, done + end) for start, end in found)
        done += cut_off


def _spans(text: str, language: str) -> list[tuple[int, int]]:
    if language == "ja":
        return [found.span() for found in UNSPACED.finditer(text) if found[0].strip()]
    bare = KEY_LETTER.sub("xx", QUOTES.sub(" ", APOSTROPHE.sub("x", text)))
    starts = [0]
    for boundary in sentencex.get_sentence_boundaries(language, bare)[1:]:
        start = boundary["start_index"]
        before = bare[max(starts[-1], start - 20) : start]
        abbreviation = LEADS_ON.search(before) or (ABBREVIATED.search(before) and NUMBER.match(bare, start))
        if language == "de" and ORDINAL.search(before):
            continue
        if bare[start : start + 1].isalnum() and not bare[start].islower() and not abbreviation:
            while start > starts[-1] and not text[start - 1].isspace() and bare[start - 1] == " ":
                start -= 1
            if start > starts[-1] and text[start - 1].isspace():
                starts.append(start)
    return [(start, end) for start, end in pairwise([*starts, len(text)]) if text[start:end].strip()]


def sentences_of(blocks: Iterable[Block], language: str = "en") -> Iterator[Sentence]:
    for paragraph, block in enumerate(blocks, 1):
        checkpoint()
        line, page = block.line, block.page
        for start, end in [(0, len(block.text))] if block.heading or block.point else spans(block.text, language):
            text = block.text[start:end]
            yield Sentence(" ".join(WRAPPED_UNSPACED.sub("", text).split()), line, page, paragraph, bool(block.heading))
            line += text.count("\n") if line else 0
            page += text.count("\f") if page else 0


def sentences_of_lines(lines: Iterable[str]) -> Iterator[Sentence]:
    """Each line that is not empty, as it is. An empty line starts a paragraph."""
    paragraph, above = 0, ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if line:
            paragraph += not above
            yield Sentence(line, number, 0, paragraph, is_title(line))
        above = line
