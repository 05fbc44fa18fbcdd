"""Gives a guide's movements their chords and sections."""

from functools import partial

from ritornello.guide.services import Services
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.guide_pb2 import Guide, GuideRequest, Movement
from ritornello.v1.segmentation_pb2 import Segmentation, SegmentRequest


def segment(request: GuideRequest, style: str, gateway: Services, piece: int = 0) -> Segmentation:
    """A song's chart that names its own sections is believed."""
    ask = partial(SegmentRequest, file=request.chords, style=style, unit=request.unit, piece=piece)
    found = gateway.segment(ask(use_headings=style == "song"))
    named = {section.label for section in found.sections} - {"other"}
    return found if found.method != "headings" or len(named) > 1 else gateway.segment(ask())


def add_chords(guide: Guide, first: Segmentation, request: GuideRequest, gateway: Services) -> None:
    """`first` is the first piece of the file. If there are more, they are taken for the work's other movements."""
    wanted = _wanted(guide, request.movement)
    several = any(warning.code == "more_pieces" for warning in first.warnings)
    if not several or not (request.movement or wanted[0].number):
        wanted[0].segmentation.CopyFrom(first)
    else:
        for movement in wanted:
            try:
                piece = segment(request, first.style, gateway, request.movement or movement.number)
            except RitornelloError as error:
                if error.code != Code.NOT_FOUND or movement is wanted[0]:
                    raise
                break  # The file has fewer movements than the prose.
            movement.segmentation.CopyFrom(piece)
    for movement in wanted:
        guide.warnings.extend(movement.segmentation.warnings)
    for warning in guide.warnings:
        if warning.code == "more_pieces":
            warning.message = "this file holds several pieces, and the first was used; name a movement for another"


def _wanted(guide: Guide, number: int) -> list[Movement]:
    described = [movement for movement in guide.movements if movement.number] or guide.movements[:1]
    wanted = [movement for movement in described if not number or movement.number in (0, number)]
    if not wanted:
        numbers = ", ".join(str(movement.number) for movement in described)
        raise RitornelloError(f"no source describes movement {number}; choose from {numbers}", Code.INVALID_OPTION)
    return wanted
