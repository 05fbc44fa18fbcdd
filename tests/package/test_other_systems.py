"""What differs on Windows and on a Mac, by simulation."""

import os
import shutil
import subprocess
from pathlib import Path

import httpx
from needs import program
from servers import serving

ROOT = Path(__file__).parents[2]


def test_a_model_whose_line_endings_git_changed_still_loads(cli, tmp_path):
    shutil.copytree(ROOT / "tests/stored/0.1.0/models/vectors", tmp_path / "vectors")
    for name in ("words.txt", "manifest.json"):
        path = tmp_path / "vectors" / name
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("embed", "words", "theme", "--model", tmp_path).returncode == 0


def test_git_on_windows_leaves_line_feeds_alone():
    command = [program("git"), "check-attr", "eol", "--", ".ci/run"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split()[-1] == "lf"


def test_patterns_that_no_shell_expanded(cli, examples):
    assert "teacher.md" in cli("align", "k545/*.md", cwd=examples).stdout
    assert cli("segment", "*/chords.txt", "--format", "json", cwd=examples).stdout.count("\n") == 2


def test_scripts_are_served_as_scripts_whatever_the_system_thinks(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import mimetypes; mimetypes.add_type('text/plain', '.js')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    with serving() as server:
        assert httpx.get(f"{server.http}/static/page.js").headers["content-type"].startswith("text/javascript")
