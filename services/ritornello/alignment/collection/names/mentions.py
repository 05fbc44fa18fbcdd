"""Where a text names a work by its kind: "Fifth Symphony", "Sonata in B flat minor, Op. 35", "K. 550"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ritornello.alignment.collection.names import composers
from ritornello.alignment.collection.words import STOP_WORDS, sound
from ritornello.music.keys import ACCIDENTAL, read_key
from ritornello.music.movements import ORDINALS, number_of

KINDS = {
    "symphony": "symphony sinfonia symphonie sinfonie",
    "concerto": "concerto konzert",
    "sonata": "sonata sonate",
    "overture": "overture ouverture",
    "prelude": "prelude prélude vorspiel",
    "ballade": "ballade ballad",
    "etude": "etude étude study",
    "waltz": "waltz valse",
    "fantasia": "fantasia fantasy fantaisie fantasie",
    "rhapsody": "rhapsody rhapsodie rapsodie",
    "barcarolle": "barcarolle barcarole",
    "poem": "poem",
} | {
    kind: kind
    for kind in """sonatina suite serenade divertimento partita variations trio quartet quintet sextet septet octet
    nonet nocturne polonaise mazurka impromptu scherzo rondo berceuse intermezzo capriccio toccata fugue mass requiem
    cantata""".split()  # noqa: SIM905
}
KIND_OF = {word: kind for kind, words in KINDS.items() for word in words.split()}
ALSO_MOVEMENTS = {"scherzo", "trio", "rondo", "intermezzo", "fugue", "waltz", "variations", "poem", "fantasia"}
EVERYDAY_WORDS = {"study", "mass", "ballad", "fantasy", "poem"}
FORCES = {"pianoforte": "piano", "violoncello": "cello", "strings": "string"} | {
    word: word
    for word in "piano violin viola cello flute oboe clarinet bassoon horn trumpet guitar string".split()  # noqa: SIM905
}
ATTRIBUTE = re.compile(
    rf"\b(?:(?P<kind>{'|'.join(KIND_OF)})(?![- ](?:orchestra|concerts?|society|hall|form|allegro)\b)"
    rf"(?: (?P<bare>(?-i:[IVX]{{1,4}})(?=[.,:]|$)|\d{{1,3}}(?![-/\d])))?"
    rf"|(?P<forces>{'|'.join(FORCES)})"
    rf"|(?P<ordinal>{'|'.join(ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th))"
    r"|(?:no|nr|number)[.,]? ?(?P<number>\d{1,3}|[ivx]{1,4})"
    r"|(?P<series>op|opus|(?-i:K|D)|kv|bwv|hwv|rv|woo|hob)\.? ?(?P<entry>(?:[ivx]+[:/.] ?)?\d{1,4})[a-d]?"
    r"(?:(?:,? ?no\.? ?|/)(?P<part>\d{1,2}))?"
    r"|(?P<within>in )?(?P<tonic>[a-g])"
    rf"(?P<sign>{ACCIDENTAL})?(?P<mode>[- ](?:major|minor|maj|min)|(?-i:(?<=in [A-G])m|(?<=[A-G][#b♭♯])m))?)(?![\w’'])"
    r"|#(?P<hashed>\d{1,3})",
    re.I,
)
TRIGGERS = frozenset([*KIND_OF, "op", "opus", "k", "kv", "bwv", "hwv", "rv", "woo", "hob"])
CAPITAL_TRIGGERS = frozenset(["D", *map(str.title, ORDINALS[:9])])
"""A sentence with no word of either set names no work."""
JOINT = re.compile(
    r"""(?:[\s,.:()\[\]-]|\b(?:for|in|and|or|solo|orchestra|orchestral|symphonic|tone)\b|["“][^"”]{1,40}["”]){0,14}""",
    re.I,
)
AFTER_A_KEY = re.compile(r"\s*(?:[^\w\s]|$|for\b|op\b|opus\b|no\b|is\b|was\b|by\b|k\b)", re.I)
ON_ITS_OWN = re.compile(r"(?! [A-Z]| (?:movement|act|part|variation|theme|period|of)\b)")
OWNER_BEFORE = re.compile(r"""(?:([^\W\d_]{3,})(?:['’]s?|:)|(\w{4,})) (?:[\w-]+ ){0,2}?["“]?$""")
OWNER_AFTER = re.compile(r"""["”]?,? (?:by|of) ((?:[A-Z][\w.'’-]* ?){1,3})""")
COMPARING = re.compile(
    r"\b(?:(?:un)?like|as|than|recall|resembl|compar|remind|suggest|after|before|since)(?:s|es|ed)?\b", re.I
)
IN_PASSING = re.compile(r"\b(?:like|unlike|than|as in|as with|after|before|since)(?: [^\s,]+){0,4} \W?$", re.I)
LEADING = 120
CLAIM = re.compile(r"\b([A-Z][^\W\d_]{3,30})(?:['’][sS]|:) ")
TITLE_BEFORE = re.compile(r"""(?:["”]|[a-z,’'"“] ?\b([A-Z][^\W\d_]+)) $""")
TITLE_AFTER = re.compile(r""",? (?:(?:to|from|of) )?["“(]*(?:["“]|(?<=to )[A-Z]|(?<=from )[A-Z])""")


class Mention(NamedTuple):
    kind: str = ""
    forces: str = ""
    number: str = ""
    key: str = ""
    catalogue: str = ""
    """Such as "op67", "op27/2" or "k550"."""
    owner: str = ""
    """The composer, where the words around it say."""
    titled: bool = False
    start: int = 0
    end: int = 0
    leading: bool = False
    """Whether it comes early in its sentence, and in no comparison."""
    passing: bool = False
    """As in "unlike the Fifth Symphony"."""

    @property
    def specific(self) -> bool:
        """Whether it says which work of its kind, as "the symphony" does not."""
        return bool(self.number or self.key or self.catalogue or self.titled or self.owner)

    @property
    def tells_which(self) -> bool:
        """Whether it picks out one work of its kind."""
        return bool(self.number or self.key or self.catalogue)

    @property
    def says_anything(self) -> bool:
        return bool(self.kind or self.forces or self.tells_which)


def in_title(text: str) -> Mention:
    """A heading or a query is about one work, in whatever order it states the facts."""
    facts: dict[str, str] = {}
    for _, found in _attributes(text, title=True):
        if facts.get("kind") in ALSO_MOVEMENTS and found.get("kind") not in {None, *ALSO_MOVEMENTS}:
            del facts["kind"]  # As in "Scherzo from the Fifth Symphony".
        facts = found | facts
    return _mention(facts)._replace(end=len(text), leading=True)


def without_facts(text: str) -> str:
    """What is left of a title: a composer, a name, a nickname."""
    for match, _ in reversed(list(_attributes(text, title=True))):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


def in_sentence(text: str) -> Iterator[Mention]:
    facts: dict[str, str] = {}
    start = end = 0
    for match, found in _attributes(text, title=False):
        joined = JOINT.fullmatch(text, end, match.start()) and not (facts.keys() & found.keys()) - {"forces"}
        if not joined or (match["ordinal"] and "kind" in facts and "(" not in text[end : match.start()]):
            yield from _completed(text, facts, start, end)
            facts, start = {}, match.start()
        start = start if facts else match.start()
        facts, end = found | facts, match.end()
    yield from _completed(text, facts, start, end)


def claimant(text: str) -> str:
    """Whoever a numbered work is said to be by, as in "Price's Third Symphony" or "Price: Symphony No. 3"."""
    for found in CLAIM.finditer(text):
        mention = next(in_sentence(text[found.end() : found.end() + 60]), None)
        if mention and mention.kind and mention.start == 0 and mention.tells_which:
            return found[1]
    return ""


def owner(text: str, start: int, end: int) -> str:
    """The composer in "Beethoven's ...", "Beethoven: ..." or "... by Beethoven", around a name."""
    if before := OWNER_BEFORE.search(text, max(start - 45, 0), start):
        name = sound(before[1] or before[2])
        if name in composers.known() and (before[1] or before[0].count(" ") == 1):
            return composers.known()[name]
    after = OWNER_AFTER.match(text, end)
    return next(iter(composers.named_in(after[1])), "") if after else ""


def _completed(text: str, facts: dict[str, str], start: int, end: int) -> Iterator[Mention]:
    words = text[start:end]
    if facts.keys() == {"number"} and words.istitle() and words.isalpha() and ON_ITS_OWN.match(text, end):
        facts = facts | {"kind": "symphony"} if text.endswith(("the ", "The ", "s "), 0, start) else facts
    if facts.keys() & {"kind", "catalogue"} and words.lower() not in EVERYDAY_WORDS:
        before = TITLE_BEFORE.search(text, max(start - 30, 0), start)
        whose = owner(text, start, end)
        named = before and (before[1] or "").lower() not in STOP_WORDS and not whose
        yield _mention(facts)._replace(
            owner=whose,
            titled=bool("kind" in facts and (named or TITLE_AFTER.match(text, end))),
            start=start,
            end=end,
            leading=start < LEADING and not COMPARING.search(text, 0, start),
            passing=bool(IN_PASSING.search(text, max(start - 45, 0), start)),
        )


def _mention(facts: dict[str, str]) -> Mention:
    kind, forces, number, key, catalogue = (facts.get(field, "") for field in Mention._fields[:5])
    return Mention(kind, forces if kind else "", number, key, catalogue)


def _attributes(text: str, *, title: bool) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    for match in ATTRIBUTE.finditer(text):
        facts = {}
        if match["kind"]:
            facts["kind"] = KIND_OF.get(match["kind"].lower(), "")
        if match["forces"]:
            facts["forces"] = FORCES.get(match["forces"].lower(), "")
        if match["series"]:
            series = {"opus": "op", "kv": "k"}.get(match["series"].lower(), match["series"].lower())
            entry = re.sub(r"\W+", ":", match["entry"].lower())
            facts["catalogue"] = series + entry + (f"/{match['part']}" if match["part"] else "")
        counted = match["ordinal"] and not re.match(r"[- ]*(?:movement|act|part|mvt)", text[match.end() :][:12], re.I)
        if number := match["number"] or match["hashed"] or match["bare"] or (counted and match["ordinal"]):
            facts["number"] = _number(number.lower())
        if match["tonic"] and (title or match["tonic"].isupper() or match["mode"]) and _is_key(match):
            facts["key"] = str(read_key("".join(filter(None, match.group("tonic", "sign", "mode"))).lower()))
        if facts:
            yield match, facts


def _is_key(match: re.Match[str]) -> bool:
    spelt = match["mode"] or len(match["sign"] or "") > 1
    return bool(spelt or (match["within"] and AFTER_A_KEY.match(match.string, match.end())))


def _number(word: str) -> str:
    return str(number_of(word) or word)
