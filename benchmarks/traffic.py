"""A bounded load on loopback, light enough to leave the cores to the server."""

import asyncio
import itertools
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import orjson


class Answer(NamedTuple):
    status: int
    seconds: float


def post(path: str, body: object) -> bytes:
    content = orjson.dumps(body)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
    )
    return f"{head}\r\n\r\n".encode() + content


def get(path: str) -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def for_seconds(requests: Sequence[bytes], duration: float) -> Iterator[bytes]:
    end = time.perf_counter() + duration
    return itertools.takewhile(lambda _: time.perf_counter() < end, itertools.cycle(requests))


class Client:
    def __init__(self, port: int) -> None:
        self._port = port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, request: bytes) -> Answer:
        began = time.perf_counter()
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
        self._idle.append((reader, writer))
        return Answer(int(head[9:12]), time.perf_counter() - began)

    async def in_turn(self, requests: Iterable[bytes], callers: int) -> list[Answer]:
        """Each caller sends its next request when its last is answered."""
        remaining, answers = iter(requests), []

        async def call() -> None:
            for request in remaining:
                answers.append(await self.send(request))

        await asyncio.gather(*(call() for _ in range(callers)))
        return answers

    async def at_rate(self, requests: Sequence[bytes], rate: float, duration: float) -> list[Answer]:
        """On time, whether or not the earlier ones were answered."""
        began, sent = time.perf_counter(), []
        for number in range(int(rate * duration)):
            await asyncio.sleep(max(began + number / rate - time.perf_counter(), 0))
            sent.append(asyncio.create_task(self.send(requests[number % len(requests)])))
        return await asyncio.gather(*sent)
