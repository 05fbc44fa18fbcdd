"""What each cache saves on a hit, and costs on a miss."""

import statistics
import time
from collections.abc import Callable, Iterator

import redis
from servers import Redis

from benchmarks.inputs import Inputs, lab
from benchmarks.measuring import Table, seconds, settings, shown
from ritornello.api import File, Ritornello

Call = Callable[[Ritornello], object]


def calls(inputs: Inputs) -> dict[str, Call]:
    song, sources, book = File(text=lab(inputs.songs[0])), inputs.sources(3, 15), inputs.book(500_000)
    chords = sorted({row[2] for song in inputs.songs for row in song})[:50]
    return {
        "Sections of a song": lambda api: api.segment(song),
        "Alignment of 3 × 15 sentences": lambda api: api.align(sources),
        "Index of a 0.5 MB book": lambda api: api.collect("Beethoven Symphony No. 5", [book]),
        "50 sentence embeddings": lambda api: api.embed_text(inputs.sentences[:50]),
        "50 word vectors and their nearest": lambda api: api.embed_text(inputs.words[:50], kind="word", nearest=5),
        "50 chord vectors and their nearest": lambda api: api.embed_chords(chords, nearest=5),
        "50 chord vectors alone": lambda api: api.embed_chords(chords),
    }


def tables(inputs: Inputs) -> Iterator[Table]:
    with Redis() as server:
        client, uncached = redis.Redis.from_url(server.url), Ritornello()
        with settings(redis_url=server.url):
            shared = Ritornello()
        with settings(cache_mb=128):
            in_memory = Ritornello()

        def timed(call: Call, api: Ritornello, before: Callable[[], object]) -> float:
            time.sleep(0.02)  # For the last call's values to reach Redis.
            before()
            return seconds(call, api)

        def row(name: str, call: Call) -> list[str]:
            ways = [(uncached, client.ping), (shared, client.flushall), (shared, client.ping), (in_memory, client.ping)]
            rounds = [[timed(call, *way) for way in ways] for _ in range(16)]
            return [name, *(shown(statistics.median(times)) for times in zip(*rounds[1:], strict=True))]

        header = ["In process", "No cache", "Redis, a miss", "Redis, a hit", "Memory, a hit"]
        yield Table("Caches", header, (row(*job) for job in calls(inputs).items()))
