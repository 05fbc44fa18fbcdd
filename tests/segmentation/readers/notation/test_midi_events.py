import pytest

from ritornello.runtime.errors import RitornelloError

ON, OFF = b"\x90\x3c\x40", b"\x3c\x00"


def midi(events):
    track = events + b"\x00\xff\x2f\x00"
    return b"MThd\0\0\0\6\0\0\0\1\0\x10MTrk" + len(track).to_bytes(4) + track


@pytest.mark.parametrize(
    "between", [b"\xff\x08\x01a", b"\xff\x7e\x00", b"\xf0\x02\x7e\xf7", b"\xff\x59\x02\x40\x09", b"\xff\x51\x01\x00"]
)
def test_no_event_costs_its_time_or_the_running_status(read, between):
    [chart] = read(midi(b"\x00" + ON + b"\x40" + between + b"\x40" + OFF))
    assert chart.chords[-1].end == 8


def test_a_file_that_is_cut_short_is_refused(read):
    with pytest.raises(RitornelloError, match="ends early"):
        read(midi(b"\x00" + ON + b"\x40" + OFF)[:-5])
