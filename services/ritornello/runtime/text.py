"""Bytes to text."""

import re

import chardet

from ritornello.runtime.errors import RitornelloError

CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
SAMPLE = 2048
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp932", "cp949", "gb18030", "big5",
)  # fmt: skip
"""What people's editors save. Given all that it knows, the detector takes a chart's few signs for some DOS alphabet."""


class Typed(bytes):
    """What a caller gave as text, in UTF-8."""


def decode(content: bytes) -> str:
    """The text of a file, with every line ending as a line feed."""
    encoding = "utf-8" if isinstance(content, Typed) else _encoding_of(content)
    text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
    if 50 * len(CONTROL.findall(text, 0, SAMPLE)) > min(len(text), SAMPLE):
        raise RitornelloError("this is a binary file, in no format that Ritornello reads")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"
