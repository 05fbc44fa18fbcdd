"""Bytes to text."""

import chardet

from ritornello.runtime.errors import RitornelloError

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def decode(content: bytes) -> str:
    """The text of a file, with every line ending as a line feed."""
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise RitornelloError("this is a binary file, in no format that Ritornello reads")
    return content.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
