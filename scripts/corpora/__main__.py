"""Rebuild training rows from downloaded public sets. Each set's module says where it is published and what to give.

A source that cannot be converted is named and left out. The run fails only if nothing is converted or written.
"""

import argparse
import json
import sys
from pathlib import Path

from scripts.corpora import billboard, books, classical, pop909, scores
from scripts.corpora.entries import with_splits

from ritornello.cli import writing
from ritornello.cli.terminal import report
from ritornello.runtime.errors import Place, RitornelloError

SETS = {"billboard": billboard, "pop909": pop909, "classical": classical, "scores": scores, "books": books}


def rebuild(name: str, folders: list[Path], output: Path, writer: writing.Writer) -> None:
    for folder in folders:
        if not folder.is_dir():
            raise RitornelloError("no such folder", place=Place(str(folder)))
    entries = with_splits(SETS[name].convert(folders))
    if not entries:
        raise RitornelloError(f"nothing was converted; scripts/corpora/{name}.py says which folders to give")
    for file, content in dict(item for entry in entries for item in entry.files.items()).items():
        with writer.file(output / file) as stream:
            stream.write(content)
    rows = output / SETS[name].ROWS
    writer.write("".join(json.dumps(entry.row, ensure_ascii=False) + "\n" for entry in entries).encode(), rows)
    print(f"{rows}: {len(entries)} rows")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m scripts.corpora", description=__doc__)
    parser.add_argument("name", choices=SETS)
    parser.add_argument("folders", nargs="+", type=Path, metavar="SOURCE_FOLDER")
    parser.add_argument("-o", "--output", required=True, type=Path, help="the folder to write them in")
    writing.add_option(parser)
    options = parser.parse_args()
    try:
        rebuild(options.name, options.folders, options.output, writing.Writer(options.force))
    except RitornelloError as error:
        sys.exit(report(error))
