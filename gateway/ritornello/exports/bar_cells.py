"""What stands between two bar lines of a chart: the chords on their beats, and a time signature where one is due."""

from itertools import groupby, pairwise
from statistics import mode

from ritornello.music.chord_names import chord_name
from ritornello.v1.segmentation_pb2 import Chord, Section, Segmentation

MOST_SLOTS = 12
ROUNDING = 0.01


class BarCells:
    """Writes the bars of a piece in turn. Only those that are counted in quarters have beats and a metre."""

    def __init__(self, result: Segmentation) -> None:
        self._counted = bool(result.bars) and result.unit == "quarters"
        lengths = [after.start - bar.start for bar, after in pairwise(result.bars)]
        self.metre = result.metre or (_signature(mode(lengths), 4) if self._counted and lengths else "")
        self._in_force = self.metre or "4/4"
        self._lower = next((lower for lower in (2, 8, 16) if self.metre.endswith(f"/{lower}")), 4)

    def write(self, chords: list[Chord], section: Section) -> str:
        changes = [next(same) for _, same in groupby(chords, lambda chord: chord.label)]
        names = [chord_name(chord.label) for chord in changes]
        start = max(chords[0].start, section.start)
        length = min(chords[-1].end, section.end) - start
        if not self._counted or length <= 0:
            return " ".join(names)
        slots = _slots(names, [max(chord.start - start, 0) / length for chord in changes])
        if (metre := _signature(length, self._lower)) and metre != self._in_force:
            self._in_force = metre
            slots.insert(0, metre)
        return " ".join(slots)


def _signature(quarters: float, usual_lower: int) -> str:
    """Empty if no time signature has this length."""
    for lower in (usual_lower, 4, 8, 16):
        if _is_whole(upper := quarters * lower / 4) and 1 <= round(upper) < 100:
            return f"{round(upper)}/{lower}"
    return ""


def _slots(names: list[str], places: list[float]) -> list[str]:
    """The fewest equal parts of a bar that put each chord in its place. A dot holds the chord before it."""
    for size in range(len(names), MOST_SLOTS + 1):
        struck = {round(place * size): name for place, name in zip(places, names, strict=True)}
        if all(_is_whole(place * size) for place in places) and len(struck) == len(names) and size not in struck:
            return [struck.get(slot, ".") for slot in range(size)]
    return names


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < ROUNDING
