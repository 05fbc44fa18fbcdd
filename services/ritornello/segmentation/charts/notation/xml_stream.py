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
from ritornello.segmentation.charts.timeline import no_chords

Element = Any
CHUNK = 1 << 16
CONTAINER = "META-INF/container.xml"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, RuntimeError)


def unpack(content: bytes) -> bytes:
    """The score in an .mxl archive: the one that its container names, or else its first."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:

            def member(name: str) -> bytes:
                entry = archive.getinfo(name)
                limits.UNPACKED_BYTES.check(entry.file_size)
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError("only deflate is allowed")
                with archive.open(entry) as file:
                    return file.read(entry.file_size)

            names = archive.namelist()
            named = re.search(rb"full-path=[\"']([^\"']*)", member(CONTAINER)) if CONTAINER in names else None
            candidates = [named[1].decode(errors="replace")] if named else []
            candidates += [name for name in names if re.fullmatch(r"(?i)(?!META-INF|__MACOSX).*\.(music)?xml", name)]
            score = next((member(name) for name in candidates if name in names), b"")
    except DAMAGE as error:
        raise RitornelloError(f"this archive is damaged or locked ({error}); export the score again") from None
    if b"<score-" not in score[:CHUNK].replace(b"\0", b""):
        raise no_chords("this archive holds no MusicXML score")
    return score


def elements(content: bytes, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of those tags, when it is complete. The caller clears what it has read."""
    # An editor that saves a file again leaves its declared encoding as it was, so the declaration is not trusted.
    content = decode(content).encode()
    if b"<!ENTITY" in content:
        raise RitornelloError("this XML declares entities, where the limit is none; export the score again")
    parser = etree.XMLPullParser(
        tag=tags, encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    pending = 0
    try:
        for start in range(content.find(b"<"), len(content), CHUNK):
            checkpoint()
            limits.BAR_BYTES.check(pending := pending + CHUNK)
            parser.feed(content[start : start + CHUNK])
            for _, element in parser.read_events():
                pending = 0
                yield element
        parser.close()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise limits.NESTING.refusal() from None
        message = f"this MusicXML is damaged ({error.msg.partition(', line')[0][:120]}); export the score again"
        raise RitornelloError(message, place=Place(line=error.lineno or 0)) from None
