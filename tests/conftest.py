import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from servers import RITORNELLO, serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora, which are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def cli():
    """Run the real command, and give its completed process."""

    def run(*arguments, **options):
        command = [RITORNELLO, *map(str, arguments)]
        return subprocess.run(command, **{"capture_output": True, "encoding": "utf-8", "timeout": 300} | options)

    return run


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RITORNELLO_CACHE_FOLDER", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running
