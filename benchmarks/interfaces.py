"""Every feature and reader through every interface, small and large, with no cache."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import httpx
from servers import RITORNELLO, serving

from benchmarks import formats
from benchmarks.inputs import Inputs, lab
from benchmarks.measuring import Table, run, shown, typical
from ritornello.api import Ritornello

WORK = "Beethoven Symphony No. 5"


class Job(NamedTuple):
    name: str
    call: Callable[[Ritornello], object]
    command: list[object]
    route: str
    uploads: list[tuple[str, Path]]
    fields: dict[str, object]


def segment(name: str, path: Path, style: str = "") -> Job:
    command = ["segment", path, *["--style", style] * bool(style)]
    return Job(name, lambda api: api.segment(path, style=style), command, "segment", [("file", path)], {"style": style})


def follow(name: str, sound: Path) -> Job:
    score = sound.with_suffix(".mxl")
    command, uploads = ["segment", score, "--recording", sound], [("file", score), ("recording", sound)]
    return Job(name, lambda api: api.segment(score, recording=sound), command, "segment", uploads, {})


def align(name: str, paths: list[Path], method: str = "learnt") -> Job:
    command, uploads = ["align", *paths, "--method", method], [("file", path) for path in paths]
    return Job(name, lambda api: api.align(paths, method=method), command, "align", uploads, {"method": method})


def collect(name: str, path: Path) -> Job:
    command = ["collect", WORK, path]
    return Job(name, lambda api: api.collect(WORK, [path]), command, "collect", [("file", path)], {"work": WORK})


def guide(name: str, paths: list[Path], chords: Path) -> Job:
    uploads = [("chords", chords), *(("file", path) for path in paths)]
    return Job(name, lambda api: api.guide(paths, chords), ["guide", *paths, "--chords", chords], "guide", uploads, {})


def embed_chords(name: str, chords: list[str]) -> Job:
    return Job(
        name, lambda api: api.embed_chords(chords), ["embed", "chords", *chords], "embed/chords", [], {"chords": chords}
    )


def embed_text(name: str, texts: list[str], kind: str) -> Job:
    command, fields = ["embed", f"{kind}s", *texts], {"texts": texts, "kind": kind}
    return Job(name, lambda api: api.embed_text(texts, kind=kind), command, "embed/text", [], fields)


def features(inputs: Inputs) -> Iterator[Job]:
    songs = {count: inputs.file(lab(inputs.long_song(count))) for count in (150, 20_000)}
    notes = {"3 × 15": inputs.sources(3, 15), "2 × 300": inputs.sources(2, 300)}
    yield from (segment(f"segment, {count:,} chords", song, "song") for count, song in songs.items())
    for size, at in (("a usual", 2), ("the longest", 1)):
        yield segment(f"segment, {size} sheet", inputs.file(inputs.sheets[len(inputs.sheets) // at - 1]))
        yield segment(f"segment, {size} score", inputs.scores[len(inputs.scores) // at - 1])
    yield segment("segment, a song's MP3", inputs.recorded_songs[0])
    yield follow("follow a score", inputs.performances[0])
    yield from (align(f"align, {size} sentences", paths) for size, paths in notes.items())
    yield from (align(f"w2DD+PE, {size} sentences", paths, "w2dd-pe") for size, paths in notes.items())
    yield from (collect(f"collect, {size / 1e6:g} MB", inputs.book(size)) for size in (200_000, 5_000_000))
    yield from (guide(f"guide, {size} sentences", paths, songs[150]) for size, paths in notes.items())
    for count in (1, 300):
        sentences = [sentence.lstrip("-") for sentence in inputs.sentences[:count]]
        yield embed_chords(f"embed chords, {count}", [row[2] for row in inputs.long_song(count)])
        yield embed_text(f"embed words, {count}", inputs.words[:count], "word")
        yield embed_text(f"embed sentences, {count}", sentences, "sentence")


def readers(inputs: Inputs) -> Iterator[Job]:
    for name, write in formats.CHARTS.items():
        for count in (150, 5_000):
            yield segment(f"{name}, {count:,} chords", inputs.file(write(inputs.long_song(count))), "song")
    for name, write_prose in formats.PROSE.items():
        for count in (20, 2_000):
            paragraphs = [" ".join(inputs.sentences[first : first + 4]) for first in range(0, count, 4)]
            yield collect(f"{name}, {count:,} sentences", inputs.file(write_prose(paragraphs)))


def tables(inputs: Inputs) -> Iterator[Table]:
    with serving() as server, httpx.Client(base_url=server.http, timeout=600) as http:
        local, remote = Ritornello(), Ritornello(f"grpc://{server.grpc}")

        def post(job: Job) -> None:
            files = [(field, path.read_bytes()) for field, path in job.uploads]
            body = {"files": files, "data": job.fields} if files else {"json": job.fields}
            http.post(f"/v1/{job.route}", **body).raise_for_status()  # type: ignore[arg-type]

        def row(job: Job) -> list[str]:
            ways = [
                (job.call, local),
                (job.call, remote),
                (post, job),
                (run, RITORNELLO, *job.command, "--format", "json"),
            ]
            return [job.name, *(shown(typical(functools.partial(*way), 0.3)) for way in ways)]

        header = ["", "In process", "gRPC", "HTTP", "Command"]
        yield Table("Features", header, map(row, features(inputs)))
        read = ([job.name, shown(typical(functools.partial(job.call, local), 0.3))] for job in readers(inputs))
        yield Table("Readers, within `segment` and `collect`", header[:2], read)
