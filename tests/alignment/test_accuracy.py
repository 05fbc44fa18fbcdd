"""The shipped models keep their figures on the `test` split, less a margin for another processor's arithmetic."""

import json
from pathlib import Path

PASSAGES = Path(__file__).parents[2] / "data" / "passages"


def test_the_aligner(cli, shared_data):
    scores = json.loads(
        cli("evaluate", "alignment", PASSAGES, "--books", shared_data / "books", "--format=json").stdout
    )
    assert scores["cases"] == 27
    assert scores["f"] > 0.56
    assert scores["part_accuracy"] > 0.54


def test_the_collector(cli, shared_data):
    works, books = shared_data / "descriptions/works.jsonl", shared_data / "books"
    scores = json.loads(cli("evaluate", "collection", works, books).stdout)
    assert scores["works"] == 16
    assert scores["precision"] > 0.81
    assert scores["recall"] > 0.76
