"""Corrections made by hand. Each changes only what it names."""

from dataclasses import replace
from string import ascii_uppercase

from ritornello.guide.clock import Clock
from ritornello.guide.records import Link, Movement, Place, Ref, Row, Section, Sentence, Source
from ritornello.guide.ruler import Ruler
from ritornello.guide.sheet import without_heading
from ritornello.music.sections import classical_form, fold, shown
from ritornello.runtime.errors import Code, RitornelloError

LONGEST_NAME, LONGEST_CREDIT, LONGEST_NOTE = 60, 200, 2000
EDITOR = "Editor’s notes"
"""The title of the source that has no file."""


def move(movement: Movement, index: int, start: float) -> None:
    """Rows and taps that were set by the old boundary go with it."""
    before, section = _neighbours(movement, index)
    _require(before.start < start < section.end, "a section must start between its neighbours")
    moved = section._replace(start=start)
    if (line := _free_line(movement, moved)) != section.line:
        _drop_heading(movement, index)
        moved = moved._replace(line=line, heading="", name=_own_name(section))
    movement.sections[index - 1 : index + 1] = before._replace(end=start), moved
    ruler = Ruler(movement)
    for row in movement.rows if movement.piece else ():
        if (place := row.place).certainty != "stated" and place.start == section.start:
            row.place = place._replace(start=start, end=max(place.end, ruler.step_after(start)))
        elif place.certainty != "stated" and place.end == section.start and place.start < start:
            row.place = place._replace(end=start)
    taps = movement.recording.taps
    if movement.recording.duration:
        taps = tuple(tap._replace(position=start) if tap[::2] == (section.start, None) else tap for tap in taps)
    movement.recording = movement.recording._replace(taps=taps)
    _sort(movement)


def rename(movement: Movement, index: int, name: str) -> None:
    """The label follows the name, if that is a name for one."""
    section, name = _section(movement, index), _one_line(name, LONGEST_NAME, "a section's name")
    _require(bool(name), "type the section's new name")
    label = fold(name, classical=movement.style == "classical").replace("other", section.label)
    others = movement.sections[:index] + movement.sections[index + 1 :]
    letter = section.letter
    if letter and label != section.label:
        free = (each for each in (letter, *ascii_uppercase) if all(other.letter != each for other in others))
        letter = next((other.letter for other in others if other.label == label), next(free, ""))
    movement.sections[index] = section._replace(label=label, letter=letter, confidence=1, name=name)
    _rename_form(movement, label != section.label)


def split(movement: Movement, index: int) -> None:
    section = _section(movement, index)
    inside = Ruler(movement).steps_in(section.start, section.end)[1:]
    _require(bool(inside), "this section is too short to split")
    second = section._replace(start=(start := inside[len(inside) // 2]), line=0, heading="", name="")
    second = second._replace(line=_free_line(movement, second))
    movement.sections[index : index + 1] = section._replace(end=start), second


def join(movement: Movement, index: int) -> None:
    before, section = _neighbours(movement, index)
    _drop_heading(movement, index)
    movement.sections[index - 1 : index + 1] = [before._replace(end=section.end)]
    _rename_form(movement, before.label != section.label)


def link(movement: Movement, one: Ref, other: Ref) -> None:
    """Or unlink. A remark that is linked joins its partner's row, and goes back when nothing holds it there."""
    left, right = sorted([_sentence(movement, one), _sentence(movement, other)])
    _require(left[0] != right[0], "a link joins sentences of two different sources")
    row_of = movement.row_of()
    if there := [each for each in movement.links if each[:2] == (left, right)]:
        movement.links.remove(there[0])
        for ref in (right, left):
            if ref in row_of and not _is_held(movement, ref) and len(row_of[ref].sentences) > 1:
                movement.take_out({ref})
                movement.rows += [replace(row_of[ref], sentences=[ref])] * bool(movement[ref].part)
    else:
        # The sentence that has less to hold it where it is joins the other.
        mover, host = sorted([right, left], key=lambda ref: (_is_held(movement, ref), ref in row_of))
        if host in row_of and row_of.get(mover) is not row_of[host] and not _is_held(movement, mover):
            movement.take_out({mover})
            row_of[host].sentences = sorted([*row_of[host].sentences, mover])
            movement.set_part(mover, movement[mover].part and row_of[host].part)
        movement.links.append(Link(left, right, 1, ("linked by hand",)))
    _sort(movement)


def place(movement: Movement, ref: Ref, where: str) -> None:
    """With nowhere given, it goes among the remarks."""
    _require(not movement[_sentence(movement, ref)].heading, "a heading has no place of its own")
    span = _span(movement, where) if where.strip() else None
    row = movement.row_of().get(ref)
    if row and row.place.basis == "editor" and where == Ruler(movement).stretch(*row.place[:2]):
        return  # Read again, the same bars might be those of another playing.
    movement.take_out({ref})
    movement.set_part(ref, "")
    if span:
        earlier = (row for row in reversed(movement.rows) if row.place.start <= span[0])
        beside = next(earlier, movement.rows[0] if movement.rows else Row([], part="opening"))
        spot = Place(*span, "editor", "stated") if movement.piece else Place(*span)
        movement.rows.append(replace(beside, sentences=[ref], place=spot, finer_part="", seconds=None))
        movement.set_part(ref, beside.part)
    _sort(movement)


def hide(movement: Movement, ref: Ref) -> None:
    """Or show again."""
    movement.hidden ^= {_sentence(movement, ref)}


def add(movement: Movement, text: str, where: str) -> None:
    text = _note(text)
    if where.strip():
        _span(movement, where)
    if all(source.name for source in movement.sources):
        movement.sources.append(Source("", EDITOR))
    source = next(at for at, each in enumerate(movement.sources) if not each.name)
    movement.sources[source].sentences.append(Sentence(text, movement=movement.number))
    place(movement, (source, len(movement.sources[source].sentences) - 1), where)


def reword(movement: Movement, ref: Ref, text: str) -> None:
    source = movement.sources[_sentence(movement, ref)[0]]
    _require(not source.name, "an author's words stay as they are; hide them, and add a note of your own")
    source.sentences[ref[1]] = movement[ref]._replace(text=_note(text))


def title(text: str) -> str:
    _require(bool(text.strip()), "type the guide's title")
    return _one_line(text, LONGEST_CREDIT, "a title")


def credit(movement: Movement, name: str, title: str, author: str) -> None:
    for source in movement.sources:
        if source.name == name:
            source.title, source.author = (
                _one_line(each, LONGEST_CREDIT, "a title or an author") for each in (title, author)
            )


def _section(movement: Movement, index: int) -> Section:
    _require(0 <= index < len(movement.sections), "there is no such section")
    return movement.sections[index]


def _neighbours(movement: Movement, index: int) -> tuple[Section, Section]:
    section = _section(movement, index)
    _require(index > 0, "the first section starts with the piece")
    return movement.sections[index - 1], section


def _sentence(movement: Movement, ref: Ref) -> Ref:
    source, number = ref
    exists = 0 <= source < len(movement.sources) and 0 <= number < len(movement.sources[source].sentences)
    _require(exists, "there is no such sentence")
    return ref


def _span(movement: Movement, where: str) -> tuple[float, float]:
    _require(bool(movement.sections), "this part of the guide has no places; leave the place empty")
    ruler, clock = Ruler(movement), Clock(movement)
    advice = f"give a place within {ruler.stretch(ruler.start, ruler.end)}"
    _require(":" not in where or not clock.is_assumed, f"this guide has no times until it has a recording; {advice}")
    span = ruler.read(where, clock.position_at)
    _require(span is not None, advice)
    assert span
    return span


def _free_line(movement: Movement, section: Section) -> int:
    """The first line of a typed chart on which the section is played and no other has its heading."""
    chords = movement.piece.chords if movement.piece else []
    taken = {other.line for other in movement.sections if other.heading} - {section.line}
    lines = (chord.line for chord in chords if section.start <= chord.start < section.end)
    return next((line for line in lines if line not in taken), section.line)


def _own_name(section: Section) -> str:
    """What its label does not say, such as the number of "Verse 2"."""
    return section.name or section.heading * (section.heading.lower() != shown(section.label).lower())


def _drop_heading(movement: Movement, index: int) -> None:
    """From the typed chart, unless another playing of the same lines still has it."""
    section, piece = movement.sections[index], movement.piece
    if piece and section.heading and sum(other.line == section.line for other in movement.sections) == 1:
        piece.sheet = without_heading(piece.sheet, section.line - piece.sheet_line, section.heading)


def _rename_form(movement: Movement, has_changed: bool) -> None:
    """The form's name stays only while the sections bear it out."""
    if movement.piece and has_changed:
        labels = [section.label for section in movement.sections]
        movement.piece.form = classical_form(labels) if movement.style == "classical" else ""


def _is_held(movement: Movement, ref: Ref) -> bool:
    """Whether a link ties the sentence to another in its row."""
    mates = next((row.sentences for row in movement.rows if ref in row.sentences), [])
    return any(ref in each[:2] and each.left in mates and each.right in mates for each in movement.links)


def _sort(movement: Movement) -> None:
    movement.rows.sort(key=lambda row: row.place.start)


def _note(text: str) -> str:
    _require(bool(text.strip()), "type the note's words")
    return _one_line(text, LONGEST_NOTE, "a note")


def _one_line(text: str, most: int, what: str) -> str:
    _require(len(text := " ".join(text.split())) <= most, f"{what} has at most {most:,} characters")
    return text


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise RitornelloError(message, Code.INVALID_OPTION)
