import numpy as np
import pytest

from ritornello.cli.main import main
from ritornello.music.sections import SONG_LABELS
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import read_manifest
from ritornello.segmentation import embeddings, methods
from ritornello.segmentation.chart import Section
from ritornello.segmentation.evaluation.corpus import read_corpus
from ritornello.segmentation.training.song_forms import form_of
from ritornello.segmentation.training.song_variants import Variations


def train(*arguments):
    return main(["train", *map(str, arguments)])


def test_one_corrected_song_teaches_the_shipped_model(song, chart, rows_file, tmp_path):
    renamed = [
        [start, end, label.replace("bridge", "instrumental"), letter] for start, end, label, letter in song["sections"]
    ]
    assert train("segmenter", rows_file(song | {"sections": renamed}), "-o", tmp_path / "mine") == 0
    found = methods.load("", tmp_path / "mine").segment([chart])[0]
    assert [section.label for section in found] == [label for _, _, label, _ in renamed]
    manifest = read_manifest(tmp_path / "mine/default", "segmenter")
    assert [source["licence"] for source in manifest.data] == ["CC0", "MIT", "not stated"]
    assert str(tmp_path) not in manifest.command


def test_a_seed_repeats_a_training(song, rows_file, tmp_path):
    def fingerprint(seed):
        train(
            "segmenter",
            rows_file(song),
            "--from-scratch",
            "--epochs",
            1,
            "--seed",
            seed,
            "--force",
            "-o",
            tmp_path / "mine",
        )
        return methods.load("", tmp_path / "mine").fingerprint

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)


def test_the_papers_lstm_keeps_to_the_embedding_that_it_learnt_on(song, chart, rows_file, tmp_path):
    songs, models, hybrid = rows_file(song), tmp_path / "mine", "pitchclass2vec-fasttext"
    assert train("embeddings", songs, "-o", models) == 0
    assert set(embeddings.load("word2vec", models).vocabulary) == {chord.label for chord in chart.chords}
    assert methods.load(hybrid, models).segment([chart]) == methods.load(hybrid).segment([chart])

    assert train("segmenter", songs, "--method", hybrid, "--epochs", 2, "-o", models) == 0
    assert methods.load(hybrid, models).segment([chart]) != methods.load(hybrid).segment([chart])
    assert train("embeddings", songs, "--method", "fasttext", "--seed", 1, "--force", "-o", models) == 0
    with pytest.raises(RitornelloError, match=f"--method {hybrid}"):
        methods.load(hybrid, models)


def test_classical_labels_are_sent_to_their_own_command(song, rows_file, tmp_path, capsys):
    assert train("segmenter", rows_file(song | {"sections": [[0, 192, "exposition"]]}), "-o", tmp_path / "mine") == 1
    assert "train classical" in capsys.readouterr().err


def test_lettered_phrases_get_likely_names(chart):
    phrases = [Section(16 * i, 16 * i + 16, "other", letter) for i, letter in enumerate("AABCxABCXC")]
    names = [SONG_LABELS[part.label] for part in form_of(chart, phrases).parts]
    assert names[:5] == ["verse", "prechorus", "chorus", "interlude", "verse"]
    assert names[-2:] == ["bridge", "chorus"]


def test_variations_are_sound_examples_even_of_odd_songs(song, rows_file):
    one_chord = {"chords": [[0, 0.005, "C"]], "sections": [[0, 0.02, "verse"], [0.02, 0.04, "outro"]]}
    untimed = {"chords": [[0, 1, "N"], [1, 2, "G"]], "sections": [[1, 2, "verse"]], "unit": "positions"}
    forms = [
        form_of(piece.chart, piece.sections) for piece in read_corpus([rows_file(song, one_chord, untimed)]).pieces
    ]
    variations = Variations(forms, np.random.default_rng(0))
    for form in forms * 150:
        rows, labels, opens, materials = variations.example(form)
        assert np.isfinite(rows).all()
        assert len(rows) == len(labels) == len(opens) == len(materials)
        assert opens[1:][np.diff(labels) != 0].all()
