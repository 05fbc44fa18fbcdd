"""What a release saved must open whole in every later one. Never write these files again; add a folder."""

import json
import shlex
from pathlib import Path

import pytest

FIRST = Path(__file__).with_name("0.1.0")
ANSWERS = [json.loads(line) for line in (FIRST / "answers.jsonl").read_text().splitlines()]


def contains(whole, part):
    if isinstance(part, dict):
        return all(name in whole and contains(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == (pytest.approx(part, abs=0.02) if isinstance(part, float) else part)


@pytest.mark.parametrize("name", ["smallest.json", "song.json", "k545.json", "k545.html"])
def test_a_guide_keeps_its_corrections_and_taps(cli, name):
    saved = json.loads((FIRST / name).with_suffix(".json").read_bytes())
    opened = json.loads(cli("guide", FIRST / name, "--format", "json").stdout)
    assert contains(opened["movements"], saved["movements"])
    assert opened["title"] == saved["title"]


@pytest.mark.parametrize("stored", ANSWERS, ids=lambda stored: stored["command"])
def test_a_model_gives_the_answers_that_it_gave(cli, stored):
    done = cli(*shlex.split(stored["command"]), "--format", "json", "--model", FIRST / "models", cwd=FIRST / "inputs")
    assert done.returncode == 0, done.stderr
    assert contains([json.loads(line) for line in done.stdout.splitlines()], stored["answers"])
