import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def convert(tmp_path):
    """Write source files, run the real command on them, and give its rows by id."""

    def run(name, files, *options):
        for path, text in files.items():
            (file := tmp_path / "source" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        out = tmp_path / "out"
        command = [sys.executable, "-m", "scripts.corpora", name, tmp_path / "source", "-o", out, *options]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
        assert "Traceback" not in done.stderr
        lines = [line for file in out.rglob("*.jsonl") for line in file.read_text(encoding="utf-8").splitlines()]
        rows = {row["id"]: row for row in map(json.loads, lines)}
        return SimpleNamespace(rows=rows, errors=done.stderr, status=done.returncode, out=out)

    return run
