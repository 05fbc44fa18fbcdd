"""Inputs that once crashed a parser, or took time out of all proportion to their size."""

import pytest

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.charts import read_charts

TUNE = "X:1\nK:C\n"


def read(text):
    return read_charts(text.encode())


def test_endless_character_reference_in_a_link():
    [chart] = read("irealbook://&#" + "9" * 5000 + ";=A=Swing=C=n=[C |G Z")
    assert [chord.label for chord in chart.chords] == ["C:maj", "G:maj"]


def test_endless_key_field():
    [chart] = read("X:1\nK:D" + "a" * 1_000_000 + '=\n"D"d8|')
    assert chart.key == "D major"


def test_pieces_that_fail_still_count_towards_the_limit_of_a_file():
    with pytest.raises(RitornelloError, match="quarter notes in a file"):
        read((TUNE + '|:z8"^x49999":|\n') * 4000)
    with pytest.raises(RitornelloError, match="quarter notes in a file"):
        read("m1 C: I\n" + "Movement: 2\nm1\nm2 I\n" * 4000)
