"""No failure passes for a result, and no result for an author's words."""

import json
import shutil

import httpx
import pytest
from servers import environment, free_port

from ritornello.api import File, Ritornello, export

TUNES = "".join(f'X:{number}\nT:Tune\nK:G\n"G"GABc GABc|"D"dcBA dcBA|\n\n' for number in range(13))
STORED_MODELS = "tests/stored/0.1.0/models"


@pytest.fixture
def song(examples, tmp_path):
    return shutil.copytree(examples / "song", tmp_path / "song")


def test_earlier_results_in_a_folder_are_passed_over(cli, song):
    before = cli("guide", song, "--format", "json").stdout
    guide = Ritornello().guide([song / "review.md", song / "band-notes.md"], song / "chords.txt")
    (movement,) = guide.movements
    for name, result, formats in [
        ("guide", guide, "markdown vtt html json"),
        ("links", movement.alignment, "markdown csv json"),
        ("chords", movement.segmentation, "svg png lab csv audacity jams"),
    ]:
        for format in formats.split():
            (song / f"{name}.{format}").write_bytes(export(result, format))
    cli("segment", song / "chords.txt", "-o", song / "form.txt")
    cli("align", song / "review.md", song / "band-notes.md", "-o", song / "columns.txt")
    after = cli("guide", song, "--format", "json")
    assert (after.returncode, after.stdout) == (0, before)


def test_two_charts_in_a_folder_are_not_guessed_between(cli, song):
    (song / "chords.cho").write_text("[C]La")
    assert "give --chords" in cli("guide", song).stderr


@pytest.mark.parametrize("format", ["csv", "lab", "audacity", "jams", "svg", "json"])
def test_the_first_of_many_tunes_says_that_it_is(server, format):
    answer = httpx.post(f"{server.http}/v1/segment?format={format}", files={"file": ("tunes.abc", TUNES)})
    assert (answer.status_code, answer.headers["x-incomplete"]) == (200 if format == "json" else 207, "1")
    assert "first of 13 pieces" in answer.text


@pytest.mark.parametrize(
    ("route", "format"), [("align", "csv"), ("align", "markdown"), ("guide", "vtt"), ("guide", "markdown")]
)
def test_a_source_that_was_not_read_is_named(server, song, route, format):
    files = [("file", ("good.md", (song / "review.md").read_bytes())), ("file", ("bad.pdf", b"%PDF-1.4 junk"))]
    answer = httpx.post(f"{server.http}/v1/{route}?format={format}", files=files, timeout=60)
    assert (answer.status_code, "bad.pdf" in answer.text) == (207, True)
    assert httpx.post(f"{server.http}/v1/{route}", files=files, timeout=60).json()["partial"]


def test_a_whole_answer_is_not_partial(song):
    assert not Ritornello().guide([song / "review.md"], File(text="C G Am F")).partial


@pytest.mark.parametrize("command", ["align", "guide"])
def test_a_source_that_could_not_be_had_is_named_in_the_result(cli, song, command):
    done = cli(command, song / "lost.md", song / "review.md", "--format", "markdown")
    assert (done.returncode, "lost.md: no such file" in done.stdout) == (1, True)


def test_half_a_guide_is_a_failure(cli, song):
    done = cli("guide", song, "--format", "json", env=environment(segmentation_address=f"127.0.0.1:{free_port()}"))
    assert (done.returncode, json.loads(done.stdout)["partial"]) == (1, True)


def test_a_damaged_or_renamed_model_is_a_failure(cli, examples, song, tmp_path):
    models = shutil.copytree(examples.parent / STORED_MODELS / "default", tmp_path / "models/default").parent
    (models / "default/network.onnx").write_bytes(b"")
    assert cli("guide", song, "--model", models).returncode == 1
    (models / "default").rename(models / "mine")
    done = cli("segment", song / "chords.txt", "--model", models)
    assert (done.returncode, done.stdout, "call it default" in done.stderr) == (1, "", True)


@pytest.mark.parametrize(("name", "share"), [("k545.html", 0.5), ("k545.html", 0.02), ("k545.json", 0.001)])
def test_a_saved_guide_that_is_cut_short_is_damaged(cli, examples, tmp_path, name, share):
    whole = (examples.parent / STORED_MODELS).with_name(name).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(share * len(whole))])
    done = cli("guide", tmp_path / name)
    assert (done.returncode, "damaged" in done.stderr) == (1, True)


def test_evaluation_names_what_it_skips_and_gives_each_figure(cli, tmp_path):
    (tmp_path / "headed.txt").write_text("Verse: | C | G | C | G |\nChorus: | F | G | F | G |")
    (tmp_path / "bare.txt").write_text("| C | G | C | G |")
    done = cli("evaluate", "segmentation", tmp_path, "--format", "json", "--each")
    scores = json.loads(done.stdout)
    assert (scores["skipped"], "bare.txt" in done.stderr) == ([str(tmp_path / "bare.txt")], True)
    assert [(each["piece"], each["pairwise_f"]) for each in scores["pieces"]] == [("headed", scores["pairwise_f"])]


@pytest.mark.parametrize(
    ("names", "estimate", "perfect"), [("AB", "AB", True), ("12", "12", True), ("AB", "AA", False)]
)
def test_sections_with_only_letters_are_told_apart(cli, tmp_path, names, estimate, perfect):
    for folder, (first, second) in [("truth", names), ("found", estimate)]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.sections.lab").write_text(f"0 16 {first}\n16 32 {second}")
    (tmp_path / "truth/a.lab").write_text("0 16 C\n16 32 G")
    done = cli("evaluate", "segmentation", "truth", "--estimates", "found", "--format", "json", cwd=tmp_path)
    assert (json.loads(done.stdout)["pairwise_f"] == 1) == perfect
