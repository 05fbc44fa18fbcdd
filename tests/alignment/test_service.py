import itertools
import math
from pathlib import Path

import numpy as np
import pytest

from ritornello.alignment import options
from ritornello.alignment.movements.names import namings
from ritornello.alignment.results import parts
from ritornello.alignment.service import AlignmentService
from ritornello.runtime.cache import Cache, Memory
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.settings import Settings
from ritornello.v1.alignment_pb2 import AlignBatchRequest, AlignRequest, EmbedTextRequest

NOTES = [
    "The symphony was first performed in Vienna in 1883, and the critics disliked it.",
    "A solo horn opens the movement with a slow call over hushed strings.",
    "The violins then launch the stormy first theme in D minor.",
    "The oboe sings the tender second theme in F major.",
    "In the development the cellos start a fugue on the horn call.",
    "A long drum roll brings back the stormy theme in the full orchestra.",
    "The coda ends with a blazing chorale for the trombones.",
]
REVIEW = [
    "First we hear a distant horn call, with the strings barely whispering.",
    "Suddenly the violins hurl out the furious main subject, in D minor.",
    "Relief comes with a gentle oboe melody in F major.",
    "The horn call becomes a fugue, begun by the cellos.",
    "After a roll on the drums, the whole orchestra thunders out the main subject again.",
    "Trombones crown the close with a radiant chorale.",
]
STRANGER = [
    "Chopin wrote this nocturne for piano while he was living in Paris.",
    "The right hand spins an ornamented song in E flat major above a rocking accompaniment.",
    "Each time the song comes round it wears more trills and grace notes.",
    "A little cadenza glitters at the top of the keyboard, and the piece drifts off to sleep.",
]
PIECES = [
    [account.splitlines() for account in piece.partition("\n")[2].strip().split("\n\n")]
    for piece in Path(__file__).with_name("pieces.txt").read_text(encoding="utf-8").split("# ")[1:]
]
"""Two model-written accounts of each of six pieces, which the aligner has not learnt from."""


@pytest.fixture(scope="module")
def service():
    return AlignmentService(Cache(Memory(1 << 24)), Settings())


def request(*texts, **more):
    sources = [{"name": f"{number}.txt", "text": "\n".join(text)} for number, text in enumerate(texts)]
    return AlignRequest(sources=sources, **{"sentence_per_line": True} | more)


def files(folder, *names):
    return AlignRequest(sources=[{"name": name, "content": (folder / name).read_bytes()} for name in names])


def cells(result, a=0, b=1):
    links = [link for link in result.links if (link.left.source, link.right.source) == (a, b)]
    return {(link.left.sentence, link.right.sentence) for link in links}


def sentence(result, ref):
    return result.sources[ref.source].sentences[ref.sentence]


def told(result):
    """The result by its sentences' text, without their indices."""
    links = {
        (
            *sorted([sentence(result, link.left).text, sentence(result, link.right).text]),
            link.confidence,
            *link.evidence,
        )
        for link in result.links
    }
    return links, [(row.part, {sentence(result, ref).text for ref in row.sentences}) for row in result.rows]


@pytest.mark.parametrize("method", options.LEARNT_METHODS)
def test_sentences_on_one_moment_are_linked_and_the_aside_is_not(service, method):
    result = service.align(request(NOTES, REVIEW, method=method))
    assert cells(result) == {(index + 1, index) for index in range(6)}
    assert [len(row.sentences) for row in result.rows] == [2] * 6
    found = [each.part for each in result.sources[0].sentences]
    assert [found[index] for index in (0, 3, 4, 6)] == ["", "exposition", "development", "coda"]
    assert {"oboe", "F major"} <= set(result.links[2].evidence)


@pytest.mark.parametrize("method", options.PAPER_METHODS)
def test_warping_links_every_sentence_in_order(service, method):
    found = cells(service.align(request(NOTES[1:], REVIEW, method=method)))
    assert {i for i, _ in found} == {j for _, j in found} == set(range(6))
    assert sum(i == j for i, j in found) >= 4


def test_an_author_may_cover_only_a_part(service):
    rows = service.align(request(NOTES, REVIEW[3:5])).rows
    assert [[ref.sentence for ref in row.sentences] for row in rows] == [[1], [2], [3], [4, 0], [5, 1], [6]]


def test_an_author_may_go_out_of_order(service):
    result = service.align(request(NOTES, [REVIEW[5], *REVIEW[:5]]))
    assert cells(result) >= {(6, 0), *((index, index) for index in range(1, 6))}
    assert {(ref.source, ref.sentence) for ref in result.rows[-1].sentences} == {(0, 6), (1, 0)}


def test_an_author_may_tell_the_second_half_first(service):
    found = cells(service.align(request(NOTES, REVIEW[3:] + REVIEW[:3])))
    assert found == {(index + 1, (index + 3) % 6) for index in range(6)}


def test_one_sentence_may_link_to_several(service):
    both = f"{REVIEW[1][:-1]}, and then {REVIEW[2][0].lower()}{REVIEW[2][1:]}"
    assert {(2, 1), (3, 1)} <= cells(service.align(request(NOTES, [REVIEW[0], both, *REVIEW[3:]])))


def test_an_unrelated_source_gets_no_links_and_a_warning(service):
    result = service.align(request(NOTES, STRANGER, REVIEW))
    assert not cells(result, 0, 1) | cells(result, 1, 2)
    assert len(cells(result, 0, 2)) >= 6
    assert [warning.place.file for warning in result.warnings] == ["1.txt"]


@pytest.mark.parametrize("accounts", PIECES)
def test_accounts_of_one_piece_in_different_words_are_linked(service, accounts):
    assert len(service.align(request(*accounts)).links) >= 5


def test_a_rondo_has_refrains_and_episodes(service):
    rondo = [
        "The rondo opens with a skipping refrain for the piano.",
        "The first episode, in G major, is all running scales.",
        "The refrain returns unchanged.",
        "The second episode turns to A minor, with stamping chords.",
        "The refrain comes back for the last time.",
    ]
    rows = service.align(request(rondo)).rows
    assert [row.finer_part.split()[0] for row in rows] == ["refrain", "episode", "refrain", "episode", "refrain"]
    assert {row.form for row in rows} == {"rondo"}


def test_an_authors_times_order_the_rows(service):
    timed = [
        "2:50 Trombones end it with a chorale.",
        "0:00 A horn calls.",
        "0:42 The oboe sings.",
        "1:30 A fugue starts.",
    ]
    assert [row.seconds for row in service.align(request(timed)).rows] == [0, 42, 90, 170]


def test_remarks_at_either_end_get_no_part(service, examples):
    result = service.align(files(examples / "k545", "listener.md", "programme-note.md", "teacher.md"))
    listener, note, teacher = (source.sentences for source in result.sources)
    assert [each.part for each in (listener[1], listener[-1], note[1], note[2], teacher[-1])] == [""] * 5


@pytest.mark.parametrize("method", ["learnt", "w2dd-pe"])
def test_the_order_of_the_sources_changes_nothing(service, examples, method):
    orders = itertools.permutations(["programme-note.md", "teacher.md", "listener.md"])
    requests = [files(examples / "k545", *order) for order in orders]
    first, *others = (told(service.align(AlignRequest(sources=each.sources, method=method))) for each in requests)
    assert all(other == first for other in others)


def test_a_sonata_movement_gets_the_parts_that_its_authors_name(service, examples):
    result = service.align(files(examples / "k545", "teacher.md", "programme-note.md", "listener.md"))
    by_bar = {
        int(fact.value.split("-")[0]): each.part
        for each in result.sources[0].sentences
        for fact in each.facts
        if fact.kind == "bars"
    }
    assert [by_bar[bar] for bar in (1, 14, 29, 31, 42, 59)] == [part for part in parts.SONATA[1:4] for _ in range(2)]


def test_the_choruses_of_a_song_are_kept_apart(service, examples):
    result = service.align(files(examples / "song", "review.md", "band-notes.md"))
    stated = [
        {fact.value for ref in row.sentences for fact in sentence(result, ref).facts if fact.kind == "section"}
        for row in result.rows
    ]
    wanted = ["intro", "verse 1", "chorus 1", "verse 2", "chorus 2", "bridge", "chorus last", "outro"]
    rows = [next(index for index, sections in enumerate(stated) if section in sections) for section in wanted]
    assert rows == sorted(set(rows))
    assert all({ref.source for ref in result.rows[row].sentences} == {0, 1} for row in rows)


def test_whole_works_are_aligned_movement_by_movement(service):
    slow = ["The clarinet sings a lullaby over harp arpeggios.", "Muted violas answer it.", "The harp ends it alone."]
    first = ["# First movement", "", *NOTES[1:], "", "# Second movement", "", *slow]
    second = ["# Second movement", "", *slow]
    result = service.align(request(first, ["# I. Allegro", "", *REVIEW, "", *second], slow, sentence_per_line=False))
    ends = {(sentence(result, link.left).movement, sentence(result, link.right).movement) for link in result.links}
    assert ends == {(1, 1), (2, 2)}
    assert {each.movement for each in result.sources[2].sentences} == {2}
    assert [row.movement for row in result.rows] == [1] * 6 + [2] * 3


def test_one_source_has_parts_and_rows_but_no_links(service):
    result = service.align(request(NOTES))
    assert [[ref.sentence for ref in row.sentences] for row in result.rows] == [[index] for index in range(1, 7)]
    assert (result.rows[-1].part, list(result.links), list(result.warnings)) == ("coda", [], [])


@pytest.mark.parametrize("method", ["learnt", "w2dd-pe"])
def test_one_sentence_against_sixty_either_way_round(service, method):
    sixty = [f"The strings repeat their figure at bar {bar}." for bar in range(1, 61)]
    sixty[40] = NOTES[3]
    assert (0, 40) in cells(service.align(request(REVIEW[2:3], sixty, method=method)))
    assert (40, 0) in cells(service.align(request(sixty, REVIEW[2:3], method=method)))


@pytest.mark.parametrize(
    "method", [method for method in options.METHODS if method not in ("diagonal", options.LANGUAGE_MODEL)]
)
def test_unknown_words_get_a_low_score_or_none(service, method):
    result = service.align(request(["Zxqv blorf."], NOTES, method=method))
    assert all(math.isfinite(link.confidence) and link.confidence < 0.1 for link in result.links)
    assert not result.links or method in options.PAPER_METHODS


def test_long_texts_are_aligned_in_tiles(service):
    rng, nouns = (
        np.random.default_rng(0),
        [word for word in service._models.vectors.words[3000:9000] if not namings(word)],
    )
    lines = [f"The strings play a theme of {' and '.join(rng.choice(nouns, 3))}." for _ in range(240)]
    found = cells(service.align(request(lines, lines[100:220])))
    right = found & {(100 + index, index) for index in range(120)}
    assert len(right) > 110
    assert len(right) > 0.9 * len(found)


def test_an_unreadable_source_loses_nothing_else(service):
    asked = request(NOTES, [], REVIEW)
    result = service.align(asked)
    assert (result.sources[1].error.code, result.sources[1].error.place.file) == ("invalid_input", "1.txt")
    assert cells(result, 0, 2) == cells(service.align(request(NOTES, REVIEW)))
    first, second = service.align_batch(AlignBatchRequest(requests=[request([], []), asked])).results
    assert (first.error.place.file, second.alignment) == ("0.txt", result)


@pytest.mark.parametrize(
    "chosen",
    [
        {"method": "best"},
        {"method": "w2dd-pe", "alpha": math.nan},
        {"method": "w2dd-pe", "filter": "x"},
        {"alpha": 0.5},
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(service, chosen):
    with pytest.raises(RitornelloError) as caught:
        service.align(request(NOTES, REVIEW, **chosen))
    assert caught.value.code == Code.INVALID_OPTION


def test_the_default_needs_no_download(tmp_path):
    service = AlignmentService(Cache(), Settings(encoder=str(tmp_path)))
    assert service.align(request(NOTES, REVIEW)).links
    with pytest.raises(RitornelloError) as caught:
        service.embed_text(EmbedTextRequest(texts=NOTES))
    assert caught.value.code == Code.MODEL_MISSING


def test_neither_a_cache_nor_a_batch_changes_an_answer(service):
    uncached = AlignmentService(Cache(), Settings())
    together = uncached.embed_text(EmbedTextRequest(texts=NOTES)).embeddings[2]
    assert together == service.embed_text(EmbedTextRequest(texts=NOTES[2:3])).embeddings[0]
    assert service.align(request(NOTES, REVIEW)) == uncached.align(request(NOTES, REVIEW))
