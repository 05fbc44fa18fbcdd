"""One alignment for each movement, from texts that cover several or from collected passages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

from ritornello.guide.asides import everything, reveries, set_aside
from ritornello.guide.choosing import choose_passages
from ritornello.guide.prose import Ref, ref
from ritornello.v1.alignment_pb2 import Alignment, SentenceRef
from ritornello.v1.collection_pb2 import Passage
from ritornello.v1.common_pb2 import File
from ritornello.v1.guide_pb2 import Movement

ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"]


def split(alignment: Alignment) -> list[Movement]:
    """Sentences with no movement go with their row, or else with the remarks on the whole work."""
    numbers = {
        (s, n): sentence.movement
        for s, source in enumerate(alignment.sources)
        for n, sentence in enumerate(source.sentences)
    }
    numbers |= {ref(each): row.movement for row in alignment.rows for each in row.sentences}
    members = defaultdict(list)
    for sentence, number in numbers.items():
        members[number].append(sentence)
    return _titled([Movement(number=number, alignment=_only(alignment, members[number])) for number in sorted(members)])


def from_passages(passages: Sequence[Passage], align: Callable[[list[File]], Alignment]) -> list[Movement]:
    """What is said of a whole work has no order in the music, and comes after its movements as remarks."""
    movements = []
    for number, sources in choose_passages(passages).items():
        files = [File(name=own[0].source, text="\n\n".join(passage.text for passage in own)) for own in sources]
        alignment = align(files)
        set_aside(alignment, reveries(alignment))
        movements.append(Movement(number=number, alignment=alignment, passages=chain(*sources)))
        for passage in movements[-1].passages:
            passage.ClearField("text")
    if len(movements) > 1 and not movements[0].number:
        movements.append(movements.pop(0))
        set_aside(movements[-1].alignment, everything(movements[-1].alignment))
    return _titled(movements)


def _titled(movements: list[Movement]) -> list[Movement]:
    for movement in movements:
        if 0 < movement.number <= len(ORDINALS):
            movement.title = f"{ORDINALS[movement.number - 1]} movement"
        elif movement.number:
            movement.title = f"Movement {movement.number}"
        elif len(movements) > 1:
            movement.title = "The work as a whole"
    return movements


def _only(alignment: Alignment, kept: list[Ref]) -> Alignment:
    """The alignment of some of the sentences, numbered afresh."""
    part = Alignment(method=alignment.method)
    sources: dict[int, int] = {}
    moved: dict[Ref, SentenceRef] = {}
    for source, sentence in kept:
        if source not in sources:
            sources[source] = len(part.sources)
            part.sources.add(name=alignment.sources[source].name)
        sentences = part.sources[sources[source]].sentences
        moved[source, sentence] = SentenceRef(source=sources[source], sentence=len(sentences))
        sentences.append(alignment.sources[source].sentences[sentence])
    for link in alignment.links:
        if ref(link.left) in moved and ref(link.right) in moved:
            left, right = moved[ref(link.left)], moved[ref(link.right)]
            part.links.add(left=left, right=right, confidence=link.confidence, evidence=link.evidence)
    for row in alignment.rows:
        if ref(row.sentences[0]) in moved:
            part.rows.add(sentences=[moved[ref(each)] for each in row.sentences], part=row.part, movement=row.movement)
    return part
