"""Opens saved work: a guide's JSON, or the HTML file that holds it."""

import math
import re
from itertools import pairwise

import orjson

from ritornello.guide.form import lay_out
from ritornello.guide.prose import ref
from ritornello.runtime import limits
from ritornello.runtime.credentials import without_credentials
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.json_form import from_json
from ritornello.runtime.partial import missing
from ritornello.runtime.text import decode
from ritornello.v1.alignment_pb2 import Alignment, SentenceRef
from ritornello.v1.guide_pb2 import Guide, Movement

FORMAT_VERSION = 1
UNTITLED = "Listening guide"
STYLES = ("song", "classical")
FARTHEST = 1e9
MOST_TAPS = 1_000
MOST_REPEATS = 50
SAVED_START = re.compile(rb"""\{\s*"format_version"|"default-src 'none'; img-src data:; media-src blob:""")
EMBEDDED = re.compile(r'<script type="application/json" id="work">([^<]*)</script>')


def is_saved(content: bytes) -> bool:
    """By how it starts, so that one which was cut short is known too."""
    narrow = content.replace(b"\0", b"")  # As from UTF-16.
    return bool(SAVED_START.search(narrow[:1000])) or (b'"format_version"' in narrow and b'"movements"' in narrow)


def open_guide(content: bytes) -> Guide:
    limits.REQUEST_BYTES.check(len(content))
    text = decode(content).lstrip("\ufeff")
    embedded = EMBEDDED.search(text)
    text = embedded[1] if embedded else text
    try:
        version = orjson.loads(text)["format_version"]
    except (orjson.JSONDecodeError, KeyError, TypeError) as error:
        if isinstance(error, orjson.JSONDecodeError) and is_saved(content):
            in_json = text.lstrip().startswith("{")
            fault, line = (error.msg, 0 if embedded else error.lineno) if in_json else ("the page is cut short", 0)
            raise RitornelloError(f"the saved guide is damaged: {fault}", place=Place(line=line)) from None
        raise RitornelloError("this is not a saved guide; open a .json or .html file that Ritornello wrote") from None
    _check_version(version)
    return restore(from_json(text, Guide()))


def restore(guide: Guide) -> Guide:
    """Check a guide that comes from outside, and work out afresh all that follows from the rest."""
    check(guide)
    guide.title = guide.title or UNTITLED
    guide.partial = bool(missing(guide))
    for warning in guide.warnings:
        warning.place.file = without_credentials(warning.place.file)
    for movement in guide.movements:
        for source in movement.alignment.sources:
            source.name = without_credentials(source.name)
        for passage in movement.passages:
            passage.source = without_credentials(passage.source)
        lay_out(movement)
    return guide


def check(guide: Guide) -> None:
    """Refuse a guide whose parts do not fit together, as after a slip in a text editor."""
    _check_version(guide.format_version)
    limits.BATCH_ITEMS.check(len(guide.movements))
    for number, movement in enumerate(guide.movements, 1):
        limits.ALL_SENTENCES.check(sum(len(source.sentences) for source in movement.alignment.sources))
        limits.CHORDS.check(max(len(movement.segmentation.chords), len(movement.segmentation.sections)))
        if fault := _fault_in_prose(movement.alignment) or _fault_in_time(movement):
            raise RitornelloError(f"the saved guide is damaged: in movement {number}, {fault}")


def exists(alignment: Alignment, reference: SentenceRef) -> bool:
    source, sentence = ref(reference)
    return 0 <= source < len(alignment.sources) and 0 <= sentence < len(alignment.sources[source].sentences)


def _check_version(version: object) -> None:
    if version != FORMAT_VERSION:
        found = repr(version)[:20]
        raise RitornelloError(f"the guide was saved in format {found}, and this Ritornello reads {FORMAT_VERSION}")


def _fault_in_prose(alignment: Alignment) -> str:
    in_rows = [each for row in alignment.rows for each in row.sentences]
    linked = [each for link in alignment.links for each in (link.left, link.right)]
    if not all(exists(alignment, each) for each in in_rows + linked):
        return "a row or a link names a sentence that is not there"
    if len(set(map(ref, in_rows))) < len(in_rows) or not all(row.sentences for row in alignment.rows):
        return "a row is empty, or a sentence is in two rows"
    return ""


def _fault_in_time(movement: Movement) -> str:
    piece, recording = movement.segmentation, movement.recording
    spans = [(span.start, span.end) for spans in (piece.chords, piece.sections, piece.keys) for span in spans]
    taps = [(tap.position, tap.seconds) for tap in recording.taps]
    numbers = [recording.duration, *(bar.start for bar in piece.bars), *(n for pair in spans + taps for n in pair)]
    if not all(math.isfinite(number) and abs(number) < FARTHEST for number in numbers):
        return "a time is out of range"
    if len(taps) > MOST_TAPS or sum(one[0] >= two[0] for one, two in pairwise(taps)) > MOST_REPEATS:
        return f"there are over {MOST_TAPS:,} taps, or over {MOST_REPEATS} that go back"
    if any(end <= start for start, end in spans):
        return "a chord, a section or a key ends before it starts"
    for starts in ([each.start for each in listed] for listed in (piece.chords, piece.bars)):
        if starts != sorted(starts):
            return "the chords or the bars are out of order"
    ends = [[each[0].start, each[-1].end] if each else [] for each in (piece.chords, piece.sections)]
    if ends[0] != ends[1] or any(one.end != two.start for one, two in pairwise(piece.sections)):
        return "the sections do not cover the chords without gap or overlap"
    return ""
