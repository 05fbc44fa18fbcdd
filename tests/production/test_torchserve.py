import json
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import numpy as np
import psutil
import pytest
import torch
from servers import Server, TorchServe, environment, eventually, free_port
from sounds import CHORUS, VERSE, encoded, played

from ritornello.api import Code, File, Ritornello, RitornelloError
from ritornello.runtime.settings import Settings
from ritornello.segmentation import methods
from ritornello.segmentation.readers import chart_from_rows
from ritornello.segmentation.torchserve.client import TorchServeNetwork
from ritornello.segmentation.torchserve.handler import Predictor
from ritornello.v1.torchserve_pb2 import PredictionsRequest

CHORDS = ["C", "F", "G7", "Am", "Dm", "E7", "Bb"]


@pytest.fixture(scope="module")
def archives(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    for method in ("default", "pitchclass2vec", "recogniser", "recordings"):
        assert cli("torchserve", "pack", "--method", method, cwd=folder).returncode == 0
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def torchserve(archives):
    with TorchServe(*archives).ready().ready("pitchclass2vec") as running:
        yield running


@pytest.fixture
def hosted(torchserve, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("RITORNELLO_TORCHSERVE_ADDRESS", torchserve.address)
        patch.setenv("RITORNELLO_TORCHSERVE_METHODS", "default,pitchclass2vec,recogniser,recordings")
        return Ritornello()


def song(phrases, seed=0):
    draw = random.Random(seed)
    parts = [draw.choices(CHORDS, k=8) for _ in range(3)]
    return [chord for _ in range(phrases) for chord in draw.choice(parts)]


def same_sections(ours, theirs):
    assert [(s.start, s.end, s.label, s.letter) for s in ours.sections] == [
        (s.start, s.end, s.label, s.letter) for s in theirs.sections
    ]
    assert [s.confidence for s in ours.sections] == pytest.approx([s.confidence for s in theirs.sections], abs=0.002)


@pytest.mark.parametrize("method", ["default", "pitchclass2vec"])
def test_unequal_songs_in_a_batch_are_each_answered_as_if_alone(hosted, method):
    songs, local = [song(phrases, phrases) for phrases in (14, 1, 6, 200, 9)], Ritornello()
    with ThreadPoolExecutor() as threads:
        at_once = list(threads.map(lambda chords: hosted.segment(chords[1:], method=method), songs))
    for chords, batched, beside in zip(songs, hosted.segment_all(songs, method=method), at_once, strict=True):
        same_sections(batched, local.segment(chords, method=method))
        same_sections(beside, local.segment(chords[1:], method=method))


def test_the_networks_that_hear_a_recording_run_there_too(hosted):
    recording = File(content=encoded(played(" ".join([VERSE, CHORUS] * 2))))
    ours, theirs = eventually(lambda: hosted.segment(recording)), Ritornello().segment(recording)
    same_sections(ours, theirs)
    assert ours.chords == theirs.chords


def test_sections_equal_the_in_process_ones_on_every_test_song(hosted, shared_data):
    rows = [json.loads(line) for path in (shared_data / "songs").iterdir() for line in path.read_bytes().splitlines()]
    songs = [list(map(tuple, row["chords"])) for row in rows if row["split"] == "test"]
    assert len(songs) > 300
    for ours, theirs in zip(hosted.segment_all(songs), Ritornello().segment_all(songs), strict=True):
        same_sections(ours, theirs)


def test_one_bad_song_fails_only_itself():
    class Recorder:
        def predict(self, songs):
            self.songs = songs
            return predictor.predict(songs)

    predictor, recorder = Predictor(methods.SHIPPED / "default", torch.device("cpu")), Recorder()
    methods.load("default", network=recorder).segment([chart_from_rows([(0, 0, chord) for chord in song(4)])])
    good = recorder.songs[0]
    outputs = predictor.predict([good * np.nan, good[:, :5], good, good[:0], "text", good[0]])
    assert [isinstance(output, str) for output in outputs] == [True, True, False, True, True, True]
    np.testing.assert_allclose(outputs[2], predictor.predict([good])[0], atol=1e-4)


def test_another_model_under_the_same_name_is_refused(torchserve, tmp_path):
    (tmp_path / "default").symlink_to(methods.SHIPPED / "pitchclass2vec")
    network = TorchServeNetwork("default", Settings(torchserve_address=torchserve.address, models=tmp_path))
    with pytest.raises(RitornelloError, match="another model"):
        network.predict([np.zeros((4, 10), np.float32)])


def test_models_cannot_be_managed(torchserve):
    processes = psutil.Process(torchserve.process.pid).children(recursive=True)
    sockets = [each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"]
    (management,) = [each for each in sockets if f"127.0.0.1:{each.port}" != torchserve.address]
    assert management.ip.endswith("127.0.0.1")
    with grpc.insecure_channel(f"127.0.0.1:{management.port}") as channel:
        for call in ("RegisterModel", "UnregisterModel"):
            method = channel.unary_unary(f"/org.pytorch.serve.grpc.management.ManagementAPIsService/{call}")
            with pytest.raises(grpc.RpcError, match="Model API disabled"):
                method(PredictionsRequest(model_name="default").SerializeToString(), timeout=30)


def test_a_truncated_archive_is_not_ready(archives, tmp_path):
    (tmp_path / "cut.mar").write_bytes(archives[0].read_bytes()[:100_000])
    with TorchServe(tmp_path / "cut.mar") as broken, Server(torchserve_address=broken.address) as server:
        eventually(lambda: "TorchServe" in httpx.get(f"{server.http}/readyz").text and broken.log)
        assert httpx.get(f"{server.http}/readyz").status_code == 503
        for address in (server.http, f"grpc://{server.grpc}"):
            with pytest.raises(RitornelloError) as raised:
                Ritornello(address).segment(CHORDS)
            assert raised.value.code == Code.UNAVAILABLE


def test_the_gpu_setting_stops_a_machine_without_one(cli):
    run = cli(
        "torchserve", "start", env=environment(require_gpu="true", port=free_port()) | {"CUDA_VISIBLE_DEVICES": ""}
    )
    assert (run.returncode, "RITORNELLO_REQUIRE_GPU" in run.stderr) == (2, True)


def test_check_and_sigterm(cli):
    with TorchServe().ready() as running:
        assert cli("torchserve", "check", running.address, "--timeout", 60).stdout == "ready\n"
        children = psutil.Process(running.process.pid).children(recursive=True)
        running.process.send_signal(signal.SIGTERM)
        assert running.process.wait(60) == 0
        eventually(lambda: not any(child.is_running() and child.status() != "zombie" for child in children), 30)
        assert cli("torchserve", "check", running.address).returncode == 1


def test_a_device_may_be_named_by_its_uuid(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6")
    with TorchServe().ready() as started:
        assert started.process.poll() is None


def test_the_log_says_why_a_worker_cannot_use_its_device(monkeypatch, tmp_path):
    claim = "import sys\nif 'worker' in ''.join(sys.orig_argv):\n import torch; torch.cuda.is_available = lambda: True"
    (tmp_path / "sitecustomize.py").write_text(claim)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    with TorchServe() as started:
        assert eventually(lambda: "compute capability 7.5" in started.log, 60)
