import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.alignment.learnt import families, hubs, lattice, paths, tiles
from ritornello.alignment.learnt.heads import rounds
from ritornello.alignment.learnt.heads.signals import Signals
from ritornello.alignment.results import parts, rows
from ritornello.alignment.results.findings import Findings, Link, Ref
from ritornello.alignment.text.reading import read
from ritornello.alignment.training.fitting import Lesson, Recipe, fit_rows, round_slope
from ritornello.runtime.numerics import softmax

MOVES = {lattice.DOWN: (1, 0), lattice.RIGHT: (0, 1), lattice.DIAGONAL: (1, 1)}
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def arrange(links, stages, form="", text="Horns call."):
    return rows.arrange([[read(text)] * len(own) for own in stages], Findings(links, stages, form)).rows


def paths_to(i, j, width):
    if i == 0:
        yield [(0, j, lattice.ENTER if j else lattice.DIAGONAL)]
    for step, (down, right) in MOVES.items():
        if i >= down and j >= right:
            yield from ([*path, (i, j, step)] for path in paths_to(i - down, j - right, width))
    for left in range(width if i else 0):
        jump = [(i - 1, left, lattice.LEAVE), (i, j, lattice.ENTER)]
        yield from (path + jump for path in paths_to(i - 1, left, width))


@given(st.integers(1, 3), st.integers(1, 3), seeds)
def test_the_lattice_agrees_with_counting_every_path(height, width, rng):
    scores = rng.normal(0, 2, (height, width, 5, 1))
    expected, total = np.zeros_like(scores), 0
    for last in range(width):
        ending = [(height - 1, last, lattice.LEAVE)] if last < width - 1 else []
        for path in paths_to(height - 1, last, width):
            total += (weight := np.exp(sum(scores[step] for step in path + ending)))
            for step in path + ending:
                expected[step] += weight
    assert lattice.steps(scores) == pytest.approx(expected / total)


def test_the_gradient_through_the_lattice_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    lesson = Lesson(Signals(np.empty(0), np.zeros((3, 4))), rng.integers(2, size=(3, 4)))
    outputs = rng.normal(size=(12, paths.SCORES, 2))

    def loss(outputs):
        scores = rounds.with_places(outputs, lesson.signals.places)
        odds = paths.link_odds(scores, paths.shares(scores))
        return (np.logaddexp(0, odds) - lesson.truth[..., None] * odds).sum()

    nudge = 1e-6 * rng.normal(size=outputs.shape)
    assert (round_slope(outputs, lesson) * nudge).sum() == pytest.approx(
        loss(outputs + nudge) - loss(outputs), rel=1e-3
    )


def test_a_head_learns_what_no_straight_line_can():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(400, 2))
    labels = (inputs.prod(axis=1) > 0).astype(int)
    head = fit_rows(inputs, labels, 1, Recipe(decay=1e-4, members=2, units=8, steps=150), rng, None)
    assert np.mean((head(inputs)[:, 0] > 0) == labels) > 0.9


def test_tiles_follow_the_likeness_and_own_no_cell_twice():
    long = np.random.default_rng(0).normal(size=(600, 64))
    owners = np.zeros((200, 600), dtype=int)
    for tile in tiles.cut(long[300:500], long):
        owners[tile.rows, tile.columns] += tile.owned()
    assert owners.max() == 1
    assert owners[range(200), range(300, 500)].all()
    assert owners.mean() < 0.3


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), seeds)
def test_rows_hold_each_sentence_about_a_passage_once_and_stay_small_and_in_order(sizes, rng):
    refs = [Ref(source, sentence) for source, size in enumerate(sizes) for sentence in range(size)]
    pairs = [pair for pair in itertools.combinations(refs, 2) if pair[0].source != pair[1].source]
    links = [Link(*pair, rng.uniform(0.3, 1)) for pair in pairs if rng.random() < 0.2]
    stages = [softmax(rng.normal(0, 2, (size, 6))) for size in sizes]
    arranged = arrange(links, stages, "sonata")

    linked = {end for link in links for end in link[:2]}
    wanted = [ref for ref in refs if ref in linked or stages[ref.source][ref.sentence, -1] < rows.LIKELY_ASIDE]
    assert sorted(ref for row in arranged for ref in row.sentences) == wanted
    order = [parts.STAGES[row.part] for row in arranged]
    assert order == sorted(order)
    assert all(np.bincount([ref.source for ref in row.sentences]).max() <= rows.MOST_FROM_A_SOURCE for row in arranged)


def test_a_sentence_that_only_one_author_has_keeps_its_place():
    stages = [np.tile([0, 1.0, 0, 0, 0, 0], (size, 1)) for size in (4, 3)]
    links = [Link(Ref(0, 0), Ref(1, 0), 0.9), Link(Ref(0, 1), Ref(1, 2), 0.9)]
    arranged = [row.sentences for row in arrange(links, stages)]
    assert arranged == [((0, 0), (1, 0)), ((1, 1),), ((0, 1), (1, 2)), ((0, 2),), ((0, 3),)]


@pytest.mark.parametrize(("text", "row"), [("Horns call.", 0), ("Then horns call.", 3)])
def test_a_sure_link_moves_a_sentence_unless_it_leans_on_the_one_before(text, row):
    stages = [np.tile([0, 1.0, 0, 0, 0, 0], (3, 1))] * 2
    links = [Link(Ref(0, ours), Ref(1, theirs), 0.9) for ours, theirs in ((1, 0), (2, 1), (0, 2))]
    assert Ref(1, 2) in arrange(links, stages, text=text)[row].sentences


def test_a_head_of_several_members_learns_classes():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(400, 3))
    head = fit_rows(inputs, inputs.argmax(axis=1), 3, Recipe(decay=1e-3, members=2, steps=100), rng, None)
    assert (head(inputs).argmax(axis=1) == inputs.argmax(axis=1)).mean() > 0.95


@given(st.integers(2, 32), seeds)
def test_the_pairs_compared_are_few_and_join_every_text(count, rng):
    pairs = {piece[:2] for piece in tiles.pieces([rng.normal(size=(rng.integers(1, 9), 4)) for _ in range(count)])}
    assert len(pairs) == count * (count - 1) // 2 if count <= 8 else len(pairs) <= 64
    assert min(hubs.partners(pairs)[text] for text in range(count)) >= min(count - 1, 2)


def test_a_long_text_about_something_else_is_no_hub():
    rng = np.random.default_rng(0)
    music = rng.normal(size=(12, 64))
    texts = [rng.normal(size=(60, 64)), rng.normal(size=(50, 64)), *(music + rng.normal(size=(18, 12, 64)) / 2)]
    assert len(chosen := hubs.chosen(texts)) == 2
    assert min(chosen) > 1


def test_texts_that_were_not_compared_are_linked_through_a_related_hub():
    tile, turned = tiles.Tile(slice(0, 3), slice(0, 3), range(6)), np.roll(np.eye(3), 1, axis=1)
    judged = [
        families.Judged(tiles.Piece(1, 0, tile), 0.9 * np.eye(3), 2),
        families.Judged(tiles.Piece(0, 2, tile), 0.9 * turned, 2),
        families.Judged(tiles.Piece(3, 0, tile), 0.9 * np.eye(3), -2),
    ]
    indirect = [link[:2] for link in families.links(judged, [3] * 4, 0.3, 0) if 0 not in (link[0][0], link[1][0])]
    assert indirect == [((1, 0), (2, 1)), ((1, 1), (2, 2)), ((1, 2), (2, 0))]
