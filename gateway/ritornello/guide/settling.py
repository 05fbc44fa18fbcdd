"""The way from an alignment and a segmentation to a movement of a guide. It is gone once, when the guide is made."""

from ritornello.guide import asides, clock, form
from ritornello.guide.placing.commentary import commentary
from ritornello.guide.placing.placer import Placer
from ritornello.guide.records import Movement, Place


def prepare(movement: Movement) -> None:
    """Decide which sentences belong in the rows, and where the sections start."""
    asides.bring_in(movement, asides.with_a_place(movement))
    asides.set_aside(movement, asides.beside_the_point(movement))
    if movement.piece:
        asides.set_aside(movement, form.beyond_the_end(movement))
        form.heed_stated_starts(movement)


def settle(movement: Movement, placer: Placer) -> None:
    prepare(movement)
    asides.set_aside(movement, commentary(movement, placer.commentary))
    if movement.piece:
        movement.rows = placer.rows(movement)
        form.weigh_against_the_prose(movement)
    elif movement.rows:
        for moment, row in enumerate(movement.rows):
            row.place = Place(moment, moment + 1)
        movement.sections = form.as_told(movement, 0, len(movement.rows))
    if movement.sections and not (movement.piece and movement.piece.unit == "seconds"):
        movement.recording = clock.of_authors(movement)
