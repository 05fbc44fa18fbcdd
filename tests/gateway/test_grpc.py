import queue

import grpc
import pytest
from grpc_status import rpc_status

from ritornello.runtime import limits
from ritornello.v1.alignment_pb2 import AlignRequest
from ritornello.v1.collection_pb2 import CollectRequest
from ritornello.v1.common_pb2 import File, Problem
from ritornello.v1.gateway_pb2_grpc import GatewayServiceStub
from ritornello.v1.segmentation_pb2 import SegmentRequest


@pytest.fixture(scope="module")
def stub(server):
    with grpc.insecure_channel(server.grpc) as channel:
        yield GatewayServiceStub(channel)


def song(text):
    return SegmentRequest(file=File(name="song.txt", text=text))


def failure(call, request):
    with pytest.raises(grpc.RpcError) as raised:
        call(request)
    problem = Problem()
    assert rpc_status.from_call(raised.value).details[0].Unpack(problem)
    return raised.value.code(), problem


def test_an_error_has_typed_details(stub):
    code, problem = failure(stub.Segment, song("no music here"))
    assert (code, problem.code, problem.place.file) == (grpc.StatusCode.INVALID_ARGUMENT, "invalid_input", "song.txt")


def test_a_stream_answers_every_item_in_order(stub):
    texts = ["nothing" if index % 7 == 0 else "C G " * (index % 5 + 1) for index in range(300)]
    results = list(stub.SegmentStream(map(song, texts), timeout=120))
    assert [result.request for result in results] == list(range(300))
    assert [result.HasField("error") for result in results] == [text == "nothing" for text in texts]
    assert [len(result.segmentation.chords) for result in results[1:7]] == [4, 6, 8, 10, 2, 4]


def test_a_stream_answers_before_the_next_request_is_sent(stub):
    requests = queue.Queue()
    results = stub.AlignStream(iter(requests.get, None), timeout=120)
    for index, text in enumerate(["The horns give out the first theme.", ""]):
        requests.put(AlignRequest(sources=[File(text=text)] * 2, method="w2dd"))
        result = next(results)
        assert (result.request, result.WhichOneof("outcome")) == (index, "alignment" if text else "error")
    requests.put(None)
    assert list(results) == []


def test_a_document_of_five_megabytes_is_served(stub):
    paragraph = "The weather in the city was cold that winter, and the composer wrote to his sister.\n" * 8 + "\n"
    book = File(name="letters.txt", text=paragraph * (5 * limits.MB // len(paragraph) + 1))
    collection = stub.Collect(CollectRequest(work="Brahms Symphony No. 2", sources=[book]), timeout=120)
    assert (list(collection.passages), list(collection.errors)) == ([], [])


def test_a_request_over_the_limit_names_it(stub):
    code, problem = failure(stub.Align, AlignRequest(sources=[File(content=bytes(limits.REQUEST_BYTES.most))]))
    assert code == grpc.StatusCode.OUT_OF_RANGE
    assert f"{limits.REQUEST_BYTES.most:,} bytes" in problem.message


@pytest.mark.parametrize("name", ["a" * 7_000, "曲" * 20_000], ids=["long", "wide"])
def test_an_error_arrives_however_long_the_name_of_its_file(stub, name):
    code, problem = failure(stub.Segment, SegmentRequest(file=File(name=name, text="no music here")))
    assert (code, problem.place.file[:100]) == (grpc.StatusCode.INVALID_ARGUMENT, name[:100])
