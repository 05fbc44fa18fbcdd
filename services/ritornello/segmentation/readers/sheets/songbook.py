"""Where each song starts, in a file that has several."""

import re
from collections.abc import Sequence

from ritornello.music.chord_dialects import in_any_dialect
from ritornello.music.sections import fold_label
from ritornello.runtime.calls import checked
from ritornello.segmentation.readers.sheets.cues import ORNAMENTS, read_cues
from ritornello.segmentation.readers.sheets.song import KEY, opening_key
from ritornello.segmentation.readers.sheets.tokens import chord_line

NEW_SONG = r"(?i)\s*\{\s*(?:ns|new_song)\b"
TITLE = r"(?i)\s*(?:\{\s*(?:t|title)[:\s]|title:)"
FIELD = r"(?i)[\s(*]*(?:key\b|[ck]apo\W{0,3}(?:on |at )?\d|\w{1,8} fret capo)"
LONGEST_TITLE = 80
MOST_FIELDS = 6
"""So many lines such as `Tempo: 90` may stand between a title and its key."""


def song_starts(lines: Sequence[str]) -> list[int]:
    """A song starts at {new_song}, or at a second title."""
    bare = {_title_above(lines, at) for at, line in enumerate(checked(lines)) if re.match(FIELD, line)}
    starts, titled, filled, played = [0], False, False, False
    for at, line in enumerate(checked(lines)):
        title = bool(re.match(TITLE, line))
        if filled and (re.match(NEW_SONG, line) or (titled and (title or (played and at in bare)))):
            starts.append(at)
            titled = filled = played = False
        titled |= title or (at in bare and not played)
        filled |= line.lstrip()[:1] not in "{#" and not title
        played = played or (bool(bare) and _has_chords(line))
    return starts if filled or len(starts) == 1 else starts[:-1]


def _title_above(lines: Sequence[str], field: int) -> int | None:
    """A short paragraph of plain words is a title where a key or a capo follows it."""
    key = (stated := re.search(KEY, lines[field])) and opening_key(stated[1])
    if not key and "apo" not in lines[field].lower():
        return None
    for _ in range(MOST_FIELDS):
        field -= bool(field and re.match(r"[\w ]{1,20}:", lines[field - 1]) and _is_plain(lines[field - 1]))
    apart = field > 1 and _is_empty(lines[field - 1])
    # Right above the field there is room for an artist, but two lines above a blank one are a stanza.
    for at in [field - 2] if apart else range(field - 1, max(field - 3, -1), -1):
        line = lines[at]
        if not _is_plain(line):
            return None
        if at == 0 or _is_empty(lines[at - 1]):
            return at if key or fold_label(line) == "other" else None
    return None


def _is_plain(line: str) -> bool:
    if _is_empty(line) or len(line) > LONGEST_TITLE or re.search(r"[{\[]", line) or re.match(FIELD, line):
        return False
    return not (_has_chords(line) or read_cues(line, in_any_dialect))


def _is_empty(line: str) -> bool:
    return not line.strip(ORNAMENTS)


def _has_chords(line: str) -> bool:
    tokens = chord_line(line[:1000].rpartition(":")[2], in_any_dialect) or ()
    return any(token.kind == "chord" for token in tokens) or bool(re.search(r"\[[A-H1-7][^\s\[\]]{0,12}\]", line))
