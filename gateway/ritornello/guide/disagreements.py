"""Says where the prose and the chords differ about the form."""

import re
from collections.abc import Iterator

from ritornello.guide.pins import Landmarks
from ritornello.guide.prose import stated
from ritornello.v1.alignment_pb2 import Sentence
from ritornello.v1.guide_pb2 import Movement, Placing

SONATA = {"exposition", "development", "recapitulation"}
ORDINALS = {"2": "second", "3": "third", "4": "fourth", "5": "fifth"}
BEGINS = re.compile(r"\b(?:begins|starts|opens|arrives)\b")


def disagreements(movement: Movement, rows: list[list[Sentence]], landmarks: Landmarks) -> list[str]:
    """The parts that the chords lack, and for each other part the first place that they give to another."""
    song = movement.style == "song"
    if len(movement.segmentation.sections) == 1 and len(movement.told_form) > 1:
        return ["The chords show no clear form, so the parts are those of the descriptions."]
    misplaced: dict[str, str] = {}
    for placing, sentences in zip(movement.placings, rows, strict=True):
        names = [name.partition(" ")[0] for name in stated("section", sentences)]
        label = names[0] if song and len(names) == 1 else placing.part
        if placing.basis in ("bars", "time") and landmarks.sections(label) and not misplaced.get(label):
            misplaced[label] = _other_start(label, sentences, landmarks) or _other_section(label, placing, landmarks)
    missing = _missing_sections(rows, landmarks) if song else _missing_parts(movement, landmarks)
    return list(dict.fromkeys([*missing, *filter(None, misplaced.values())]))


def _missing_sections(rows: list[list[Sentence]], landmarks: Landmarks) -> Iterator[str]:
    for name in stated("section", (sentence for row in rows for sentence in row)):
        label, _, which = name.partition(" ")
        if not landmarks.sections(label):
            yield f"The descriptions speak of {_a(label)}, but the chords do not show one."
        elif not landmarks.named(name):
            wanted = _a(f"{ORDINALS[which]} {label}") if which in ORDINALS else name
            yield f"The descriptions speak of {wanted}, but the chords show only {len(landmarks.sections(label))}."


def _missing_parts(movement: Movement, landmarks: Landmarks) -> Iterator[str]:
    told = dict.fromkeys(section.label for section in movement.told_form)
    heard = {section.label for section in movement.segmentation.sections}
    if SONATA & told.keys() and "middle" in heard and not SONATA & heard:
        yield "The descriptions tell of sonata form, but the chords suggest a simpler one, with a middle section."
    if "middle" in told and SONATA & heard and "middle" not in heard:
        yield "The descriptions tell of a middle section, but the chords suggest sonata form."
    for label in told:
        if not landmarks.sections(label):
            yield f"The descriptions have {_a(label)}, but the chords do not set one apart."


def _other_start(label: str, sentences: list[Sentence], landmarks: Landmarks) -> str:
    """For a sentence such as "The development begins at bar 29", when the chords are over a bar from it."""
    ruler, starts = landmarks.ruler, [start for start, _ in landmarks.sections(label)]
    for sentence in sentences:
        if label in stated("part", [sentence]) and BEGINS.search(sentence.text):
            told = [pin.start for pin in landmarks.pins([sentence], "") if pin.kind in ("bars", "time")]
            pairs = sorted(((one, other) for one in told for other in starts), key=lambda pair: abs(pair[0] - pair[1]))
            if pairs and ruler.step_after(min(pairs[0])) < max(pairs[0]):
                here, there = map(ruler.point, pairs[0])
                return f"The descriptions start the {label} at {here}; the chords suggest {there}."
    return ""


def _other_section(label: str, placing: Placing, landmarks: Landmarks) -> str:
    ruler = landmarks.ruler
    if any(
        start <= ruler.step_after(placing.start) and placing.start < end for start, end in landmarks.sections(label)
    ):
        return ""
    heard = ruler.piece.sections[placing.section].label
    return f"The descriptions put {ruler.point(placing.start)} in the {label}; the chords put it in the {heard}."


def _a(noun: str) -> str:
    return f"an {noun}" if noun.startswith(tuple("aeiou")) else f"a {noun}"
