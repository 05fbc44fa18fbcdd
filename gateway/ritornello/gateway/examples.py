"""The examples that ship in the package."""

from importlib import resources

from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import GuideRequest


def example(name: str) -> GuideRequest:
    """The chords and descriptions of "song" or "k545"."""
    request = GuideRequest()
    for path in sorted((resources.files("ritornello.examples") / name).iterdir(), key=lambda path: path.name):
        file = request.chords if path.name.startswith("chords.") else request.sources.add()
        file.MergeFrom(File(name=path.name, text=path.read_text(encoding="utf-8")))
    return request
