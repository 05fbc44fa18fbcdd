"""Files as people save them, and the same files damaged."""

import contextlib
import random

import pytest

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import notation

SAMPLES = ["ryansMammoth/AllTheGoReel.abc", "bach/choraleAnalyses/riemenschneider001.rntxt", "bach/bwv66.6.mxl"]


@pytest.mark.parametrize(
    ("name", "bars"),
    [
        ("maple-leaf-rag.mxl", [80]),
        ("molly-malone.mxl", [76]),
        ("scarborough-fair.mxl", [64]),
        ("bolivia.musicxml", [48]),
        ("chord-kinds.musicxml", [97]),
        ("leise-rieselt.musicxml", [16]),
        ("nottingham-christmas.abc", [13, 24, 17, 21, 35, 17, 6, 16, 29, 25, 25, 26, 16]),
        ("nottingham-slip-jigs.abc", [17, 13, 16, 16, 49, 32, 33, 17, 17, 17, 8]),
        ("ireal-playlist.html", [48, 64, 26, 40, 24, 24]),
        ("ireal-one-song.html", [16]),
        ("irealbook-link.txt", [96]),
        ("reichardt-sehnsucht.txt", [14]),
    ],
)
def test_bars_played(read, shared_data, name, bars):
    charts = read((shared_data / "charts" / name).read_bytes())
    assert [len(chart.bars) for chart in charts] == bars
    assert not any(chart.warnings or chart.inferred for chart in charts)


def test_one_song_in_two_formats(read, shared_data):
    exported, linked = (
        read((shared_data / "charts" / name).read_bytes())[0] for name in ("bolivia.musicxml", "ireal-playlist.html")
    )
    assert [chord[:3] for chord in exported.chords] == [chord[:3] for chord in linked.chords]


def test_sample_of_the_music21_corpus(read, corpus):
    paths = [path for suffix in ("mxl", "xml", "abc", "rntxt") for path in sorted(corpus.rglob(f"*.{suffix}"))]
    for path in [path for path in paths if path.stat().st_size < 20_000][::40]:
        assert all(isinstance(piece, Chart) for piece in read(path.read_bytes())), path


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_chart_or_our_error(corpus, name):
    original, chance = (corpus / name).read_bytes(), random.Random(0)
    for _ in range(40):
        content = bytearray(original)
        for _ in range(3):
            at, source = chance.randrange(len(content)), chance.randrange(len(content))
            content[at : at + chance.randrange(4)] = content[source : source + chance.randrange(6)]
        with contextlib.suppress(RitornelloError):
            pieces = notation.read(bytes(content), notation.recognise(original))
            assert all(isinstance(piece, RitornelloError) or piece.chords for piece in pieces)
