"""Changes to the rows of an alignment."""

from collections import defaultdict

from ritornello.guide.prose import Ref, ref, stated
from ritornello.v1.alignment_pb2 import Alignment, Row, SentenceRef


class Rows:
    """The rows as lists that are easy to change, until `store` puts them back."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.members = [[ref(each) for each in row.sentences] for row in alignment.rows]
        self.parts = [row.part for row in alignment.rows]

    def find(self, sentence: Ref) -> int | None:
        return next((row for row, members in enumerate(self.members) if sentence in members), None)

    def held(self, sentence: Ref) -> bool:
        """Whether a link ties the sentence to another in its row."""
        row = self.find(sentence)
        pairs = ({ref(link.left), ref(link.right)} for link in self.alignment.links)
        return row is not None and any(sentence in pair and pair <= set(self.members[row]) for pair in pairs)

    def move(self, sentence: Ref, row: int) -> None:
        if (old := self.find(sentence)) is not None:
            self.members[old].remove(sentence)
        self.members[row].append(sentence)
        self.alignment.sources[sentence[0]].sentences[sentence[1]].part = self.parts[row]

    def set_apart(self, sentence: Ref) -> int:
        """Give the sentence a row of its own, where its author's order puts it."""
        source, number = sentence
        own = [(n, row) for row, members in enumerate(self.members) for s, n in members if s == source]
        before = max(((n, row) for n, row in own if n < number), default=(0, -1))[1]
        old = self.find(sentence)
        leads = old is not None and old > before and any(n > number and row == old for n, row in own)
        beside = max(before, 0) if old is None else old
        row = beside if leads or (old is None and before < 0) else beside + 1
        self.members.insert(row, [])
        self.parts.insert(row, self.parts[beside] if self.parts else "")
        self.move(sentence, row)
        return row

    def store(self) -> None:
        _store(self.alignment, list(zip(self.members, self.parts, strict=True)))


def regroup_song(alignment: Alignment) -> None:
    """A sentence that names a section or a time is no aside, and two sections do not share a row."""

    def names(sentence: Ref) -> list[str]:
        one = [alignment.sources[sentence[0]].sentences[sentence[1]]]
        return [] if one[0].heading else stated("section", one) or stated("time", one)

    in_rows = {ref(each): index for index, row in enumerate(alignment.rows) for each in row.sentences}
    groups: dict[int, dict[str, list[Ref]]] = defaultdict(lambda: defaultdict(list))
    for source, prose in enumerate(alignment.sources):
        last_row, last_name = 0, ""
        for sentence in ((source, number) for number in range(len(prose.sentences))):
            name = next(iter(names(sentence)), "")
            if name or sentence in in_rows:
                row = in_rows.get(sentence, last_row)
                last_row, last_name = row, name or (last_name if row == last_row else "")
                groups[row][last_name].append(sentence)
    rows = []
    for index, by_name in sorted(groups.items()):
        part = alignment.rows[index].part if alignment.rows else ""
        rows += [(members, part) for members in _alike(by_name)]
    _store(alignment, rows)


def _alike(by_name: dict[str, list[Ref]]) -> list[list[Ref]]:
    """Sentences that name no section, or "chorus" alone, go with the first that name it more fully."""
    merged: dict[str, list[Ref]] = defaultdict(list)
    for name, members in by_name.items():
        fuller = (other for other in by_name if other != name and other.startswith(f"{name} ".lstrip()))
        merged[max(fuller, key=lambda other: " " in other, default=name)] += members
    return list(merged.values())


def _store(alignment: Alignment, rows: list[tuple[list[Ref], str]]) -> None:
    movement = alignment.rows[0].movement if alignment.rows else 0
    del alignment.rows[:]
    for members, part in rows:
        if members:
            refs = [SentenceRef(source=source, sentence=sentence) for source, sentence in sorted(members)]
            alignment.rows.append(Row(sentences=refs, part=part, movement=movement))
