"""A file is written whole or not at all, and over other content only with consent."""

import os
import pty
import resource
import signal
import subprocess

import pytest
from servers import RITORNELLO, eventually


@pytest.fixture
def song(examples):
    return examples / "song/chords.txt"


@pytest.mark.parametrize("command", ["segment song/chords.txt", "guide song", "align song/review.md", "embed chords C"])
def test_other_content_is_replaced_only_by_force(cli, examples, tmp_path, command):
    (mine := tmp_path / "mine.json").write_text("my corrections")
    mine.chmod(0o640)
    arguments = [*command.split(), "--format", "json", "-o", mine]
    refused = cli(*arguments, cwd=examples)
    assert (refused.returncode, "--force" in refused.stderr, mine.read_text()) == (1, True, "my corrections")
    assert cli(*arguments, "--force", cwd=examples).returncode == 0
    assert (mine.read_text()[0], mine.stat().st_mode & 0o777) == ("{", 0o640)
    assert cli(*arguments, cwd=examples).returncode == 0, "the same content needs no consent"
    assert list(tmp_path.iterdir()) == [mine]


def test_in_a_folder_an_annotation_stays_and_the_rest_is_written(cli, song, tmp_path):
    for folder in ("chords", "sections"):
        (tmp_path / folder).mkdir()
    for name in "ab":
        (tmp_path / f"chords/{name}.txt").write_bytes(song.read_bytes())
    (tmp_path / "sections/a.lab").write_text("0 9 mine")
    assert cli("segment", "chords/", "-f", "lab", "-o", "sections/", cwd=tmp_path).returncode == 1
    assert (tmp_path / "sections/a.lab").read_text() == "0 9 mine"
    assert "chorus" in (tmp_path / "sections/b.lab").read_text()


@pytest.mark.parametrize(("answer", "kept"), [(b"y\n", False), (b"\n", True)])
def test_a_person_is_asked(song, tmp_path, answer, kept):
    (mine := tmp_path / "mine.lab").write_text("mine")
    person, terminal = pty.openpty()
    os.write(person, answer)
    subprocess.run([RITORNELLO, "segment", song, "-o", mine], stdin=terminal, stderr=terminal, timeout=60)
    assert b"Replace" in os.read(person, 1000)
    assert (mine.read_text() == "mine") == kept


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))


def test_a_failed_write_leaves_the_old_file(cli, song, tmp_path):
    (good := tmp_path / "good.json").write_text("good")
    failed = cli("segment", song, "-o", good, "--force", preexec_fn=small_disk)
    assert (failed.returncode, "cannot be written" in failed.stderr) == (1, True)
    assert (good.read_text(), list(tmp_path.iterdir())) == ("good", [good])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_leaves_the_old_file(song, tmp_path, number):
    (good := tmp_path / "all.jsonl").write_text("good")
    command = [RITORNELLO, "segment", *[song] * 5000, "-o", good, "--force"]
    # A shell has its background jobs ignore SIGINT, and their children inherit that.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        eventually(lambda: process.poll() is not None or len(list(tmp_path.iterdir())) > 1)
        process.send_signal(number)
    assert (process.returncode, good.read_text(), list(tmp_path.iterdir())) == (128 + number, "good", [good])


def test_a_model_is_replaced_whole_and_only_by_force(cli, song, tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    train = ["train", "embeddings", song, "--method", "word2vec", "-o", tmp_path]
    assert cli(*train).returncode == 0
    before = files()
    assert "--force" in cli(*train, "--seed", 1).stderr
    assert cli(*train, "--seed", 1, "--force", preexec_fn=small_disk).returncode == 1
    assert files() == before
    assert cli(*train, "--seed", 1, "--force").returncode == 0
    assert files().keys() == before.keys()
    assert files() != before


def test_a_full_standard_output_is_a_message(song):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([RITORNELLO, "segment", song], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "ritornello: standard output: no space left on device\n")
