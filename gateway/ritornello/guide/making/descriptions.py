"""Gives a guide a movement for each that its sources describe, with their alignment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from ritornello.guide import asides, messages
from ritornello.guide.making.choosing import WANTED, choose_passages
from ritornello.guide.making.services import Services, warn
from ritornello.guide.names import NAMES_A_WORK, movement_title
from ritornello.guide.records import Movement
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.messages import content, error
from ritornello.v1.alignment_pb2 import Alignment, AlignRequest, Source
from ritornello.v1.collection_pb2 import CollectRequest, Passage
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Guide, GuideRequest

NOTE_BYTES, PACKED_NOTE_BYTES, NOTE_SENTENCES, MOST_NOTES = 40_000, 400_000, 250, 12
"""What is larger is a book. A PDF, a Word document or a web page holds far less text than its size."""


def describe(guide: Guide, request: GuideRequest, gateway: Services) -> None:
    if not request.sources:
        guide.movements.add()
        return
    notes = _notes(request, gateway) if request.work else {}
    if request.work and len(notes) < len(request.sources):
        _collected(guide, request, gateway, notes)
    else:
        _whole(guide, gateway.align(AlignRequest(sources=request.sources, method=request.method)))
    for movement in guide.movements:
        if movement.number or len(guide.movements) > 1:
            movement.title = movement_title(movement.number)


def _whole(guide: Guide, alignment: Alignment) -> None:
    """Sentences with no movement go with their row, or else with the remarks on the whole work."""
    guide.warnings.extend(source.error for source in alignment.sources if source.HasField("error"))
    guide.warnings.extend(alignment.warnings)
    work = messages.of_alignment(alignment)
    asides.set_aside(work, asides.framing(work))
    row_of, members = work.row_of(), defaultdict(list)
    for ref in work.refs():
        members[row_of[ref].movement if ref in row_of else work[ref].movement].append(ref)
    for number in sorted(members, key=lambda number: (not number, number)):
        _add(guide, number, work.only(members[number]), alignment)


def _collected(guide: Guide, request: GuideRequest, gateway: Services, notes: dict[int, Source]) -> None:
    """What is said of a whole work has no order in the music, and comes after its movements as remarks."""
    books = [file for at, file in enumerate(request.sources) if at not in notes]
    collection = gateway.collect(CollectRequest(work=request.work, sources=books, limit=WANTED))
    guide.warnings.extend(collection.errors)
    if len(collection.errors) == len(request.sources):
        raise error(collection.errors[0])
    if not collection.passages and not notes:
        advice = "check the name, or leave it out if the sources are about nothing else"
        raise RitornelloError(f"no passage describes {request.work[:200]!r}; {advice}", Code.NOT_FOUND)
    chosen = defaultdict(list, choose_passages(collection.passages))
    used = {own[0].source for sources in chosen.values() for own in sources}
    used |= {problem.place.file for problem in collection.errors}
    for file in books:
        if file.name not in used and len(content(file)) < NOTE_BYTES:
            warn(guide, "not_used", "this seems to be about another work, and was not used", file.name)
    unnumbered = request.movement or min(filter(None, chosen), default=0)
    for passage in chain.from_iterable(_by_movement(note, unnumbered) for note in notes.values()):
        chosen[passage.movement].append([passage])
    for number in sorted(chosen, key=lambda number: (not number, number)):
        sources = chosen[number]
        files = [File(name=own[0].source, text="\n\n".join(passage.text for passage in own)) for own in sources]
        alignment = gateway.align(AlignRequest(sources=files, method=request.method))
        movement = messages.of_alignment(alignment)
        for source, (first, *_) in zip(movement.sources, sources, strict=True):
            source.title, source.author = first.title, first.author
        asides.set_aside(movement, asides.reveries(movement) if number or len(chosen) == 1 else set(movement.refs()))
        _add(guide, number, movement, alignment)
        guide.movements[-1].passages.extend(chain(*sources))
        for passage in guide.movements[-1].passages:
            passage.ClearField("text")


def _add(guide: Guide, number: int, movement: Movement, alignment: Alignment) -> None:
    added = guide.movements.add(number=number).alignment
    added.method, added.confidence_means = alignment.method, alignment.confidence_means
    messages.write_alignment(movement, added)


def _notes(request: GuideRequest, gateway: Services) -> dict[int, Source]:
    """The short sources that name no other work. They are taken whole, for a note need not name its own."""
    packed = (b"%PDF", b"PK", b"<")
    short = {
        at: file
        for at, file in enumerate(request.sources)
        if len(body := content(file)) < (PACKED_NOTE_BYTES if body[:20].lstrip().startswith(packed) else NOTE_BYTES)
    }
    if not 0 < len(short) <= MOST_NOTES:
        return {}
    try:
        read = gateway.align(AlignRequest(sources=short.values(), method=request.method)).sources
    except RitornelloError as fault:
        if fault.code not in (Code.INVALID_INPUT, Code.TOO_LARGE):
            raise
        return {}
    return {
        at: source
        for at, source in zip(short, read, strict=True)
        if 0 < len(source.sentences) <= NOTE_SENTENCES and not _names_another(source, request.work)
    }


def _names_another(source: Source, work: str) -> bool:
    """By another number or another kind of work, in its title or a heading."""

    def marks(text: str) -> list[set[str]]:
        kinds = {name for name in NAMES_A_WORK.findall(text.lower()) if name.isalpha()}
        return [set(re.findall(r"\d+", text)), kinds]

    def differs(title: str, *, kinds_too: bool) -> bool:
        pairs = list(zip(marks(title), marks(work), strict=True))[: 1 + kinds_too]
        return any(own and wanted and not own & wanted for own, wanted in pairs)

    headings = (
        each.text for each in source.sentences if each.heading and re.search(r"(?i)\b(?:no|op|k)\.? ?\d", each.text)
    )
    is_titled = NAMES_A_WORK.search(source.title) and differs(source.title, kinds_too=True)
    return bool(is_titled) or any(differs(heading, kinds_too=False) for heading in headings)


def _by_movement(note: Source, unnumbered: int) -> Iterator[Passage]:
    is_divided = any(sentence.movement for sentence in note.sentences)
    for number, own in groupby(sorted(note.sentences, key=lambda each: each.movement), lambda each: each.movement):
        paragraphs = groupby((each for each in own if not each.heading), lambda each: each.paragraph)
        if text := "\n\n".join(" ".join(each.text for each in sentences) for _, sentences in paragraphs):
            movement = number if is_divided else unnumbered
            yield Passage(source=note.name, text=text, movement=movement, title=note.title, author=note.author)
