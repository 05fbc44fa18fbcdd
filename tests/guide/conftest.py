import pytest

from ritornello.guide import messages, settling
from ritornello.guide.placing import placer
from ritornello.v1.guide_pb2 import Guide

SONATA = [("exposition", 28), ("development", 13), ("recapitulation", 32)]


@pytest.fixture(scope="session")
def guide_of():
    """A guide with a chord to each bar of four beats.

    A row is its part and the facts that it states, as in "exposition; bars=14-17; key=G major", and perhaps its `text`.
    Each of the two sources has a sentence in every row, and the two are linked.
    """

    def build(rows, form=SONATA, keys=(), style="classical", numbers=None, unit="beats"):
        guide = Guide(format_version=2, title="A piece")
        movement = guide.movements.add(style=style)
        piece, alignment = movement.segmentation, movement.alignment
        bar = 0
        for label, length in form:
            piece.sections.add(start=4 * bar, end=4 * (bar + length), label=label, letter=label[0].upper())
            bar += length
        for index in range(bar):
            piece.chords.add(start=4 * index, end=4 * index + 4, label="C:maj", typed="C")
            if unit == "beats":
                piece.bars.add(start=4 * index, number=numbers[index] if numbers else index + 1)
        for key, first, last in keys:
            piece.keys.add(key=key, start=4 * (first - 1), end=4 * last)
        piece.key, piece.unit = "C major", unit
        first, second = alignment.sources.add(name="one.txt"), alignment.sources.add(name="two.txt")
        for index, row in enumerate(rows):
            part, *facts = row.split("; ")
            pairs = [fact.split("=") for fact in facts]
            stated = [{"kind": kind, "value": value} for kind, value in pairs if kind != "text"]
            text = dict(pairs).get("text", f"One says {index}.")
            first.sentences.add(text=text, part=part, facts=stated, paragraph=index)
            second.sentences.add(text=f"Two says {index}.", part=part, paragraph=index)
            refs = [{"source": source, "sentence": index} for source in (0, 1)]
            alignment.rows.add(part=part, sentences=refs)
            alignment.links.add(left=refs[0], right=refs[1], confidence=0.9)
        settling.settle(settled := messages.read(movement), placer.load())
        messages.write(settled, movement)
        return guide

    return build
