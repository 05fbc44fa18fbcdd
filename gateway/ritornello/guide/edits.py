"""Corrections made by hand."""

from ritornello.guide import saved
from ritornello.guide.form import lay_out
from ritornello.guide.prose import ref
from ritornello.guide.rows import Rows
from ritornello.guide.ruler import Ruler
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.alignment_pb2 import Alignment, Link
from ritornello.v1.guide_pb2 import Edit, Guide, SectionChange
from ritornello.v1.segmentation_pb2 import Section, Segmentation

LONGEST_LABEL = 60


def apply(edit: Edit) -> Guide:
    saved.check(edit.guide)
    change = edit.WhichOneof("change")
    _require(change is not None and 0 <= edit.movement < len(edit.guide.movements), "name a movement and a change")
    movement = edit.guide.movements[edit.movement]
    if change == "link":
        _toggle_link(movement.alignment, edit.link)
    else:
        _change_section(movement.segmentation, str(change), getattr(edit, str(change)))
    lay_out(movement)
    return edit.guide


def _change_section(piece: Segmentation, kind: str, change: SectionChange) -> None:
    index, sections = change.section, piece.sections
    _require(0 <= index < len(sections), "there is no such section")
    _require(index > 0 or kind in ("rename", "split"), "the first section starts with the piece")
    section, before, ruler = sections[index], sections[index - 1], Ruler(piece)
    if kind == "move":
        _require(before.start < change.start < section.end, "a section must start between its neighbours")
        before.end = section.start = change.start
        section.ClearField("line")
    elif kind == "rename":
        label = " ".join(change.label.lower().split())
        _require(0 < len(label) <= LONGEST_LABEL, f"a section's name has from 1 to {LONGEST_LABEL} characters")
        namesakes = (other.letter for n, other in enumerate(sections) if other.label == label and n != index)
        section.letter = next(namesakes, _free_letter(piece, index))
        section.label, section.confidence = label, 1
        section.ClearField("heading")
    elif kind == "split":
        inside = [step for step in ruler.steps if section.start < step < section.end]
        _require(bool(inside), "this section is too short to split")
        second = Section(end=section.end, label=section.label, letter=section.letter, confidence=section.confidence)
        section.end = second.start = inside[len(inside) // 2]
        sections.insert(index + 1, second)
    else:
        before.end = section.end
        del sections[index]
    for section in sections[max(index - 1, 0) : index + 2]:
        if bars := ruler.bars_in(section.start, section.end):
            section.first_bar, section.last_bar = bars


def _free_letter(piece: Segmentation, index: int) -> str:
    """A section that is renamed stops sharing its letter."""
    taken = {section.letter for n, section in enumerate(piece.sections) if n != index}
    letters = [piece.sections[index].letter, *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    return next((letter for letter in letters if letter not in taken), "")


def _toggle_link(alignment: Alignment, link: Link) -> None:
    left, right = sorted([ref(link.left), ref(link.right)])
    _require(saved.exists(alignment, link.left) and saved.exists(alignment, link.right), "there is no such sentence")
    _require(left[0] != right[0], "a link joins sentences of two different sources")
    rows = Rows(alignment)
    there = [n for n, each in enumerate(alignment.links) if (ref(each.left), ref(each.right)) == (left, right)]
    if there:
        del alignment.links[there[0]]
        for sentence in (right, left):
            row = rows.find(sentence)
            if row is not None and not rows.held(sentence) and len({source for source, _ in rows.members[row]}) > 1:
                rows.set_apart(sentence)
    else:
        # The sentence that has less to hold it where it is joins the other.
        mover, host = sorted([right, left], key=lambda each: (rows.held(each), rows.find(each) is not None))
        if not rows.held(mover):
            row = rows.find(host)
            rows.move(mover, rows.set_apart(host) if row is None else row)
        ends = sorted([link.left, link.right], key=ref)
        alignment.links.add(left=ends[0], right=ends[1], confidence=1, evidence=["linked by hand"])
    rows.store()


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise RitornelloError(message, Code.INVALID_OPTION)
