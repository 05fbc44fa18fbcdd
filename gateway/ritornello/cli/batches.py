"""Sends many requests in batches of a size that keeps memory flat and the progress bar moving."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from google.protobuf.message import Message

from ritornello.cli import terminal
from ritornello.runtime import messages
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.limits import MB

Job = TypeVar("Job")
MOST_BYTES = 4 * MB
ABOUT_OPTIONS = ("invalid_option", "model_missing")
"""When a whole batch fails with one of these, every other would say the same."""


class Batches:
    """Reports each error as it comes, and remembers the exit status that they call for."""

    def __init__(self, send: Callable[[list[Any]], Any], size: int) -> None:
        self._send, self._size = send, size
        self.status = 0

    def report(self, fault: Any) -> None:
        self.status = max(self.status, terminal.report(fault))

    @contextlib.contextmanager
    def reporting(self, name: str = "") -> Iterator[None]:
        """A fault in one job's input is reported, and the batch goes on. A wrong option ends it."""
        try:
            yield
        except RitornelloError as error:
            if error.code == Code.INVALID_OPTION:
                raise
            self.report(error.within(name))

    def answers(
        self, jobs: Sequence[Job], request_for: Callable[[Job], Message | None], description: str
    ) -> Iterator[tuple[Job, Any, list[Any]]]:
        """Each job that got any answer, with its request and its answers."""
        for batch in self._batches(terminal.progress(jobs, len(jobs), description), request_for):
            answers: list[list[Any]] = [[] for _ in batch]
            results = self._send([request for _, request in batch]).results
            if len({result.error.message for result in results}) == 1 and results[0].error.code in ABOUT_OPTIONS:
                raise messages.error(results[0].error)
            for result in results:
                if result.HasField("error"):
                    self.report(result.error)
                else:
                    answers[result.request].append(getattr(result, result.WhichOneof("outcome")))
            yield from ((*sent, found) for sent, found in zip(batch, answers, strict=True) if found)

    def _batches(
        self, jobs: Iterable[Job], request_for: Callable[[Job], Message | None]
    ) -> Iterator[list[tuple[Job, Message]]]:
        batch: list[tuple[Job, Message]] = []
        size = 0
        for job in jobs:
            with self.reporting():
                if request := request_for(job):
                    batch.append((job, request))
                    size += request.ByteSize()
            if len(batch) >= self._size or size >= MOST_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch
