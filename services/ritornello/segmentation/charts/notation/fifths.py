"""Notes and keys as places on the line of fifths, where C is 0, G is 1 and F is -1."""

LETTERS = "FCGDAEB"
MODES = {"lydian": -1, "major": 0, "mixolydian": 1, "dorian": 2, "minor": 3, "phrygian": 4, "locrian": 5}
"""How many fifths each mode's tonic lies above the major tonic of its signature."""


def name(place: int) -> str:
    sharps, letter = divmod(place + 1, 7)
    return LETTERS[letter] + "#" * sharps + "b" * -sharps


def place_of(note: str) -> int:
    return LETTERS.index(note[0].upper()) - 1 + 7 * (note.count("#") - note[1:].count("b") - note.count("-"))


def note_above(root: str, degree: str) -> str:
    """Bb is the degree b7 above C."""
    natural = (0, 2, 4, -1, 1, 3, 5)[(int(degree.lstrip("b#")) - 1) % 7]
    return name(place_of(root) + natural + 7 * (degree.count("#") - degree.count("b")))


def mode_named(word: str) -> str | None:
    """The mode that a word such as "m", "Dor" or "aeolian" names."""
    stem = word[:3].lower()
    stem = {"m": "min", "aeo": "min", "ion": "maj"}.get(stem, stem)
    return next((mode for mode in MODES if mode[:3] == stem), None)
