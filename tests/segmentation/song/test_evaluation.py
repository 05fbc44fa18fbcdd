import json
import random
from itertools import pairwise

import mir_eval
import numpy as np
import pytest

from ritornello.cli.main import main
from ritornello.runtime.errors import RitornelloError
from ritornello.segmentation.chart import Section
from ritornello.segmentation.evaluation import measures
from ritornello.segmentation.evaluation.corpus import read_corpus
from ritornello.segmentation.evaluation.input_forms import viewed


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        status = main(["evaluate", "segmentation", *map(str, arguments), "--format", "json"])
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run


def test_the_measures_of_a_case_worked_by_hand():
    truth = [Section(10, 20, "verse"), Section(20, 30, "chorus"), Section(30, 50, "verse")]
    scores = measures.measures(truth, [Section(10, 20.4, "verse"), Section(20.4, 50, "chorus")], "seconds")
    assert scores["label_accuracy"] == pytest.approx(0.5, abs=0.02)
    assert scores["pairwise_f"] == pytest.approx(0.6, abs=0.02)
    assert scores["boundary_f"] == pytest.approx(2 / 3)


def test_calibration_compares_claims_with_outcomes():
    truth = [Section(0, 10, "verse"), Section(10, 20, "chorus")]
    found = [Section(0, 12, "verse", "A", 0.9), Section(12, 15, "verse", "A", 0.9), Section(15, 20, "chorus", "B", 0.3)]
    bands = measures.calibration(measures.verdicts(truth, found))
    assert bands == [(1, 0.3, 1), (2, 0.9, 0.5)]
    assert measures.calibration_error(bands) == 0.5


def test_the_views_of_a_song(song, rows_file):
    (piece,) = read_corpus([rows_file(song)]).pieces
    assert [chord.label for chord in viewed(piece, "changes").chart.chords[:3]] == ["C:maj", "F:maj/5", "C:maj"]
    assert viewed(piece, "sequence").sections[1][:3] == (4, 20, "verse")
    noisy = viewed(piece, "noisy").chart.chords
    assert {chord.label.split(":")[1] for chord in noisy} == {"maj", "min"}
    assert (noisy[0].start, noisy[-1].end) == (0, 192)


def test_another_tools_numbered_sections_are_scored(evaluate, song, rows_file, tmp_path):
    (tmp_path / "theirs").mkdir()
    assert "plain.lab, and found none" in evaluate(rows_file(song), "--estimates", tmp_path / "theirs")
    rows = [f"{start} {end} {ord(letter)}\n" for start, end, _, letter in song["sections"]]
    (tmp_path / "theirs/plain.lab").write_text("".join(rows))
    scores = evaluate(rows_file(song), "--estimates", tmp_path / "theirs")
    assert (scores["pairwise_f"], scores["boundary_f"], scores["label_accuracy"]) == (1, 1, 0)


def test_a_folder_of_lab_files_scores_as_its_rows_do(evaluate, song, rows_file, tmp_path):
    (tmp_path / "labs").mkdir()
    for name, rows in (("plain.lab", song["chords"]), ("plain.sections.lab", song["sections"])):
        (tmp_path / "labs" / name).write_text("".join(f"{row[0]} {row[1]} {row[2]}\n" for row in rows))
    assert evaluate(tmp_path / "labs") == evaluate(rows_file(song))
    assert evaluate(tmp_path / "labs", "--method", "template")["pairwise_f"] < 0.7


def test_a_saved_guide_is_a_piece(song, tmp_path):
    fields = ("start", "end", "label", "letter")
    saved = {name: [dict(zip(fields, row, strict=False)) for row in song[name]] for name in ("chords", "sections")}
    saved["sections"][1]["label"], saved["sections"][-1]["label"] = "Verse 1", "Coda"
    (tmp_path / "guide.json").write_text(json.dumps({"movements": [{"segmentation": saved}, {}]}, indent=1), "utf-16")
    (piece,) = read_corpus([tmp_path]).pieces
    assert [list(section[:4]) for section in piece.sections] == song["sections"]


@pytest.mark.parametrize("row", [{"chords": [[0, 1]]}, {"chords": [[0, 1, "C"]], "sections": [[5, 1, "verse"]]}, 7])
def test_a_bad_row_is_named_by_its_line(song, rows_file, row):
    with pytest.raises(RitornelloError, match=r"songs.jsonl, line 2: expected JSON"):
        read_corpus([rows_file(song, row)])


def test_an_empty_split_says_which_there_are(evaluate, song, rows_file):
    assert "these are in train" in evaluate(rows_file(song | {"split": "train"}))


@pytest.mark.parametrize(("typed", "meant"), [("Train", "train"), ("training ", "train"), ("DEV", "val"), (None, "")])
def test_a_split_is_known_however_it_is_spelt(song, rows_file, typed, meant):
    assert read_corpus([rows_file(song | {"split": typed})]).pieces[0].split == meant


def test_a_split_is_asked_for_as_its_rows_spell_it(evaluate, song, rows_file):
    rows = rows_file(song | {"split": "Dev"}, song | {"split": "train"})
    assert evaluate(rows, "--split", "Dev", "--method", "template")["songs"] == 1


@pytest.mark.parametrize("scale", [1000, 0.001])
def test_sections_in_another_unit_are_refused(song, rows_file, scale):
    scaled = [[start * scale, end * scale, *rest] for start, end, *rest in song["sections"]]
    with pytest.raises(RitornelloError, match=r"plain: .* in one unit"):
        read_corpus([rows_file(song | {"sections": scaled})])
    assert list(map(len, read_corpus([rows_file(song | {"sections": scaled}, song)]))) == [1, 1]


def test_an_unknown_name_of_a_section_is_reported(song, rows_file):
    sections = [[0, 32, "Verse 1"], [32, 64, "chrous"], [64, 96, "B"], [96, 192, "other"]]
    (notice,) = read_corpus([rows_file(song | {"sections": sections})]).skipped
    assert notice.message.endswith(": chrous")


def test_rows_beside_other_files_are_read_once(song, rows_file, tmp_path):
    rows_file(song)
    (tmp_path / "README.txt").write_text("My songs.\n")
    assert [piece.name for piece in read_corpus([tmp_path]).pieces] == ["plain"]


def test_a_repaired_song_is_named_in_a_warning(song, rows_file, capsys):
    odd = song | {"chords": [*song["chords"], [192, 194, "fine"]]}
    assert main(["evaluate", "segmentation", str(rows_file(odd)), "--method", "template"]) == 0
    assert "warning: plain" in capsys.readouterr().err


def random_sections(draw):
    edges = [0, *sorted(draw.sample(range(1, 200), draw.randrange(1, 9))), 200]
    return [Section(start / 2 + 0.1 * bool(start), end / 2 + 0.1, draw.choice("abc")) for start, end in pairwise(edges)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(20))
def test_the_measures_are_those_of_mir_eval(seed):
    draw = random.Random(seed)
    truth, found = random_sections(draw), random_sections(draw)
    sides = [side for each in (truth, found) for side in (np.array([s[:2] for s in each]), [s.label for s in each])]
    expected = [
        *mir_eval.segment.pairwise(*sides, frame_size=0.25),
        *mir_eval.segment.nce(*sides, frame_size=0.25),
        *(mir_eval.segment.detection(sides[0], sides[2], window, trim=True)[2] for window in (0.5, 3)),
    ]
    scores = measures.measures(truth, found, "seconds")
    del scores["label_accuracy"]
    assert list(scores.values()) == pytest.approx(expected, abs=1e-6)
