"""The main text of a web page: no menus, comments, notices, captions or references."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from ritornello.alignment.readers import plain
from ritornello.alignment.readers.blocks import Block, Credit
from ritornello.alignment.readers.hidden import is_hidden
from ritornello.alignment.readers.layout import has_content, styled
from ritornello.alignment.readers.tables import Row, blocks_of
from ritornello.runtime import limits
from ritornello.runtime.calls import checked
from ritornello.runtime.errors import RitornelloError

INLINE = re.compile(
    r"a|abbr|acronym|b|bd[io]|big|cite|code|data|dfn|em|font|i|img|ins|kbd|mark|nobr|q|s|small|span|strong|su[bp]"
    r"|time|tt|u|var|wbr"
)
NO_TEXT = re.compile(r"head|script|style|noscript|template|svg|math|iframe|object|audio|video|select|textarea|del")
FURNITURE_TAGS = re.compile(r"nav|aside|footer|form|button|dialog|menu|figure|figcaption|label")
FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navbox|navigation|menu|breadcrumbs?|sidebar|footer|banner|masthead|cookies?|consent"
    r"|comments?|share|sharing|social|related|newsletter|subscribe|promo|ads?|advert\w*|infobox|hatnote|toc|reflist"
    r"|references?|editsection|footnotes?|fnanchor|pagenum|pb|caption|noprint|contentinfo|complementary|boilerplate"
    r"|sr-only|skip-link)(?![a-z])"
)
FONT = re.compile(r"</?font\b[^<>]*>", re.I)
"""Old pages open thousands and close none."""
AUTHOR = "normalize-space((//meta[@name='author' or @name='DC.creator']/@content | //*[@rel='author'])[1])"
LAYS_OUT = ".//table | .//h1 | .//h2 | .//h3 | .//h4 | .//*[self::td or self::th][count(p) > 2 or count(br) > 5]"
LAST_COUNTED_LINE = 65_535


def read(text: str) -> tuple[Credit, list[Block]]:
    if "<!ENTITY" in text.partition("<body")[0]:
        raise RitornelloError("this page defines XML entities, which are not read; save it from a browser")
    limits.TAGS.check(text.count("<") - text.count("</"))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(FONT.sub(lambda tag: "\n" * tag[0].count("\n"), text).encode(errors="replace"), parser)
    if root is None:
        return Credit(), []
    _empty_hidden(root)
    sizes = _sizes(root)
    blocks = list(_blocks(_main(root, sizes), sizes))
    title = next(iter(root.xpath("(//h1)[1]") or root.xpath("head/title")), None)
    words = "" if title is None else " ".join("".join(title.itertext()).split())
    # What the page is about may stand only in its banner or on its tab.
    if blocks and title is not None and words and not any(block.heading == 1 for block in blocks):
        blocks.insert(0, Block(words, title.sourceline, heading=1))
    return Credit(words, root.xpath(AUTHOR)), blocks


def _empty_hidden(root: etree._Element) -> None:
    """A page may hide all of itself until its scripts have run."""
    whole = {root, *root.findall("body"), *root.xpath("(//main)[1]/ancestor::*")}
    for element in checked(root.xpath("//*[@hidden or @style]")):
        if element not in whole and is_hidden(element.attrib):
            element.clear(keep_tail=True)


def _sizes(root: etree._Element) -> dict[etree._Element, int]:
    """How much text each element holds outside links."""
    sizes: dict[etree._Element, int] = {}
    depth = 0
    for event, element in checked(etree.iterwalk(root, events=("start", "end"))):
        if not INLINE.fullmatch(element.tag):
            depth += 1 if event == "start" else -1
        limits.NESTING.check(depth)
        if event == "end":
            inside = sum(sizes[child] + len((child.tail or "").strip()) for child in element)
            silent = NO_TEXT.fullmatch(element.tag) or _is_link(element)
            sizes[element] = 0 if silent else inside + len((element.text or "").strip())
    return sizes


def _main(root: etree._Element, sizes: dict[etree._Element, int]) -> etree._Element:
    marked = root.xpath("//main | //*[@role='main']") or root.xpath("//article")
    largest = max(marked, key=sizes.__getitem__, default=root)
    alone = sum(sizes[element] > sizes[largest] / 3 for element in marked) == 1
    return largest if alone and sizes[largest] > sizes[root] / 5 else root


def _is_link(element: etree._Element) -> bool:
    return element.tag == "a" and "href" in element.attrib


def _is_furniture(element: etree._Element, share: float) -> bool:
    """A wrapper around most of the page is kept whatever it is called: themes name theirs "has-sidebar"."""
    if NO_TEXT.fullmatch(element.tag):
        return True
    names = " ".join(element.get(name, "") for name in ("class", "id", "role")).lower()
    named = FURNITURE_NAMES.search(names) and element.find(".//h1") is None
    return bool(named or FURNITURE_TAGS.fullmatch(element.tag)) and (share < 0.6 or names.split() == ["comments"])


@dataclass
class Paragraph:
    """The text since the last break."""

    line: int
    pieces: list[str] = field(default_factory=list)
    linked: int = 0
    bold: int = 0

    def blocks(self, open_tags: list[str], every: bool) -> Iterator[Block]:
        whole = plain.ASIDE.sub("", "".join(self.pieces))
        text = whole.strip()
        size = len("".join(text.split()))
        level = next((int(tag[1]) for tag in open_tags if re.fullmatch("h[1-6]", tag)), 0)
        if every and text:
            yield Block(text)
        elif has_content(text) and (level or self.linked < 0.7 * size):
            line = self.line + whole.count("\n", 0, whole.index(text[0]))
            if "pre" in open_tags:
                yield from (block._replace(line=block.line + line - 1) for block in plain.read(text))
            else:
                yield styled(text, _counted(line), level=level, bold=self.bold >= size, item="li" in open_tags[-3:])


def _counted(line: int) -> int:
    return line if line < LAST_COUNTED_LINE else 0


def _rows(table: etree._Element) -> Iterator[Row]:
    for row in checked(table.iter("tr")):
        cells = [cell for cell in row if cell.tag in ("td", "th")]
        texts = [" ".join(block.text for block in _blocks(cell, defaultdict(int), every=True)) for cell in cells]
        yield Row(texts, _counted(row.sourceline or 0), header=all(cell.tag == "th" for cell in cells))


def _blocks(main: etree._Element, sizes: dict[etree._Element, int], every: bool = False) -> Iterator[Block]:
    """With `every`, numbers and links are kept too, as a table's cell needs."""
    walk = etree.iterwalk(main, events=("start", "end"))
    line, paragraph = 1, Paragraph(1)
    open_tags: list[str] = []
    for event, element in checked(walk):
        line = max(line, element.sourceline or 0)
        if not INLINE.fullmatch(element.tag) and not NO_TEXT.fullmatch(element.tag):
            yield from paragraph.blocks(open_tags, every)
            paragraph = Paragraph(line)
        if event == "end":
            open_tags.pop()
            text = element.tail
        else:
            open_tags.append("link" if _is_link(element) else element.tag)
            text = element.text
            if element is not main and _is_furniture(element, sizes[element] / max(sizes[main], 1)):
                walk.skip_subtree()
                continue
            if element.tag == "table" and sizes[element] and not element.xpath(LAYS_OUT):
                yield from blocks_of(list(_rows(element)))
                walk.skip_subtree()
                continue
        if text:
            size = len("".join(text.split()))
            paragraph.pieces.append(text)
            paragraph.linked += size * ("link" in open_tags)
            paragraph.bold += size * ("b" in open_tags or "strong" in open_tags)
            line += text.count("\n")
