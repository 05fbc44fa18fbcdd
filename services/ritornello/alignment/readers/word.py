"""Word documents, with tracked changes taken as accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from ritornello.alignment.readers.blocks import Block
from ritornello.alignment.readers.layout import has_content, styled
from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint
from ritornello.runtime.errors import RitornelloError

BODY = re.compile(r"word/document\d*\.xml")
STYLES = "word/styles.xml"
HEADING_STYLE = re.compile(r"heading ?(\d)|title", re.I)
CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


Element = Any
CHUNK = 1 << 16
UNREAD = ("{*}drawing", "{*}pict", "{*}moveFrom", "{*}del")
"""Text boxes are stored twice, and moved text at both of its places."""


def read(content: bytes) -> Iterator[Block]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            name = next(filter(BODY.fullmatch, archive.namelist()), None)
            if name is None:
                raise RitornelloError("this archive is not a Word document; unpack it, or save its text as .docx")
            levels = _heading_levels(_elements(archive, STYLES, "{*}style")) if STYLES in archive.namelist() else {}
            for paragraph in _elements(archive, name, "{*}p"):
                if len(paragraph) and next(paragraph.iterancestors(*UNREAD), None) is None:
                    yield from _blocks(paragraph, levels)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, ValueError, OSError):
        raise RitornelloError("this Word document is damaged, locked or nested too deeply; save it again") from None


def _blocks(paragraph: Element, levels: dict[str, int]) -> Iterator[Block]:
    etree.strip_elements(paragraph, *UNREAD)
    runs = [(run, text) for run in checked(paragraph.iter("{*}r")) if (text := "".join(map(_characters, run)))]
    bold = all(_value(run, "{*}rPr/{*}b", "0") not in ("0", "false") for run, text in runs if text.strip())
    level = levels.get(_value(paragraph, "{*}pPr/{*}pStyle"), 0)
    for text in checked("".join(text for _, text in runs).split("\n")):
        if has_content(text):
            yield styled(text.strip(), level=level, bold=bold)


def _elements(archive: zipfile.ZipFile, name: str, tag: str) -> Iterator[Element]:
    """Each element with that tag, when it is complete. It is emptied once the next is asked for."""
    entry = archive.getinfo(name)
    limits.UNPACKED_BYTES.check(entry.file_size)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    parser = etree.XMLPullParser(tag=tag, resolve_entities=False, remove_comments=True, remove_pis=True)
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


def _heading_levels(styles: Iterable[Element]) -> dict[str, int]:
    """By the id of the style, which differs between languages while its name does not."""
    named = ((style, HEADING_STYLE.fullmatch(_value(style, "{*}name"))) for style in styles)
    return {_attribute(style, "styleId"): int(found[1] or 1) for style, found in named if found}


def _characters(element: Element) -> str:
    tag = etree.QName(element).localname
    return element.text or "" if tag == "t" else CHARACTERS.get(tag, "")


def _value(element: Element, path: str, absent: str = "") -> str:
    found = element.find(path)
    return absent if found is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
