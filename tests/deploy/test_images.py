import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ritornello.alignment import options
from ritornello.alignment.embeddings import encoder

IMAGES = ["gateway", "alignment", "segmentation", "torchserve", "torchserve-cuda"]
REMEDY = "run scripts/locks.py"
# The code that each image has but never runs.
UNUSED = {
    "gateway": r"training|runtime/export|over_http|http_client|onnx|stores/",
    "alignment": r"training|runtime/export|evaluation|http_client|stores/disk",
    "segmentation": r"training|runtime/export|evaluation|http_client|stores/disk|"
    r"networks/(?!serving)|torchserve/(archive|handler)",
}


@pytest.fixture(scope="module")
def pyproject(root):
    return tomllib.loads((root / "pyproject.toml").read_text())


def pins(root, image):
    lines = (root / "deploy" / "images" / f"{image}.txt").read_text().splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


def members(groups, name):
    for entry in groups[name]:
        yield from [Requirement(entry)] if isinstance(entry, str) else members(groups, entry["include-group"])


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
            yield from (name.partition(".")[0] for name in names)


def test_the_dockerfile_passes_hadolint(tool):
    assert tool("hadolint", "--failure-threshold=style", "deploy/images/Dockerfile") == ""


@pytest.mark.parametrize("image", IMAGES)
def test_a_lock_has_its_group_at_versions_that_the_project_allows(root, pyproject, image):
    locked, project = pins(root, image), pyproject["project"]
    group = list(members(pyproject["dependency-groups"], image.removesuffix("-cuda")))
    assert {canonicalize_name(member.name) for member in group} <= set(locked), REMEDY
    for allowed in [
        *group,
        *map(Requirement, project["dependencies"] + project["optional-dependencies"]["torchserve"]),
    ]:
        if version := locked.get(canonicalize_name(allowed.name)):
            assert version in allowed.specifier, f"{allowed}: {REMEDY}"


@pytest.mark.parametrize("image", IMAGES)
def test_a_lock_holds_only_pins(root, image):
    text = (root / "deploy" / "images" / f"{image}.txt").read_text()
    assert re.fullmatch(r"(#[^/]*scripts/locks\.py\n)([\w-]+==[\w.+]+\n)+", text)


def test_only_torchserve_has_torch_and_only_one_image_has_cuda(root):
    assert [image for image in IMAGES if "torch" in pins(root, image)] == ["torchserve", "torchserve-cuda"]
    assert [image for image in IMAGES if any("nvidia" in name for name in pins(root, image))] == ["torchserve-cuda"]


def test_the_image_holds_the_encoder_that_a_plain_install_fetches(root):
    download = f"hf download {options.ENCODER} {encoder.TOKENIZER} {encoder.NETWORKS[0]} "
    assert download in (root / "deploy" / "images" / "Dockerfile").read_text()


@pytest.mark.parametrize("image", UNUSED)
def test_an_image_has_all_that_its_code_imports_however_late(root, image):
    providers, locked = packages_distributions(), set(pins(root, image))
    packages = [image, "runtime", "music", *["guide", "exports"] * (image == "gateway")]
    files = [path for package in packages for path in root.glob(f"*/ritornello/{package}/**/*.py")]
    served = [path for path in files if not re.search(UNUSED[image], path.relative_to(root).as_posix())]
    modules = {module for path in served for module in imported(path)} - {"ritornello", *sys.stdlib_module_names}
    assert "grpc" in modules
    assert not {module for module in modules if locked.isdisjoint(map(canonicalize_name, providers[module]))}
