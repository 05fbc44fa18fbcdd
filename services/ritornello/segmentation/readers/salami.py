"""McGill Billboard's salami_chords.txt: a timed line for each phrase, whose bars share its length."""

import re
from itertools import accumulate, pairwise

from ritornello.music.sections import fold_label, letter_of
from ritornello.runtime import limits
from ritornello.segmentation.chart import Chart, Heading
from ritornello.segmentation.readers.timeline import Row, assemble, spread, until_next

METRE = r"([1-9]\d?)/([1-9]\d?)"
SIGNS = {".": "", "*": "X", "&pause": "N"}


def read(text: str) -> Chart | None:
    """None if the text is in another format."""
    if "|" not in text or not re.search(
        r"(?mi)^(?:# ?(?:metre|tonic):|\d[\d.,e-]{0,30}\s{1,9}(?:silence|end)\b)", text
    ):
        return None
    fields: dict[str, str] = {}
    phrases: list[Row] = []
    metres: dict[int, float] = {}
    metre = 1.0
    for number, line in enumerate(text.split("\n"), 1):
        if field := re.match(r"# ?(\w+):(.*)", line):
            fields.setdefault(field[1].lower(), field[2].strip())
            if field[1].lower() == "metre" and (stated := re.search(METRE, field[2])):
                metre = int(stated[1]) / int(stated[2])
        elif timed := re.match(r"\s*(\d+(?:[.,]\d+)?(?:[eE]-?\d+)?)\s+(\S.*)", line):
            phrases.append((float(timed[1].replace(",", ".")), 0, timed[2].strip(), number))
            metres[number] = metre
            limits.BARS.check(len(phrases))
    if not phrases:
        return None
    rows: list[Row] = []
    headings = []
    for start, end, phrase, number in until_next(phrases):
        marks = [mark.strip() for mark in phrase.split("|")[0].split(",")]
        names = [mark for mark in marks if letter_of(mark) or (mark[:1].isalpha() and fold_label(mark) != "other")]
        if names and "|" in phrase:
            headings.append(Heading(start, ", ".join(names)))
        rows += _rows(start, end, phrase, number, metres[number])
        limits.CHORDS.check(len(rows))
    title = fields.get("title", "")
    return assemble(rows, "seconds", format="salami", title=title, headings=tuple(headings))


def _rows(start: float, end: float, phrase: str, line: int, metre: float) -> list[Row]:
    if phrase.count("|") < 2:
        return [(start, end, "N", line)]
    _, *bars, after = phrase.split("|")
    times = int(repeat[1]) if (repeat := re.match(r"\s*x([1-9]\d{0,8})", after)) else 1
    limits.BARS.check(len(bars) * times)
    lengths, slots = [], []
    for bar in bars:
        own = re.match(rf"\s*\({METRE}\)", bar)
        lengths.append(int(own[1]) / int(own[2]) if own else metre)
        slots.append([SIGNS.get(word, word) for word in bar[own.end() if own else 0 :].split()])
    limits.CHORDS.check(sum(map(len, slots)) * times)
    offsets = list(accumulate(lengths * times, initial=0.0))
    edges = [start + (end - start) * offset / offsets[-1] for offset in offsets[:-1]] + [end]
    return [row for span, bar in zip(pairwise(edges), slots * times, strict=True) for row in spread(*span, bar, line)]
