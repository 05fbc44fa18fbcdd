"""Programs that some tests need. A missing one skips the test, except under `.ci/run`, where it fails it."""

import os
import shutil

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("NO_SKIPPING") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not on the PATH")
