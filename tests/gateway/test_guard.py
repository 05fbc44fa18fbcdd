import signal
import ssl
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
import trustme
from servers import Server, environment, eventually, free_port, serving, slow_link

from ritornello.api import Code, Ritornello, RitornelloError
from ritornello.v1 import gateway_pb2_grpc, segmentation_pb2

KEY, OTHER_KEY = "a-key-for-the-tests", "another-key-for-the-tests"
CHORDS = ["C", "G", "Am", "F"]


def code_of(call):
    try:
        call()
    except RitornelloError as error:
        return error.code
    return None


def test_beyond_loopback_the_gateway_needs_keys(cli):
    run = cli("serve", "--host", "0.0.0.0", "--port", free_port())
    assert run.returncode == 2
    assert "RITORNELLO_API_KEYS" in run.stderr


@pytest.mark.parametrize(("role", "offset"), [("all", 0), ("all", -1), ("segmentation", 1)])
def test_a_port_in_use_is_named(cli, server, role, offset):
    run = cli(
        "serve", role, "--port", free_port() if offset < 0 else server.port + offset, "--grpc-port", server.port + 1
    )
    assert run.returncode == 1
    assert f"port {server.port + abs(offset)} " in run.stderr


def test_keys_and_rate():
    with serving(api_keys=f"{KEY}, {OTHER_KEY}", rate=0.01) as server:
        for address, key in [(server.http, KEY), (server.grpc, OTHER_KEY)]:
            keys = [None, "wrong", key, key]
            codes = [code_of(lambda: Ritornello(address, api_key=key).segment(CHORDS)) for key in keys]  # noqa: B023
            assert codes == [Code.UNAUTHENTICATED, Code.UNAUTHENTICATED, None, Code.OVERLOADED]
        statuses = [httpx.get(server.http + path).status_code for path in ("/readyz", "/", "/metrics")]
        assert statuses == [200, 200, 401]
        assert KEY not in server.log


def test_tls(cli, tmp_path, examples):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    paths = {name: tmp_path / name for name in ("tls_ca", "tls_certificate", "tls_key")}
    authority.cert_pem.write_to_path(paths["tls_ca"])
    certificate.cert_chain_pems[0].write_to_path(paths["tls_certificate"])
    certificate.private_key_pem.write_to_path(paths["tls_key"])
    with Server("segmentation", **paths) as service, Server(segmentation_address=service.grpc, **paths) as gateway:
        url, trust = f"https://127.0.0.1:{gateway.port}", ssl.create_default_context(cafile=paths["tls_ca"])
        gateway.until(lambda: httpx.get(f"{url}/readyz", verify=trust).is_success)
        for address in (url, f"grpcs://{gateway.grpc}"):
            command = ["segment", examples / "song/chords.txt", "--server", address]
            assert "chorus" in cli(*command, env=environment(tls_ca=paths["tls_ca"])).stdout
            assert cli(*command).returncode == 1


def test_a_slow_reader_has_its_whole_answer_from_a_server_that_stops():
    with serving() as server, slow_link(server.port + 1) as address, grpc.insecure_channel(address) as channel:
        request = segmentation_pb2.SegmentRequest(file={"text": " ".join(CHORDS * 9000)})
        call = gateway_pb2_grpc.GatewayServiceStub(channel).Segment.future(request)
        eventually(lambda: "ritornello_calls_admitted 1.0" in httpx.get(f"{server.http}/metrics").text or call.done())
        server.signal(signal.SIGTERM)
        assert len(call.result().chords) == 36000
        assert server.process.wait(60) == 0


def test_a_slow_reader_has_its_whole_answer_on_an_aged_connection():
    with serving(connection_seconds=0.5) as server, slow_link(server.port + 1) as address:
        assert len(Ritornello(address).segment(CHORDS * 9000).chords) == 36000


def test_sigterm_lets_calls_finish():
    with serving(drain_seconds=1) as server, ThreadPoolExecutor() as threads:
        calls = [
            threads.submit(Ritornello(at).segment, CHORDS * count)
            for at, count in [(server.http, 9000), (server.grpc, 9001)]
        ]
        eventually(
            lambda: "ritornello_calls_admitted 2.0" in httpx.get(f"{server.http}/metrics").text or calls[0].done()
        )
        server.signal(signal.SIGTERM)
        assert eventually(lambda: "draining" in httpx.get(f"{server.http}/readyz").text)
        assert [len(call.result().chords) for call in calls] == [36000, 36004]
        assert server.process.wait(60) == 0
