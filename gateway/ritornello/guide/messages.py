"""Between the contract's messages and the guide's records."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ritornello.guide import records
from ritornello.guide.clock import Clock
from ritornello.guide.records import Movement, Ref, Section
from ritornello.guide.ruler import Ruler
from ritornello.v1 import alignment_pb2, guide_pb2, segmentation_pb2

NO_DETAILS = records.Details()


def read(message: guide_pb2.Movement) -> Movement:
    movement, recording = of_alignment(message.alignment), message.recording
    for row, placing in zip(movement.rows, message.placings, strict=False):
        row.place = _record(records.Place, placing)
    taps = (records.Tap(tap.position, tap.seconds, _optional(tap, "end")) for tap in recording.taps)
    return replace(
        movement,
        title=message.title,
        number=message.number,
        style=message.style,
        hidden=set(map(ref, message.hidden)),
        excerpts=[_record(records.Excerpt, passage) for passage in message.passages],
        piece=_piece(message.segmentation) if message.segmentation.chords else None,
        sections=[_record(Section, each) for each in message.segmentation.sections or message.told_form],
        disagreements=list(message.disagreements),
        recording=records.Recording(recording.name, recording.duration, tuple(taps)),
    )


def write(movement: Movement, message: guide_pb2.Movement) -> guide_pb2.Movement:
    """Over the message that it was read from, which keeps the chords and all else that a guide never changes."""
    for name in ("placings", "told_form", "disagreements", "hidden", "recording"):
        message.ClearField(name)
    message.title, message.number, message.style = movement.title, movement.number, movement.style
    write_alignment(movement, message.alignment)
    message.hidden.extend(map(_reference, sorted(movement.hidden)))
    message.disagreements.extend(movement.disagreements)
    if any(recording := movement.recording):
        message.recording.name, message.recording.duration = recording.name, recording.duration
        message.recording.taps.extend(guide_pb2.Tap(**tap._asdict()) for tap in recording.taps)
    if not movement.sections:
        return message
    ruler, clock = Ruler(movement), Clock(movement)
    message.placings.extend(_placing(row, ruler, clock) for row in movement.rows)
    if movement.piece:
        _write_form(movement.piece, ruler, message.segmentation)
    else:
        message.told_form.extend(_section(section, ruler) for section in movement.sections)
    return message


def of_alignment(alignment: alignment_pb2.Alignment) -> Movement:
    return Movement(
        sources=[
            records.Source(source.name, source.title, source.author, list(map(_sentence, source.sentences)))
            for source in alignment.sources
        ],
        links=[
            records.Link(ref(link.left), ref(link.right), link.confidence, tuple(link.evidence))
            for link in alignment.links
        ],
        rows=list(map(_row, alignment.rows)),
    )


def write_alignment(movement: Movement, alignment: alignment_pb2.Alignment) -> None:
    del alignment.sources[:], alignment.links[:], alignment.rows[:]
    for source in movement.sources:
        sentences = alignment.sources.add(name=source.name, title=source.title, author=source.author).sentences
        for sentence in source.sentences:
            facts = [alignment_pb2.Fact(kind=kind, value=value) for kind, value in sentence.facts]
            sentences.add(**sentence._asdict() | {"facts": facts})
    for left, right, confidence, evidence in movement.links:
        alignment.links.add(left=_reference(left), right=_reference(right), confidence=confidence, evidence=evidence)
    for row in movement.rows:
        named = {name: value for name, value in vars(row).items() if name not in ("sentences", "place")}
        alignment.rows.add(sentences=map(_reference, row.sentences), **named)


def ref(reference: alignment_pb2.SentenceRef) -> Ref:
    return reference.source, reference.sentence


def _reference(ref: Ref) -> alignment_pb2.SentenceRef:
    return alignment_pb2.SentenceRef(source=ref[0], sentence=ref[1])


def _record(kind: Any, message: Any) -> Any:
    return kind._make([getattr(message, name) for name in kind._fields])


def _optional(message: Any, name: str) -> Any:
    return getattr(message, name) if message.HasField(name) else None


def _sentence(message: alignment_pb2.Sentence) -> records.Sentence:
    facts = tuple((fact.kind, fact.value) for fact in message.facts)
    return _record(records.Sentence, message)._replace(facts=facts)


def _row(row: alignment_pb2.Row) -> records.Row:
    refs, seconds = list(map(ref, row.sentences)), _optional(row, "seconds")
    return records.Row(refs, records.Place(), row.part, row.movement, row.finer_part, row.form, seconds)


def _piece(found: segmentation_pb2.Segmentation) -> records.Piece:
    return records.Piece(
        found.unit,
        [records.Chord(each.start, each.end, each.label, each.typed, each.line) for each in found.chords],
        [
            records.Bar(bar.start, bar.number, _details(bar.details) if bar.HasField("details") else NO_DETAILS)
            for bar in found.bars
        ],
        [records.Span(span.start, span.end, span.key) for span in found.keys],
        [records.Span(span.start, span.end, span.label) for span in found.themes],
        **{name: getattr(found, name) for name in ("key", "capo", "form", "chords_inferred", "sheet", "sheet_line")},
    )


def _details(details: segmentation_pb2.BarDetails) -> records.Details:
    return _record(records.Details, details)._replace(signs=tuple(details.signs), players=tuple(details.players))


def _write_form(piece: records.Piece, ruler: Ruler, found: segmentation_pb2.Segmentation) -> None:
    if found.form != piece.form:
        found.ClearField("form_confidence")
    found.form, found.sheet = piece.form, piece.sheet
    del found.sections[:], found.themes[:]
    found.sections.extend(_section(section, ruler) for section in ruler.sections)
    for start, end, label in piece.themes:
        found.themes.add(start=start, end=end, label=label, **_bars(ruler, start, end))
    for bar in found.bars:
        bar.ClearField("details")  # They serve only to place the rows.


def _section(section: Section, ruler: Ruler) -> segmentation_pb2.Section:
    given = {name: value for name, value in section._asdict().items() if value}
    return segmentation_pb2.Section(**given, **_bars(ruler, section.start, section.end))


def _placing(row: records.Row, ruler: Ruler, clock: Clock) -> guide_pb2.Placing:
    place = row.place
    section = ruler.sections[index := ruler.section_at(place.start)]
    told = clock.told(row, section)
    return guide_pb2.Placing(
        **place._asdict(),
        **_bars(ruler, place.start, place.end),
        part=section.name or section.label,
        section=index if ruler.piece else None,
        seconds=clock.first_heard(place.start, place.end) if told is None else told,
    )


def _bars(ruler: Ruler, start: float, end: float) -> dict[str, Any]:
    return dict(zip_longest(("first_bar", "last_bar"), ruler.bars_in(start, end) or ()))
