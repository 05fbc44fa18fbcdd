"""A chart to play from: the user's own with its headings put in, or one in bars."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from ritornello.exports.bar_cells import BarCells
from ritornello.guide.sheet import LINES, with_heading
from ritornello.music.keys import read_key
from ritornello.music.sections import shown
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.partial import notice
from ritornello.v1.segmentation_pb2 import Section, Segmentation

WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
BARS_A_LINE, CHORDS_A_LINE = 4, 8


def to_chart(result: Segmentation) -> bytes:
    text = (
        _headed(_renamed(result), _headings(result), result.sheet_line) if result.sheet else "\n".join(_in_bars(result))
    )
    return (f"# {notice(result)}\n" * bool(notice(result)) + text.rstrip("\n") + "\n").encode()


def with_headings(original: bytes, *results: Segmentation) -> bytes:
    """Every other byte stays as it was. Give a result for each song in the file."""
    headings = {line: heading for result in results for line, heading in _headings(result).items()}
    # Headings are ASCII, so Latin-1 carries the bytes of UTF-8 and of every one-byte encoding through unchanged.
    encoding = WIDE_ENCODINGS.get(original[:2], "latin-1")
    try:
        text = original.decode(encoding, "surrogatepass")
    except UnicodeDecodeError:
        raise RitornelloError("this file is cut short; save it again to have headings put in") from None
    body = text.removeprefix("\ufeff".encode("utf-8" if encoding == "latin-1" else encoding).decode(encoding))
    return (text.removesuffix(body) + _headed(body, headings, 1)).encode(encoding, "surrogatepass")


def _renamed(result: Segmentation) -> str:
    """The sheet, with the names that a guide's editor gave in place of its author's."""
    sheet = result.sheet
    for section in result.sections:
        if section.name and section.heading:
            sheet = with_heading(sheet, section.line - result.sheet_line, section.heading, section.name)
    return sheet


def _headed(text: str, headings: dict[int, str], first: int) -> str:
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    lines = enumerate(LINES.findall(text), first)
    return "".join(headings[number] + newline + line if number in headings else line for number, line in lines)


def _headings(result: Segmentation) -> dict[int, str]:
    """By line. A section that has a heading keeps it, and a line that is played again keeps that of its first time."""
    taken = {0} | {section.line for section in result.sections if section.heading}
    names: dict[int, list[str]] = {}
    for line, sections in groupby(result.sections, key=lambda section: section.line):
        if line not in taken:
            names.setdefault(line, list(dict.fromkeys(map(_name, sections))))
    verses = [names[line] for line in sorted(names) if "Verse" in names[line]]
    if len(verses) > 1 and not any(character.isdigit() for each in result.sections for character in each.heading):
        for number, sharing in enumerate(verses, 1):
            sharing[sharing.index("Verse")] = f"Verse {number}"
    pattern = "{{comment: {}}}" if result.format == "chordpro" else "[{}]"
    return {line: pattern.format(" / ".join(own)) for line, own in names.items()}


def written_key(result: Segmentation, key: str) -> str:
    """The key of the chords as they are given, for one that sounds behind a capo or in a transposed recording."""
    return str(sounding.transposed(-result.capo - result.transposition)) if (sounding := read_key(key)) else key


def _in_bars(result: Segmentation) -> Iterator[str]:
    starts = [bar.start for bar in result.bars]
    cells = BarCells(result)
    fields = {"Title": result.title, "Key": written_key(result, result.key), "Capo": result.capo, "Time": cells.metre}
    yield from (f"{field}: {value}" for field, value in fields.items() if value)
    for section in result.sections:
        chords = [chord for chord in result.chords if chord.end > section.start and chord.start < section.end]
        bars = groupby(chords, lambda chord: bisect_right(starts, chord.start) if starts else chord.label)
        row = [cells.write(list(own), section) for _, own in bars]
        yield f"\n[{_name(section)}]"
        for first in range(0, len(row), size := BARS_A_LINE if starts else CHORDS_A_LINE):
            line = [cell.ljust(9 if starts else 6) for cell in row[first : first + size]]
            yield f"| {' | '.join(line)} |" if starts else " ".join(line).rstrip()


def _name(section: Section) -> str:
    return section.name or (f"Part {section.letter}" if section.label == "other" else shown(section.label))
