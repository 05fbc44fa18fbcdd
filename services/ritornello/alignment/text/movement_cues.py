"""Where the movements change in a text about a whole work.

Each sentence gives weighted evidence for the movements that it names. The likeliest path through them mostly goes
forward, so that a movement named in passing, or recalled in a later one, starts nothing.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ritornello.alignment.readers.blocks import Sentence

MOST = 7
SPELLINGS = ["first opening one 1 1st i", "second two 2 2nd ii", "third three 3 3rd iii", "fourth four 4 4th iv"]
SPELLINGS += ["fifth five 5 5th v", "sixth six 6 6th vi", "seventh seven 7 7th vii"]
NUMBERS = {word: number for number, words in enumerate(SPELLINGS, 1) for word in words.split()}
SLOW = "adagio|adagietto|andante|andantino|largo|larghetto|lento|roman[zc][ea]|funeral march|marc[hi][ea] fun[eè]bre"
DANCE = "scherzo|minuet|menuet|menuetto|minuetto"
TEMPO = f"{SLOW}|{DANCE}|allegro|allegretto|presto|prestissimo|vivace|moderato|maestoso|grave|finale|rondo|intermezzo"
CUE = re.compile(
    r"\b(?:(?P<ordinal>first|opening|second|third|fourth|fifth|sixth|seventh|[1-7](?:st|nd|rd|th))"
    rf"(?: and (?:last|final))?(?:,? (?:or )?(?:slow|{TEMPO}))?[ -](?:movement|mvt)"
    r"|(?:movement|mvt\.?|mov\.) (?P<number>[1-7]|(?-i:I{1,3}|IV|VI{0,2})|one|two|three|four|five)"
    r"|(?P<first>(?:first|opening) allegro|(?:symphony|sonata|concerto|quartet|work) (?:opens|begins|starts))"
    r"|(?P<last>(?:last|final|closing|concluding) (?:movement|allegro|presto|rondo)|finale)"
    r"|(?<=in the )(?P<elided>second|third|fourth)(?=,| the | we )"
    rf"|(?P<slow>slow movement)|(?P<name>{SLOW}|{DANCE}|allegretto))\b",
    re.I,
)
NUMERAL = r"(I{1,3}|IV|VI{0,2}|[1-7])"
NUMBERED = re.compile(rf"""["“'(\[]*{NUMERAL}(?:[.):](?: |--|—)| [-–—(]|\.?$)\s*""")
LISTED = re.compile(rf"\b{NUMERAL}\. (\D.*?)(?=\s{NUMERAL}\. |$)")
TEMPO_WORD = re.compile(rf"\b(?:{TEMPO})\b", re.I)
INSIDE = re.compile(r"\b(?:exposition|development|recapitulation|coda|theme|subject|motive|var\w*|verse)\b", re.I)
COUNT = re.compile(r"\b(two|three|four|five|six)[ -](?:\w+ )?(?:movements?|pictures|tableaux)\b", re.I)
BEGINNINGS = [
    (re.compile(r"\b(?:opens|begins|introduction|(?:first|chief|main|opening) (?:theme|subject|notes))\b", re.I), 0.1),
    (re.compile(r"\ballegro (?:opens|begins|starts)\b|\bthe exposition\b", re.I), 0.4),
]
"""Signs, with their weights, that a text which has named no movement has come to the first."""
IN_PASSING = re.compile(
    r"\b(?:from|as|than|like|unlike|after|before|since|between|until|towards?|by|and|(?:end|that|reverse) of)"
    r"(?: \w+){0,3} \W?$",
    re.I,
)
ASIDE = re.compile(r"\b(?:will be|would be|spirit of|style of|kind of|sort of)\b")
LOOKS_BACK = re.compile(r"recall|remin|reappear|returns|recur|quot|again|echo|already|deriv|once more|heard in", re.I)
ARTICLE = re.compile(r"(?:^\W*|\b(?:the|an?|this|that)(?: \w+){0,2} \W?)$", re.I)
EPISODE = re.compile(r"\W*(?:\w+\W+)?(?:introduction|opening|section|episode|mood|prelude)")
EARLY = 70
"""How far into a sentence a movement can be named and still be its subject."""
NUMBERED_WEIGHT = 5.0
ONWARD, SKIP, RESTART, BACK = 0.35, 1.0, 1.6, 3.0
"""What each kind of step costs. A sentence whose subject is a movement named by its number weighs 2."""


@dataclass(frozen=True)
class Plan:
    """The movement that each name, such as "andante", "dance" or "last", stands for in one work."""

    names: dict[str, int]
    numbered_titles: bool
    """Whether a heading such as "II. Gretchen" is a movement, with no tempo mark to say so."""


def number_movements(sentences: Sequence[Sentence]) -> list[int]:
    """The movement of each sentence, from 1; 0 before the first, and throughout a text about one movement."""
    numbers = follow(sentences, read_plan([sentence.text for sentence in sentences]))
    sizes = Counter(number for number, sentence in zip(numbers, sentences, strict=True) if not sentence.heading)
    plain = {number for number, sentence in zip(numbers, sentences, strict=True) if number and _outright(sentence)}
    headed = {number for number, sentence in zip(numbers, sentences, strict=True) if sentence.heading}
    substantial = {number for number in sizes if number and (sizes[number] >= 3 or number in headed)}
    several = len(sizes.keys() - {0}) >= 3 and (len(plain) >= 2 or (plain and len(substantial) >= 4))
    sure = substantial & plain
    two = any({earlier, later} <= sure and later == earlier + 1 for earlier, later in pairwise(sizes))
    return numbers if several or two else [0] * len(sentences)


def read_plan(texts: Sequence[str]) -> Plan:
    """From lists of movements, from sentences such as "The second movement is a scherzo", and from custom."""
    titles = [title for text in texts for title in _titles(text)]
    # A slow tempo that heads the first movement is most often its introduction's.
    named = ((_name(cue), number) for number, title in titles for cue in list(CUE.finditer(title))[:2] if number > 1)
    names = {name: number for (name, number), _ in reversed(Counter(named).most_common()) if name}
    whole = " ".join(texts).lower()
    usual = 3 if whole.count("concerto") > whole.count("symphony") else 4
    if "sonata" in whole and "symphony" not in whole and not re.search(DANCE, whole):
        usual = 3
    counts = Counter(NUMBERS.get(count, 0) for count in COUNT.findall(whole))
    # "The first two movements" is no count of them all.
    last = max((count for count in counts if count > 2 and counts[count] == max(counts.values())), default=usual)
    last = max([last, *(number for number, _ in titles if number <= 5)])
    slow = next((number for name, number in names.items() if re.fullmatch(f"slow|{SLOW}", name)), 0)
    dance = names.get("dance") or (2 if slow == 3 else 3)
    usual_names = {"dance": dance, "slow": slow or (3 if dance == 2 else 2), "last": last}
    return Plan(usual_names | names, bool(re.search("symphony|suite|concerto|quartet|movements", whole)))


def follow(sentences: Sequence[Sentence], plan: Plan) -> list[int]:
    """The movement in hand at each sentence; 0 until one is taken up."""
    states = range(MOST + 1)
    listed = _listed(sentences)
    scores = [0.0] + [float("-inf")] * MOST
    came_from: dict[int, list[int]] = {}
    numbering = 0
    # Headings that are numbered from III on are those of a chapter's parts.
    marks = (mark[1] for sentence in sentences if (mark := NUMBERED.match(sentence.text)))
    titles = plan.numbered_titles and next(marks, "") in ("I", "1")
    for index, sentence in enumerate(sentences):
        opens = index == 0 or sentence.paragraph != sentences[index - 1].paragraph
        evidence = {} if index in listed else _evidence(sentence, plan, opens, titles)
        if NUMBERED_WEIGHT in evidence.values():
            numbering = sentence.paragraph
        elif numbering and sentence.paragraph - numbering < 12:
            # An author who numbers the movements will number the next one too.
            evidence = {state: weight * (0.5 if opens else 0.2) for state, weight in evidence.items()}
        begins = (
            0
            if sentence.heading
            else max((weight for sign, weight in BEGINNINGS if sign.search(sentence.text)), default=0)
        )
        if evidence or begins:
            sources, arrived = list(states), [score + evidence.get(state, 0) for state, score in enumerate(scores)]
            for state, weight in ({1: 0.0} if begins else {}).items() | evidence.items():
                for source in states:
                    step = scores[source] + weight - _cost(source, state) + begins * (state == 1 and not source)
                    if source != state and (weight or not source) and step > arrived[state]:
                        sources[state], arrived[state] = source, step
            scores, came_from[index] = arrived, sources
    state = scores.index(max(scores))
    numbers = []
    for index in reversed(range(len(sentences))):
        numbers.append(state)
        state = came_from[index][state] if index in came_from else state
    return numbers[::-1]


def _cost(source: int, target: int) -> float:
    return ONWARD if target == source + 1 else SKIP if target > source else RESTART if target == 1 else BACK


def _evidence(sentence: Sentence, plan: Plan, opens: bool, titles: bool) -> dict[int, float]:
    text = sentence.text
    if numbered := NUMBERED.match(text):
        title = text[numbered.end() : numbered.end() + 40]
        titled = titles and title and (sentence.heading or (opens and (numbered[1].isalpha() or len(text) < 80)))
        if len(LISTED.findall(text[:400])) > 1:
            return {}
        if TEMPO_WORD.search(" ".join(title.split()[:3])) or (titled and not INSIDE.search(title)):
            return {NUMBERS[numbered[1].lower()]: NUMBERED_WEIGHT}
    cues = [(cue, _number(cue, plan)) for cue in CUE.finditer(text)]
    if len({number for _, number in cues} - {0}) > 2:
        return {}
    evidence: dict[int, float] = {}
    for cue, number in cues:
        before = text[max(cue.start() - 50, 0) : cue.start()]
        if not number or (cue["name"] and (not ARTICLE.search(before) or EPISODE.match(text, cue.end()))):
            continue
        weight = 2 if not cue["name"] else 1.1 if _name(cue) == "dance" else 0.7
        if cue["name"] and not before.strip('"“(['):
            weight = 0.5  # A bare tempo mark may head any movement, or an episode.
        if sentence.heading:
            weight *= 2
        elif (
            max(evidence.values(), default=0) > 1
            or ASIDE.search(before)
            or IN_PASSING.search(before)
            or cue.start() > 2 * EARLY
        ):
            weight *= 0.15
        elif cue.start() > EARLY or (LOOKS_BACK.search(text, 0, cue.end() + 40) and (cue.start() > 12 or not opens)):
            weight *= 0.3
        evidence.setdefault(number, weight * (1.2 if opens else 1))
    return evidence


def _titles(text: str) -> Iterator[tuple[int, str]]:
    if NUMBERED.match(text):
        for number, title, _ in LISTED.findall(text[:400]):
            if TEMPO_WORD.search(" ".join(title.split()[:3])):
                yield NUMBERS[number.lower()], title[:60]
    elif (cue := CUE.search(text, 0, EARLY)) and (word := cue["ordinal"] or cue["number"]):
        title = text[cue.end() : cue.end() + 45]
        yield NUMBERS.get(word.lower(), 0), re.split(r"\b(?:and|but|to|of|than|follow\w*)\b|;", title)[0]


def _listed(sentences: Sequence[Sentence]) -> set[int]:
    """The lines of a table of movements, which take up none of them."""
    marks = [NUMBERED.match(line.text) if line.heading or not line.text.endswith(".") else None for line in sentences]
    numbers = [NUMBERS[mark[1].lower()] if mark and len(mark.string) < 120 else 0 for mark in marks]
    return {at + step for at, pair in enumerate(pairwise(numbers)) if 0 < pair[0] < pair[1] for step in (0, 1)}


def _outright(sentence: Sentence) -> bool:
    """Whether the sentence names a movement as such, which a tempo mark alone does not."""
    cues = CUE.finditer(sentence.text, 0, 2 * EARLY)
    named = any(sentence.heading or not (cue["name"] or cue["first"]) for cue in cues)
    return named or bool(NUMBERED.match(sentence.text))


def _name(cue: re.Match[str]) -> str:
    if cue["name"]:
        return "dance" if re.fullmatch(DANCE, cue["name"], re.I) else cue["name"].lower()
    return "last" if cue["last"] else "slow" if cue["slow"] else ""


def _number(cue: re.Match[str], plan: Plan) -> int:
    if word := cue["ordinal"] or cue["number"] or ("movement" in cue.string and cue["elided"]):
        return NUMBERS.get(word.lower(), 0)
    name = _name(cue)
    return 1 if cue["first"] else plan.names.get(name) or (plan.names["slow"] if re.fullmatch(SLOW, name) else 0)
