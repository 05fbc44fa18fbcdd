"""Tells a chart, a score, a recording and prose apart, so that the user need not."""

import re

from ritornello.guide.making.services import Services, warn
from ritornello.guide.saved import is_saved
from ritornello.music.chord_dialects import in_any_dialect
from ritornello.runtime import messages
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.sound import is_recording
from ritornello.runtime.text import decode
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest
from ritornello.v1.segmentation_pb2 import SegmentRequest

LOOKED_AT = 16_000
NOTATION = re.compile(rb"(?s)MThd|RIFF....RMID|PK.*?(?:META-INF/container|\.musicxml|vnd\.recordare)")
TYPED_NOTATION = re.compile(
    r"""(?m)<score-(?:part|time)wise|irealb(?:ook)?://|^X: ?\d|^m\d+ .*\b[IViv]+|\A\s*(?:\{\s*"|\[\s*[\["{])"""
)
ADDRESSES = re.compile(r"(?:\s*(?:https?://|www\.)\S+)+\s*")
WORD = re.compile(r"[^\W\d_][\w#♯♭:/+]*")
PROSE = re.compile(r"\b(?:the|in|and|then|of|is|with|by|at|on)\b")
POINT = re.compile(r"\W*(?:(?:bb?|(?i:bars?|measures?|mm?|bb?(?=\.)))\.? ?\d+|\d+:\d\d|\d+ ?[-–] ?\d+)")
KEY = re.compile(r"\b[A-G][#b♯♭]?(?:[- ](?:flat|sharp))? (?i:maj|min)(?:or)?\b")
DOUBTFUL = "perhaps chords"
"""A chart, unless another has been named."""
SURELY, PERHAPS = 0.4, 0.04
"""The share of a text's words that are chords. Between the two, the segmentation service decides."""
NO_FETCHING = "this is a web address, and a server opens none; save the page and give that file, or paste its text"


def sorted_out(request: GuideRequest, gateway: Services, guide: Guide) -> GuideRequest:
    """The request with each file in the field that it belongs in."""
    kinds: dict[str, list[File]] = {"sources": [], "chords": [], "recording": [], "address": []}
    if request.HasField("recording"):
        kinds["recording"].append(request.recording)
    if request.HasField("chords"):
        kinds["recording" if is_recording(messages.content(request.chords)) else "chords"].append(request.chords)
    for file in request.sources:
        kind = _kind_of(file, gateway)
        if kind == DOUBTFUL and request.HasField("chords"):
            warn(guide, "read_as_prose", "this has chords in it, but was read as a description", file.name)
            kind = "sources"
        kinds["chords" if kind == DOUBTFUL else kind].append(file)
    addresses = kinds.pop("address")
    if addresses and not any(kinds.values()):
        raise RitornelloError(NO_FETCHING).within(addresses[0].name)
    for file in addresses:
        warn(guide, "invalid_input", NO_FETCHING, file.name)
    for kind, what in (("chords", "chart or score"), ("recording", "recording")):
        if len(kinds[kind]) > 1:
            names = " and ".join(file.name or "one with no name" for file in kinds[kind][:4])
            raise RitornelloError(f"a guide takes one {what}, and here are {names}; leave one", Code.INVALID_OPTION)
    if len(kinds["sources"]) == len(request.sources) and len(kinds["chords"]) == request.HasField("chords"):
        return request
    options = {field.name: value for field, value in request.ListFields() if field.name not in kinds}
    chords, recording = (next(iter(kinds[kind]), None) for kind in ("chords", "recording"))
    return GuideRequest(sources=kinds["sources"], chords=chords, recording=recording, **options)


def _kind_of(file: File, gateway: Services) -> str:
    content = messages.content(file)
    if is_recording(content):
        return "recording"
    if is_saved(content):
        raise RitornelloError("this is a saved guide, not a description; open it by itself").within(file.name)
    if NOTATION.match(content[:LOOKED_AT]) and b"application/epub" not in content[:100]:
        return "chords"
    if not isinstance(text := attempt(decode, content[:LOOKED_AT]), str):
        return "sources"
    if ADDRESSES.fullmatch(text[:2000]):
        return "address"
    text = text if "<score-" in text else re.sub(r"<[^<>]*>", " ", text)
    words = WORD.findall(text)
    unsung = (" ".join(re.findall(r"\[([^][]*)\]", line)) if _is_prose(line) else line for line in text.splitlines())
    share = sum(word[0].isupper() and in_any_dialect(word) for word in WORD.findall(" ".join(unsung))) / (
        len(words) or 1
    )
    if share > SURELY or "<score-" in text:
        return "chords"
    if share < PERHAPS and not TYPED_NOTATION.search(text) and text.count("|") < 2 * len(words):
        return "sources"
    found = attempt(gateway.segment, SegmentRequest(file=file, piece=1))
    has_enough = not isinstance(found, RitornelloError) and len(found.chords) > max(2, PERHAPS * len(words))
    if not has_enough:
        return "sources"
    return "chords" if TYPED_NOTATION.search(text) else DOUBTFUL


def _is_prose(line: str) -> bool:
    """Then only what is in brackets may be a chord. Shorthand shows itself by words beside a place or a key."""
    if PROSE.search(line):
        return True
    point = POINT.match(line)
    words = WORD.findall(KEY.sub(" ", line[point.end() if point else 0 :]))
    others = [word for word in words if not in_any_dialect(word)]
    if KEY.search(line):
        return bool(others or point)
    return bool(point) and (any(map(str.islower, others)) or 2 * len(others) >= len(words))
