"""The title and the author of a document: as its format states them, or else as its first lines do."""

import re
from collections.abc import Sequence

from ritornello.alignment.readers.blocks import Block, Credit

LONGEST = 160
FIRST_BLOCKS = 5
A_BOOK = 150
"""In blocks. A book's first heading is as often a caption or half of its title."""
NAME = r"(?:[A-ZÀ-Þ][\w.'’-]*)(?: (?:[A-ZÀ-Þ][\w.'’-]*|van|von|de|der|and|&)){1,8}"
BYLINE = re.compile(rf"(?i:(?:(?:programme? )?notes?|written|text|words|posted|reviewed) )?(?i:by|author:) ({NAME})")
NO_CREDIT = re.compile(
    r"(?i)untitled.*|anonymous|unknown|unspecified|admin(?:istrator)?|(?:windows |microsoft office )?user|python-docx"
    r"|word document|microsoft word.*|.*\.(?:docx?|pdf|odt|rtf|indd|tex)|https?:.*"
)
"""What programs fill in when nobody has."""


def credit_of(stated: Credit, blocks: Sequence[Block]) -> Credit:
    title, author = ("" if NO_CREDIT.fullmatch(text := " ".join(each.split())) else text for each in stated)
    headings = (block.text for block in blocks[:1] if block.heading and len(blocks) < A_BOOK)
    edges = [*blocks[:FIRST_BLOCKS], *blocks[-1:]]
    bylines = (BYLINE.match(block.text.strip("*_ ")) for block in edges if len(block.text) < LONGEST)
    title = title or " ".join(next(headings, "").split())
    author = author or next((byline[1].rstrip(".") for byline in bylines if byline), "")
    return Credit(title[:LONGEST], (author.title() if author.isupper() else author)[:LONGEST])


def from_fields(text: str) -> Credit:
    """From lines such as `Title: …`, as in front matter and at the head of Project Gutenberg's books."""
    found = (re.search(rf"(?im)^{name}: *(\S.*)", text) for name in Credit._fields)
    return Credit(*(field[1].strip("\"' ") if field else "" for field in found))
