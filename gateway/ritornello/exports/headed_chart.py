"""The user's own chart, with section headings put in and every other byte as it was."""

import codecs
import re
from itertools import groupby

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.segmentation_pb2 import Section, Segmentation

TYPED_FORMATS = ("chordpro", "chords-over-lyrics", "bar-chart", "list")
WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_headings(original: bytes, *results: Segmentation) -> bytes:
    """Give a result for each song in the file. A section that has a heading already keeps it."""
    headings: dict[int, str] = {}
    for result in results:
        if result.format not in TYPED_FORMATS:
            message = f"headings can only be put into ChordPro and typed charts, and this file is {result.format}"
            raise RitornelloError(message, Code.INVALID_OPTION)
        pattern = "{{comment: {}}}" if result.format == "chordpro" else "[{}]"
        headings |= {line: pattern.format(" / ".join(names)) for line, names in _names(result).items()}
    # Headings are ASCII, so Latin-1 carries the bytes of UTF-8 and of every one-byte encoding through unchanged.
    encoding = WIDE_ENCODINGS.get(original[:2], "latin-1")
    try:
        text = original.decode(encoding, "surrogatepass")
    except UnicodeDecodeError:
        raise RitornelloError("this file is cut short; save it again to have headings put in") from None
    body = text.removeprefix("\ufeff".encode("utf-8" if encoding == "latin-1" else encoding).decode(encoding))
    newline = found[0] if (found := re.search(r"\r\n?|\n", body)) else "\n"
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", body)
    headed = (headings[number] + newline + line if number in headings else line for number, line in enumerate(lines, 1))
    return (text.removesuffix(body) + "".join(headed)).encode(encoding, "surrogatepass")


def _names(result: Segmentation) -> dict[int, list[str]]:
    """The names for each line. One that is played again, after a repeat sign, keeps those of its first time."""
    taken = {0} | {section.line for section in result.sections if section.heading}
    names: dict[int, list[str]] = {}
    for line, sections in groupby(result.sections, key=lambda section: section.line):
        if line not in taken:
            names.setdefault(line, list(dict.fromkeys(map(_name, sections))))
    verses = [names[line] for line in sorted(names) if "Verse" in names[line]]
    if len(verses) > 1 and not any(character.isdigit() for each in result.sections for character in each.heading):
        for number, sharing in enumerate(verses, 1):
            sharing[sharing.index("Verse")] = f"Verse {number}"
    return names


def _name(section: Section) -> str:
    return {"prechorus": "Pre-chorus", "other": f"Part {section.letter}"}.get(section.label, section.label.capitalize())
