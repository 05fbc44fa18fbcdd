import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ritornello.segmentation import embeddings, methods
from ritornello.segmentation.paper.form import _longest_repeat
from ritornello.segmentation.readers import chart_from_rows


def sections(method, chords):
    found = methods.load(method).segment([chart_from_rows([(0, 0, chord) for chord in chords.split()])])[0]
    return [(section.start, section.letter) for section in found]


def test_form_finds_exact_repeats_and_joins_the_rest_to_what_came_before():
    chords = "E  C Am F G C  D Bm Em A  Bb  C Am F G C  Eb  D Bm Em A"
    assert sections("form-raw", chords) == [(0, "A"), (6, "B"), (11, "A"), (17, "B")]


def test_only_simple_form_hears_through_sevenths():
    assert sections("form-raw", "C Am F G C Am7 F G7") == [(0, "A")]
    assert sections("form-simple", "C Am F G C Am7 F G7") == [(0, "A"), (4, "A")]


@given(st.text("ab", min_size=1, max_size=40))
def test_the_longest_repeat_is_the_one_that_brute_force_finds(text):
    runs = {text[start:stop] for stop in range(len(text) + 1) for start in range(stop)}
    length, starts = _longest_repeat(np.array([ord(letter) for letter in text]))
    assert length == max((len(run) for run in runs if text.count(run) > 1), default=0)
    assert not length or len(starts) == text.count(text[starts[0] :][:length])


def test_the_template_is_stretched_over_the_chords():
    assert sections("template", "C G " * 17) == list(zip([0, 2, 10, 14, 22, 26, 28, 32], "ABCBCDCE", strict=True))


def test_pitchclass2vec_adds_up_pairs_of_root_and_note():
    vector = embeddings.load("pitchclass2vec").vector
    np.testing.assert_allclose(vector("C:7") - vector("C:maj"), vector("C:min7") - vector("C:min"), atol=1e-5)
    assert vector("C#:maj").tolist() == vector("Db:maj").tolist()
    assert vector("C:dim7").tolist() != vector("Eb:dim7").tolist()


@pytest.mark.parametrize(("name", "size"), [("pitchclass2vec", 10), ("word2vec", 300), ("fasttext", 300)])
def test_a_chord_never_seen_lies_near_its_kin(name, size):
    embedding, chord = embeddings.load(name), "F:maj7(13)/7"
    assert chord not in embedding.vocabulary
    assert embedding.vector(chord).shape == (size,)
    labels, cosines = zip(*embedding.nearest(chord, 5), strict=True)
    assert any(label.startswith("F:maj") for label in labels)
    assert list(cosines) == sorted(cosines, reverse=True)


def test_fasttext_vectors_are_the_ones_that_gensim_gives():
    from gensim.models import FastText

    model = FastText([["C:maj", "G:7", "N"]], vector_size=8, min_count=1, bucket=50, workers=1).wv
    ours = embeddings.FastText(model.index_to_key, np.concatenate([model.vectors_vocab, model.vectors_ngrams]))
    for label in ("C:maj", "N", "Db:min7/b3"):
        np.testing.assert_allclose(ours.vector(label), model[label], atol=1e-6)


def test_the_export_loads_in_gensim(cli, tmp_path):
    from gensim.models import KeyedVectors

    assert cli("embed", "chords", "--format", "word2vec", "-o", tmp_path / "chords.txt").returncode == 0
    exported, embedding = KeyedVectors.load_word2vec_format(tmp_path / "chords.txt"), embeddings.load("")
    assert exported.index_to_key == embedding.vocabulary
    np.testing.assert_allclose(exported["A:min"], embedding.vector("A:min"), atol=1e-4)


def test_embed_takes_a_musicians_spelling(cli):
    (found,) = json.loads(cli("embed", "chords", "Am7", "--nearest", "3", "--format", "json").stdout)["embeddings"]
    assert found["vector"] == pytest.approx(embeddings.load("").vector("A:min7").tolist(), abs=1e-5)
    assert len(found["nearest"]) == 3
