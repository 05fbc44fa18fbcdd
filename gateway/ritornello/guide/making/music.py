"""Gives a guide's movements their chords and sections, and their times in a recording."""

from ritornello.guide import clock, messages, prose, settling
from ritornello.guide.making.services import OUTAGES, Services, warn
from ritornello.guide.placing.placer import Placer
from ritornello.runtime.batches import attempt
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Following, Guide, GuideRequest, Movement
from ritornello.v1.segmentation_pb2 import Segmentation, SegmentRequest


def add(guide: Guide, request: GuideRequest, gateway: Services, told_style: str) -> str:
    """The further pieces of a file are taken for the work's other movements. Gives the style."""
    file = request.chords if request.HasField("chords") else request.recording
    ask = SegmentRequest(file=file, style=request.style or told_style, unit=request.unit, details=True)
    wanted = _wanted(guide, request.movement)
    first = _segment(ask, wanted[0], gateway)
    several = any(warning.code == "more_pieces" for warning in first.warnings)
    if not several or not (request.movement or wanted[0].number):
        wanted[0].segmentation.CopyFrom(first)
    else:
        for movement in wanted:
            ask.piece = request.movement or movement.number
            try:
                movement.segmentation.CopyFrom(_segment(ask, movement, gateway))
            except RitornelloError as error:
                if error.code != Code.NOT_FOUND or movement is wanted[0]:
                    raise
                break  # The file has fewer movements than the prose.
    for movement in wanted:
        guide.warnings.extend(movement.segmentation.warnings)
    for warning in guide.warnings:
        if warning.code == "more_pieces":
            warning.message = "this file holds several pieces, and the first was used; name a movement for another"
    return first.style


def follow_all(guide: Guide, request: GuideRequest, gateway: Services) -> None:
    """A recording of one movement times that one, and a recording of them all times each."""
    scored = [movement for movement in guide.movements if movement.segmentation.chords]
    faults = []
    for movement in scored:
        ask = SegmentRequest(file=request.chords, recording=request.recording, unit=request.unit)
        ask.piece = movement.number if len(scored) > 1 else 0
        if isinstance(fault := attempt(lambda ask: _follow(movement, ask, gateway), ask), RitornelloError):  # noqa: B023
            faults.append(fault)
    if scored and len(faults) == len(scored):
        if faults[0].code not in OUTAGES:
            raise faults[0]
        warn(guide, "sections_missing", f"The recording's times are missing from this guide: {faults[0]}")


def follow_later(message: Movement, request: Following, gateway: Services, placer: Placer) -> None:
    """In a guide that is already made. One with no music of its own takes the recording's."""
    found = message.segmentation
    if found.chords and not (found.unit == "seconds" and found.chords_inferred):
        ask = SegmentRequest(recording=request.recording, unit=found.unit.replace("positions", ""))
        if request.HasField("chords"):
            ask.file.CopyFrom(request.chords)
        else:
            ask.chords.extend(found.chords)
        _follow(message, ask, gateway)
        return
    ask = SegmentRequest(file=request.recording, style=message.style, details=True)
    found.CopyFrom(_segment(ask, message, gateway))
    message.ClearField("recording")
    message.recording.name = request.recording.name
    settling.settle(movement := messages.read(message), placer)
    messages.write(movement, message)


def _segment(ask: SegmentRequest, movement: Movement, gateway: Services) -> Segmentation:
    """The form that the authors name is evidence for the music's."""
    ask.form = prose.form_of(each.text for source in movement.alignment.sources for each in source.sentences)
    return gateway.segment(ask)


def _follow(message: Movement, ask: SegmentRequest, gateway: Services) -> None:
    ask.style = message.style
    played, movement = gateway.segment(ask), messages.read(message)
    stretches = (clock.Stretch(each.start, each.end, each.since, each.until) for each in played.timings)
    movement.recording = clock.followed(movement, _name(ask.recording), stretches)
    doubts = [warning.message for warning in played.warnings if warning.code == "doubtful_stretch"]
    movement.disagreements += [f"{doubt.capitalize()}; tap along there to mend it." for doubt in doubts]
    messages.write(movement, message)


def _name(file: File) -> str:
    return file.name or "the recording"


def _wanted(guide: Guide, number: int) -> list[Movement]:
    described = [movement for movement in guide.movements if movement.number] or guide.movements[:1]
    wanted = [movement for movement in described if not number or movement.number in (0, number)]
    if not wanted:
        numbers = ", ".join(str(movement.number) for movement in described)
        raise RitornelloError(f"no source describes movement {number}; choose from {numbers}", Code.INVALID_OPTION)
    return wanted
