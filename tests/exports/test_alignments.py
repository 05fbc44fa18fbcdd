import csv
import io

from markdown_it import MarkdownIt

from ritornello.exports.alignments import FORMATS
from ritornello.v1.alignment_pb2 import Alignment

FIRST, SECOND = {"source": 0, "sentence": 1}, {"source": 1, "sentence": 0}
ALIGNMENT = Alignment(
    sources=[
        {
            "name": "a|b.txt",
            "sentences": [{"text": "=1+1 <b>"}, {"text": "Horns | *call*.", "line": 3, "part": "coda"}],
        },
        {"name": "c.pdf", "sentences": [{"text": "A horn [call](x).", "page": 2, "part": "coda"}]},
    ],
    links=[{"left": FIRST, "right": SECOND, "confidence": 0.8124}],
    rows=[{"sentences": [FIRST, SECOND], "part": "coda"}],
)


def test_csv_has_every_sentence_and_no_formula():
    assert list(csv.reader(io.StringIO(FORMATS["csv"].write(ALIGNMENT).decode("utf-8-sig"))))[1:] == [
        ["1", "", "coda", "a|b.txt", "2", "3", "", "Horns | *call*.", "0.812", "c.pdf #1", ""],
        ["1", "", "coda", "c.pdf", "1", "", "2", "A horn [call](x).", "0.812", "a|b.txt #2", ""],
        ["", "", "", "a|b.txt", "1", "", "", "'=1+1 <b>", "", "", ""],
    ]


def test_markdown_shows_the_words_as_they_were_written():
    page = MarkdownIt().enable("table").render(FORMATS["markdown"].write(ALIGNMENT).decode())
    for cell in [
        "<th>a|b.txt</th>",
        "<td>Horns | *call*.</td>",
        "<td>A horn [call](x).</td>",
        "<li>=1+1 &lt;b&gt;</li>",
    ]:
        assert cell in page
