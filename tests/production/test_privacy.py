"""Nothing leaves the machine, and nothing stays on it for longer than it should."""

import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache
from needs import lacking, program
from servers import RITORNELLO, environment

from ritornello.api import Ritornello

REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ENCODER = "Xenova/all-MiniLM-L6-v2"
PYTHON = (
    "from ritornello.api import *; r = Ritornello(); r.guide('song/review.md', 'song/chords.txt'); r.embed_text(['a'])"
)
USES = {
    "commands": f"{RITORNELLO} demo && {RITORNELLO} guide song && {RITORNELLO} collect 'Mozart K. 545' k545",
    "python": f'{sys.executable} -c "{PYTHON}"',
    "servers": f"""{RITORNELLO} serve & until {RITORNELLO} health http://127.0.0.1:8080; do sleep 1; done
        {RITORNELLO} guide song --server grpc://127.0.0.1:8081 && sleep 3 && kill $! && wait""",
}


@pytest.fixture(scope="module")
def isolated(examples):
    """Runs a script in a network of its own, and gives the number of packets that found no route or no listener."""
    if subprocess.run([program("unshare"), "-rn", program("ip"), "link", "set", "lo", "up"]).returncode:
        lacking("network namespaces are not allowed here")
    Ritornello().embed_text(["Downloads the encoder."])
    encoder = Path(try_to_load_from_cache(ENCODER, "tokenizer.json", revision=REVISION)).parent

    def run(script, home):
        variables = {"PATH": os.environ["PATH"], "HOME": home, "RITORNELLO_ENCODER": encoder}
        variables |= {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
        command = ["unshare", "-rn", "sh", "-ec", f"ip link set lo up; ({script}) >&2; cat /proc/net/snmp"]
        done = subprocess.run(command, env=variables, cwd=examples, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stderr
        lines = [line.split() for line in done.stdout.splitlines()]
        counts = {
            name: count for pair in zip(lines[::2], lines[1::2], strict=True) for name, count in zip(*pair, strict=True)
        }
        return int(counts["OutNoRoutes"]) + int(counts["NoPorts"])

    return run


def test_the_counters_see_a_packet(isolated, tmp_path):
    send = "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', 9))"
    assert isolated(f'{sys.executable} -c "{send}"', tmp_path) == 1


@pytest.mark.parametrize("script", USES.values(), ids=USES)
def test_nothing_is_sent_and_only_our_cache_is_written(isolated, tmp_path, script):
    assert isolated(script, tmp_path) == 0
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} <= {tmp_path / ".cache/ritornello"}


def test_the_download_asks_for_the_pinned_revision_and_tells_nothing(cli, tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(f"{self.path} {self.headers}".lower())
            self.send_error(404)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever).start()
        variables = {
            "HF_HOME": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_TOKEN": "hf_mine",
        }
        cli("embed", "sentences", "A tune.", env=os.environ | variables)
        hub.shutdown()
    assert asked
    assert all(REVISION in request and "hf_mine" not in request and "torch" not in request for request in asked)


def test_expired_text_is_gone_from_the_disk_after_a_later_run(cli, tmp_path):
    def on_disk():
        return any(b"zebra" in path.read_bytes() for path in tmp_path.iterdir())

    settings = environment(cache_folder=tmp_path, cache_seconds=1)
    cli("align", "-", input="The zebra theme opens it. " * 500, env=settings)
    assert on_disk()
    time.sleep(1.1)
    cli("segment", "-", input="C G Am F", env=settings)
    assert not on_disk()
