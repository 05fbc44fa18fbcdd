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
SNIFFED, SHORTEST_CHROMA = 4000, 48
NUMBER = rb' ?"?\d[-+.\deE]{0,30}+'
CHROMA = re.compile(
    rb'(?m)(?:^|[,;\t\r])%s"?(?:(?:,%s"?){24}|(?:,\d++)?(?:[;\t]%s(?:,[-\deE]++)?"?){24})[,;\t ]*+[\r\n]'
    % (3 * (NUMBER,))
)
FRACTION = re.compile(rb"\d\.\d|[;\t]\d+,\d")
"""Which a row of Nashville numbers does not have."""


def container_of(content: bytes) -> str:
    return next((name for name, start in CONTAINERS.items() if re.match(start, content[:16], re.S)), "")


def is_recording(content: bytes) -> bool:
    """Sound, or the chroma that Sonic Annotator writes."""
    lines = (line for line in content[:SNIFFED].splitlines(keepends=True) if len(line) > SHORTEST_CHROMA)
    return bool(container_of(content)) or any(map(FRACTION.search, CHROMA.findall(b"".join(lines))))
