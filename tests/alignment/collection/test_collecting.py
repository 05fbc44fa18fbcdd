import json

import pytest
from reading import FINDER

from ritornello.alignment.collection import collect
from ritornello.runtime.cache import Cache, Memory
from ritornello.runtime.errors import RitornelloError

HISTORY = "It was written in 1846 and first performed in Paris in 1849. She had been ill, and her husband published it."
OPENING = "The first movement opens with a soft oboe melody over the strings, which rises to a climax for the brass."
SLOW = "The second movement is a song for the clarinet, with a quiet accompaniment of horns and drums in the bass."
OTHER = "The first movement begins with a loud fanfare for trumpets, and the violins answer with the second theme."
BOOK = f"""TSCHAIKOWSKY


SYMPHONY IN F MINOR

{OTHER}




LOUISE VERMONT


SYMPHONY NO. 3 IN G MINOR, OP. 36 ("THE RIVER")

{HISTORY}

{OPENING}

{SLOW}


SYMPHONY NO. 4

{OTHER.replace("trumpets", "bugles")}
"""
PAGE = f"""<html><head><title>Concert notes</title></head><body><nav><a href="/">Vermont Symphony No. 3</a></nav><main>
<h1>Vermont: Symphony No. 3</h1><h2>Background</h2><p>{HISTORY}</p>
<h2>Compared with Brahms's Symphony No. 1</h2><p>{OTHER}</p>
<h2>A walk through it</h2><h3>I. Allegro</h3><p>{OPENING}</p>
<h2>Get the recording</h2><p>Order the CD today for $12.99 with free shipping. Only two copies are left in stock.</p>
</main></body></html>"""


def found(work, *texts, **options):
    passages, errors = collect(
        work, [(f"source{n}", text.encode()) for n, text in enumerate(texts)], finder=FINDER, **options
    )
    assert not errors
    return sorted(passages, key=lambda passage: (passage.source, passage.first_line))


def said(work, *texts, **options):
    return [passage.text for passage in found(work, *texts, **options)]


@pytest.mark.parametrize("method", ["default", "lda"])
def test_the_music_is_found_and_the_history_left(method):
    passages = found("Vermont Symphony No. 3", BOOK, method=method)
    assert [(passage.text, passage.first_line, passage.movement) for passage in passages] == [
        (OPENING, 18, 1),
        (SLOW, 20, 2),
    ]
    assert passages[0].heading.startswith("SYMPHONY NO. 3")


@pytest.mark.parametrize("name", ["Louise Vermont Symphony in G minor", "Vermont Op. 36", "Vermont: River Symphony"])
def test_any_of_its_names_finds_a_work_that_no_list_has(name):
    assert said(name, BOOK) == [OPENING, SLOW]


def test_one_source_teaches_the_name_that_another_uses():
    other = f"Vermont's G minor Symphony\n\n{OTHER}"
    assert said("Vermont Symphony No. 3", other) == []
    assert said("Vermont Symphony No. 3", BOOK, other) == [OPENING, SLOW, OTHER]


def test_the_chapter_says_whose_symphony_it_is():
    assert said("Tchaikovsky Symphony No. 4", BOOK) == [OTHER]


@pytest.mark.parametrize(
    "name", ["Brahms Symphony No. 3", "Vermont Symphony No. 2", "Vermont Piano Sonata No. 3", "Zxqv Symphony No. 3"]
)
def test_a_work_that_is_not_discussed_gives_nothing(name):
    assert said(name, BOOK, PAGE) == []


def test_a_web_page_gives_neither_its_shop_nor_its_digression():
    assert said("Vermont Symphony No. 3", PAGE) == [OPENING]


def test_a_note_without_headings_is_about_the_work_that_it_starts_with():
    note = f"Tonight we hear Sibelius's Third Symphony. {HISTORY}\n\n{OPENING}\n\n{SLOW}"
    assert said("Sibelius Symphony No. 3", note) == [OPENING, SLOW]


def test_a_work_known_only_by_its_title_has_movements_if_the_sources_say_so():
    note = f"# Holst: The Planets\n\n{OPENING}\n\n{SLOW}\n\n{SLOW.replace('second', 'third')}"
    assert [passage.movement for passage in found("Holst The Planets", note)] == [1, 2, 3]


def test_the_number_tells_the_works_of_a_series_apart():
    book = f"# Liszt\n\n## Hungarian Rhapsody No. 2\n\n{OPENING}\n\n## Hungarian Rhapsody No. 12\n\n{OTHER}"
    assert said("Liszt Hungarian Rhapsody No. 12", book) == [OTHER]


def test_an_overture_ends_when_the_curtain_rises():
    overture = "The overture opens with a soft horn theme over the strings, and the violins rise to a brilliant coda."
    acts = f"The curtain rises on the first act. {OTHER}\n\nAct II. The opera goes on. The last act ends the drama."
    assert said("Weber Oberon Overture", f"# Weber\n\n## Oberon\n\n{HISTORY}\n\n{overture}\n\n{acts}") == [overture]


def test_a_second_work_is_found_without_reading_the_sources_again(monkeypatch):
    cache = Cache(Memory(1 << 20))
    found("Tchaikovsky Symphony No. 4", BOOK, PAGE, cache=cache)
    uncached = found("Vermont Symphony No. 3", BOOK, PAGE)
    monkeypatch.delattr("ritornello.alignment.collection.read_document")
    assert found("Vermont Symphony No. 3", BOOK, PAGE, cache=cache) == uncached != []


def test_a_bad_file_costs_only_itself():
    passages, errors = collect(
        "Vermont Symphony No. 3", [("a", b""), ("book", BOOK.encode()), ("b", b"")], limit=1, finder=FINDER
    )
    assert [passage.source for passage in passages] == ["book"]
    assert [error.place.file for error in errors] == ["a", "b"]


@pytest.mark.parametrize("name", ["", "Beethoven", "Symphony No. 5", "x" * 1000])
def test_a_name_that_names_no_work_is_refused(name):
    with pytest.raises(RitornelloError, match="name the composer and the work"):
        found(name, BOOK)


def test_the_command_reads_a_folder_and_goes_on_after_a_missing_file(cli, tmp_path):
    (tmp_path / "book.txt").write_text(BOOK)
    result = cli("collect", "Vermont Symphony No. 3", tmp_path, tmp_path / "lost.txt")
    assert (result.returncode, "lost.txt" in result.stderr) == (1, True)
    assert "book.txt, line 18 | SYMPHONY NO. 3" in result.stdout
    assert "not be overwritten" in cli("collect", "Vermont Op. 36", tmp_path, "-o", tmp_path / "book.txt").stderr


def test_a_user_trains_and_evaluates_on_books_of_their_own(cli, tmp_path):
    aside = f"\n\n\n\nREMARKS\n\nVermont's Third Symphony has one, and so have others. {OTHER}\n"
    (tmp_path / "a.txt").write_text(BOOK + aside)
    (tmp_path / "b.txt").write_text(f"{HISTORY * 9}\n\nVermont's Third Symphony is next. {OPENING} {SLOW}\n")
    row = {"name": "Vermont Symphony No. 3", "ranges": [["a.txt", 14, 20], ["b.txt", 3, 3]], "sentences": [OPENING]}
    (tmp_path / "works.jsonl").write_text(json.dumps(row))
    (tmp_path / "labels.csv").write_text("book;first;last;classes\na.txt;16;16;history\na.txt;20;20;description\n")
    data, models = [tmp_path / "works.jsonl", tmp_path], tmp_path / "models"
    trained = cli("train", "collector", *data, "--paragraphs", tmp_path / "labels.csv", "-o", models)
    assert trained.returncode == 0, trained.stderr
    assert "movement" in (models / "lda/vocabulary.txt").read_text().split()
    scores = json.loads(cli("evaluate", "collection", *data, "--model", models).stdout)
    assert (scores["works"], scores["recall"]) == (1, 1)
