"""Throughput beside stock TorchServe, overload, and small calls beside huge ones."""

import asyncio
import contextlib
import os
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx
from model_archiver import ModelArchiver, ModelArchiverConfig
from servers import Process, free_port, serving

from benchmarks.inputs import Inputs, lab
from benchmarks.measuring import Table, shown
from benchmarks.traffic import Answer, Client, for_seconds, get, post

SECONDS, BATCH = 10, 25


@contextlib.contextmanager
def stock_torchserve(inputs: Inputs, song: object) -> Iterator[int]:
    """As it comes: a worker for each core, no batching, its own logging. Only ports, tokens and metrics are set."""
    folder, ports = inputs.folder(), [free_port() for _ in range(5)]
    handler = str(Path(__file__).with_name("stock_handler.py"))
    ModelArchiver.generate_model_archive(ModelArchiverConfig("stock", handler, "1", export_path=str(folder)))
    names = [
        "inference_address",
        "management_address",
        "metrics_address",
        "grpc_inference_port",
        "grpc_management_port",
    ]
    lines = [
        f"{name}={'http://127.0.0.1:' * ('address' in name)}{port}\n" for name, port in zip(names, ports, strict=True)
    ]
    config = inputs.file("".join(lines) + "disable_system_metrics=true\n")
    options = ["--foreground", "--ncs", "--disable-token-auth", "--models", "stock.mar", "--model-store", folder]
    places = dict.fromkeys(["TEMP", "LOG_LOCATION", "METRICS_LOCATION"], str(folder))
    with Process(
        Path(sys.executable).with_name("torchserve"), *options, "--ts-config", config, env=os.environ | places
    ) as server:
        server.until(lambda: httpx.post(f"http://127.0.0.1:{ports[0]}/predictions/stock", json=song).is_success)
        yield ports[0]


async def throughput(port: int, requests: Sequence[bytes], callers: int) -> float:
    client = Client(port)
    await client.in_turn(for_seconds(requests, SECONDS / 2), callers)
    began = time.perf_counter()
    answers = await client.in_turn(for_seconds(requests, SECONDS), callers)
    assert {answer.status for answer in answers} == {200}
    return len(answers) / (time.perf_counter() - began)


def latency(answers: Sequence[Answer]) -> str:
    times = [answer.seconds for answer in answers]
    return f"median {shown(statistics.median(times))}, worst {shown(max(times))}"


async def overload(port: int, songs: Sequence[bytes], capacity: float) -> list[list[str]]:
    began = time.perf_counter()
    flood, checks = await asyncio.gather(
        Client(port).at_rate(songs, 5 * capacity, SECONDS), Client(port).at_rate([get("/readyz")], 10, SECONDS)
    )
    elapsed = time.perf_counter() - began
    served, shed = ([answer for answer in flood if answer.status == status] for status in (200, 429))
    return [
        ["Offered at five times that", f"{len(flood) / elapsed:.0f} a second"],
        ["Served", f"{len(served) / elapsed:.0f} a second; {latency(served)}"],
        ["Shed with 429", f"{len(shed) / elapsed:.0f} a second; {latency(shed)}"],
        ["Anything else", str(len(flood) - len(served) - len(shed))],
        ["Health checks passed", f"{sum(check.status == 200 for check in checks)} of {len(checks)}; {latency(checks)}"],
    ]


async def beside_huge(port: int, songs: Sequence[bytes], huge: bytes) -> list[str]:
    small, _ = await asyncio.gather(
        Client(port).at_rate(songs, 20, SECONDS), Client(port).in_turn(for_seconds([huge], SECONDS), 4)
    )
    assert {answer.status for answer in small} == {200}
    return ["A song while four callers send 50,000 chords each", latency(small)]


def tables(inputs: Inputs) -> Iterator[Table]:
    songs = [{"file": {"text": lab(song)}} for song in inputs.songs]
    singles = [post("/v1/segment", song) for song in songs]
    batches = [post("/v1/segment/batch", {"requests": songs[at : at + BATCH]}) for at in range(0, len(songs), BATCH)]
    with stock_torchserve(inputs, songs[0]) as port:
        stock = asyncio.run(throughput(port, [post("/predictions/stock", song) for song in songs], 8))
    with serving(rate=10**6) as server:
        batched = BATCH * asyncio.run(throughput(server.port, batches, 4))
        capacity = asyncio.run(throughput(server.port, singles, 8))
        huge = post("/v1/segment", {"file": {"text": lab(inputs.long_song(50_000))}})
        rows = [
            ["Stock TorchServe, a song a request", f"{stock:.0f} songs a second"],
            [f"The gateway, {BATCH} songs a request", f"{batched:.0f} songs a second ({batched / stock:.2f} times)"],
            ["The gateway, a song a request", f"{capacity:.0f} songs a second"],
            *asyncio.run(overload(server.port, singles, capacity)),
            asyncio.run(beside_huge(server.port, singles, huge)),
        ]
        yield Table("Load", ["", ""], rows)
