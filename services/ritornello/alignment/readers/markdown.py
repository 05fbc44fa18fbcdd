"""Markdown, without its front matter, code, images and the targets of its links."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ritornello.alignment.readers.blocks import Block
from ritornello.alignment.readers.layout import has_content, styled
from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint

FRONT_MATTER = re.compile(r"\A---\n\w+:(?:.*\n){1,100}?---\n")
FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*|\[\^[^\]\n]{1,40}\]", re.M)
TAG = re.compile(r"<!--[^<>]*>|<[^<>]*>|&#\w{9,}")
TABLE_RULE = re.compile(r"^[-:|> \t]+$", re.M)
DEEPEST = 40
COLUMNS = limits.Limit(30, "columns in a Markdown table")


def read(text: str) -> Iterator[Block]:
    limits.NESTING.check(text.count("[") - text.count("]"))
    COLUMNS.check(max((rule.count("|") - 1 for rule in TABLE_RULE.findall(text)), default=0))
    text = FOOTNOTE.sub("", FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text))
    # Indented text is a quotation far more often than it is code.
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"]).disable("code")
    parser.block.ruler.before("table", "checkpoint", _checkpoint, {"alt": ["paragraph", "reference", "list"]})
    parser.inline.ruler.before("text", "checkpoint", _checkpoint)
    tokens = parser.parse(text)
    limits.Limit(DEEPEST - 2, "levels of nesting in Markdown").check(max((token.level for token in tokens), default=0))
    for opening, token in checked(pairwise([Token("", "", 0), *tokens])):
        if token.type == "inline":
            words = "".join(map(_text, token.children or []))
        else:
            words = html.unescape(TAG.sub(" ", token.content)) if token.type == "html_block" else ""
        if has_content(words):
            level = int(opening.tag[1]) if opening.type == "heading_open" else 0
            bold = token.content.startswith("**") and token.content.endswith("**")
            yield styled(words.strip(), token.map[0] + 1 if token.map else 0, level=level, bold=bold)


def _checkpoint(state: Any, *_: object) -> bool:
    """A rule that matches nothing."""
    checkpoint()
    limits.TAGS.check(len(state.tokens))
    return False


def _text(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        return " " if token.content.startswith("<br") else ""
    return token.content if token.type in ("text", "code_inline") else ""
