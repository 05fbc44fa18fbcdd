"""Word documents, with tracked changes taken as accepted, and without hidden text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from ritornello.alignment.readers.blocks import Block, Credit
from ritornello.alignment.readers.layout import has_content, styled
from ritornello.alignment.readers.tables import Row, blocks_of
from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint
from ritornello.runtime.errors import RitornelloError

BODY = re.compile(r"word/document\d*\.xml")
STYLES, ABOUT = "word/styles.xml", "docProps/core.xml"
HEADING_STYLE = re.compile(r"heading ?(\d)|title", re.I)
CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


Element = Any
CHUNK = 1 << 16
UNREAD = ("{*}drawing", "{*}pict", "{*}moveFrom", "{*}del")
"""Text boxes are stored twice, and moved text at both of its places."""


class Styles(NamedTuple):
    """By their ids, which differ between languages while their names do not."""

    levels: dict[str, int]
    """Of headings."""
    hidden: set[str]


def read(content: bytes) -> tuple[Credit, list[Block]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            name = next(filter(BODY.fullmatch, archive.namelist()), None)
            if name is None:
                raise RitornelloError("this archive is not a Word document; unpack it, or save its text as .docx")
            styles = _styles(_elements(archive, STYLES, "{*}style"))
            stated = {_tag(each): each.text or "" for each in _elements(archive, ABOUT, "{*}title", "{*}creator")}
            blocks = list(_body(_elements(archive, name, "{*}p", "{*}tr", "{*}tc", "{*}tbl"), styles))
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, ValueError, OSError):
        raise RitornelloError("this Word document is damaged, locked or nested too deeply; save it again") from None
    return Credit(stated.get("title", ""), stated.get("creator", "")), blocks


def _body(elements: Iterable[Element], styles: Styles) -> Iterator[Block]:
    table: list[Row] = []
    cells, cell = list[str](), list[str]()
    for element in elements:
        match _tag(element):
            case "p" if len(element) and next(element.iterancestors(*UNREAD), None) is None:
                if _tag(element.getparent()) == "tc":
                    cell += [block.text for block in _blocks(element, styles)]
                else:
                    yield from _blocks(element, styles)
            case "tc":
                cells.append(" ".join(cell))
                cell = []
            case "tr":
                table.append(Row(cells))
                cells = []
            case "tbl":
                yield from blocks_of(table)
                table = []


def _blocks(paragraph: Element, styles: Styles) -> Iterator[Block]:
    etree.strip_elements(paragraph, *UNREAD)
    style = _value(paragraph, "{*}pPr/{*}pStyle")
    shown = (
        run
        for run in checked(paragraph.iter("{*}r"))
        if not _is_set(run, "vanish", style in styles.hidden or _value(run, "{*}rPr/{*}rStyle") in styles.hidden)
    )
    runs = [(run, text) for run in shown if (text := "".join(map(_characters, run)))]
    bold = all(_is_set(run, "b") for run, text in runs if text.strip())
    listed = style.startswith("List") or paragraph.find("{*}pPr/{*}numPr") is not None
    for text in checked("".join(text for _, text in runs).split("\n")):
        if has_content(text) or (text.strip() and _tag(paragraph.getparent()) == "tc"):
            yield styled(text.strip(), level=styles.levels.get(style, 0), bold=bold, item=listed)


def _tag(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def _elements(archive: zipfile.ZipFile, name: str, *wanted: str) -> Iterator[Element]:
    """Each element with one of those tags, when it is complete. It is emptied once the next is asked for."""
    if name not in archive.namelist():
        return
    entry = archive.getinfo(name)
    limits.UNPACKED_BYTES.check(entry.file_size)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    parser = etree.XMLPullParser(tag=wanted, resolve_entities=False, remove_comments=True, remove_pis=True)
    tags = 0
    with archive.open(entry) as part:
        while chunk := part.read(CHUNK):
            checkpoint()
            limits.TAGS.check(tags := tags + chunk.count(b"<") - chunk.count(b"</"))
            if b"<!DOCTYPE" in chunk.replace(b"\0", b""):
                raise RitornelloError("this Word document defines XML entities, which are not read; save it from Word")
            parser.feed(chunk)
            for _, element in checked(parser.read_events()):
                yield element
                element.clear()
    parser.close()


def _styles(elements: Iterable[Element]) -> Styles:
    styles = Styles({}, set())
    for style in elements:
        own = _attribute(style, "styleId")
        if found := HEADING_STYLE.fullmatch(_value(style, "{*}name")):
            styles.levels[own] = int(found[1] or 1)
        if own and _is_set(style, "vanish", _value(style, "{*}basedOn") in styles.hidden):
            styles.hidden.add(own)
    return styles


def _is_set(element: Element, name: str, inherited: bool = False) -> bool:
    """Whether a run or a style has this property of characters."""
    return _value(element, f"{{*}}rPr/{{*}}{name}", str(int(inherited))) not in ("0", "false", "off")


def _characters(element: Element) -> str:
    tag = _tag(element)
    return element.text or "" if tag == "t" else CHARACTERS.get(tag, "")


def _value(element: Element, path: str, absent: str = "") -> str:
    found = element.find(path)
    return absent if found is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
