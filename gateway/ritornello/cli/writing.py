"""The one way to write: whole or not at all, and over other content only if the user agrees."""

import argparse
import contextlib
import filecmp
import secrets
import shutil
import stat
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from ritornello.cli.terminal import printable, show_progress
from ritornello.runtime.errors import Code, Place, RitornelloError

STANDARD_OUTPUT = "-"
NEVER_WRITTEN = {
    ".pdf": "write .html with `ritornello guide`, and print that to PDF from a browser",
    ".doc .docx .odt .rtf .pages .epub .tex": "write .html or .md, and open or convert that in a word processor",
    ".xls .xlsx .ods .numbers": "write .csv with `segment` or `align`, and open that in a spreadsheet",
    ".ppt .pptx .odp .key": "write .html or .md, and paste from that",
    ".jpg .jpeg .gif .webp .tif .tiff .bmp": "write .png or .svg with `segment`",
    ".srt": "write .vtt captions with `ritornello guide`",
    ".xml .musicxml .mxl .mid .midi .mscz .sib .mp3 .wav .flac .ogg .m4a .mp4 .yaml .yml .zip .gz": "write .json",
}
"""Endings that promise a format which no command writes, and what to do instead."""


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="let -o replace what is there, without asking")


def check_ending(path: str | Path) -> None:
    suffix = Path(path).suffix.lower()
    for endings, advice in NEVER_WRITTEN.items():
        if suffix in endings.split():
            raise RitornelloError(f"no format ends in {suffix}; {advice}", Code.INVALID_OPTION, Place(str(path)))


class Writer:
    def __init__(self, force: bool) -> None:
        self._force = force

    def write(self, data: bytes, output: str | Path | None) -> None:
        """To `output`, or to standard output when there is none."""
        if not output or output == STANDARD_OUTPUT:
            show(data)
        else:
            check_ending(output)
            with self.file(Path(output)) as stream:
                stream.write(data)

    @contextlib.contextmanager
    def file(self, path: Path) -> Iterator[BinaryIO]:
        """What is written takes the file's place when the block ends well."""
        with _placed(path):
            if path.exists() and not path.is_file():  # A device or a pipe has no content to lose.
                with path.open("wb") as stream:
                    yield stream
                return
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = _hidden_in(target.parent)
            try:
                draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
                with draft.open("wb") as stream:
                    yield stream
                if target.exists():
                    if filecmp.cmp(draft, target, shallow=False):
                        return
                    if target.stat().st_size:
                        self._require_consent(path)
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)

    @contextlib.contextmanager
    def models(self, folder: Path, names: Collection[str]) -> Iterator[Path]:
        """A copy of a folder of models to train in, whose models of those names then take their places in it.

        Any question comes first, before time is spent.
        """
        with _placed(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for name in names:
                if (folder / name).exists() and any((folder / name).iterdir()):
                    self._require_consent(folder / name)
            draft = _hidden_in(folder)
            try:
                draft.mkdir()
                for manifest in folder.glob("[!.]*/manifest.json"):
                    if manifest.parent.name not in names:
                        shutil.copytree(manifest.parent, draft / manifest.parent.name)
                yield draft
                for name in names:
                    _swap(draft / name, folder / name, _hidden_in(draft))
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def _require_consent(self, path: Path) -> None:
        answer = ""
        if not self._force and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            print(f"Replace {printable(str(path))}? [y]es, [N]o, [a]ll: ", end="", file=sys.stderr, flush=True)
            answer = sys.stdin.readline().strip().lower()
        self._force |= answer in ("a", "all")
        if not (self._force or answer in ("y", "yes")):
            message = "this exists and was left as it is; give --force to replace it, or choose another name"
            raise RitornelloError(message, place=Place(str(path)))


def show(data: bytes) -> None:
    if sys.stdout.isatty():
        show_progress("", 0, 0)
        data = printable(data.decode(errors="replace").replace("\r\n", "\n")).encode()
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def _hidden_in(folder: Path) -> Path:
    return folder / f".ritornello-{secrets.token_hex(6)}"


def _swap(new: Path, place: Path, aside: Path) -> None:
    try:
        if place.exists():
            place.rename(aside)
        new.rename(place)
    finally:
        if aside.exists() and not place.exists():
            aside.rename(place)


@contextlib.contextmanager
def _placed(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"cannot be written: {(error.strerror or 'input/output error').lower()}"
        raise RitornelloError(message, Code.INVALID_INPUT, Place(str(path))) from None
