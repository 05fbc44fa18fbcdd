import json
import random

import pytest

from ritornello.alignment.evaluation.corpus import read_corpus
from ritornello.alignment.evaluation.scoring import Estimate, cases, score
from ritornello.runtime.errors import RitornelloError

ROW = {
    "passages": [
        {"sentences": ["Horns begin.", "He was ill.", "Flutes end."], "parts": ["opening", None, "coda"]},
        {"sentences": ["A horn call opens it.", "A flute closes it."], "parts": ["opening", "coda"]},
    ],
    "links": [[0, 0, 1, 0], ["1", 1.0, 0, 2]],
}


def written(folder, *records):
    path = folder / "movements.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_scores_count_links_and_parts(tmp_path):
    (movement,) = read_corpus([written(tmp_path, ROW, ROW | {"split": "train"})], "test").movements
    estimate = Estimate(
        {(0, 0, 1, 0): 0.9, (0, 1, 1, 0): 0.35, (0, 1, 1, 1): 0.35}, [["opening"] * 3, ["opening", "coda"]]
    )
    scores = score([(movement, estimate)])
    assert [scores[name] for name in ("precision", "recall", "f", "part_accuracy")] == [0.333, 0.5, 0.4, 0.6]
    assert [(band["links"], band["right"]) for band in scores["calibration"]] == [(2, 0), (1, 1)]
    (matched,) = cases([movement], "matched")
    assert ([each.text for each in matched.texts[0]], matched.links) == (
        ["Horns begin.", "Flutes end."],
        {(0, 0, 1, 0), (0, 1, 1, 1)},
    )


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (ROW | {"links": [[0, 0, 1, 2]]}, "does not join"),
        (ROW | {"links": [[0, 0]]}, "expected JSON"),
        ({"passages": [{"sentences": ["A."], "parts": ["verse"]}], "links": []}, "unknown part 'verse'"),
        (7, "expected JSON"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, record, cause):
    with pytest.raises(RitornelloError, match=cause) as caught:
        read_corpus([written(tmp_path, ROW, record)], "all")
    assert caught.value.place.line == 2


def test_a_corrected_guide_teaches_the_aligner(cli, examples, tmp_path):
    sources = [examples / "song" / name for name in ("review.md", "band-notes.md")]
    alignment = json.loads(cli("align", *sources, "--format", "json").stdout)
    alignment["links"] = [link for link in alignment["links"] if link["left"]["sentence"] % 2]
    guide = tmp_path / "guide.json"
    guide.write_text(json.dumps({"format_version": 1, "movements": [{"alignment": alignment}]}, indent=2))

    trained = cli("train", "aligner", guide, "-o", tmp_path / "models")
    assert trained.returncode == 0, trained.stderr
    before, after = (
        json.loads(cli("evaluate", "alignment", guide, "--format", "json", *model).stdout)
        for model in ([], ["--model", tmp_path / "models"])
    )
    assert after["f"] >= before["f"]
    assert after["calibration"] != before["calibration"]
    assert "too little" in cli("train", "aligner", guide, "--from-scratch", "-o", tmp_path / "other").stderr


def test_vectors_and_expressions_are_learnt_from_a_users_text(cli, tmp_path):
    rng = random.Random(0)
    adjectives = [f"{a}{b}{c}ish" for a in "bdfgk" for b in "aeiou" for c in "lmnr"]
    clauses = (
        f"The {rng.choice(adjectives)} {rng.choice(['theme', 'melody', 'episode'])} is followed by a lullaby, "
        "and it is leading to the following coda.\n\n"
        for _ in range(1500)
    )
    (tmp_path / "book.txt").write_text("".join(clauses))
    for name in ("vectors", "expressions"):
        trained = cli("train", name, tmp_path / "book.txt", "-o", tmp_path / "models")
        assert trained.returncode == 0, trained.stderr
    model = ["--model", tmp_path / "models"]
    assert cli("expressions", "--filter", "none", *model).stdout.split()[14:] == ["lullaby"]
    assert cli("embed", "words", "balish", "--format", "word2vec", *model).stdout.startswith("1 200\nbalish ")


def test_words_are_embedded_and_an_unknown_one_is_named(cli):
    done = cli("embed", "words", "Oboe", "zxqv", "--format", "json")
    oboe, unknown = json.loads(done.stdout)["embeddings"]
    assert "clarinet" in [near["text"] for near in oboe["nearest"]]
    assert (len(oboe["vector"]), unknown["vector"], done.returncode) == (200, [], 1)
    assert "'zxqv' has no vector" in done.stderr


def test_sentences_are_embedded_from_a_file(cli):
    done = cli("embed", "sentences", "--file", "-", "--format", "json", input="The horns call.\n\nIt ends.\n")
    assert [len(each["vector"]) for each in json.loads(done.stdout)["embeddings"]] == [384, 384]
