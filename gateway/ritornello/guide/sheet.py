"""Changes an author's heading in a typed chart. Every other line stays as it is, and where it is."""

import re

LINES = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
DIRECTIVE = re.compile(r"(?i)\{\s*(?:start_of_\w+|so[cvb]|chorus)\b[^}]*\}")
"""ChordPro's, which may not spell the name out."""
LOOKED_BACK = 8
"""A heading is at most so many lines above its first chord."""


def with_heading(sheet: str, line: int, old: str, new: str) -> str:
    """`line` is that of the section's first chord, from 0."""
    lines = LINES.findall(sheet)
    named = re.compile(rf"(?i)(?<!\w){re.escape(old)}(?!\w)")
    above = range(min(line, len(lines) - 1), max(line - LOOKED_BACK, 0) - 1, -1)
    # Lyrics may have the same word, but a heading starts its line.
    for at in above:
        if (found := named.search(lines[at])) and re.fullmatch(
            r"(?i)\W*(?:c|ci|comment)?\W*", lines[at][: found.start()]
        ):
            lines[at] = lines[at][: found.start()] + new + lines[at][found.end() :]
            if not new:
                lines[at] = re.sub(r"(?i)^[ \t]*(?:\[\W*?\]|\(\s*\)|\{\s*\w+:\s*\}|[#*_=:.-]+)[ \t]*:?", "", lines[at])
            break
        if found := DIRECTIVE.search(lines[at]):
            lines[at] = lines[at].replace(found[0], f"{{comment: {new}}}" * bool(new))
            break
    return "".join(lines)


def without_heading(sheet: str, line: int, old: str) -> str:
    return with_heading(sheet, line, old, "")
