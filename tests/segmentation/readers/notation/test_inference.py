import io

import mido
import pytest

from ritornello.runtime.errors import RitornelloError

CADENCE = [(48, 64, 67, 72), (53, 62, 69, 74), (55, 62, 65, 71), (48, 64, 67, 72)]


def midi(notes, *events):
    """Notes are start and length in quarter notes, pitch and channel. Events are a time and a message."""
    timed = list(events)
    for start, length, pitch, channel in notes:
        timed.append((start, mido.Message("note_on", note=pitch, channel=channel)))
        timed.append((start + length, mido.Message("note_on", note=pitch, channel=channel, velocity=0)))
    track, now = mido.MidiTrack(), 0
    for time, message in sorted(timed, key=lambda event: event[0]):
        track.append(message.copy(time=round(time * 480) - now))
        now = round(time * 480)
    content = io.BytesIO()
    mido.MidiFile(tracks=[track]).save(file=content)
    return content.getvalue()


def blocks(chords, length=4, shift=0):
    return [(at * length, length, pitch + shift, 0) for at, chord in enumerate(chords) for pitch in chord]


def labels(chart):
    return [chord.label for chord in chart.chords]


@pytest.mark.parametrize(
    ("shift", "expected"),
    [(0, "C:maj D:min/b3 G:7 C:maj"), (3, "Eb:maj F:min/b3 Bb:7 Eb:maj"), (4, "E:maj F#:min/b3 B:7 E:maj")],
)
def test_cadence_is_spelled_in_its_key_and_drums_do_not_count(read, shift, expected):
    drums = [(beat, 1, 42, 9) for beat in range(16)]
    [chart] = read(midi(blocks(CADENCE, shift=shift) + drums))
    assert labels(chart) == expected.split()
    assert chart.inferred
    assert [warning.code for warning in chart.warnings] == ["inferred_chords"]


def test_midi_metres_pickup_and_markers(read):
    metres = [(time, mido.MetaMessage("time_signature", numerator=beats)) for time, beats in [(0, 1), (1, 3), (7, 2)]]
    marker = (4, mido.MetaMessage("marker", text="Trio"))
    [chart] = read(midi(blocks(CADENCE[:1], length=11), *metres, marker))
    assert chart.bars == ((0, 0), (1, 1), (4, 2), (7, 3), (9, 4))
    assert chart.headings == ((4, "Trio"),)
    assert labels(chart) == ["C:maj"] * 5


def waltz(pickup):
    """A bass and two chords in each bar."""
    bars = [
        (pickup + 3 * bar + beat, 1 if beat else 3, pitch, 0)
        for bar, chord in enumerate(CADENCE * 4)
        for beat in range(3)
        for pitch in (chord[1:] if beat else chord[:1])
    ]
    return bars, (0, mido.MetaMessage("time_signature", numerator=3))


@pytest.mark.parametrize("pickup", [0, 0.5, 1])
def test_unmarked_pickup_is_found(read, pickup):
    notes, metre = waltz(pickup)
    [chart] = read(midi([(0, pickup, 67, 0)] * bool(pickup) + notes, metre))
    assert [bar for bar in chart.bars if bar.number][:2] == [(pickup, 1), (pickup + 3, 2)]
    assert ("inferred_pickup" in [warning.code for warning in chart.warnings]) == bool(pickup)


def test_music_with_drums_keeps_the_bars_of_its_file(read):
    notes, metre = waltz(1)
    [chart] = read(midi([(0, 1, 67, 0), (0, 1, 36, 9), *notes], metre))
    assert chart.bars[:2] == ((0, 1), (3, 2))


def test_pickup_padded_with_rests_is_bar_0(read):
    notes, metre = waltz(3)
    [chart] = read(midi([(2, 1, 67, 0), *notes], metre))
    assert chart.bars[:2] == ((0, 0), (3, 1))


def test_unknown_chunk_and_impossible_key_are_passed_over(read):
    content = midi(blocks(CADENCE), (0, mido.MetaMessage("key_signature", key="G")))
    odd = content.replace(b"MTrk", b"XFIH\0\0\0\2abMTrk").replace(b"\x59\2\1\0", b"\x59\2\1\xff")
    assert (read(content)[0].key, read(odd)[0].key) == ("G major", "")
    assert labels(*read(odd)) == labels(*read(content))


def test_free_playing_gets_a_warning(read):
    [chart] = read(midi(blocks(CADENCE * 8, length=1.137)))
    assert "free_timing" in [warning.code for warning in chart.warnings]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (midi(blocks(CADENCE))[:-9], "damaged"),
        (midi(blocks(CADENCE))[:22] + b"\xff" * 5000, "has no end"),
        (midi([(0, 1, 40, 9)]), "no chords found"),
        (midi([(0, 300_000, 60, 0)]), "quarter notes"),
    ],
    ids=["cut short", "endless", "drums alone", "long"],
)
def test_midi_refusals(read, content, message):
    with pytest.raises(RitornelloError, match=message):
        read(content)


def test_ties_grace_notes_passing_notes_and_rests(read):
    [chart] = read("X:1\nL:1/8\nK:C\nV:1\n{^f^g}cdef g4|g8|z8|B8|\nV:2\n[C,E,G,]8-|[C,E,G,]8|z8|[G,,D,F,]8|")
    assert labels(chart) == ["C:maj", "C:maj", "N", "G:7"]


def test_transposing_instrument_sounds_at_pitch(read):
    def part(step, semitones):
        note = f"<note><pitch><step>{step}</step><octave>4</octave></pitch><duration>4</duration></note>"
        transpose = f"<attributes><transpose><chromatic>{semitones}</chromatic></transpose></attributes>"
        return f'<part id="{step}"><measure number="1">{transpose}{note}</measure></part>'

    [chart] = read(f"<score-partwise>{part('C', 0)}{part('F', -2)}{part('A', -2)}</score-partwise>")
    assert labels(chart) == ["C:min"]


def test_alberti_bass_of_k545(read, corpus):
    [chart] = read((corpus / "mozart/k545/movement1_exposition.mxl").read_bytes())
    opening = [(chord.start, chord.typed) for chord in chart.chords if chord.start < 24]
    assert opening == [
        (0, "C"), (4, "G7/D"), (6, "C"), (8, "F/C"), (10, "C"), (12, "G7/B"), (14, "C"), (16, "F"), (20, "C/E"),
    ]  # fmt: skip


def test_chorale_mostly_has_the_roots_of_its_analysis(read, corpus):
    def roots(name):
        [chart] = read((corpus / "bach" / name).read_bytes())
        return [next(chord.label[0] for chord in chart.chords if chord.end > beat) for beat in range(20)]

    pairs = zip(roots("bwv269.mxl"), roots("choraleAnalyses/riemenschneider001.rntxt"), strict=True)
    assert sum(found == analysed for found, analysed in pairs) >= 16
