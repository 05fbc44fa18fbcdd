"""The files that a command reads. `-` is standard input."""

import contextlib
import glob
import os
from collections.abc import Iterable
from pathlib import Path

from ritornello.exports.signatures import is_own_output
from ritornello.runtime import limits
from ritornello.runtime.errors import Code, Place, RitornelloError
from ritornello.runtime.sound import SNIFFED, is_recording
from ritornello.v1.common_pb2 import File

STDIN = "-"
CLUTTER = {"thumbs.db", "desktop.ini", "__pycache__", "__macosx"}


def expand(paths: Iterable[str | Path]) -> list[str]:
    """Each folder becomes its files, at any depth and in name order. An empty one stays, to be reported on reading."""
    return [file for path in matching(paths) for file in _files_in(path) or [path]]


def expand_prose(paths: Iterable[str | Path]) -> list[str]:
    """As `expand`, without the earlier results that lie in the folders."""
    named = matching(paths)
    return [path for path in expand(named) if path in named or not is_own(path)]


def matching(paths: Iterable[str | Path]) -> list[str]:
    """With the patterns expanded that a shell has left alone, as on Windows."""
    return [match for path in map(str, paths) for match in _matches(path) or [path]]


def is_own(path: str) -> bool:
    with contextlib.suppress(RitornelloError):
        return is_own_output(read(path).content)
    return False


def read(path: str | Path) -> File:
    name = os.fsencode(path).decode(errors="replace")
    try:
        with open(0 if path == STDIN else path, "rb", closefd=path != STDIN) as stream:
            size = os.fstat(stream.fileno()).st_size
            limit = limits.RECORDING_BYTES if is_recording(start := stream.read(SNIFFED)) else limits.FILE_BYTES
            limit.check(size)
            content = start + stream.read(size or limit.most + 1)  # A pipe has no size.
            limit.check(len(content))
    except RitornelloError as error:
        raise error.within(name) from None
    except IsADirectoryError:
        fault = "this is a folder; name a file in it" if _files_in(str(path)) else "this folder has no files in it"
        raise RitornelloError(fault, place=Place(name)) from None
    except OSError as error:
        raise _failure(error, name) from None
    return File(name="stdin" if path == STDIN else name, content=content)


def source(path: str | Path) -> File:
    """A file, or the page at a URL."""
    if str(path).lower().startswith(("http://", "https://")):
        from ritornello.inputs.fetching import fetch

        return fetch(str(path))
    return read(path)


class Inputs:
    """The files being read, under any of their names."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self._identities = {_identity(0 if path == STDIN else path) for path in paths} - {None}

    def __contains__(self, path: str | Path) -> bool:
        return _identity(path) in self._identities

    def protect(self, output: str | Path) -> None:
        if output in self:
            message = "this is one of the inputs and will not be overwritten; choose another name"
            raise RitornelloError(message, Code.INVALID_OPTION, Place(str(output)))


def _matches(path: str) -> list[str]:
    if "://" in path or os.path.lexists(path):
        return []
    return sorted(glob.glob(os.path.expanduser(path), recursive=True))  # noqa: PTH111, PTH207


def _files_in(folder: str) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_wanted, folders))
        found += [str(Path(parent, name)) for name in sorted(filter(_wanted, names))]
    return found


def _wanted(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in CLUTTER


def _identity(path: str | Path | int) -> tuple[int, int] | None:
    try:
        status = os.fstat(path) if isinstance(path, int) else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _failure(error: OSError, name: str) -> RitornelloError:
    return RitornelloError((error.strerror or "cannot be opened").lower(), place=Place(name))
