"""What HTML's own attributes hide, in a page or in Markdown."""

import re
from collections.abc import Mapping

STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.I)
TAG = re.compile(r"<(/?)([a-z]\w*+)([^<>]*+)>", re.I)
ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S++))?""")


def is_hidden(attributes: Mapping[str, str]) -> bool:
    return "hidden" in attributes or bool(STYLE.search(attributes.get("style", "")))


def without_hidden(text: str) -> str:
    """Of each hidden element that is closed, only the line breaks stay."""
    pieces, done = [], 0
    name, start, depth = "", 0, 0
    for tag in TAG.finditer(text):
        closes, own, attributes = (part.lower() for part in tag.groups())
        if depth and own == name:
            depth += -1 if closes else 1
            if not depth:
                pieces += [text[done:start], "\n" * text.count("\n", start, tag.end())]
                done = tag.end()
        elif not depth and own not in ("img", "br", "hr", "input") and is_hidden(dict(ATTRIBUTE.findall(attributes))):
            name, start, depth = own, tag.start(), 1
    return "".join([*pieces, text[done:]])
