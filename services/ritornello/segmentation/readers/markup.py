"""Typed charts inside other markup, and the formats that would only be half read as typed charts."""

import html
import re

from ritornello.segmentation.readers.timeline import no_chords

UNREAD = {
    "OpenLyrics": r"<song\b[^>]*openlyrics",
    "MuseScore's own format; export MusicXML from it": r"<museScore\b",
    "LilyPond": r"(?m)^\s*\\(?:version \"|score\s*\{)|\\chord(?:mode|s)\s*\{|\\relative\b",
    "Humdrum": r"(?m)^\*\*(?:kern|harm|mxhm|harte|jazz)\b(?!\*)",
    "LaTeX": r"\\(?:beginsong|documentclass|begin\{)",
}
TAGGED = re.compile(r"\s*<(?:\?xml|!|[A-Za-z][\w:-]*[^<>]*>(?=\s*<))")
OPENSONG_FIELDS = {"title": "Title", "key": "Key", "capo": "Capo", "time_sig": "Time", "presentation": "Order"}
OPENSONG_PARTS = {
    "V": "Verse",
    "C": "Chorus",
    "B": "Bridge",
    "P": "Pre-chorus",
    "T": "Tag",
    "I": "Intro",
    "E": "Ending",
}


def refuse_unread(text: str) -> None:
    for name, sign in UNREAD.items():
        if re.search(sign, text[:20_000]):
            raise no_chords(f"no chords found that can be read: this is {name}")


def is_opensong(text: str) -> bool:
    return bool(TAGGED.match(text)) and "<lyrics>" in text and "<song" in text[:500]


def unwrapped(text: str) -> str:
    """The typed chart in an OpenSong file or a saved web page, with each of its lines where it was."""
    if is_opensong(text):
        return _from_opensong(text)
    if not TAGGED.match(text):
        return text
    pieces = re.split(r"(?i)</?pre\b[^<>]*>", text)
    if len(pieces) == 1:
        raise no_chords("no chords found in this web page or XML; copy the chart into a text file")
    kept = (re.sub(r"<[^<>\n]*>", "", piece) if at % 2 else _blank(piece) for at, piece in enumerate(pieces))
    return html.unescape("".join(kept))


def _from_opensong(text: str) -> str:
    before, _, rest = text.partition("<lyrics>")
    lyrics, closed, after = rest.partition("</lyrics>")
    if not closed:
        raise no_chords("no chords found: this OpenSong file is cut short")
    fields = []
    for tag, name in OPENSONG_FIELDS.items():
        if value := re.search(rf"<{tag}\b[^<>]*>\s*([^<>\s][^<>]*)<", before + after):
            words = " ".join(html.unescape(value[1]).split())
            fields.append(f"{name}: {', '.join(map(_part, words.split())) if name == 'Order' else words}")
    above = fields + [""] * (before.count("\n") - len(fields))
    return "\n".join([*above, *_stanzas(html.unescape(lyrics.removeprefix("<![CDATA[").removesuffix("]]>")))])


def _stanzas(lyrics: str) -> list[str]:
    """Chords follow a full stop. Several verses may share them, each line under the number of its verse."""
    lines: list[str] = []
    later: dict[str, list[str]] = {}
    part, chords = "", ""
    for line in lyrics.split("\n"):
        if heading := re.match(r"\s*\[([^\]]*)\]", line):
            part, line = heading[1], f"[{_part(heading[1])}]"
        elif line.startswith("."):
            chords = line = f" {line[1:]}"
        elif line.startswith((";", "--", "-!!")):
            line = ""
        elif line[:1] in tuple("23456789"):
            later.setdefault(_part(part + line[0]), []).extend([chords, _sung(line)])
            line = ""
        else:
            line = _sung(line)
        lines.append(line)
    return lines + [line for name, verse in later.items() for line in ("", f"[{name}]", *verse)]


def _sung(line: str) -> str:
    return re.sub(r"^1|[_|]", "", line)


def _part(mark: str) -> str:
    known = re.fullmatch(r"([A-Za-z])(\d*)", mark.strip())
    return f"{OPENSONG_PARTS.get(known[1].upper(), known[1])} {known[2]}".strip() if known else mark


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
