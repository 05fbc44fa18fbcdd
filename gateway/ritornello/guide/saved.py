"""Opens saved work: a guide's JSON, or the HTML file that holds it."""

import math
import re
from itertools import chain, pairwise

import orjson

from ritornello.guide import messages
from ritornello.guide.messages import ref
from ritornello.guide.records import Section
from ritornello.runtime import limits
from ritornello.runtime.credentials import without_credentials
from ritornello.runtime.errors import Place, RitornelloError
from ritornello.runtime.json_form import from_json
from ritornello.runtime.partial import missing
from ritornello.runtime.text import decode
from ritornello.v1.guide_pb2 import Guide, Movement

FORMAT_VERSION = 2
UNTITLED = "Listening guide"
LONGEST_FACT = 4_000
FARTHEST = 1e9
MOST_TAPS = 50_000
MOST_REPEATS = 1_000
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
    """Check a guide that comes from outside, and bring it to today's format. No place is worked out again."""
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
        if guide.format_version == 1:
            _from_format_1(movement)
    guide.format_version = FORMAT_VERSION
    return guide


def _from_format_1(message: Movement) -> None:
    """It kept two forms, and showed the prose's where the chords had none. A file might lack its places."""
    if len(message.placings) != len(message.alignment.rows):
        from ritornello.guide import settling
        from ritornello.guide.placing import placer

        settling.settle(movement := messages.read(message), placer.load())
        messages.write(movement, message)
    elif len(message.segmentation.sections) == 1 and len(told := message.told_form) > 1:
        movement = messages.read(message)
        edges = pairwise([movement.sections[0].start, *(each.start for each in told[1:]), movement.sections[0].end])
        movement.sections = [Section(*span, each.label) for span, each in zip(edges, told, strict=True)]
        if all(section.start < section.end for section in movement.sections):
            messages.write(movement, message)


def check(guide: Guide) -> None:
    """Refuse a guide whose parts do not fit together, as after a slip in a text editor."""
    _check_version(guide.format_version)
    limits.BATCH_ITEMS.check(len(guide.movements))
    for number, movement in enumerate(guide.movements, 1):
        limits.ALL_SENTENCES.check(sum(len(source.sentences) for source in movement.alignment.sources))
        limits.CHORDS.check(max(len(movement.segmentation.chords), len(movement.segmentation.sections)))
        is_whole = guide.format_version > 1 or len(movement.placings) == len(movement.alignment.rows)
        if fault := _fault_in_prose(movement) or _fault_in_time(movement) or (is_whole and _fault_in_places(movement)):
            raise RitornelloError(f"the saved guide is damaged: in movement {number}, {fault}")


def _check_version(version: object) -> None:
    if version not in range(1, FORMAT_VERSION + 1):
        found = repr(version)[:20]
        raise RitornelloError(f"the guide was saved in format {found}, and this Ritornello reads 1 to {FORMAT_VERSION}")


def _fault_in_prose(movement: Movement) -> str:
    alignment = movement.alignment
    sentences = {(at, n) for at, source in enumerate(alignment.sources) for n in range(len(source.sentences))}
    in_rows = [each for row in alignment.rows for each in row.sentences]
    linked = [each for link in alignment.links for each in (link.left, link.right)]
    if not sentences.issuperset(map(ref, [*in_rows, *linked, *movement.hidden])):
        return "a row or a link names a sentence that is not there"
    if len(set(map(ref, in_rows))) < len(in_rows) or not all(row.sentences for row in alignment.rows):
        return "a row is empty, or a sentence is in two rows"
    facts = (fact for source in alignment.sources for sentence in source.sentences for fact in sentence.facts)
    if not all(fact.value[:1].strip() and len(fact.value) <= LONGEST_FACT for fact in facts):
        return "a sentence has a fact whose value is empty or too long"
    return ""


def _fault_in_time(movement: Movement) -> str:
    piece, recording = movement.segmentation, movement.recording
    spans = [(span.start, span.end) for spans in (piece.chords, piece.sections, piece.keys) for span in spans]
    spans += [(span.start, span.end) for spans in (piece.themes, movement.told_form) for span in spans]
    taps = [(tap.position, tap.seconds, tap.end) for tap in recording.taps]
    numbers = [recording.duration, *(bar.start for bar in piece.bars), *chain(*spans, *taps)]
    if not all(math.isfinite(number) and abs(number) < FARTHEST for number in numbers):
        return "a time is out of range"
    if (
        len(taps) > MOST_TAPS
        or sum(one[0] >= two[0] or 0 < one[2] != two[0] for one, two in pairwise(taps)) > MOST_REPEATS
    ):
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


def _fault_in_places(movement: Movement) -> str:
    form = movement.segmentation.sections or movement.told_form
    if len(movement.placings) != len(movement.alignment.rows):
        return "each row must have one placing"
    if any(one.end != two.start for one, two in pairwise(form)):
        return "the sections have a gap or an overlap"
    if form and not movement.segmentation.chords and not 0 == form[0].start < form[-1].end <= limits.ALL_SENTENCES.most:
        return "the sections are out of range"
    if not all(form and form[0].start <= each.start < each.end <= form[-1].end for each in movement.placings):
        return "a row is placed outside the music"
    return ""
