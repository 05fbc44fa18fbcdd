import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import jensenshannon

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.paragraph_vector import ParagraphVectors
from ritornello.alignment.paper.w2dd import divergences
from ritornello.alignment.paper.warping import warp
from ritornello.alignment.training.expressions import SEED_NOUNS, bootstrap
from ritornello.alignment.training.triples import Parser, Triple
from ritornello.runtime.numerics import unit

sentences = st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=9).map(np.array), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def vectors():
    return WordVectors.load()


@given(sentences, sentences)
def test_w2dd_is_the_jensen_shannon_divergence_in_bits(left, right):
    ours, theirs = ([np.bincount(cells, minlength=8) for cells in side] for side in (left, right))
    expected = [[jensenshannon(p, q, base=2) ** 2 for q in theirs] for p in ours]
    assert divergences(left, right) == pytest.approx(np.nan_to_num(expected), abs=1e-9)


def test_a_sentence_with_no_known_word_is_far_from_all():
    nothing = np.array([], dtype=np.int16)
    assert divergences([nothing], [np.array([1, 2]), nothing]).tolist() == [[1, 1]]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(-3, 9)))
def test_warping_finds_the_cheapest_path(costs):
    @functools.cache
    def cheapest(i, j):
        before = [cheapest(a, b) for a, b in ((i - 1, j), (i, j - 1), (i - 1, j - 1)) if min(a, b) >= 0]
        return costs[i, j] + min(before, default=0)

    path = warp(costs)
    assert (path[0], path[-1]) == ((0, 0), (len(costs) - 1, costs.shape[1] - 1))
    assert {tuple(step) for step in np.diff(path, axis=0)} <= {(0, 1), (1, 0), (1, 1)}
    assert sum(costs[cell] for cell in path) == cheapest(*path[-1])


def test_sentences_without_an_expression_merge():
    assert expressions.merge([[], ["theme"], [], ["coda"], []]) == [range(3), range(3, 5)]
    assert expressions.merge([[], []]) == [range(1), range(1, 2)]


def test_alpha_weighs_the_distance_against_the_closest_expressions(vectors):
    left = [vectors.find(["theme", "coda"]), vectors.find([])]
    right = [vectors.find(["coda"]), vectors.find(["subject"])]
    cosine = max(unit(vectors.vectors[left[0]]) @ unit(vectors.vectors[right[1][0]]))
    mixed = expressions.weigh_in(np.full((2, 2), 0.5), left, right, vectors, 0.2)
    assert mixed == pytest.approx(np.array([[0.1, 0.1 + 0.8 * (1 - cosine)], [0.5, 0.5]]), abs=1e-5)


def test_paragraph_vectors_put_like_sentences_together(vectors):
    model = ParagraphVectors(vectors)
    texts = "the oboe sings a melody", "a theme is played by the clarinet", "he was born and married in paris"
    oboe, clarinet, life = (unit(model.infer(vectors.find(text.split()))) for text in texts)
    assert oboe @ clarinet > oboe @ life + 0.1


def test_bootstrapping_follows_nouns_to_verbs_to_nouns_under_a_filter():
    triples = [
        *(Triple(seed, "melts", "coda") for seed in ("theme", "melody")),
        *(Triple(seed, "melted", noun) for seed in ("theme", "melody") for noun in ("lullaby", "soup")),
        *(Triple("he", verb, "theme") for verb in ("repeats", "states")),
        Triple("theme", "follows", "accident"),
    ]
    assert bootstrap(triples, lambda word: True)[len(SEED_NOUNS) :] == ["lullaby", "soup"]
    assert bootstrap(triples, lambda word: word != "soup")[len(SEED_NOUNS) :] == ["lullaby"]


def test_the_parser_finds_subject_verb_and_object():
    corpus = ["The theme is a leading one, which leads to the coda.", "He starts, starting with the codas."]
    parser = Parser(corpus)
    assert set(parser.triples("The theme then leads to the codas.")) == {Triple("theme", "leads", "coda")}


def test_the_filters_narrow_the_shipped_list():
    lists = {name: set(found) for name, found in expressions.load().items()}
    assert set(SEED_NOUNS) < lists["word2vec-0.3"] < lists["word2vec-0.128"] <= lists["none"]
    assert lists["both"] <= lists["lda"] <= lists["either"] <= lists["none"]
