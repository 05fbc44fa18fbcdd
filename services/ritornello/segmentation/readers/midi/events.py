"""The events of a Standard MIDI file, read as leniently as players read them."""

from collections.abc import Iterator
from typing import NamedTuple

from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError

NOTE_OFF, NOTE_ON, PROGRAM, PRESSURE = 0x80, 0x90, 0xC0, 0xD0
SYSTEM, SYSTEM_CONTINUED, META = 0xF0, 0xF7, 0xFF
TRACK_NAME, MARKER, END_OF_TRACK, TIME_SIGNATURE, KEY_SIGNATURE = 0x03, 0x06, 0x2F, 0x58, 0x59


class Event(NamedTuple):
    time: float
    """In quarter notes."""
    kind: int
    """The status without its channel, or the type of a meta event. Only the first has its top bit set."""
    channel: int
    data: bytes


def read_pieces(content: bytes) -> list[list[list[Event]]]:
    """The tracks of each piece. Only a file of type 2 has more than one."""
    try:
        header, *chunks = _chunks(content)
        if not (ticks := int.from_bytes(header[4:6], signed=True)) > 0:
            raise RitornelloError("this MIDI file is timed in frames, and has no beats; export it with bars and beats")
        if len(chunks) < int.from_bytes(header[2:4]):
            raise IndexError
        tracks = [list(checked(_events(chunk, ticks))) for chunk in chunks]
    except (IndexError, ValueError) as error:
        fault = "it ends early" if isinstance(error, IndexError) else error
        raise RitornelloError(f"this MIDI file is damaged ({fault}); export it again") from None
    return [[track] for track in tracks] if header[1] == 2 else [tracks]


def _chunks(content: bytes) -> Iterator[bytes]:
    """The header and the tracks. The standard has a reader pass over any other chunk."""
    start = max(0, content.find(b"MThd"))
    while start < len(content):
        stop = start + 8 + int.from_bytes(content[start + 4 : start + 8])
        if content.startswith((b"MThd", b"MTrk"), start):
            if stop > len(content) or (content.startswith(b"MThd", start) and stop < start + 14):
                raise IndexError
            yield content[start + 8 : stop]
        start = stop


def _events(track: bytes, ticks_in_quarter: int) -> Iterator[Event]:
    """The running status outlasts meta and system events, as many sequencers assume."""
    at = ticks = running = 0
    while at < len(track):
        delta, at = _number(track, at)
        ticks += delta
        if (status := track[at]) in (META, SYSTEM, SYSTEM_CONTINUED):
            kind = track[at + 1] & 0x7F if status == META else SYSTEM
            size, at = _number(track, at + 1 + (status == META))
        else:
            if status & 0x80:
                running, at = status, at + 1
            if not 0 < running < SYSTEM:
                raise ValueError("an event has no known status")
            kind = running & 0xF0
            size = 1 if kind in (PROGRAM, PRESSURE) else 2
        if at + size > len(track):
            raise IndexError
        yield Event(ticks / ticks_in_quarter, kind, running & 0x0F, track[at : at + size])
        at = len(track) if kind == END_OF_TRACK else at + size


def _number(track: bytes, at: int) -> tuple[int, int]:
    """A quantity of up to four bytes, and the place after it."""
    value = 0
    for place in range(at, at + 4):
        value = value << 7 | track[place] & 0x7F
        if track[place] < 0x80:
            return value, place + 1
    raise ValueError("a number in it has no end")
