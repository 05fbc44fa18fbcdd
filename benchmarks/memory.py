"""The resident memory of each process under a long load, with caches that are small enough to fill."""

import asyncio
import itertools
import random
from collections.abc import Iterator

import psutil
from servers import serving

from benchmarks.inputs import Inputs
from benchmarks.measuring import Table, settings
from benchmarks.traffic import Client, post

STOPS = (1_000, 20_000, 40_000, 60_000)


def requests(inputs: Inputs) -> Iterator[bytes]:
    """Pairs of calls that were not made before. One pair in a hundred is of full size, and the others are short."""
    draw, labels = random.Random(0), [row[2] for song in inputs.songs for row in song]
    for number in itertools.count():
        chords, sentences = (150, 15) if number % 100 == 0 else (12, 1)
        yield post("/v1/segment", {"file": {"text": " ".join(draw.choices(labels, k=chords))}})
        sources = [{"text": "\n".join(draw.choices(inputs.sentences[:1000], k=sentences))} for _ in range(2)]
        yield post("/v1/align", {"sources": sources, "sentence_per_line": True})


def tables(inputs: Inputs) -> Iterator[Table]:
    with (
        settings(cache_mb="16", log_level="warning", processes="1"),
        serving("segmentation") as segmentation,
        serving("alignment") as alignment,
        serving("gateway", segmentation_address=segmentation.grpc, alignment_address=alignment.grpc) as gateway,
    ):
        processes = [psutil.Process(server.process.pid) for server in (gateway, segmentation, alignment)]
        stream = requests(inputs)

        def row(done: int, stop: int) -> list[str]:
            answers = asyncio.run(Client(gateway.port).in_turn(itertools.islice(stream, 2 * (stop - done)), 8))
            assert sum(answer.status == 200 for answer in answers) > 0.99 * len(answers)
            return [f"{stop:,}", *(f"{process.memory_info().rss / 1e6:.0f} MB" for process in processes)]

        header = ["Requests to each service", "Gateway", "Segmentation", "Alignment"]
        yield Table("Memory", header, itertools.starmap(row, itertools.pairwise((0, *STOPS))))
