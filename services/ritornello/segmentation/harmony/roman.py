"""Roman numerals. Case shows the third; degrees count along the major scale, or the natural minor in a minor key."""

import bisect
import functools
import itertools
from collections.abc import Sequence

from ritornello.music.harte import LABEL, pitches
from ritornello.music.keys import Key
from ritornello.segmentation.chart import Chord
from ritornello.segmentation.harmony.key_finding import KeySpan, Quality, root_and_quality

# Each table has the major key and then the minor, by semitones above the tonic.
DEGREES = ("I bII II bIII III IV bV V bVI VI bVII VII", "I bII II III #III IV bV V VI #VI VII #VII")
LEADING_DEGREES = ("I #I II #II III IV #IV V #V VI #VI VII", "I #I II III #III IV #IV V VI #VI bVII VII")
BASS_DEGREES = ("1 b2 2 b3 3 4 #4 5 b6 6 b7 7", "1 b2 2 3 #3 4 #4 5 6 #6 7 #7")
GOALS = ({2: "ii", 4: "iii", 5: "IV", 7: "V", 9: "vi"}, {3: "III", 5: "iv", 7: "V", 8: "VI", 10: "VII"})

# The sign of each shorthand's quality, and its figure in root position.
SIGNS = {
    "maj": ("", ""), "min": ("", ""), "dim": ("°", ""), "aug": ("+", ""), "sus2": ("sus2", ""), "sus4": ("sus4", ""),
    "7": ("", "7"), "maj7": ("maj", "7"), "min7": ("", "7"), "minmaj7": ("maj", "7"), "dim7": ("°", "7"),
    "hdim7": ("ø", "7"), "maj6": ("add6", ""), "min6": ("add6", ""), "9": ("", "9"), "maj9": ("maj", "9"),
    "min9": ("", "9"), "11": ("", "11"), "min11": ("", "11"), "13": ("", "13"), "maj13": ("maj", "13"),
    "min13": ("", "13"), "5": ("5", ""), "1": ("1", ""),
}  # fmt: skip
INVERSIONS = {"": {"3": "6", "5": "64"}, "7": {"3": "65", "5": "43", "7": "42"}}
AUGMENTED_SIXTHS = {frozenset({8, 0, 6}): "It6", frozenset({8, 0, 2, 6}): "Fr43", frozenset({8, 0, 3, 6}): "Ger65"}


def numerals(chords: Sequence[Chord], keys: Key | Sequence[KeySpan]) -> list[str]:
    """One for each chord, in a single key or along a key plan. Only the latter names augmented sixths."""
    spans = [KeySpan(0, 0, keys)] if isinstance(keys, Key) else keys
    if not spans:
        return [""] * len(chords)
    modulations = [span.start for span in spans[1:]]
    runs = [list(run) for _, run in itertools.groupby(chords, key=lambda chord: chord.label)]
    found = []
    for run, following in zip(runs, [*(run[0].label for run in runs[1:]), "N"], strict=True):
        for chord in run:
            key = spans[bisect.bisect(modulations, chord.start)].key
            sixth = "" if isinstance(keys, Key) else _augmented_sixth(chord.label, key, following)
            found.append(sixth or numeral(chord.label, key, following))
    return found


@functools.lru_cache(maxsize=8192)
def numeral(label: str, key: Key, following: str | None = None) -> str:
    """Empty for N and X. Given the chord that follows, a chord is applied only if it resolves there."""
    if not (parts := LABEL.fullmatch(label)) or not (chord := pitches(label)):
        return ""
    root, quality = root_and_quality(label)
    leading = quality == Quality.DIMINISHED
    degree = (LEADING_DEGREES if leading else DEGREES)[key.minor].split()[(root - key.pitch) % 12]
    if goal := _goal(label, key, following):
        degree = "VII" if leading else "V"
    if quality in (Quality.MINOR, Quality.DIMINISHED):
        degree = degree.lower()

    added = parts["degrees"].split(",") if parts["degrees"] else []
    spelled_out = {Quality.DIMINISHED: "dim", Quality.MINOR: "min", Quality.OPEN: "1"}.get(quality, "maj")
    sign, figure = SIGNS[parts["shorthand"] or (spelled_out if added else "maj")]
    if not parts["shorthand"]:
        added = [note for note in added if note not in ("1", "3", "b3", "b5" if leading else "5")]
    if "b7" in added and not figure and sign != "°":
        added.remove("b7")
        figure = "7"
    bass = ""
    if chord.bass != root:
        inverted = chord == pitches(label.partition("/")[0])._replace(bass=chord.bass)  # type: ignore[union-attr]
        if inverted and len(sign) != 4 and (inversion := INVERSIONS.get(figure, {}).get(parts["bass"].lstrip("b#"))):
            figure = inversion
        else:
            bass = "/" + BASS_DEGREES[key.minor].split()[(chord.bass - key.pitch) % 12]
    body = figure + sign if sign.startswith(("sus", "add")) else sign + figure
    colour = f"({','.join(added).replace('*', 'no')})" if added else ""
    return degree + body + colour + (f"/{goal}" if goal else "") + bass


def _goal(label: str, key: Key, following: str | None) -> str:
    """The degree of which a chord from outside the key is the dominant or the leading-note chord, if any."""
    root, quality = root_and_quality(label)
    if quality in (Quality.MINOR, Quality.OPEN):
        return ""
    goal = (root + (1 if quality == Quality.DIMINISHED else 5) - key.pitch) % 12
    scale = {0, 2, 3, 5, 7, 8, 10} if key.minor else {0, 2, 4, 5, 7, 9, 11}
    if goal not in GOALS[key.minor] or _degrees(label, key, triad=quality == Quality.MAJOR) <= scale:
        return ""
    if following is None and quality == Quality.MAJOR and (root - key.pitch) % 12 in (0, 5):
        return ""
    if following is not None and not _leads_to(following, goal, key):
        return ""
    # In the blues I7 is the tonic, and goes to another seventh.
    if goal == 5 and following and quality == root_and_quality(following)[1] == Quality.DOMINANT:
        return ""
    return GOALS[key.minor][goal]


def _augmented_sixth(label: str, key: Key, following: str) -> str:
    return AUGMENTED_SIXTHS.get(_degrees(label, key), "") if _leads_to(following, 7, key) else ""


def _leads_to(following: str, degree: int, key: Key) -> bool:
    """The bass counts too, since a six-four often stands before the dominant."""
    chord = pitches(following)
    return chord is not None and (key.pitch + degree) % 12 in (chord.root, chord.bass)


def _degrees(label: str, key: Key, triad: bool = False) -> frozenset[int]:
    """The chord's notes, or only its root and major third, in semitones above the tonic."""
    if not (chord := pitches(label.partition("/")[0])):
        return frozenset()
    return frozenset((note - key.pitch) % 12 for note in ((chord.root, chord.root + 4) if triad else chord.notes))
