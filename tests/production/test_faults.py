"""Five processes under a bounded load, each killed, frozen and restarted in turn."""

import contextlib
import itertools
import json
import random
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from servers import Redis, Server, TorchServe, eventually

from ritornello.api import File, Ritornello, to_dict

DEADLINE, SLACK, MOST_CALLS = 2, 8, 5000
INSTRUMENTS = ["horns", "oboes", "flutes", "violins", "cellos", "trumpets"]
AFFECTED = {
    "redis": set(),
    "torchserve": {"segment"},
    "segmentation": {"segment"},
    "alignment": {"align"},
    "gateway": {"segment", "align"},
}


@pytest.fixture(scope="module")
def system():
    with contextlib.ExitStack() as stack:
        redis, torchserve = stack.enter_context(Redis()), stack.enter_context(TorchServe())
        shared = {"redis_url": redis.url, "cache_mb": 0}
        segmentation = stack.enter_context(Server("segmentation", torchserve_address=torchserve.address, **shared))
        alignment = stack.enter_context(Server("alignment", **shared))
        addresses = {"segmentation_address": segmentation.grpc, "alignment_address": alignment.grpc}
        gateway = stack.enter_context(Server("gateway", **addresses)).ready()
        yield dict(zip(AFFECTED, [redis, torchserve, segmentation, alignment, gateway], strict=True))


class Load:
    """A client for each job, which compares every answer with the one worked out in this process."""

    numbers = itertools.count()

    def __init__(self, url):
        self.url, self.local, self.stopping = url, Ritornello(), threading.Event()
        self.outcomes = Counter()

    def run(self, job):
        with httpx.Client(base_url=self.url, headers={"x-timeout": str(DEADLINE)}, timeout=DEADLINE + SLACK) as client:
            for _ in range(MOST_CALLS):
                request, expected = getattr(self, job)(next(self.numbers))
                try:
                    response = client.post(f"/v1/{job}", json=request)
                except httpx.TransportError as error:
                    self.outcomes[job, type(error).__name__] += 1
                else:
                    assert response.status_code in (200, 503, 504), response.text
                    assert not response.is_success or essence(response.json()) == essence(to_dict(expected))
                    self.outcomes[job, "right" if response.is_success else "refused"] += 1
                if self.stopping.wait(0.05):
                    return

    def segment(self, number):
        text = " ".join(random.Random(number).choices(["C", "F", "G7", "Am", "Dm"], k=12) * 3)
        return {"file": {"text": text}}, self.local.segment(File(text=text))

    def align(self, number):
        instrument = INSTRUMENTS[number % len(INSTRUMENTS)]
        texts = [f"The {instrument} give out the theme in bar {number}. A coda ends it.", f"The {instrument} begin."]
        return {"sources": [{"text": text} for text in texts]}, self.local.align(File(text=text) for text in texts)

    def sees(self, outcome, jobs):
        before = self.outcomes.copy()
        eventually(lambda: all(self.outcomes[job, outcome] > before[job, outcome] for job in jobs))


def essence(answer):
    """TorchServe's confidences may differ from ONNX Runtime's in the last digit."""
    return answer | {"sections": [section | {"confidence": 0} for section in answer.get("sections", [])]}


@pytest.mark.parametrize("victim", AFFECTED)
def test_a_fault_gives_no_wrong_answer_and_heals(system, victim):
    process, jobs, load = system[victim], AFFECTED["gateway"], Load(system["gateway"].http)
    others = {name: other.process.pid for name, other in system.items() if name != victim}

    def endure(outcome):
        load.sees(outcome, AFFECTED[victim])
        load.sees("right", jobs - AFFECTED[victim])

    with ThreadPoolExecutor() as threads:
        clients = [threads.submit(load.run, job) for job in jobs]
        try:
            load.sees("right", jobs)
            process.signal(signal.SIGSTOP)
            endure("ReadTimeout" if victim == "gateway" else "refused")
            process.signal(signal.SIGCONT)
            load.sees("right", jobs)
            process.kill()
            endure("ConnectError" if victim == "gateway" else "refused")
            process.start()
            load.sees("right", jobs)
        finally:
            load.stopping.set()
            for client in clients:
                client.result()
    assert victim == "gateway" or {outcome for _, outcome in load.outcomes} <= {"right", "refused"}
    assert {name: system[name].process.pid for name in others if system[name].process.poll() is None} == others
    eventually(lambda: httpx.get(f"{load.url}/readyz").is_success)


def calls_logged(process, request_id):
    entries = [json.loads(line) for line in process.log.splitlines() if request_id in line]
    return [(entry["operation"], entry["code"]) for entry in entries]


def test_the_request_id_the_deadline_and_a_cancellation_go_all_the_way_down(system):
    url, torchserve = f"{system['gateway'].http}/v1/segment", system["torchserve"]
    torchserve.signal(signal.SIGSTOP)
    try:
        song = {"file": {"text": "D Em A7 " * 7}}
        with pytest.raises(httpx.ReadTimeout):
            httpx.post(url, json=song, headers={"x-request-id": "left-early"}, timeout=0.5)
        assert eventually(lambda: calls_logged(system["segmentation"], "left-early"), 30) == [("segment", "cancelled")]
        late = httpx.post(url, json=song, headers={"x-request-id": "ran-out", "x-timeout": "0.5"}, timeout=30)
        assert late.status_code == 504
        assert eventually(lambda: calls_logged(system["segmentation"], "ran-out"), 30)[0][1] != "ok"
    finally:
        torchserve.signal(signal.SIGCONT)


def test_with_one_service_down_the_guide_has_the_other_half(system, examples):
    url = system["gateway"].http
    eventually(lambda: httpx.get(f"{url}/readyz").is_success)
    system["alignment"].kill()
    guide = Ritornello(url).guide([examples / "song/review.md"], examples / "song/chords.txt")
    assert guide.movements[0].segmentation.sections
    assert "alignment service" in str(guide)
    eventually(lambda: httpx.get(f"{url}/readyz").status_code == 503)
    assert httpx.get(f"{url}/readyz?need=any").is_success
