"""What can be taken out of a guide, as its editor left it: a short version, its sections, alignment and credits."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy

from ritornello.guide import messages
from ritornello.guide.clock import Clock
from ritornello.guide.names import credit, section_names
from ritornello.guide.outline import Outline
from ritornello.guide.records import Excerpt
from ritornello.guide.ruler import Ruler
from ritornello.guide.shortening import shortened
from ritornello.runtime.partial import missing
from ritornello.v1.alignment_pb2 import Alignment
from ritornello.v1.guide_pb2 import Guide, Movement
from ritornello.v1.segmentation_pb2 import Segmentation

NEAR_LINES = 100


def short(guide: Guide) -> Guide:
    found = Guide(
        format_version=guide.format_version, title=guide.title, warnings=missing(guide), partial=guide.partial
    )
    for movement, message in zip(shortened(list(map(messages.read, guide.movements))), guide.movements, strict=True):
        if movement.sections:
            found.movements.append(messages.write(movement, deepcopy(message)))
    return found


def sections(message: Movement) -> Segmentation:
    """In seconds and as they were played, once the movement is timed by a recording."""
    if not (message.recording.taps and message.recording.name):
        return message.segmentation
    clock, written = Clock(messages.read(message)), message.segmentation
    timed, bar_ends = deepcopy(written), [*(bar.start for bar in written.bars[1:]), written.sections[-1].end]
    timed.unit = "seconds"
    for name in ("chords", "sections", "themes", "keys", "bars"):
        spans, played = getattr(written, name), getattr(timed, name)
        ends = bar_ends if name == "bars" else [span.end for span in spans]
        heard = ((*times, at) for at, span in enumerate(spans) for times in clock.heard(span.start, ends[at]))
        del played[:]
        for since, until, at in sorted(each for each in heard if each[1] > each[0]):
            played.append(spans[at])
            played[-1].start = since
            if name != "bars":
                played[-1].end = until
    return timed if timed.chords else message.segmentation


def alignment(message: Movement) -> Alignment:
    """Without hidden sentences, and with each row under the name of its section."""
    movement, found = messages.read(message), deepcopy(message.alignment)
    if movement.sections:
        names = section_names(movement, ruler := Ruler(movement))
        for row in movement.rows:
            row.finer_part, row.part = "", names[ruler.section_at(row.place.start)]
            for source, number in row.sentences:
                own = movement.sources[source].sentences
                own[number] = own[number]._replace(part=row.part, finer_part="")
    messages.write_alignment(movement.only(set(movement.refs()) - movement.hidden), found)
    return found


def citations(outlines: Sequence[Outline]) -> list[tuple[str, str]]:
    """Each source's short name, and its credit with the places of what was collected from it."""
    excerpts: dict[tuple[str, str], list[Excerpt]] = defaultdict(list)
    for outline in outlines:
        for name, source in zip(outline.names, outline.movement.sources, strict=True):
            excerpts[name, credit(source)] += [each for each in outline.movement.excerpts if each.source == source.name]
    return [(name, ", ".join([full, *_places(own)])) for (name, full), own in excerpts.items()]


def _places(excerpts: list[Excerpt]) -> list[str]:
    spans: list[list[int]] = []
    for _, first, last, _ in sorted(each for each in excerpts if each.first_line and not each.page):
        if spans and first <= spans[-1][1] + NEAR_LINES:
            spans[-1][1] = max(spans[-1][1], last)
        else:
            spans.append([first, last])
    pages = sorted({each.page for each in excerpts} - {0})
    return [*(f"page {page}" for page in pages), *(f"lines {first}–{last}" for first, last in spans)]
