import functools
import subprocess

import pytest
import yaml
from needs import program


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture(scope="session")
def tool(root):
    """Run a program in the repository's root, and give its output. It must succeed."""

    def run(name, *arguments, **options):
        command = [program(name), *map(str, arguments)]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def rendered(tool):
    """The objects of an overlay, or those of one kind."""

    @functools.cache
    def render(overlay):
        return list(yaml.safe_load_all(tool("kubectl", "kustomize", f"deploy/kubernetes/overlays/{overlay}")))

    return lambda overlay, kind=None: [found for found in render(overlay) if kind in (None, found["kind"])]
