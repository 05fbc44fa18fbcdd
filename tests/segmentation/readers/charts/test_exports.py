import csv
import io
from xml.etree import ElementTree

import jams
import mir_eval
import pytest
from PIL import Image, ImageColor

from ritornello.api import File, Ritornello
from ritornello.exports import timeline
from ritornello.exports.charts import with_headings
from ritornello.exports.colours import COLOURS
from ritornello.exports.sections import FORMATS
from ritornello.music.harte import pitches
from ritornello.music.sections import SONATA_LABELS, SONG_LABELS, TERNARY_LABELS
from ritornello.segmentation.readers import read_charts
from ritornello.v1.segmentation_pb2 import Segmentation

VERSE = ["C:maj", "G:7(b9)/3", "A:min", "F:5"] * 2
CHORUS = ["Eb:maj", "Ab:sus4(b7)", "Bb:13", "Db:maj"] * 2


def song(times=1, **fields):
    labels = (VERSE + CHORUS + VERSE) * times
    return Segmentation(
        chords=[{"start": 2 * at, "end": 2 * at + 2, "label": label} for at, label in enumerate(labels)],
        sections=[
            {"start": 16 * at, "end": 16 * at + 16, "label": label, "letter": letter, "confidence": 0.75}
            for at, (label, letter) in enumerate([("verse", "A"), ("chorus", "B"), ("verse", "A")] * times)
        ],
        pitches={label: pitches(label)._asdict() for label in labels},
        **{"unit": "seconds", "key": "C major"} | fields,
    )


def headed(content, format, *sections):
    fields = [dict(zip(("label", "line", "heading"), section, strict=False), letter="B") for section in sections]
    return with_headings(content, Segmentation(format=format, sections=fields))


def test_mir_eval_opens_the_lab():
    spans, labels = mir_eval.io.load_labeled_intervals(io.StringIO(FORMATS["lab"].write(song()).decode()))
    assert (spans.tolist(), labels) == ([[0, 16], [16, 32], [32, 48]], ["verse", "chorus", "verse"])


def test_audacity_labels():
    assert FORMATS["audacity"].write(song()).splitlines()[1] == b"16.000000\t32.000000\tchorus (B)"


def test_csv():
    rows = list(csv.DictReader(io.StringIO(FORMATS["csv"].write(song()).decode("utf-8-sig"))))
    assert rows[1] == {
        "start": "16.0",
        "end": "32.0",
        "label": "chorus",
        "letter": "B",
        "confidence": "0.75",
        "unit": "seconds",
    }


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_jams_validates():
    document = jams.load(io.StringIO(FORMATS["jams"].write(song()).decode()), validate=True, strict=True)
    labels, letters = document.search(namespace="segment_open")
    assert [(each.time, each.duration, each.value) for each in labels][1] == (16, 16, "chorus")
    assert [each.value for each in letters] == ["A", "B", "A"]
    assert [each.value for each in document.search(namespace="key_mode")[0]] == ["C:major"]


@pytest.mark.parametrize(("format", "unit"), [("jams", "quarters"), ("chord-lab", "seconds")])
def test_exported_chords_read_back(format, unit):
    (chart,) = read_charts(FORMATS[format].write(song(unit=unit)))
    assert [chord[:3] for chord in chart.chords] == [(each.start, each.end, each.label) for each in song().chords]
    assert chart.unit == unit


def test_the_key_in_jams_is_that_of_its_chords():
    (chart,) = read_charts(FORMATS["jams"].write(song(key="Eb major", capo=2, transposition=1)))
    assert (chart.key, chart.capo) == ("C major", 2)


@pytest.mark.parametrize(
    ("metre", "bars"),
    [
        ("3/4", '"D"D2|"G"G4 "C"c2|"D"d6|[M:2/4]"G"G4|[M:3/4]"C"c6|'),
        ("6/8", '"D"D|"G"G3 "C"c3|"D"d5 "C"c|"G"G5|'),
        ("2/2", '"G"G6 "C"c2|"D"d8|'),
    ],
)
def test_a_chart_keeps_the_metre_the_pickup_and_the_beats(metre, bars):
    tune = f"X:1\nM:{metre}\nL:1/8\nK:G\n{bars}"
    (original,) = read_charts(tune.encode())
    (chart,) = read_charts(FORMATS["chart"].write(Ritornello().segment(File(text=tune))))
    assert (chart.metre, chart.bars) == (metre, original.bars)
    assert [chord[:3] for chord in chart.chords] == [chord[:3] for chord in original.chords]


def test_a_title_stays_text_in_svg():
    picture = ElementTree.fromstring(FORMATS["svg"].write(song(title="<script>&\x00Ländler")))
    assert {"<script>& Ländler", "chorus", "B", "0:30"} <= {element.text for element in picture.iter()}


def test_the_png_shows_each_section_in_its_colour():
    picture = Image.open(io.BytesIO(FORMATS["png"].write(song())))
    colours = [picture.getpixel((picture.width * sixth // 6, 2 * timeline.BAND_TOP + 6)) for sixth in (1, 3, 5)]
    assert colours == [ImageColor.getrgb(COLOURS[label]) for label in ("verse", "chorus", "verse")]
    assert set(COLOURS) == {*SONG_LABELS, *SONATA_LABELS, *TERNARY_LABELS, "variation"}


def test_the_matrix_shows_what_returns():
    alike, sixth = timeline.repetition(song()), timeline.MATRIX_CELLS // 6
    assert alike[sixth, 5 * sixth] == pytest.approx(1)
    assert alike[sixth, 3 * sixth] < 0.3


@pytest.mark.parametrize("format", ["svg-matrix", "png-matrix"])
def test_pictures_of_long_pieces_stay_small(format):
    assert len(FORMATS[format].write(song(times=850))) < 2_000_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_headings_change_nothing_else(encoding, newline):
    def saved(text):
        return ("\ufeff" * (encoding == "utf-16-be") + text.replace("\n", newline)).encode(encoding)

    original = saved("C  G \nSchön…\n\nF\n\tla\nC G\nla")
    result = headed(original, "chords-over-lyrics", ("verse", 1), ("prechorus", 4), ("verse", 6))
    assert result == saved("[Verse 1]\nC  G \nSchön…\n\n[Pre-chorus]\nF\n\tla\n[Verse 2]\nC G\nla")


def test_chordpro_gets_comments_and_keeps_its_own_headings():
    result = headed(b"[C]la\n{soc}\n[F]la\n{eoc}\n", "chordpro", ("other", 1), ("chorus", 3, "Chorus"), ("verse", 1))
    assert result == b"{comment: Part B}\n[C]la\n{soc}\n[F]la\n{eoc}\n"


def test_sections_on_one_line_share_a_heading():
    assert headed(b"C G F C", "list", ("intro", 1), ("verse", 1)) == b"[Intro / Verse]\nC G F C"
