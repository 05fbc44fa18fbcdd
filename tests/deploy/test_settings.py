"""The deployment files agree with the code."""

import dataclasses
import re

import pytest

from ritornello.runtime import settings
from ritornello.runtime.version import __version__


@pytest.fixture(scope="module")
def text(root):
    files = [*root.glob("docker-compose*.yml"), *(root / "deploy").rglob("*"), root / "docs" / "deployment.md"]
    return "\n".join(path.read_text(encoding="utf-8") for path in files if path.is_file())


def test_every_setting_named_is_one_that_the_code_reads(text):
    known = {settings.variable(field.name) for field in dataclasses.fields(settings.Settings)}
    assert {"RITORNELLO_HOST"} < set(re.findall(r"RITORNELLO_\w+", text)) <= known


def test_images_are_tagged_with_the_package_version(text):
    assert set(re.findall(r"(?:TAG:-|newTag: |ritornello/[\w-]+:)(\d[\w.]*)", text)) == {__version__}


def test_one_exact_version_of_redis_is_used(text):
    (tag,) = set(re.findall(r"image: redis:(\S+)", text))
    assert re.match(r"\d+\.\d+\.\d+", tag)
