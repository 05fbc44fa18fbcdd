import json
import os
import subprocess
import sys

import pytest

from ritornello.segmentation.methods import SHIPPED

SONG = "C G Am F " * 8


def lines(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def labs(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.lab"))


@pytest.fixture
def bad(tmp_path):
    contents = {"empty.txt": b"", "binary.txt": bytes(range(256)) * 4, "marks.txt": b"--- *** ---\n"}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    return [tmp_path / name for name in [*contents, "missing.txt"]]


def test_each_bad_chart_gets_one_message_and_the_others_are_answered(cli, examples, bad):
    good = examples / "song/chords.txt"
    run = cli("segment", good, *bad, good, "--format", "json")
    assert (run.returncode, [line["name"] for line in lines(run)]) == (1, [str(good)] * 2)
    assert sorted(line.split(": ")[1] for line in run.stderr.splitlines()) == sorted(map(str, bad))


def test_each_bad_description_gets_one_message_and_the_others_are_aligned(cli, examples, bad):
    run = cli("align", *bad, examples / "k545/teacher.md", examples / "k545/listener.md", "--format", "json")
    assert run.returncode == 1
    assert lines(run)[0]["links"]
    assert sorted(line.split(": ")[1] for line in run.stderr.splitlines()) == sorted(map(str, bad))


def test_the_table_shows_chords_as_typed(cli):
    run = cli("segment", "-", input="Bb/D Cadd9 F♯m7 G")
    assert "Bb/D Cadd9 F♯m7 G" in run.stdout


def test_control_characters_do_not_reach_the_terminal(cli):
    run = cli(
        "segment", "-", input="{title: \x9b2J \x1b]0;x\x07}\n[C]la [G]la [Q\x1b[2J]la [F]la\n" + "[C]la [G]la\n" * 200
    )
    assert run.stdout
    assert not {"\x1b", "\x9b"} & set(run.stdout + run.stderr)


def test_no_format_sends_control_characters_to_a_terminal(cli):
    screen, terminal = os.openpty()
    text = "The \x1b[2J horns give out the first theme."
    cli("align", "-", "--method", "w2dd", "--format", "markdown", input=text, capture_output=False, stdout=terminal)
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert (b"horns" in shown, b"\x1b" in shown) == (True, False)


def test_a_folder_gives_a_file_each(cli, tmp_path):
    for name in ("a.lab", "b.txt", "inner/b.txt", "inner/.hidden"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(SONG)
    for _ in range(2):
        assert cli("segment", "a.lab", "b.txt", "inner", "--format", "lab", "-o", "out/", cwd=tmp_path).returncode == 0
    assert labs(tmp_path / "out") == ["a.lab", "b.lab", "inner/b.lab"]
    assert cli("segment", ".", "--format", "lab", "-o", ".", cwd=tmp_path / "inner").returncode == 0
    assert labs(tmp_path / "inner") == ["b.lab"]


def test_nothing_beside_an_input_is_overwritten(cli, tmp_path):
    for name in ("a.lab", "b.txt", "b.lab"):
        (tmp_path / name).write_text(SONG)
    assert cli("segment", "a.lab", "b.txt", "--format", "lab", "-o", ".", cwd=tmp_path).returncode == 0
    assert labs(tmp_path) == ["a-2.lab", "a.lab", "b-2.lab", "b.lab"]
    assert (tmp_path / "a.lab").read_text() == (tmp_path / "b.lab").read_text() == SONG


def test_an_input_is_protected_under_any_name(cli, tmp_path):
    (tmp_path / "song.lab").write_text(SONG)
    (tmp_path / "link.lab").symlink_to("song.lab")
    with (tmp_path / "song.lab").open() as stdin:
        runs = [cli("segment", name, "-o", tmp_path / "link.lab", stdin=stdin) for name in (tmp_path / "song.lab", "-")]
    assert [(run.returncode, "will not be overwritten" in run.stderr) for run in runs] == [(2, True)] * 2
    assert (tmp_path / "song.lab").read_text() == SONG


def test_the_suffix_chooses_the_format(cli, tmp_path):
    cli("segment", "-", "-o", tmp_path / "form.svg", input=SONG)
    assert "<svg" in (tmp_path / "form.svg").read_text()


def test_several_results_do_not_go_into_one_picture(cli, examples):
    run = cli("segment", examples / "song/chords.txt", examples / "k545/chords.txt", "--format", "svg")
    assert (run.returncode, run.stdout, "-o FOLDER" in run.stderr) == (2, "", True)


def test_an_unknown_method_is_said_once(cli, examples):
    run = cli("segment", *[examples / "song/chords.txt"] * 3, "--method", "guess")
    assert (run.returncode, run.stderr.count("choose from")) == (2, 1)


def test_each_folder_is_a_movement(cli, examples, tmp_path):
    for name in ("song", "k545"):
        (tmp_path / name).mkdir()
        for path in (examples / name).glob("*.md"):
            (tmp_path / name / path.name).write_bytes(path.read_bytes())
    run = cli("align", tmp_path / "song", tmp_path / "k545", "--format", "json")
    assert [len(line["sources"]) for line in lines(run)] == [2, 3]


def test_a_server_that_is_not_there(cli, examples):
    for address in ("127.0.0.1:1", "http://127.0.0.1:1"):
        run = cli("segment", examples / "song/chords.txt", "--server", address)
        assert (run.returncode, "127.0.0.1:1" in run.stderr, "Traceback" in run.stderr) == (1, True, False)


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [(["--help"], {"onnxruntime"}), (["segment", "-"], {"lxml", "PIL"})]
)
def test_a_command_loads_only_what_it_needs(arguments, unwanted):
    script = "import atexit, sys, ritornello.cli.main as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], input=SONG, text=True)
    assert not set(output.splitlines()[-1].split()) & (unwanted | {"torch", "gensim", "grpc", "scipy", "starlette"})


def test_a_chart_with_no_headings_to_use_is_segmented(cli, tmp_path):
    (tmp_path / "headed").write_text("[Verse]\nC G\n[Chorus]\nF C\n")
    results = lines(cli("segment", "-", tmp_path / "headed", "--use-headings", "--format", "json", input=SONG))
    assert [(result["method"], result["sections"][-1]["end"]) for result in results] == [
        ("default", 32),
        ("headings", 4),
    ]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--piece", 10**11], "whole number"),
        (["--piece", 2], "no piece 2"),
        (["-o", "form.pdf"], "no format ends in .pdf"),
        (["--model", "."], "no folder of models"),
        (["--model", SHIPPED / "default"], "the folder above it"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(cli, tmp_path, options, said):
    run = cli("segment", "-", *options, input=SONG, cwd=tmp_path)
    assert (run.returncode in (1, 2), run.stdout, said in run.stderr) == (True, "", True)
