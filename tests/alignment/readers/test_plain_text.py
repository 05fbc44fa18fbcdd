import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.alignment.readers import read_document, read_source
from ritornello.alignment.readers.sentences import split
from ritornello.runtime import limits
from ritornello.runtime.errors import Code, RitornelloError

NOTE = "II. Andante con moto\n\nThe horn’s Ländler opens\nsoftly. The strings\nreply.\n\nA coda follows.\n"


def texts(text, **options):
    return [sentence.text for sentence in read_source("note", text.encode(), **options).sentences]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Op. 27, No. 2 opens softly.", "In mm. 5-8 the bass falls."],
        ["K. 550 is by W. A. Mozart.", "It is in G.", "The violas start."],
        ["See Hob. XVI:52, meas. 12 and Ex. 3.", "A cresc. leads on."],
        ["“It starts here.", "It ends there.”", "(So he says.)", "“Yes!” she replies."],
        ["It dies away, ppp.", "The horns’ call returns."],
    ],
)
def test_sentences_end_where_a_musician_would_end_them(sentences):
    assert split(" ".join(sentences)) == sentences


@given(st.text("Aab .!?\"“”()'\n1I", max_size=60))
def test_splitting_loses_and_invents_nothing(text):
    assert " ".join(split(text)).split() == text.split()


def test_wrapped_lines_join_and_empty_ones_make_no_sentence():
    assert texts("The theme\nreturns.\n\n\nA coda follows.") == ["The theme returns.", "A coda follows."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_sentence_keeps_its_place_however_the_file_was_saved(encoding, newline):
    assert read_source("note", NOTE.replace("\n", newline).encode(encoding)).sentences == [
        ("II. Andante con moto", 1, 0, 1, True),
        ("The horn’s Ländler opens softly.", 3, 0, 2, False),
        ("The strings reply.", 4, 0, 2, False),
        ("A coda follows.", 7, 0, 3, False),
    ]


def test_a_heading_needs_no_empty_line_under_it():
    blocks = read_document("note", b"Finale\nThe drums begin a march that the whole orchestra takes up.").blocks
    assert [(block.line, bool(block.heading)) for block in blocks] == [(1, True), (2, False)]


def test_the_marks_of_an_ebook_are_taken_out_and_lines_stay_true():
    book = (
        "Licence text.\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n[Sidenote: =The Storm.=\n\n_May, 1900._]\n\n"
        "The _tutti_[12] breaks in with a\n\n[Music: (Horns [2]\n\nand drums)]\n\nrising scale. It fades.\n\n"
        "[Footnote 12: All together.]\n\n[13] Another note.\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nDonate."
    )
    assert [(sentence.text, sentence.line) for sentence in read_source("book", book.encode()).sentences] == [
        ("The Storm.", 4),
        ("The tutti breaks in with a rising scale.", 8),
        ("It fades.", 14),
    ]


@given(st.lists(st.sampled_from(["", " ", "The end. And more.", "<p>a</p>", "# it", "[Music]", "]", "_e.g._"])))
def test_sentence_per_line_takes_every_line_as_it_is(lines):
    lines = ["The theme", *lines]
    assert texts("\n".join(lines), sentence_per_line=True) == [line for line in lines if line.strip()]


@pytest.mark.parametrize(
    "text",
    [
        "Zxqv blorf.",
        "Allegro con brio",
        "Allegro ma non troppo e un poco maestoso. Andante con moto. Scherzo: molto vivace.",
        "Bars 1-8: horn call. Oboe answers; violas tremolo.",
        "Marked Langsam, mit Ausdruck, Das Lied von der Erde ends with the words Die liebe Erde.",
    ],
)
def test_english_passes_with_its_foreign_terms(text):
    assert texts(text)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der erste Satz beginnt mit einem Motiv, das von den Streichern gespielt wird.", "German"),
        ("Le premier mouvement commence par un thème que les cordes jouent avec force.", "French"),
        ("Il primo movimento si apre con un tema che viene ripreso dalla viola.", "Italian"),
        ("El primer movimiento comienza con un tema que las cuerdas repiten.", "Spanish"),
        ("Первая часть начинается с мотива судьбы.", "another script"),
        ("第一楽章は運命の動機で始まる。", "another script"),
        ("Ensimmäinen osa alkaa käyrätorvien kutsulla, jota jouset säestävät.", "another language"),
    ],
)
@pytest.mark.parametrize("per_line", [False, True])
def test_another_language_is_named(text, language, per_line):
    with pytest.raises(RitornelloError, match=f"note: this text seems to be in {language}"):
        texts(text, sentence_per_line=per_line)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no text"),
        (b" \n\n* * *\n", "no text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"{\\rtf1 The theme}", "RTF"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    ],
)
def test_what_is_no_prose_is_refused_with_its_name(content, message):
    with pytest.raises(RitornelloError, match=f"^note: .*{message}"):
        read_source("note", content)


def test_too_many_sentences_are_refused():
    with pytest.raises(RitornelloError) as caught:
        texts("The theme returns. " * (limits.SENTENCES.most + 1))
    assert caught.value.code == Code.TOO_LARGE


def test_an_endless_paragraph_is_split_as_a_short_one_is():
    sentences = [f"In mm. {bar}-9 the horns of Op. 27 play." for bar in range(2900)]
    assert [sentence.text for sentence in read_source("", " ".join(sentences).encode()).sentences] == sentences
