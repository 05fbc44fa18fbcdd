"""The CPU time and memory that each process of a deployment needs. Needs Linux, Redis, Java and the `test` extra.

    PYTHONPATH=tests python benchmarks/sizing.py SONGS.jsonl MOVEMENTS.jsonl

Calls go to the gateway over HTTP, one at a time, and each job starts with empty caches. CPU time is the
kernel's count for each process, so other work on the machine changes it little.
"""

import argparse
import contextlib
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
import redis
from servers import RITORNELLO, Process, Server, free_port
from sounds import CHORUS, VERSE, encoded, played

from ritornello.runtime import limits
from ritornello.segmentation.audio.decoding import RATE

BATCH = 100

Body = dict[str, Any]
Job = tuple[str, list[Body], int]
"""A route, the bodies to send there, and how many items they hold."""


def read_rows(path: Path) -> list[Body]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["split"] == "train"]


def song_jobs(songs: list[list[Any]]) -> dict[str, Job]:
    def request(chords: list[Any]) -> Body:
        return {"file": {"name": "song.lab", "text": "\n".join(" ".join(map(str, chord)) for chord in chords)}}

    singles = list(map(request, songs))
    batches = [{"requests": singles[first : first + BATCH]} for first in range(0, len(singles), BATCH)]
    labels = itertools.cycle(label for song in songs for _, _, label in song)
    longest = [
        request([[2 * step, 2 * step + 2, next(labels)] for step in range(limits.CHORDS.most)])
        for _ in range(limits.BATCH_CHORDS.most // limits.CHORDS.most)
    ]
    return {
        "a song, one a call": ("segment", singles, len(songs)),
        f"a song, {BATCH} a call": ("segment/batch", batches, len(songs)),
        "the largest batch": ("segment/batch", [{"requests": longest}], 1),
    }


def recording_jobs() -> dict[str, Job]:
    def sound(seconds: int, *how: Any) -> Body:
        return {"upload": encoded(np.resize(played(f"{VERSE} {CHORUS}"), seconds * RATE), *how)}

    return {
        "a recording of four minutes": ("segment", [sound(240, "mp3", 44_100)] * 3, 3),
        "the largest recording": ("segment", [sound(limits.RECORDING_SECONDS.most - 1, "wav", 13_500)], 1),
    }


def prose_jobs(movements: list[list[list[str]]]) -> dict[str, Job]:
    def request(sources: list[list[str]]) -> Body:
        return {"sources": [{"text": "\n".join(source)} for source in sources], "sentence_per_line": True}

    chords = {"text": (Path(__file__).parents[1] / "examples/k545/chords.txt").read_text(encoding="utf-8")}
    sentences = itertools.cycle(sentence for sources in movements for source in sources for sentence in source)
    longest = [list(itertools.islice(sentences, limits.ALL_SENTENCES.most // 4)) for _ in range(4)]
    return {
        "a movement": ("align", list(map(request, movements)), len(movements)),
        "a guide to a movement": (
            "guide",
            [{"sources": request(each)["sources"], "chords": chords} for each in movements],
            len(movements),
        ),
        "the largest movement": ("align", [request(longest)], 1),
    }


@contextlib.contextmanager
def deployment(with_torchserve: bool) -> Iterator[dict[str, Any]]:
    with contextlib.ExitStack() as stack:
        cache, network = free_port(), free_port()
        started: dict[str, Any] = {}

        def start(name: str, process: Process) -> Any:
            started[name] = stack.enter_context(process)
            return process

        start("redis", Process("redis-server", "--bind", "127.0.0.1", "--port", cache, "--save", ""))
        started["redis"].client = redis.Redis("127.0.0.1", cache)
        cached = {"redis_url": f"redis://127.0.0.1:{cache}", "cache_mb": 0, "timeout_seconds": 3600}
        hosted = {"torchserve_address": f"127.0.0.1:{network}"} if with_torchserve else {}
        if with_torchserve:
            start("torchserve", Process(RITORNELLO, "torchserve", "start", "--port", network))
        addresses = {
            "segmentation_address": start("segmentation", Server("segmentation", **cached, **hosted)).ready().grpc,
            "alignment_address": start("alignment", Server("alignment", **cached)).ready().grpc,
        }
        start("gateway", Server("gateway", timeout_seconds=3600, **addresses)).ready()
        yield started


def family(process: Process) -> list[psutil.Process]:
    parent = psutil.Process(process.process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(process: Process) -> float:
    return sum(sum(member.cpu_times()[:2]) for member in family(process))


def peak_mib(process: Process) -> int:
    statuses = (Path(f"/proc/{member.pid}/status").read_text() for member in family(process))
    return sum(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) >> 10


def measure(jobs: dict[str, Job], with_torchserve: bool) -> None:
    with deployment(with_torchserve) as started, httpx.Client(base_url=started["gateway"].http, timeout=None) as client:
        print("\n| CPU ms for each, and peak MiB so far |", " | ".join(started), "|")
        for name, (route, bodies, items) in jobs.items():
            started["redis"].client.flushall()
            before = {role: cpu_seconds(process) for role, process in started.items()}
            sent = ({"files": {"file": body["upload"]}} if "upload" in body else {"json": body} for body in bodies)
            statuses = {client.post(f"/v1/{route}", **each).status_code for each in sent}
            cells = [
                f"{1000 * (cpu_seconds(process) - before[role]) / items:.1f}, {peak_mib(process)}"
                for role, process in started.items()
            ]
            print(f"| {name} (HTTP {', '.join(map(str, statuses))}) |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("songs", type=Path)
    parser.add_argument("movements", type=Path)
    parser.add_argument("--largest", action="store_true", help="also send the largest requests that the limits allow")
    options = parser.parse_args()
    songs = [row["chords"] for row in read_rows(options.songs)]
    movements = [[passage["sentences"] for passage in row["passages"]] for row in read_rows(options.movements)]
    chords, sentences = sum(map(len, songs)), sum(len(source) for sources in movements for source in sources)
    print(f"{len(songs)} songs of {chords // len(songs)} chords, ", end="")
    print(f"and {len(movements)} movements of {sentences // len(movements)} sentences, on average.")
    for jobs, with_torchserve in (
        (song_jobs(songs) | recording_jobs() | prose_jobs(movements), False),
        (song_jobs(songs), True),
    ):
        usual = {name: job for name, job in jobs.items() if "largest" not in name}
        measure(usual | jobs if options.largest else usual, with_torchserve)


if __name__ == "__main__":
    main()
