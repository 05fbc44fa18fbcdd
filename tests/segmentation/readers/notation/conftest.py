import mir_eval
import pytest

from ritornello.segmentation.chart import Chart
from ritornello.segmentation.readers import read_charts


@pytest.fixture(scope="session")
def read():
    """The pieces of a file, each checked for what holds of every notated chart."""

    def read_checked(content):
        pieces = read_charts(content.encode() if isinstance(content, str) else content)
        for chart in (piece for piece in pieces if isinstance(piece, Chart)):
            assert chart.unit == "quarters"
            assert [chord.start for chord in chart.chords] == [0, *(chord.end for chord in chart.chords[:-1])]
            for label in {chord.label for chord in chart.chords}:
                mir_eval.chord.encode(label)
        return pieces

    return read_checked


@pytest.fixture(scope="session")
def corpus():
    """The folder of music21's scores."""
    import music21

    return music21.common.getCorpusFilePath()
