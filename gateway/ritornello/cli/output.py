"""Where results go: standard output, one file, or a file each in a folder."""

import argparse
import contextlib
import functools
import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from ritornello import exports
from ritornello.cli import writing
from ritornello.exports import Format
from ritornello.inputs import files
from ritornello.runtime.errors import Code, RitornelloError, choose

TABLE = "table"
JOINABLE = {TABLE: b"\n", "json": b"", "markdown": b"\n"}
"""The formats in which several results can follow each other, and what goes between them."""


def add_options(parser: argparse.ArgumentParser, formats: str) -> None:
    parser.add_argument("-f", "--format", help=f"table (the default), json, {formats}; or as the output's suffix says")
    parser.add_argument("-o", "--output", metavar="PATH", help="a file, or a folder to hold a file for each result")
    writing.add_option(parser)


class Output(contextlib.ExitStack):
    """A file that holds several results takes its place only when the block ends."""

    def __init__(
        self, options: argparse.Namespace, kind: type[Message], own: Mapping[str, Format[Any]], inputs: Sequence[str]
    ) -> None:
        """`own` are the command's formats, beside those that every result of that kind has."""
        super().__init__()
        self._writer = writing.Writer(options.force)
        self._path = "" if options.output == writing.STANDARD_OUTPUT else options.output or ""
        self._is_folder = bool(self._path) and (Path(self._path).is_dir() or self._path.endswith(("/", os.sep)))
        suffix = "" if self._is_folder else Path(self._path).suffix.lower()
        if suffix:
            writing.check_ending(self._path)
        self._name, self._format = _choose(options.format, suffix, kind, own)
        self._origins, self._inputs = inputs, files.Inputs(inputs)
        self._tries: Counter[Path] = Counter()
        self._written: set[Path] = set()
        self._first = True
        if self._path:
            self._inputs.protect(self._path)

    def write(self, result: Any, origin: str, *, several: bool) -> None:
        """`origin` is the input's name, and `several` says that this is not the only result."""
        data, folder = self._format.write(result), Path(self._path)
        needs_folder = several and self._name not in JOINABLE
        if self._is_folder or (self._path and several and not folder.suffix):
            self._writer.write(data, self._file_in(folder, Path(origin)))
        elif needs_folder:
            message = f"a {self._name} file holds one result; give -o FOLDER for a file each"
            raise RitornelloError(message, Code.INVALID_OPTION)
        elif not self._path and data.startswith(b"\x89PNG") and sys.stdout.isatty():
            raise RitornelloError("a terminal cannot show a picture; give -o FILE", Code.INVALID_OPTION)
        else:
            self._append(data if self._first else JOINABLE[self._name] + data)
        self._first = False

    @functools.cached_property
    def _append(self) -> Callable[[bytes], object]:
        return self.enter_context(self._writer.file(Path(self._path))).write if self._path else writing.show

    def _file_in(self, folder: Path, origin: Path) -> Path:
        """Named and nested as the input is, and numbered where that name is another result's or an input's.

        Beside the input nothing at all is overwritten, since `song.lab` there is more likely a user's than ours.
        """
        source = _absolute("stdin" if str(origin) == files.STDIN else origin)
        if source.parent.is_relative_to(self._root):
            folder /= source.parent.relative_to(self._root)
        wanted, beside = (
            folder / (source.stem + (self._format.suffix or source.suffix)),
            _absolute(folder) == source.parent,
        )
        while True:
            self._tries[wanted] += 1
            path = wanted.with_stem(f"{wanted.stem}-{self._tries[wanted]}") if self._tries[wanted] > 1 else wanted
            if not (path in self._written or path in self._inputs or (beside and path.exists())):
                self._written.add(path)
                return path

    @functools.cached_property
    def _root(self) -> Path:
        return Path(os.path.commonpath([_absolute(origin).parent for origin in self._origins]))


def _absolute(path: str | Path) -> Path:
    """Without following links, whose names are the ones that the user knows."""
    return Path(os.path.normpath(Path.cwd() / path))


def _choose(
    name: str | None, suffix: str, kind: type[Message], own: Mapping[str, Format[Any]]
) -> tuple[str, Format[Any]]:
    formats = {**own, "json": exports.JSON}
    if name not in formats and (name or suffix):  # The other exports are imported only if they may be wanted.
        formats |= exports.formats_of(kind)
    if not name and suffix:
        name = "json" if suffix == ".jsonl" else next((key for key in formats if formats[key].suffix == suffix), None)
        if not name:
            raise RitornelloError(
                f"no format ends in {suffix}; give --format: {', '.join(formats)}", Code.INVALID_OPTION
            )
    name = choose("format", name or TABLE, formats)
    return name, formats[name]
