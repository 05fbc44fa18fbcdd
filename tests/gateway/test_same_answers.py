"""The command line, the Python API, gRPC and HTTP give the same answer."""

import base64
import json
import subprocess
import sys

import grpc
import httpx
import pytest
from google.protobuf import json_format
from needs import program

from ritornello.api import Ritornello, export, to_dict
from ritornello.v1.alignment_pb2 import AlignRequest
from ritornello.v1.common_pb2 import File
from ritornello.v1.gateway_pb2_grpc import GatewayServiceStub
from ritornello.v1.segmentation_pb2 import SegmentRequest


@pytest.fixture(scope="module")
def stub(server):
    with grpc.insecure_channel(server.grpc) as channel:
        yield GatewayServiceStub(channel)


def file(path):
    return File(name=str(path), content=path.read_bytes())


def as_json(path):
    return {"name": str(path), "content": base64.b64encode(path.read_bytes()).decode()}


def post(server, path, **options):
    return httpx.post(server.http + path, timeout=120, **options).raise_for_status().json()


def by_protobuf(message):
    return json_format.MessageToDict(message, True, preserving_proto_field_name=True)


@pytest.mark.parametrize(("example", "style"), [("song", "song"), ("k545", "classical")])
def test_segment(cli, server, stub, examples, example, style):
    path = examples / example / "chords.txt"
    command = ["segment", path, "--style", style, "--roman", "--format", "json"]
    local = json.loads(cli(*command).stdout)
    assert len(local["sections"]) > 2
    assert local["sections"][0]["start"] == 0
    others = [
        to_dict(Ritornello().segment(path, style=style, roman=True)),
        by_protobuf(stub.Segment(SegmentRequest(file=file(path), style=style, roman=True))),
        post(server, "/v1/segment", json={"file": as_json(path), "style": style, "roman": True}),
        post(server, "/v1/segment?roman=true", files={"file": (str(path), path.read_bytes())}, data={"style": style}),
        json.loads(cli(*command, "--server", server.http).stdout),
        json.loads(cli(*command, "--server", server.grpc).stdout),
    ]
    assert others == [local] * len(others)


@pytest.mark.parametrize("method", ["", "w2dd-pe"])
def test_align(cli, server, stub, examples, method):
    paths = sorted((examples / "k545").glob("*.md"))
    command = ["align", *paths, "--format", "json", *(["--method", method] if method else [])]
    local = json.loads(cli(*command).stdout)
    assert len(local["links"]) > 10
    uploads = [("file", (str(path), path.read_bytes())) for path in paths]
    others = [
        to_dict(Ritornello().align(paths, method=method)),
        by_protobuf(stub.Align(AlignRequest(sources=map(file, paths), method=method))),
        post(server, "/v1/align", json={"sources": list(map(as_json, paths)), "method": method}),
        post(server, "/v1/align", files=uploads, data={"method": method}),
        json.loads(cli(*command, "--server", server.http.removeprefix("http://")).stdout),
    ]
    assert others == [local] * len(others)


def test_the_rest_of_the_api_is_the_same_through_a_server(server, examples):
    def everything(ritornello):
        notes = sorted((examples / "k545").glob("*.md"))
        guide = ritornello.guide(notes, examples / "k545/chords.txt")
        return [
            export(guide, "html"),
            ritornello.collect("Mozart Piano Sonata K. 545", notes),
            list(ritornello.embed_chords(["Am7"], nearest=3)),
            list(ritornello.embed_text(["The horn calls."])),
            list(ritornello.expressions()),
            list(map(str, ritornello.segment_all([["C", "G"], "missing.lab", [(0, 2, "C"), (2, 4, "F")], ["?"]]))),
        ]

    local = everything(Ritornello())
    assert all(local)
    assert ["no such file" in outcome for outcome in local[-1]] == [False, True, False, False]
    assert everything(Ritornello(server.http)) == everything(Ritornello(f"grpc://{server.grpc}")) == local


def test_the_example_client(server, examples):
    paths = [examples / "song/chords.txt", examples / "song/review.md"]
    command = [sys.executable, examples / "grpc_client.py", server.grpc, *paths]
    song, prose = subprocess.check_output(command, text=True).splitlines()
    assert "chorus" in song
    assert "no chords" in prose


def test_grpcurl_finds_the_calls_by_reflection(server):
    request = json.dumps({"chords": [{"label": "Bb/D"}]})
    command = [program("grpcurl"), "-plaintext", "-d", request, server.grpc, "ritornello.v1.GatewayService/Segment"]
    assert json.loads(subprocess.check_output(command))["chords"][0]["label"] == "Bb:maj/3"
