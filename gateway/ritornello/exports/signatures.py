"""How to know a file that Ritornello wrote, so that it is not read back as an author's words."""

import re

MAKER = "Made with Ritornello"
LOOKED_AT = 4096
OPENINGS = (
    r'\{\s*"(?:format_version|sources|source|chords|file_metadata)":',
    r"<!doctype html>.{0,200}img-src data:; media-src blob:",
    r"WEBVTT\n\n(?:NOTE (?:Made with|The times assume)|.*<v ([^>]+)>\1: )",
    r"row,movement,part,source,|start,end,label,letter,",
    r"(?:> Incomplete: [^\n]*\n\n)?(?:## Movement \d+\n\n)?\| Part \|[^\n]*\.\w{2,8} \|\n\| --- \|",
    r"\d+\.\d{6}\t\d+\.\d{6}\t",
    r'<svg [^>]*font-family="Helvetica, Arial, sans-serif" role="img">',
    r".PNG.*Software\0Ritornello",
    r"(?:[^\n]*\n){1,4}(?:Bars|Time|Beats|Quarters|Nos\.) +Section +Sure +Chords\n",
    r"(?:[^\n]*\n){0,9}━━ [^\n]*━━",
    r"[^\n]*, (?:lines?|page|paragraph) \d[^\n]* \| score \d\.\d\d\n    ",
)
"""Those of the exports and of the tables at a terminal."""
ENDINGS = rf"<!-- {MAKER} -->\s*$|\n#{{2,3}} Sources\n\n(?:- \*\*[^\n]*:\*\* [^\n]*\n)+$"


def is_own_output(content: bytes) -> bool:
    start, end = (
        part.decode(errors="replace").replace("\r\n", "\n") for part in (content[:LOOKED_AT], content[-LOOKED_AT:])
    )
    return bool(re.match("|".join(OPENINGS), start.removeprefix("\ufeff"), re.S) or re.search(ENDINGS, end))
