"""Bytes to text."""

import re

from turbohtml.detect import detect

from ritornello.runtime.errors import RitornelloError

CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
SAMPLE = 2048


def decode(content: bytes) -> str:
    """The text of a file, decoded as a browser would, with every line ending as a line feed."""
    text = content.decode(detect(content).codec or "utf-8", errors="replace").removeprefix("\ufeff")
    if 50 * len(CONTROL.findall(text, 0, SAMPLE)) > min(len(text), SAMPLE):
        raise RitornelloError("this is a binary file, in no format that Ritornello reads")
    return text.replace("\r\n", "\n").replace("\r", "\n")
