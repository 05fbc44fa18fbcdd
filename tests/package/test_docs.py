"""The manual, followed as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from servers import RITORNELLO

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS_NO_FILE_OF_YOURS = re.compile(r"(?!.*--search)(?:ritornello .*(?:examples/| k545\.html|embed )|curl .*examples/)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if NEEDS_NO_FILE_OF_YOURS.match(line)]


def pages(having):
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.name)


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(RITORNELLO).parent}:{os.environ['PATH']}", "COLUMNS": "100"}

    def run(command):
        arguments = ["bash", "-c", command] if isinstance(command, str) else command
        done = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, (command, done.stderr)
        return done.stdout

    return run


@pages(commands)
def test_the_commands_work(page, shell, request):
    for command in commands(page):
        if command.startswith("curl"):
            address = request.getfixturevalue("server").http.removeprefix("http://")
            command = command.replace("curl", "curl --fail --noproxy '*'").replace("localhost:8080", address)
        shell(command)


@pages(lambda page: blocks(page, "console"))
def test_the_output_is_as_shown(page, shell):
    def steady(text):
        return " ".join(re.sub(r"\d+%", "%", text).split())

    for block in blocks(page, "console"):
        command, _, shown = block.removeprefix("$ ").partition("\n")
        output = steady(shell(command))
        assert [piece for piece in shown.split("…") if steady(piece) not in output] == []


@pages(lambda page: blocks(page, "python"))
def test_the_python_runs(page, shell):
    assert "chorus" in shell([sys.executable, "-c", "\n".join(blocks(page, "python"))])


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []
