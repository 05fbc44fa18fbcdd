"""What the benchmarks run on: the `test` split, which nothing was tuned to, and longer inputs spliced from the data."""

import itertools
import json
import random
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.readers import read_source

Rows = list[list[Any]]
"""Of start, end and Harte label."""


class Inputs:
    def __init__(self, data: Path, scratch: Path) -> None:
        self._data, self._scratch = data, scratch

    @cached_property
    def songs(self) -> list[Rows]:
        return [row["chords"] for row in self._test_rows("songs/billboard.jsonl")]

    @cached_property
    def movements(self) -> list[list[list[str]]]:
        rows = self._test_rows("descriptions/movements.jsonl")
        return [[passage["sentences"] for passage in row["passages"]] for row in rows]

    @cached_property
    def books(self) -> list[Path]:
        return sorted((self._data / "books").glob("*.txt"))

    @cached_property
    def sentences(self) -> list[str]:
        """Distinct sentences: those of the movements, then others from the books."""
        own = [sentence for movement in self.movements for source in movement for sentence in source]
        parts = (book.read_bytes()[20_000:220_000].decode(errors="ignore").encode() for book in self.books[:12])
        more = [
            sentence.text for part in parts for sentence in read_source("", part).sentences if len(sentence.text) > 60
        ]
        return list(dict.fromkeys(own + more))

    @cached_property
    def words(self) -> list[str]:
        return WordVectors.load().words[1000::10]

    @cached_property
    def scores(self) -> list[Path]:
        """The shortest first."""
        paths = (self._data / "scores" / row["file"] for row in self._test_rows("scores/movements.jsonl"))
        return sorted(paths, key=lambda path: path.stat().st_size)

    @cached_property
    def sheets(self) -> list[str]:
        return sorted((row["text"] for row in self._test_rows("sheets/sheets.jsonl")), key=len)

    @cached_property
    def recorded_songs(self) -> list[Path]:
        return sorted((self._data / "recordings/songs").glob("*.mp3"))

    @cached_property
    def performances(self) -> list[Path]:
        """Each has its score beside it."""
        return sorted((self._data / "recordings/unlabelled").glob("*.ogg"))

    def long_song(self, chords: int) -> Rows:
        rows = list(itertools.islice(itertools.cycle(row for song in self.songs for row in song), chords))
        ends = list(itertools.accumulate(round(end - start, 3) for start, end, _ in rows))
        return [
            [round(start, 3), round(end, 3), row[2]] for start, end, row in zip([0, *ends], ends, rows, strict=False)
        ]

    def sources(self, count: int, sentences: int) -> list[Path]:
        """Accounts that share half of their sentences, so that they have links."""
        shared, own = self.sentences[:sentences], iter(self.sentences[sentences:])
        draw = random.Random(0)
        texts = ([text if draw.random() < 0.5 else next(own) for text in shared] for _ in range(count))
        return [self.file("\n\n".join(text)) for text in texts]

    def book(self, size: int) -> Path:
        first = [book for book in self.books if "beethoven" in book.name]
        return self.file(
            b"\n".join(map(Path.read_bytes, dict.fromkeys(first + self.books)))[:size].decode(errors="ignore")
        )

    def file(self, content: str | bytes, folder: Path | None = None) -> Path:
        with tempfile.NamedTemporaryFile(dir=folder or self._scratch, suffix=".txt", delete=False) as file:
            file.write(content.encode() if isinstance(content, str) else content)
        return Path(file.name)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _test_rows(self, name: str) -> list[dict[str, Any]]:
        rows = map(json.loads, (self._data / name).read_bytes().splitlines())
        return [row for row in rows if row["split"] == "test"]


def lab(rows: Rows) -> str:
    return "".join(f"{start}\t{end}\t{label}\n" for start, end, label in rows)
