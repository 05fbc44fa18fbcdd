import http.client
import json
import subprocess
import sys
from pathlib import Path

import httpx
import openapi_spec_validator
import pytest
from servers import eventually

from ritornello.gateway.paths import PATHS
from ritornello.runtime import limits

SONG = "C G Am F " * 16


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.http, timeout=120) as client:
        yield client


def problem(response, status, code):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert (response.json()["status"], response.json()["code"]) == (status, code)
    return response.json()


def test_bad_input_is_a_problem_document_with_its_place(client):
    document = problem(client.post("/v1/segment", files={"file": ("empty.lab", b"")}), 422, "invalid_input")
    assert document["place"]["file"] == "empty.lab"


@pytest.mark.parametrize(
    "options",
    [
        {"content": b"C G Am F"},
        {"content": b"\xff\xfe"},
        {"content": b"[" * 100_000},
        {"json": ["C"]},
        {"json": {"chord": []}},
        {"json": {"chords": "C"}},
        {"json": {"file": {"text": SONG}, "style": "jazz"}},
        {"json": {"file": {"text": SONG}}, "params": {"format": "wav"}},
        {"json": {"file": {"text": SONG}}, "headers": {"x-timeout": "soon"}},
        {"files": {"song": ("a", SONG)}},
        {"files": {"style": ("a", SONG)}},
        {"files": [("file", ("a", SONG)), ("file", ("b", SONG))]},
        {"content": b"--x", "headers": {"content-type": "multipart/form-data"}},
        {"content": b"\xff", "headers": {"content-type": "application/x-protobuf"}},
    ],
)
def test_a_malformed_request_is_refused(client, options):
    problem(client.post("/v1/segment", **options), 400, "invalid_option")


def test_unknown_routes_and_methods(client):
    problem(client.get("/v1/nothing"), 404, "not_found")
    problem(client.get("/v1/segment"), 405, "not_found")


def test_a_name_is_never_opened(client, examples):
    problem(
        client.post("/v1/segment", json={"file": {"name": str(examples / "song/chords.txt")}}), 422, "invalid_input"
    )


def test_a_batch_answers_each_upload(client):
    uploads = [("file", ("a", SONG)), ("file", ("b", b"\0\1\2")), ("file", ("a", "D A"))]
    results = client.post("/v1/segment/batch", files=uploads, data={"roman": "true"}).json()["results"]
    assert [result["request"] for result in results] == [0, 1, 2]
    assert results[1]["error"]["place"]["file"] == "b"
    assert [results[index]["segmentation"]["chords"][0]["typed"] for index in (0, 2)] == ["C", "D"]
    assert "roman" in results[2]["segmentation"]["chords"][0]


def test_one_answer_for_a_collection_says_that_there_are_more(client):
    tunes = 'X:1\nT:One\nK:C\n"C"C8|"G"G8|\n\nX:2\nT:Two\nK:D\n"D"D8|"A"A8|\n'
    first = client.post("/v1/segment", json={"file": {"text": tunes}}).json()
    assert (first["title"], first["warnings"][-1]["code"]) == ("One", "more_pieces")
    assert client.post("/v1/segment", json={"file": {"text": tunes}, "piece": 2}).json()["title"] == "Two"


def test_answers_are_compressed_and_come_in_other_formats(client):
    assert client.post("/v1/segment", json={"file": {"text": SONG}}).headers["content-encoding"] == "gzip"
    assert client.post("/v1/segment?format=png", json={"file": {"text": SONG}}).content.startswith(b"\x89PNG")


def test_too_many_bytes_are_refused_before_they_are_sent(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("POST", "/v1/align", headers={"content-length": str(limits.REQUEST_BYTES.most + 1)})
    response = connection.getresponse()
    assert response.status == 413
    assert f"{limits.REQUEST_BYTES.most:,} bytes" in json.load(response)["detail"]
    connection.close()


def test_a_body_of_unstated_length_is_limited_too(client):
    endless = (b" " * limits.MB for _ in range(limits.REQUEST_BYTES.most // limits.MB + 1))
    problem(client.post("/v1/align", content=endless), 413, "too_large")


def test_too_many_chords_name_the_limit(client):
    response = client.post("/v1/segment", json={"file": {"text": "C G " * limits.CHORDS.most}})
    assert f"{limits.CHORDS.most:,} chords" in problem(response, 413, "too_large")["detail"]


def test_a_deadline_ends_the_call(client):
    response = client.post("/v1/segment", json={"file": {"text": SONG * 700}}, headers={"x-timeout": "0.01"})
    problem(response, 504, "deadline_exceeded")


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"host": "rebound.example", "origin": "http://rebound.example", "sec-fetch-site": "same-origin"},
    ],
)
def test_other_sites_pages_are_refused(client, headers):
    problem(client.post("/v1/segment", files={"file": ("a", SONG)}, headers=headers), 403, "forbidden")


def test_our_own_page_is_served(client, server):
    assert client.post("/v1/segment", files={"file": ("a", SONG)}, headers={"origin": server.http}).is_success


def test_logs_have_the_request_id_and_no_user_text(client, server):
    upload = {"file": ("private-name.txt", "C G Hush7 F")}
    assert client.post("/v1/segment", files=upload, headers={"x-request-id": "r-42"}).headers["x-request-id"] == "r-42"
    client.post("/v1/segment", json={"Hush": 1}, headers={"x-request-id": "not an id: Hush"})
    line = eventually(lambda: next((line for line in server.log.splitlines() if '"r-42"' in line), None))
    assert json.loads(line).items() >= {"operation": "segment", "transport": "http", "code": "ok"}.items()
    assert "Hush" not in server.log
    assert "private-name" not in server.log


def test_metrics(client):
    for _ in range(2):
        client.post("/v1/segment/batch", files={"file": ("a", SONG)})
    metrics = client.get("/metrics").text
    assert 'ritornello_calls_total{code="ok",operation="segment_batch",transport="http"}' in metrics
    assert 'ritornello_cache_lookups_total{kind="sections",result="memory"}' in metrics
    assert "ritornello_call_seconds_bucket" in metrics
    assert 'ritornello_batch_size_count{operation="segment_batch"}' in metrics


def test_the_reference_needs_nothing_from_elsewhere(client):
    document = client.get("/openapi.json").json()
    openapi_spec_validator.validate(document)
    assert "Harte" in document["components"]["schemas"]["Chord"]["properties"]["label"]["description"]
    assert "//" not in client.get("/docs").text
    assert all(client.get(f"/docs/{name}").is_success for name in ("reference.js", "reference.css"))


def test_the_documents_examples_work(client):
    calls = {path: item["post"] for path, item in client.get("/openapi.json").json()["paths"].items() if "post" in item}
    bodies = {path: call["requestBody"]["content"]["application/json"]["example"] for path, call in calls.items()}
    assert {path: client.post(path, json=body).status_code for path, body in bodies.items()} == dict.fromkeys(
        PATHS.values(), 200
    )


def test_the_behaviour_matches_the_openapi_document(server, tmp_path):
    # A schema cannot say which texts are chords, and protobuf's JSON takes "1" for 1: neither is checked.
    unchecked = "positive_data_acceptance,negative_data_rejection"
    options = ["--max-examples=8", "--seed=1", "--phases=examples,coverage,fuzzing", "--suppress-health-check=all"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.http}/openapi.json", *options]
    run = subprocess.run([*command, f"--exclude-checks={unchecked}"], capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stdout[-6000:]


def test_a_form_that_would_give_nonsense_is_refused(client):
    forgotten = client.post("/v1/align", files=[("file", (None, "notes/a.md")), ("file", (None, "notes/b.md"))])
    assert "file=@" in problem(forgotten, 400, "invalid_option")["detail"]
    batch = client.post("/v1/align/batch", files=[("file", ("a.txt", "The horns begin."))] * 2)
    assert "as JSON" in problem(batch, 400, "invalid_option")["detail"]


def test_no_body_is_an_empty_request(client):
    assert client.post("/v1/methods").json() == client.post("/v1/methods", json={}).json()
    assert client.post("/v1/methods").json()["methods"]
