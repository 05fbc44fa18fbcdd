import json

import pytest

from ritornello.alignment.movements.names import number_movements
from ritornello.alignment.readers import read_source
from ritornello.alignment.readers.blocks import Sentence


def numbers(text):
    return number_movements(read_source("note", text.encode()).sentences)


def test_prose_moves_on_where_it_names_the_next_movement():
    text = """It was written in a summer. The first movement opens with a horn call. The strings reply.

    The Andante is a song for the oboe. It fades away.

    The scherzo is all pizzicato. The finale follows. The theme of the first movement returns. Drums end it."""
    assert numbers(text) == [0, 1, 1, 2, 2, 3, 4, 4, 4]


def test_headings_count_and_a_table_of_them_does_not():
    table = "I. Allegro\nII. Scherzo\nIII. Adagio\n\nIt was a success.\n\n"
    body = "I. Allegro\n\nHorns call.\n\nII. Scherzo\n\nStrings dance.\n\nIII. Adagio\n\nAn oboe sings."
    assert numbers(table + body) == [0, 0, 0, 0, 1, 1, 2, 2, 3, 3]


def test_the_finale_of_a_concerto_is_its_third_movement():
    text = "The concerto opens with drums. The slow movement is a hymn. The finale is a rondo."
    assert numbers(text) == [1, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "The first movement opens softly. A horn calls. The coda is brief. The second movement follows at once.",
        "The finale starts with a crash. The first movement is recalled. The scherzo returns. The Adagio is quoted.",
        "An Adagio introduction leads to the Allegro. The Andante episode sings. A scherzo-like fugue ends it.",
        "1. Exposition\n\nThe symphony starts.\n\n2. Development\n\nIt grows.\n\n3. Recapitulation\n\nIt is back.",
        "The first verse is bare. The second chorus adds strings. The finale is a fade.",
    ],
)
def test_a_text_about_one_movement_is_not_split(text):
    assert set(numbers(text)) == {0}


def test_no_training_passage_is_split(shared_data):
    rows = map(json.loads, (shared_data / "descriptions/movements.jsonl").read_text(encoding="utf-8").splitlines())
    passages = [passage["sentences"] for row in rows if row["split"] == "train" for passage in row["passages"]]
    assert passages
    assert not [texts[0] for texts in passages if any(number_movements([Sentence(text, 0, 0, 1) for text in texts]))]
