import itertools
import json

import pytest

from ritornello.segmentation import methods
from ritornello.segmentation.readers import chart_from_rows

PARTS = {
    "intro": "C C F/C C",
    "verse": "C C Am Am F G C C C C Am Am Dm7 G7 C C",
    "chorus": "F G Em Am F G C C7 F G E7 Am Dm7 G C C",
    "bridge": "Ab Ab Bb Bb Fm Fm Gsus4 G",
    "outro": "F Fm C C",
}
FORM = ["intro", "verse", "chorus", "verse", "chorus", "bridge", "chorus", "outro"]


@pytest.fixture(scope="session")
def song():
    """A row of the training format: a plain pop song, in bars of two seconds."""
    bars = [chord for part in FORM for chord in PARTS[part].split()]
    edges = [0, *itertools.accumulate(2 * len(PARTS[part].split()) for part in FORM)]
    return {
        "id": "plain",
        "chords": [[2 * bar, 2 * bar + 2, chord] for bar, chord in enumerate(bars)],
        "sections": [[*edges[i : i + 2], part, "ABCDE"[list(PARTS).index(part)]] for i, part in enumerate(FORM)],
    }


@pytest.fixture(scope="session")
def chart(song):
    return chart_from_rows(song["chords"])


@pytest.fixture(scope="session")
def default():
    return methods.load("")


@pytest.fixture
def rows_file(tmp_path):
    def write(*songs):
        (tmp_path / "songs.jsonl").write_text("".join(json.dumps(song) + "\n" for song in songs))
        return tmp_path / "songs.jsonl"

    return write
