"""Finds the command, runs it, and turns its error into a message and an exit status."""

import argparse
import atexit
import gc
import importlib
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from ritornello.cli import commands, terminal
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.version import __version__

DESCRIPTION = "Find the sections of a piece, align its descriptions, and make a listening guide."
EXTRAS = dict.fromkeys(["torch", "gensim", "onnx", "sklearn"], "train")
EXTRAS |= dict.fromkeys(["ts", "model_archiver"], "torchserve")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are small: BLAS threads would only spin, and take the core from whatever else runs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Imports and results make many objects, and few cycles.
    atexit.register(gc.freeze)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that drafts are cleared away.
    if sys.stdout is None:
        return terminal.report(RitornelloError("standard output is closed"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = argparse.ArgumentParser(prog="ritornello", description=DESCRIPTION)
    parser.add_argument("--version", action="version", version=f"ritornello {__version__}")
    _add_commands(parser, commands, words)
    options = parser.parse_args(words)
    try:
        status = options.run(options) or 0
        sys.stdout.flush()
        return status
    except RitornelloError as error:
        return terminal.report(error)
    except ModuleNotFoundError as error:
        if not (extra := EXTRAS.get(str(error.name))):
            raise
        return terminal.report(RitornelloError(f"this needs {error.name}: install Ritornello with its `{extra}` extra"))
    except BrokenPipeError:
        _drop_output()
        return 0
    except OSError as error:
        _drop_output()
        place = Place(str(error.filename or "standard output"))
        return terminal.report(RitornelloError((error.strerror or str(error)).lower(), place=place))
    except KeyboardInterrupt:
        return 130


def _drop_output() -> None:
    """What cannot be flushed now would be tried again at exit, with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _add_commands(parser: argparse.ArgumentParser, group: ModuleType, words: list[str]) -> None:
    """Imports only the command that `words` name, if they name one."""
    names = sorted(path.stem for path in Path(group.__path__[0]).iterdir() if path.name[0].isalpha())
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in words[:1] if words and words[0] in names else names:
        module = importlib.import_module(f"{group.__name__}.{name}")
        about = module.__doc__ or ""
        formatter = argparse.RawDescriptionHelpFormatter
        subparser = subparsers.add_parser(name, help=about.split("\n")[0], description=about, formatter_class=formatter)
        if hasattr(module, "__path__"):
            _add_commands(subparser, module, words[1:])
        else:
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
