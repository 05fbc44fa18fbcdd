"""Notated music: MusicXML, ABC, iReal Pro, RomanText and MIDI. Each reader is imported only when it is needed."""

import importlib
import re

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.chart import Chart

READERS = {
    "musicxml": "musicxml",
    "mxl": "musicxml",
    "abc": "abc",
    "ireal": "ireal",
    "romantext": "romantext",
    "midi": "midi",
}
BAR_WITH_KEY = rb"\n[ \t]*m\d+[a-z]?[ \t]+(?:\|\|:[ \t]*)?(?:b[\d.]+[ \t]+)?[A-Ga-g][#b-]?:(?!m|[\d(]|sus|dim|aug)"


def recognise(content: bytes) -> str | None:
    """The name of the notated format that a file is in, if it is in one."""
    if content.startswith(b"MThd") or (content.startswith(b"RIFF") and content[8:12] == b"RMID"):
        return "midi"
    if content.startswith(b"PK\x03\x04"):
        return "mxl"
    # Every telling mark is ASCII, so without the zeros and the byte-order mark this serves for UTF-16 too.
    text = b"\n" + content.translate(bytes.maketrans(b"\r", b"\n"), b"\0").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if text[:200].lstrip().startswith(b"{") and text[:200].lstrip(b"{ \t\n").startswith(b'"'):
        return None  # JSON, whatever it quotes.
    if b"<score-partwise" in text or b"<score-timewise" in text:
        return "musicxml"
    if b"irealb://" in text or b"irealbook://" in text:
        return "ireal"
    if (b"K:" in text or b"\nX:" in text) and _is_abc(text):
        return "abc"
    if re.search(BAR_WITH_KEY, text):
        return "romantext"
    return None


def read(content: bytes, format: str) -> list[Chart | RitornelloError]:
    """A chart or an error for each piece in a file that `recognise` named. Raises if the whole file is bad."""
    from ritornello.segmentation.readers.notation.performance import perform_all

    return perform_all(importlib.import_module(f"..{READERS[format]}", __name__).read(content), format)


def _is_abc(text: bytes) -> bool:
    """Two of the fields that start a tune, and not inside the ABC block of a ChordPro song."""
    key = re.search(rb"\n[ \t]*K:", text)
    header = text[: key.end() if key else 1000]
    fields = re.findall(rb"\n[ \t]*(X(?=:[ \t]*[\d\n])|[ML](?=:[ \t]*(?:\d+/|C))|K(?=:)|%abc)", header)
    return len(set(fields)) > 1 and b"{start_of_abc" not in header
