import pytest
from reading import movements_of

CLEAR = """# I. Allegro

A horn call opens the symphony. The oboe has the second theme.

# II. Andante

A clarinet sings a lullaby over the harp. Muted violas answer it.

# III. Finale

Trumpets and drums launch a march. Trombones end it with a chorale."""


def numbers(text):
    return movements_of(text)[0]


def test_prose_moves_on_where_it_names_the_next_movement():
    text = """The first movement opens with a horn call. The strings reply.

    The Andante is a song for the oboe. It fades away.

    The scherzo is all pizzicato. The finale follows. The theme of the first movement returns. Drums end it."""
    assert numbers(text) == [1, 1, 2, 2, 3, 4, 4, 4]


def test_headings_count_and_a_table_of_them_does_not():
    table = "I. Allegro\nII. Scherzo\nIII. Adagio\n\nIt was a success.\n\n"
    body = "I. Allegro\n\nHorns call.\n\nII. Scherzo\n\nStrings dance.\n\nIII. Adagio\n\nAn oboe sings."
    assert numbers(table + body)[4:] == [1, 1, 2, 2, 3, 3]


def test_a_heading_outranks_a_hint():
    assert numbers(CLEAR.replace("A clarinet", "A breath after the first movement. A clarinet")) == [
        *[1] * 3,
        *[2] * 4,
        *[3] * 3,
    ]


def test_a_page_may_start_with_the_second_movement():
    assert numbers(CLEAR[CLEAR.index("# II.") :]) == [2, 2, 2, 3, 3, 3]


def test_a_clear_source_tells_where_a_vague_one_is():
    vague = "Over a rippling harp the clarinet has its lullaby. The violas, with mutes, reply."
    assert movements_of(CLEAR, vague)[1] == [2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "The first movement opens softly. A horn calls. The coda is brief. The second movement follows at once.",
        "The finale starts with a crash. The first movement is recalled. The scherzo returns. The Adagio is quoted.",
        "An Adagio introduction leads to the Allegro. The Andante episode sings. A scherzo-like fugue ends it.",
        "1. Exposition\n\nThe symphony starts.\n\n2. Development\n\nIt grows.\n\n3. Recapitulation\n\nIt is back.",
        "The first verse is bare. The second chorus adds strings. The finale is a fade.",
        "Themes return in later movements of other works.\n\n## 1. The springs\n\nTwo flutes ripple.\n\n"
        "## 2. The hunt\n\nHorns call.\n\n## 3. The storm\n\nDrums roll.\n\n## 4. The wedding\n\nStrings dance.",
    ],
)
def test_a_text_about_one_movement_is_not_split(text):
    assert set(numbers(text)) == {0}


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["I. Allegro", "II. Andante"], [1, 2]),
        (["# Sonata in C: III. Rondo", "# Notes on K. 545, first movement"], [3, 1]),
        (["II. Andante", "# A lesson"], [2, 2]),
        (["I. Allegro", "# First movement"], [0, 0]),
    ],
)
def test_notes_are_of_the_movements_that_they_are_headed_with(headings, expected):
    found = movements_of(*(f"{heading}\n\nA melody sings over an Alberti bass. It returns." for heading in headings))
    assert list(map(set, found)) == [{number} for number in expected]
