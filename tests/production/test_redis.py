import contextlib
import signal
import socket
import threading
import time

import pytest
import redis
import trustme
from servers import Redis, eventually

from ritornello.api import File, Ritornello
from ritornello.runtime.cache import LOOKUPS
from ritornello.runtime.stores import redis as store

SOURCES = [
    File(text="The horns give out the first theme. A coda ends it."),
    File(text="Horns open. The coda is short."),
]


def everything(ritornello):
    return [
        ritornello.segment(["C", "G", "Am", "F"] * 8),
        ritornello.align(SOURCES),
        list(ritornello.embed_chords(["Am7"], nearest=2)),
        list(ritornello.embed_text(["horn"], kind="word", nearest=2)),
        list(ritornello.embed_text(["The oboe sings."])),
    ]


@pytest.fixture(scope="module")
def uncached():
    return everything(Ritornello())


def from_redis():
    return {kind: count for (kind, result), count in LOOKUPS.items() if result == "redis"}


def kinds_in(client):
    return {key.split(b":")[1].decode() for key in client.scan_iter()}


def test_a_second_replica_gains_and_rubbish_changes_nothing(monkeypatch, uncached):
    kinds = {"sections", "alignment", "chord", "word", "sentence"}
    with Redis("--requirepass", "secret") as server:
        url = server.url.replace("//", "//:secret@")
        monkeypatch.setenv("RITORNELLO_REDIS_URL", url)
        client = redis.Redis.from_url(url)
        eventually(lambda: everything(Ritornello()) == uncached and kinds_in(client) >= kinds)
        assert all(client.ttl(key) > 0 for key in client.scan_iter())
        eventually(lambda: everything(Ritornello()) == uncached and from_redis().keys() >= kinds)

        keys = list(client.scan_iter())
        client.mset(dict(zip(keys, client.mget(keys[1:] + keys[:1]), strict=True)))
        assert everything(Ritornello()) == uncached
        client.mset(dict.fromkeys(keys, b"rubbish"))
        client.delete(keys[0])
        client.lpush(keys[0], b"a list")
        assert everything(Ritornello()) == uncached


@pytest.mark.parametrize("options", [("--maxmemory", "1"), ("--requirepass", "another")], ids=["full", "locked"])
def test_a_redis_that_refuses_changes_nothing(monkeypatch, uncached, options):
    with Redis(*options) as server:
        monkeypatch.setenv("RITORNELLO_REDIS_URL", server.url)
        assert everything(Ritornello()) == uncached


def test_tls(tmp_path):
    authority, ca, pair = trustme.CA(), tmp_path / "ca.pem", tmp_path / "pair.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
    tls = ["--tls-cert-file", pair, "--tls-key-file", pair, "--tls-auth-clients", "no"]
    with Redis("--port", 0, "--tls-port", "PORT", *tls) as server:
        shared = store.Redis(f"rediss://127.0.0.1:{server.port}?ssl_ca_certs={ca}", 60)
        assert eventually(lambda: shared.write({b"key": b"value"}) or shared.read([b"key"]) == [b"value"])


def test_a_frozen_redis_is_waited_for_once_and_used_again_when_it_thaws():
    with Redis() as server:
        shared, client = store.Redis(server.url, 60), redis.Redis.from_url(server.url)
        eventually(lambda: shared.write({b"key": b"value"}) or shared.read([b"key"]) == [b"value"])
        client.config_resetstat()
        server.signal(signal.SIGSTOP)
        assert [shared.read([b"key"]) for _ in range(200)] == [[None]] * 200
        server.signal(signal.SIGCONT)
        eventually(lambda: shared.read([b"key"]) == [b"value"])
        stats = client.info("stats")
        assert stats["keyspace_hits"] < 10


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"+" + b"trickle" * 1000])
def test_a_server_that_never_gives_an_answer(monkeypatch, uncached, reply):
    def trickle(listener):
        with contextlib.suppress(OSError), listener.accept()[0] as connection:
            for byte in reply:
                connection.send(bytes([byte]))
                time.sleep(0.001 if len(reply) < 100 else 0.05)
            connection.recv(1 << 16)
            connection.recv(1 << 16)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, args=[listener], daemon=True).start()
        monkeypatch.setenv("RITORNELLO_REDIS_URL", f"redis://127.0.0.1:{listener.getsockname()[1]}")
        assert everything(Ritornello()) == uncached
