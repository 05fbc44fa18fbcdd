"""The package as users get it: built from a commit, and run outside the checkout with nothing but its dependencies."""

import json
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest
from needs import lacking, program
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
# -S leaves out the editable install; the dependencies are put back on the path by hand, less what training needs.
RUN = """
import sys
sys.path += sys.argv[1:3]
sys.modules.update(dict.fromkeys(["torch", "gensim", "onnx", "sklearn", "ts", "model_archiver"]))
import ritornello.cli.main as command
assert command.__file__.startswith(sys.argv[1])
sys.exit(command.main(sys.argv[3:]))
"""


def pip(*arguments):
    options = ["--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *options], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_jobs_run_without_torch(source, wheel, tmp_path):
    if source == "git" and not (program("git") and (ROOT / ".git").exists()):
        lacking("this is not a git checkout")
    pip("install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}", "--target", tmp_path / "site")

    def run(*arguments):
        command = [sys.executable, "-S", "-c", RUN, tmp_path / "site", sysconfig.get_path("purelib"), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    demo = run("demo")
    assert (demo.returncode, demo.stderr) == (0, "")
    assert all(word in demo.stdout for word in ("chorus", "recapitulation", "teacher.md"))
    notes = tmp_path / "site/ritornello/examples/k545"
    assert run("guide", notes / "teacher.md", "--chords", notes / "chords.txt", "-o", "guide.html").returncode == 0
    assert "`torchserve` extra" in run("torchserve", "pack").stderr


def test_the_shipped_models_are_small_and_none_is_pickled(wheel):
    with zipfile.ZipFile(wheel) as archive:
        models = [entry for entry in archive.infolist() if "/models/" in entry.filename]
        manifests = [json.loads(archive.read(entry)) for entry in models if entry.filename.endswith("manifest.json")]
    assert sum(entry.file_size for entry in models) < 40_000_000
    assert not {Path(entry.filename).suffix for entry in models} & {".pkl", ".pickle", ".pt", ".bin", ".model"}
    licences = {data["licence"] for manifest in manifests for data in manifest["data"]}
    assert licences
    assert not [licence for licence in licences if "GPL" in licence]


def test_the_containers_install_only_what_the_package_declares():
    declared = [*PROJECT["project"]["dependencies"], *PROJECT["project"]["optional-dependencies"]["torchserve"]]
    grouped = {name for group in PROJECT["dependency-groups"].values() for name in group if isinstance(name, str)}
    assert grouped <= {Requirement(line).name for line in declared}
