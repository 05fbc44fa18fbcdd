"""Run the benchmarks and print their tables as Markdown."""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.inputs import Inputs

PARTS = ["peers", "recordings", "interfaces", "corrections", "caches", "growth", "load", "memory"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of public data, as docs/speed.md lays it out")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
options = parser.parse_args()

print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(RITORNELLO_CACHE_MB="0", RITORNELLO_CACHE_FOLDER=scratch, RITORNELLO_LOG_LEVEL="info")
    for part in options.only:
        for table in importlib.import_module(f"benchmarks.{part}").tables(Inputs(options.data, Path(scratch))):
            table.print()
