import csv
import json
from pathlib import Path

from ritornello.alignment.evaluation.books import letters

BOOKS = Path(__file__).parents[2] / "data" / "books.csv"
HEADER = "The Project Gutenberg eBook\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\nProduced by volunteers\n\n"


def download(shared_data, name):
    number = next(row["gutenberg"] for row in csv.DictReader(BOOKS.open(encoding="utf-8")) if row["file"] == name)
    text = HEADER + (shared_data / "books" / name).read_text(encoding="utf-8") + "\n*** END ***\nThe licence.\n"
    return f"pg{number}.txt", text.replace("\n", "\r\n")


def test_the_places_give_back_the_labelled_sentences(convert, shared_data):
    rows = convert("books", dict([download(shared_data, "sanborn-beethoven.txt")])).rows
    lines = (shared_data / "descriptions/works.jsonl").read_text(encoding="utf-8").splitlines()
    known = {work["work"]: work for work in map(json.loads, lines)}
    first, expected = rows["beethoven-symphony-1"], known["beethoven-symphony-1"]
    assert first["ranges"] == [["sanborn-beethoven.txt", 81, 144]]
    assert first["sentences"]
    assert set(map(letters, first["sentences"])) <= set(map(letters, expected["sentences"]))
    assert [row["split"] for row in rows.values()] == [known[work]["split"] for work in rows]


def test_another_edition_is_refused(convert):
    result = convert("books", {"pg56208.txt": HEADER + "Some other text.\n"})
    assert "not the edition" in result.errors
    assert not result.rows
