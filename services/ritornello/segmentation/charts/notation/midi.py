"""Standard MIDI files. They have notes, but no chord symbols or repeats."""

import io
import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

import mido

from ritornello.runtime import limits
from ritornello.runtime.calls import checkpoint
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.charts.notation.pickup import Sound, find_pickup
from ritornello.segmentation.charts.notation.score import (
    NEGLIGIBLE,
    Measure,
    Metre,
    Note,
    Piece,
    Score,
    number_measures,
)

DRUM_CHANNEL = 9
FIRST_UNPITCHED_PROGRAM = 115
GRID, OFF_GRID, MOST_OFF_GRID = 24, 0.01, 0.4
"""Written music starts its notes on a grid of so many steps to the quarter. Free playing misses it half the time."""
ENDLESS_NUMBER = rb"(?<![\x80-\xff])[\x80-\xff]{2000}"
UNUSABLE = rb"(?s)\xff(?:\x59(?=\x02(?![\x00-\x07\xf9-\xff][\x00\x01]))|\x54(?=\x05))"
"""A key signature that names no key, or a SMPTE offset. mido refuses a whole file for a bad one."""
DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, mido.KeySignatureError)


def read(content: bytes) -> Iterator[Piece]:
    limits.MIDI_BYTES.check(len(content))
    try:
        if re.search(ENDLESS_NUMBER, content):
            raise ValueError("a number in it has no end")
        file = mido.MidiFile(file=io.BytesIO(re.sub(UNUSABLE, b"\xff\x01", b"".join(_chunks(content)))), clip=True)
    except DAMAGE as error:
        raise RitornelloError(f"this MIDI file is damaged ({str(error) or 'it ends early'}); export it again") from None
    if file.ticks_per_beat <= 0:
        raise RitornelloError("this MIDI file is timed in frames, and has no beats; export it with bars and beats")
    for tracks in ([track] for track in file.tracks) if file.type == 2 else [file.tracks]:
        yield partial(_score, tracks, file.ticks_per_beat)


def _chunks(content: bytes) -> Iterator[bytes]:
    """The header and the tracks. The standard has a reader pass over any other chunk."""
    start = max(0, content.find(b"MThd"))
    while start < len(content):
        stop = start + 8 + int.from_bytes(content[start + 4 : start + 8])
        if content.startswith((b"MThd", b"MTrk"), start):
            yield content[start:stop]
        start = stop


def _score(tracks: list[mido.MidiTrack], ticks: int) -> Score:
    score = Score(title=_text(tracks[0].name) if tracks else "")
    sounds: list[Sound] = []
    metres: dict[float, Metre] = {}
    markers: list[tuple[float, str]] = []
    drummed = False
    for track in tracks:
        checkpoint()
        limits.QUARTERS.check(sum(message.time for message in track) // ticks)
        times = [tick / ticks for tick in accumulate(message.time for message in track)]
        sounds += _sounds(times, track)
        for time, message in zip(times, track, strict=True):
            if message.type == "time_signature" and message.numerator and message.denominator <= 64:
                metres[time] = Metre(message.numerator, message.denominator)
            elif message.type == "note_on":
                drummed |= message.channel == DRUM_CHANNEL
            elif message.type == "marker" and _text(message.text):
                markers.append((time, _text(message.text)))
            elif message.type == "key_signature" and not time and message.key != "C":  # C is what programs start with.
                score.key = message.key.removesuffix("m") + (" minor" if message.key.endswith("m") else " major")
    end = max((end for _, end, _ in sounds), default=0.0)
    limits.NOTES.check(len(sounds))
    if sum(_off_grid(start) for start, _, _ in sounds) > MOST_OFF_GRID * len(sounds):
        score.warn("free_timing", "the notes do not follow the file's beat, so its bars may not be those of the music")
    elif sounds and not drummed:  # Music with drums was made in a sequencer, on its bars.
        _mark_pickup(score, sounds, metres)
    starts = _lay_bars(score, metres, end)
    if len(starts) > 1 and score.measures[0].number and starts[1] / 2 <= min(sounds)[0] < starts[1]:
        for measure in score.measures:  # The pickup is padded with rests.
            measure.number -= 1
    for start, stop, pitch in sounds:
        index = bisect_right(starts, start) - 1
        score.notes.append(Note(index, start - starts[index], stop - start, pitch))
    for time, name in markers if starts else ():
        score.measures[bisect_right(starts, time + 0.5) - 1].heading = name
    return score


def _off_grid(time: float) -> bool:
    return abs(time * GRID - round(time * GRID)) > OFF_GRID * GRID


def _mark_pickup(score: Score, sounds: list[Sound], metres: dict[float, Metre]) -> None:
    """Start a bar where the pickup ends, in a file that begins with a note and says no more about its bars."""
    metre = metres.get(0.0, Metre())
    if not any(metres) and min(sounds)[0] < NEGLIGIBLE and (pickup := find_pickup(sounds, metre)):
        metres[pickup] = metre
        message = f"the notes suggest a pickup that the file does not mark, so bar 1 starts at {pickup:g}"
        score.warn("inferred_pickup", message)


def _text(latin: str) -> str:
    """MIDI names no encoding, and mido takes each byte for a letter."""
    try:
        return latin.encode("latin-1").decode().strip(" \0")
    except UnicodeDecodeError:
        return latin.strip(" \0")


def _sounds(times: list[float], track: mido.MidiTrack) -> list[Sound]:
    """The pitched notes of a track."""
    sounds: list[Sound] = []
    sounding: defaultdict[tuple[int, int], deque[float]] = defaultdict(deque)
    unpitched = {DRUM_CHANNEL: True}
    for time, message in zip(times, track, strict=True):
        if message.type == "program_change" and message.channel != DRUM_CHANNEL:
            unpitched[message.channel] = message.program >= FIRST_UNPITCHED_PROGRAM
        elif message.type == "note_on" and message.velocity:
            if not unpitched.get(message.channel):
                sounding[message.channel, message.note].append(time)
        elif message.type in ("note_on", "note_off") and (starts := sounding[message.channel, message.note]):
            sounds.append((starts.popleft(), time, message.note))
    # A note that is never released has died away after a beat or so.
    sounds += [(start, start + 1, pitch) for (_, pitch), starts in sounding.items() for start in starts]
    return [sound for sound in sounds if sound[1] - sound[0] > NEGLIGIBLE]


def _lay_bars(score: Score, metres: dict[float, Metre], end: float) -> list[float]:
    """Add measures up to `end`, and give their starts. A change of metre always starts a bar."""
    changes = deque(sorted(metres.items()))
    starts: list[float] = []
    time, metre = 0.0, Metre()
    while time < end - 0.25 or (end and not starts):
        while changes and changes[0][0] <= time + NEGLIGIBLE:
            metre = changes.popleft()[1]
        length = min(metre.length, changes[0][0] - time) if changes else metre.length
        score.add(Measure(length=length, metre=metre))
        starts.append(time)
        time += length
    if len(starts) > 1 and score.measures[0].length < score.measures[1].length:  # A pickup gets a metre of its own.
        score.measures[0].metre = score.measures[1].metre
    number_measures(score.measures)
    return starts
