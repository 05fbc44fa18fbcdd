"""One server answers calls that come together in several processes, and they behave as one."""

import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest
from servers import eventually, serving

from ritornello.api import File, Ritornello, to_dict
from ritornello.segmentation.methods import SHIPPED

SONGS = [" ".join(["C G Am F"] * count + ["Dm Em F G"] * 4) for count in range(4, 20)]


@pytest.fixture
def server():
    with serving(processes=2, cache_mb=0) as running:
        yield running


def helpers(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in str(child.as_dict(["cmdline"]))]


def busy_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def together(server, texts):
    with httpx.Client(base_url=server.http, timeout=60) as client, ThreadPoolExecutor(4) as callers:
        return list(callers.map(lambda text: client.post("/v1/segment", json={"file": {"text": text}}), texts))


def resting(processes):
    before = busy_seconds(processes)
    time.sleep(0.5)
    return busy_seconds(processes) == before


def warmed(server):
    eventually(lambda: together(server, SONGS) and len(helpers(server)) == 2 and resting(helpers(server)))
    return helpers(server)


def test_calls_that_come_alone_start_no_helper(server):
    for text in SONGS:
        together(server, [text])
    assert not helpers(server)


def test_helpers_give_the_same_answers_and_errors(server):
    started = warmed(server)
    before, local = busy_seconds(started), Ritornello()
    answers = together(server, [*SONGS, "no music here at all"] * 4)
    assert busy_seconds(started) > before
    expected = [to_dict(local.segment(File(text=text))) for text in SONGS]
    assert [each.json() for each in answers if each.is_success] == expected * 4
    assert [each.json()["code"] for each in answers if not each.is_success] == ["invalid_input"] * 4


def test_a_helper_stops_when_its_caller_leaves(server):
    started = warmed(server)
    before = busy_seconds(started)

    def leave(_):
        with pytest.raises(httpx.TimeoutException):
            httpx.post(f"{server.http}/v1/align", json=request, timeout=1.5)

    request = {"sources": [{"text": f"The horns play bar {at} softly. " * 1200} for at in range(3)]}
    with ThreadPoolExecutor() as callers:
        list(callers.map(leave, range(2)))
    assert busy_seconds(started) > before
    assert eventually(lambda: resting(started), 3)


def test_a_helper_that_dies_is_replaced(server):
    for helper in (killed := warmed(server)):
        helper.kill()
    # A process shows as a zombie before its other threads have gone, and only then can its parent tell.
    eventually(lambda: all(each.status() == psutil.STATUS_ZOMBIE and each.num_threads() == 1 for each in killed))
    assert {each.status_code for each in together(server, SONGS)} == {200}
    assert not set(warmed(server)) & set(killed)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_helpers_end_with_the_server(server, number):
    started = warmed(server)
    server.process.send_signal(number)
    assert server.process.wait(30) == (0 if number == signal.SIGTERM else -number)
    assert eventually(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in started))


def test_a_helper_that_dies_as_it_starts_is_replaced(server):
    (first, *_) = eventually(lambda: together(server, SONGS[:4]) and helpers(server))
    first.kill()
    assert first not in warmed(server)


def test_no_helper_loads_a_model_that_the_server_does_not_have(tmp_path):
    shutil.copytree(SHIPPED / "default", tmp_path / "default")
    with serving(processes=2, cache_mb=0, models=tmp_path) as server:
        before = [together(server, [text])[0].json() for text in SONGS]
        shutil.rmtree(tmp_path / "default")
        shutil.copytree(Path(__file__).parents[1] / "stored/0.1.0/models/default", tmp_path / "default")
        assert [each.json() for each in together(server, SONGS)] == before
        assert not helpers(server)
