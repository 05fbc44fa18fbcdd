"""Finds the command, runs it, and turns its error into a message and an exit status."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from ritornello.cli import commands, terminal
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.version import __version__

DESCRIPTION = "Find the sections of a piece, align its descriptions, and make a listening guide."
EXTRAS = dict.fromkeys(["torch", "gensim", "onnx", "sklearn"], "train")
EXTRAS |= dict.fromkeys(["ts", "model_archiver"], "torchserve")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are small: BLAS threads would only spin, and take the core from whatever else runs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Imports and results make many objects, and few cycles.
    atexit.register(gc.freeze)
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
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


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
