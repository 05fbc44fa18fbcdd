"""Which files are recordings. Every part of the product tells them by the same first bytes."""

import re

FORMATS = "MP3, M4A, WAV, FLAC, Ogg or Opus"
CONTAINERS = {
    "wav": rb"(?:RIFF|RF64)....WAVE",
    "flac": rb"fLaC",
    "ogg": rb"OggS",
    "mov": rb"....ftyp",
    "mp3": rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
}
"""By FFmpeg's name for each. No other is ever opened, since some can name further files and addresses."""
SNIFFED = 4000
TIME, VALUE = rb"[0-9]{1,5}[.,][0-9]{1,12}(?:[eE][-+][0-9]++)?", rb"[0-9][-+.0-9eE]{0,30}+"
CHROMA = re.compile(
    rb'(?<![^\s,;"])%s"?(?:(?:, ?"?%s"?){24}|(?:[;\t] ?"?%s(?:,[-0-9eE]++)?"?){24})[,;\t ]*+[\r\n]'
    % (TIME, VALUE, VALUE)
)
"""A row of it: a time with a fraction, and 24 values."""


def container_of(content: bytes) -> str:
    return next((name for name, start in CONTAINERS.items() if re.match(start, content[:16], re.S)), "")


def is_recording(content: bytes) -> bool:
    """Sound, or the chroma that Sonic Annotator writes."""
    return bool(container_of(content) or CHROMA.search(content[:SNIFFED]))
