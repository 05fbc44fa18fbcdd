"""Applies an Edit of the contract to a guide."""

from ritornello.guide import edits, messages, saved
from ritornello.guide.messages import ref
from ritornello.guide.records import Movement
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.v1.guide_pb2 import Edit


def apply(edit: Edit) -> dict[int, Movement]:
    """The movements that changed, by index. `edit.guide` has them too."""
    guide, kind = saved.restore(edit.guide), edit.WhichOneof("change")
    if not kind or not 0 <= edit.movement < len(guide.movements):
        raise RitornelloError("name a movement and a change", Code.INVALID_OPTION)
    if kind == "title":
        guide.title = edits.title(edit.title)
        return {}
    changed = {
        at: messages.read(guide.movements[at])
        for at in (range(len(guide.movements)) if kind == "credit" else [edit.movement])
    }
    for at, movement in changed.items():
        _change(movement, kind, edit)
        messages.write(movement, guide.movements[at])
    return changed


def _change(movement: Movement, kind: str, edit: Edit) -> None:
    if kind in ("place", "hide") and (change := getattr(edit, kind)).text:
        edits.reword(movement, ref(change.sentence), change.text)
    match kind:
        case "move":
            edits.move(movement, edit.move.section, edit.move.start)
        case "rename":
            edits.rename(movement, edit.rename.section, edit.rename.label)
        case "split":
            edits.split(movement, edit.split.section)
        case "join":
            edits.join(movement, edit.join.section)
        case "link":
            edits.link(movement, ref(edit.link.left), ref(edit.link.right))
        case "place":
            edits.place(movement, ref(edit.place.sentence), edit.place.where)
        case "hide":
            edits.hide(movement, ref(edit.hide.sentence))
        case "add":
            edits.add(movement, edit.add.text, edit.add.where)
        case "credit":
            edits.credit(movement, edit.credit.source, edit.credit.title, edit.credit.author)
        case "dismiss":
            movement.disagreements.clear()
