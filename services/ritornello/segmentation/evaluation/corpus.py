"""Annotated pieces to learn from or to score on: JSON rows, saved results and guides, and folders of chord files."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, starmap
from pathlib import Path
from typing import Any, NamedTuple

from ritornello.music.sections import SONATA_LABELS, TERNARY_LABELS, fold, letter_of
from ritornello.runtime.errors import Notice, Place, RitornelloError
from ritornello.runtime.records import read_records, split_named
from ritornello.segmentation.chart import Bar, Chart, Section, Theme
from ritornello.segmentation.evaluation.annotated import WANTED, Skipped, annotated_files, charts_in, no_sections
from ritornello.segmentation.readers import chart_from_rows, read_charts

ONLY_CLASSICAL = {*SONATA_LABELS[1:-1], *TERNARY_LABELS, "variation"}
SAVED = (".jsonl", ".json")
SHORTEST, LONGEST = 0.01, 10
"""Where sections may end, as a share of the chords' length. Beyond these, the two are not in one unit."""


class Piece(NamedTuple):
    name: str
    chart: Chart
    sections: list[Section]
    """Empty when the piece has only chords."""
    split: str = ""
    form: str = ""
    themes: tuple[Theme, ...] = ()


class Corpus(NamedTuple):
    pieces: list[Piece]
    skipped: list[Skipped]


def read_corpus(paths: Sequence[Path], *, annotated: bool = True) -> Corpus:
    """Every piece in the files and folders. Unless `annotated`, chords alone will do."""
    corpus = Corpus([], [])
    for path in paths:
        if not path.exists():
            raise RitornelloError("no such file or folder", place=Place(str(path)))
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file()) if path.is_dir() else [path]
        saved = {file: found for file in files if file.suffix.lower() in SAVED and (found := _saved(file, corpus))}
        for file, pieces in saved.items():
            for number, piece in enumerate(pieces, 1):
                if piece.sections or not annotated:
                    corpus.pieces.append(piece)
                else:
                    corpus.skipped.append(no_sections(Place(str(file), item=number)))
        if not annotated:
            _add_chords(corpus, [file for file in files if file not in saved])
        elif len(saved) < len(files):
            _add_annotated(corpus, path, saved)
    faults = list(map(_unit_fault, corpus.pieces))
    corpus.skipped.extend(filter(None, faults))
    if faults and all(faults):
        raise next(filter(None, faults))
    corpus.pieces[:] = [piece for piece, fault in zip(corpus.pieces, faults, strict=True) if not fault]
    if not corpus.pieces:
        raise RitornelloError(WANTED if annotated else "no pieces with chords were found", place=Place(str(paths[0])))
    return corpus


def in_split(pieces: Sequence[Piece], split: str) -> list[Piece]:
    """The pieces of a split, with those that name none."""
    chosen = [piece for piece in pieces if split in (piece.split, "all") or not piece.split]
    if not chosen:
        found = ", ".join(sorted({piece.split for piece in pieces}))
        raise RitornelloError(f"no piece is in the split {split!r}; these are in {found}")
    return chosen


def repairs(pieces: Iterable[Piece]) -> list[Notice]:
    """The first warning of each piece that was not read just as it stands."""
    notices = [(piece.name, piece.chart.warnings[0]) for piece in pieces if piece.chart.warnings]
    return [notice._replace(place=notice.place._replace(file=name)) for name, notice in notices]


def _unit_fault(piece: Piece) -> RitornelloError | None:
    end = piece.chart.chords[-1].end
    last = max((section.end for section in piece.sections), default=end)
    message = f"its sections end at {last:g} and its chords at {end:g}; give both in one unit"
    return None if SHORTEST * end <= last <= LONGEST * end else RitornelloError(message, place=Place(piece.name))


def _saved(file: Path, corpus: Corpus) -> list[Piece]:
    """Each record is a song, a sheet, a score's labels, a result of `segment`, or a guide with its movements."""

    def pieces(record: dict[str, Any], line: int) -> Iterable[Piece]:
        if "stanzas" in record or "file" in record:
            try:
                return [_sheet(record) if "stanzas" in record else _score(record, file.parent)]
            except (RitornelloError, OSError) as error:
                corpus.skipped.append(Notice("unread_piece", f"{error}; it was skipped", Place(str(file), line)))
                return []
        songs = [movement.get("segmentation") or {} for movement in record.get("movements", [])] or [record]
        names = {_fields(row)[2] for song in songs for row in song.get("sections", [])}
        if unknown := sorted(name for name in names if fold(name) == "other" != name.lower() and not letter_of(name)):
            message = f"these names of sections are not known, and count as `other`: {', '.join(unknown)[:200]}"
            corpus.skipped.append(Notice("unknown_label", message, Place(str(file), line)))
        return (_piece(song, file.stem) for song in songs if "chords" in song)

    wanted = "JSON with `chords` as [start, end, label] and `sections` as [start, end, label, letter]"
    return read_records(file, pieces, wanted)


def _sections(rows: Sequence[Any]) -> list[Section]:
    """From lists or objects of start, end, label and perhaps letter."""
    sections = []
    for row in rows:
        start, end, label, letter = _fields(row)
        if not 0 <= end - start < float("inf"):
            raise ValueError(row)
        if end > start:
            sections.append(Section(start, end, label, letter))
    classical = any(fold(section.label) in ONLY_CLASSICAL for section in sections)
    return sorted(section._replace(label=fold(section.label, classical=classical)) for section in sections)


def _piece(song: dict[str, Any], name: str) -> Piece:
    chart = chart_from_rows([_fields(row)[:3] for row in song["chords"]], song.get("unit", ""))
    name = str(song.get("id") or song.get("name") or name)
    themes = tuple(Theme(*_fields(row)[:3]) for row in song.get("themes", []))
    return Piece(name, chart, _sections(song.get("sections", [])), *_split_and_form(song), themes)


def _sheet(row: dict[str, Any]) -> Piece:
    """Its stanzas are by first and last line. The lines between two are of no known kind."""
    chart, named = _first_chart(row["text"].encode()), dict[Any, Any]()
    for at, (first, last, label) in enumerate(row["stanzas"]):
        named |= dict.fromkeys(range(first, min(last, len(row["text"])) + 1), (at, fold(label)))
    runs = groupby(chart.lines, lambda line: named.get(line.number, (-1, "other")))
    starts = {next(lines).start: label for (_, label), lines in runs}
    sections = list(map(Section, starts, [*list(starts)[1:], chart.chords[-1].end], starts.values()))
    return Piece(str(row.get("id", "")), chart, sections, *_split_and_form(row))


def _score(row: dict[str, Any], folder: Path) -> Piece:
    """Its sections and themes are by first and last written bar."""
    chart = _first_chart((folder / row["file"]).read_bytes())
    ends = [*(bar.start for bar in chart.bars[1:]), chart.chords[-1].end]

    def played(spans: list[Any]) -> Iterator[tuple[float, float, str]]:
        def span_of(bar: tuple[Bar, float]) -> Any:
            return next((span for span in spans if span[0] <= bar[0].number <= span[1]), None)

        for span, run in groupby(zip(chart.bars, ends, strict=False), span_of):
            if span and (bars := list(run)):
                yield bars[0][0].start, bars[-1][1], span[2]

    sections, themes = (list(played(row.get(name, []))) for name in ("sections", "themes"))
    name = str(row.get("id") or row["file"])
    return Piece(name, chart, list(starmap(Section, sections)), *_split_and_form(row), tuple(starmap(Theme, themes)))


def _first_chart(content: bytes) -> Chart:
    if isinstance(chart := read_charts(content)[0], RitornelloError):
        raise chart
    return chart


def _split_and_form(row: dict[str, Any]) -> tuple[str, str]:
    return split_named(row.get("split")), str(row.get("form", ""))


def _fields(row: Any) -> tuple[float, float, str, str]:
    if isinstance(row, dict):
        row = [row.get("start", 0), row.get("end", 0), row["label"], row.get("letter")]
    start, end, label, *rest = row
    return float(start), float(end), label.strip(), str(rest[0] or "") if rest else ""


def _add_annotated(corpus: Corpus, path: Path, already_read: Collection[Path]) -> None:
    found, skipped = annotated_files(path)
    folder = path if path.is_dir() else path.parent
    for file, chart, sections in found:
        if file not in already_read:
            corpus.pieces.append(Piece(file.relative_to(folder).with_suffix("").as_posix(), chart, sections))
    corpus.skipped.extend(fault for fault in skipped if Path(fault.place.file) not in already_read)


def _add_chords(corpus: Corpus, files: list[Path]) -> None:
    for file in files:
        for chart in charts_in(file):
            if isinstance(chart, Chart):
                corpus.pieces.append(Piece(file.stem, chart, []))
            else:
                corpus.skipped.append(chart)
