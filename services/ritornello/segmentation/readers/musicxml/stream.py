"""The elements of a MusicXML file or archive as they close, so that a large score is never held whole."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.readers.timeline import no_chords

Element = Any
CHUNK = 1 << 16
CONTAINER = "META-INF/container.xml"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, RuntimeError)


def elements(content: bytes, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of those tags, when it is complete. It is gone once the next is asked for."""
    zipped = content.startswith(b"PK")
    parser = etree.XMLPullParser(
        tag=tags,
        encoding=None if zipped else "utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    pending = 0
    try:
        for chunk in _unpacked(content) if zipped else _recoded(content):
            checkpoint()
            limits.BAR_BYTES.check(pending := pending + len(chunk))
            if b"<!ENTITY" in chunk.replace(b"\0", b""):
                raise RitornelloError("this XML declares entities, and the limit is none; export the score again")
            parser.feed(chunk)
            for _, element in parser.read_events():
                pending = 0
                yield element
                _discard(element)
        parser.close()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise limits.NESTING.refusal() from None
        message = f"this MusicXML is damaged ({error.msg.partition(', line')[0][:120]}); export the score again"
        raise RitornelloError(message, place=Place(line=error.lineno or 0)) from None


def _discard(element: Element) -> None:
    element.clear()
    for node in (element, *element.iterancestors()):
        while node.getprevious() is not None and node.getparent() is not None:
            del node.getparent()[0]


def _recoded(content: bytes) -> Iterator[bytes]:
    """An editor that saves a file again leaves its declared encoding as it was, so that is not trusted."""
    text = decode(content)
    for start in range(max(0, text.find("<")), len(text), CHUNK):
        yield text[start : start + CHUNK].encode()


def _unpacked(content: bytes) -> Iterator[bytes]:
    """The score in an .mxl archive: the one that its container names, or else its first."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            container = next(_member(archive, CONTAINER), b"") if CONTAINER in names else b""
            named = [path.decode(errors="replace") for path in re.findall(rb"full-path=\"([^\"]*)", container)[:1]]
            others = [name for name in names if re.fullmatch(r"(?i)(?!META-INF|__MACOSX).*\.(music)?xml", name)]
            chunks = next((_member(archive, name) for name in named + others if name in names), iter([]))
            if b"<score-" not in (first := next(chunks, b"")).replace(b"\0", b""):
                raise no_chords("no chords found: this archive holds no MusicXML score")
            yield first
            yield from chunks
    except DAMAGE as error:
        raise RitornelloError(f"this archive is damaged or locked ({error}); export the score again") from None


def _member(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    entry = archive.getinfo(name)
    limits.UNPACKED_BYTES.check(entry.file_size)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack with no bound.
        raise NotImplementedError("MusicXML allows only deflate")
    with archive.open(entry) as file:
        while chunk := file.read(CHUNK):
            yield chunk
