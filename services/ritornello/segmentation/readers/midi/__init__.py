"""Standard MIDI files. They have notes, but no chord symbols or repeats."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial

from ritornello.music.keys import Key
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.text import decode
from ritornello.segmentation.readers.midi.events import (
    KEY_SIGNATURE,
    MARKER,
    NOTE_OFF,
    NOTE_ON,
    PROGRAM,
    TIME_SIGNATURE,
    TRACK_NAME,
    Event,
    read_pieces,
)
from ritornello.segmentation.readers.midi.pickup import Sound, find_pickup
from ritornello.segmentation.readers.notation.score import (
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


def read(content: bytes) -> Iterator[Piece]:
    limits.MIDI_BYTES.check(len(content))
    for tracks in read_pieces(content):
        yield partial(_score, tracks)


def _score(tracks: list[list[Event]]) -> Score:
    score = Score(
        title=next((_text(event.data) for track in tracks[:1] for event in track if event.kind == TRACK_NAME), "")
    )
    sounds: list[Sound] = []
    metres: dict[float, Metre] = {}
    markers: list[tuple[float, str]] = []
    drummed = False
    for track in filter(None, tracks):
        limits.QUARTERS.check(track[-1].time)
        sounds += _sounds(track)
        for time, kind, channel, data in checked(track):
            if kind == NOTE_ON:
                drummed |= channel == DRUM_CHANNEL
            elif kind == TIME_SIGNATURE and len(data) > 1 and data[0] and data[1] <= 6:
                metres[time] = Metre(data[0], 2 ** data[1])
            elif kind == MARKER and _text(data):
                markers.append((time, _text(data)))
            elif kind == KEY_SIGNATURE and not time:
                score.key = _key(data) or score.key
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


def _text(data: bytes) -> str:
    try:
        return decode(data.strip(b" \0"))
    except RitornelloError:
        return ""


def _key(data: bytes) -> str:
    """Nothing for C major, which is what programs start with, or for a signature that names no key."""
    sharps, mode = int.from_bytes(data[:1], signed=True), {b"\0": "major", b"\1": "minor"}.get(data[1:])
    return str(Key.of_signature(sharps, mode)) if mode and abs(sharps) <= 7 and any(data) else ""


def _sounds(track: list[Event]) -> list[Sound]:
    """The pitched notes of a track."""
    sounds: list[Sound] = []
    sounding: defaultdict[tuple[int, int], deque[float]] = defaultdict(deque)
    unpitched = {DRUM_CHANNEL: True}
    for time, kind, channel, data in checked(track):
        if kind == PROGRAM and channel != DRUM_CHANNEL:
            unpitched[channel] = data[0] >= FIRST_UNPITCHED_PROGRAM
        elif kind == NOTE_ON and data[1]:
            if not unpitched.get(channel):
                sounding[channel, data[0]].append(time)
        elif kind in (NOTE_ON, NOTE_OFF) and (starts := sounding[channel, data[0]]):
            sounds.append((starts.popleft(), time, data[0]))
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
