"""Notes. Pitch classes count from C as 0. So do places on the line of fifths, where G is 1 and F is -1."""

NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
SCALE = tuple(NATURALS.values())
LETTERS_BY_FIFTHS = "FCGDAEB"
DEGREES_BY_FIFTHS = (0, 2, 4, -1, 1, 3, 5)
"""How many fifths each degree of the major scale lies above the first."""


def pitch_class(note: str) -> int:
    """Of a note name such as `F#`."""
    return 7 * place_of(note) % 12


def place_of(note: str) -> int:
    """A flat is `b` or `-`."""
    return LETTERS_BY_FIFTHS.index(note[0].upper()) - 1 + 7 * _shift(note[1:].replace("-", "b"))


def note_name(place: int) -> str:
    sharps, letter = divmod(place + 1, 7)
    return LETTERS_BY_FIFTHS[letter] + "#" * sharps + "b" * -sharps


def spelt_from(flattest: int, pitch: int) -> str:
    """The name of a pitch class among the twelve places from `flattest` up."""
    return note_name(flattest + (7 * pitch - flattest) % 12)


def semitones(degree: str) -> int:
    """Above the root, within an octave, of a degree such as `b7`."""
    return (SCALE[_step(degree)] + _shift(degree)) % 12


def note_above(root: str, degree: str) -> str:
    """Bb is the degree b7 above C."""
    return note_name(place_of(root) + DEGREES_BY_FIFTHS[_step(degree)] + 7 * _shift(degree))


def degree(root: str, note: str) -> str:
    """The degree of `note` above `root`: Bb above C is b7."""
    letters = list(NATURALS)
    steps = (letters.index(note[0]) - letters.index(root[0])) % 7
    distance = (pitch_class(note) - pitch_class(root)) % 12
    shift = (distance - SCALE[steps] + 6) % 12 - 6
    if abs(shift) > 1 or distance == 0 or (steps == 0 and shift < 0):
        return ("1", "b2", "2", "b3", "3", "4", "b5", "5", "b6", "6", "b7", "7")[distance]
    return "#" * shift + "b" * -shift + str(steps + 1)


def _step(degree: str) -> int:
    return (int(degree.lstrip("b#")) - 1) % 7


def _shift(accidentals: str) -> int:
    return accidentals.count("#") - accidentals.count("b")
