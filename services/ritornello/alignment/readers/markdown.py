"""Markdown, without its front matter, code, images and the targets of its links."""

import html
import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ritornello.alignment.readers.blocks import Block, Credit
from ritornello.alignment.readers.credits import from_fields
from ritornello.alignment.readers.hidden import without_hidden
from ritornello.alignment.readers.layout import ends_sentence, has_content, laid_out, paragraphs_of, styled
from ritornello.alignment.readers.tables import Row, blocks_of
from ritornello.runtime import limits
from ritornello.runtime.calls import checked, checkpoint

FRONT_MATTER = re.compile(r"\A---\n\w+:(?:.*\n){1,100}?---\n")
FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*|\[\^[^\]\n]{1,40}\]", re.M)
TAG = re.compile(r"<!--[^<>]*>|<[^<>]*>|&#\w{9,}")
TABLE_RULE = re.compile(r"^[-:|> \t]+$", re.M)
BOLD_LINE = re.compile(r"\*\*[^*]+\*\*:?")
DEEPEST = 40
COLUMNS = limits.Limit(30, "columns in a Markdown table")


def read(text: str) -> Iterator[Block]:
    limits.NESTING.check(text.count("[") - text.count("]"))
    COLUMNS.check(max((rule.count("|") - 1 for rule in TABLE_RULE.findall(text)), default=0))
    text = FOOTNOTE.sub("", FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), without_hidden(text)))
    # Indented text is a quotation far more often than it is code.
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"]).disable("code")
    parser.block.ruler.before("table", "checkpoint", _checkpoint, {"alt": ["paragraph", "reference", "list"]})
    parser.inline.ruler.before("text", "checkpoint", _checkpoint)
    tokens = parser.parse(text)
    limits.Limit(DEEPEST - 2, "levels of nesting in Markdown").check(max((token.level for token in tokens), default=0))
    table: list[Row] = []
    for at, token in enumerate(checked(tokens)):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "tr_open":
            table.append(Row([], line, header=tokens[at + 1].type == "th_open"))
        elif token.type == "table_close":
            yield from blocks_of(table)
            table = []
        elif token.type == "inline" and table:
            table[-1].cells.append(_words(token))
        elif token.type == "inline":
            yield from _blocks(token, line, tokens[at - 1], listed=tokens[at - 2].type == "list_item_open")
        elif token.type == "html_block" and has_content(words := html.unescape(TAG.sub(" ", token.content))):
            yield styled(words.strip(), line)


def credit(text: str) -> Credit:
    return from_fields(found[0] if (found := FRONT_MATTER.match(text)) else "")


def _blocks(inline: Token, line: int, opening: Token, listed: bool) -> Iterator[Block]:
    lines = _words(inline).strip().split("\n")
    bold = [bool(BOLD_LINE.fullmatch(text.strip())) for text in inline.content.split("\n")]
    if opening.type == "heading_open" or listed or len(lines) == 1:
        level = int(opening.tag[1]) if opening.type == "heading_open" else 0
        blocks = [styled("\n".join(lines), line, level=level, bold=all(bold), item=listed)]
    else:
        headed = int(bold[0] and not ends_sentence(lines[0]))
        blocks = [styled(lines[0], line, bold=True)] * headed
        for start, end, point in paragraphs_of(lines := lines[headed:]):
            blocks.append(laid_out("\n".join(lines[start:end]), line + headed + start, point=point))
    return (block for block in blocks if has_content(block.text))


def _words(inline: Token) -> str:
    return "".join(map(_text, inline.children or []))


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
