"""Files from other projects, whose chords were counted and compared by reading them."""

import pytest

from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.readers import read_charts

FILES = {
    "amazing-grace.txt": ("chords-over-lyrics", 40, "G C G D G"),
    "angels-we-have-heard.cho": ("chordpro", 105, "D F#m A7 D"),
    "billboard-0003-old-schema.jams": ("jams", 95, "N N N A:min"),
    "billboard-0003-salami.txt": ("salami", 87, "N A:min A:min C:maj"),
    "billboard-0003.lab": ("lab", 95, "N N N A:min"),
    "blues-grid.cho": ("chordpro", 25, "G7 G7 G7 G7 C7"),
    "estimate-beats.lab": ("lab", 538, "E:maj E:maj C#:min"),
    "estimate-spaces.lab": ("lab", 137, "N D#:maj"),
    "first-nowell.cho": ("chordpro", 130, "D A D/F# G"),
    "guitarset-excerpt.jams": ("jams", 1, "G:maj"),
    "inline-headings.crd": ("chords-over-lyrics", 11, "A A#m7 Asus4/G#"),
    "joy-to-the-world.cho": ("chordpro", 60, "D D/A A D"),
    "molly-malone.cho": ("chordpro", 60, "G:maj E:min"),
    "pop909-001-chords.txt": ("lab", 155, "N N N N B:maj"),
    "reference-tabs.lab": ("lab", 128, "N Eb:maj Ab:maj/5"),
    "swing-low-comments.cho": ("chordpro", 63, "D G D A7"),
    "swing-low.cho": ("chordpro", 27, "D G D A7"),
    "swing-low.crd": ("chords-over-lyrics", 72, "D G D A7"),
    "three-namespaces.jams": ("jams", 7, "C:1 D:1"),
    "ultimate-guitar-style.txt": ("chords-over-lyrics", 42, "C G Am C"),
    "winterreise-24.csv": ("csv", 60, "G:min(*3) G:min D:maj/G"),
    "with-tablature.crd": ("chords-over-lyrics", 6, "C C Fm7 Fm7 Fadd9"),
}


@pytest.mark.parametrize("name", FILES)
def test_real_files(shared_data, name):
    format, count, opening = FILES[name]
    (chart,) = read_charts((shared_data / "charts" / name).read_bytes())
    assert (chart.format, len(chart.chords)) == (format, count)
    assert " ".join(chord.typed for chord in chart.chords).startswith(opening)
    assert all(chord.label != "X" for chord in chart.chords)


def test_lyrics_alone_are_refused(shared_data):
    with pytest.raises(RitornelloError, match="no chords found"):
        read_charts((shared_data / "charts" / "we-three-kings-no-chords.cho").read_bytes())
