"""Tells the bars and times that a sentence only looks back at from those that it is about."""

import re
from collections.abc import Iterator

REACH = 70
"""The characters before a place in which its wording is looked for."""
COMPARED = re.compile(
    r"\b(?:(?:(?<!such )as(?: it| they| we)?(?: was| were| did| heard)?|than|(?:already|last|we) heard) (?:in|at)"
    r"|(?:same as|like|unlike|cf\.?|recall(?:s|ing)|echo(?:es|ing)|repeat(?:s|ing)|(?:repeat|return|reprise) of"
    r"|correspond(?:s|ing) to|based on|(?:derived|taken) from)(?: (?:in|at|the \w+ (?:of|from)))?) \(?$"
)
"""As in "as in bar 25" and "recalls the tune of bar 3"."""
RETURNS = re.compile(
    r"\)?,? (?:now |then )?(?:(?:returns?|recurs?|reappears?|comes? back)\b(?! to\b)"
    r"|(?:is|are) (?:back|repeated|restated|recalled|heard again)\b)"
    r"(?P<elsewhere>[^.;]{0,30}? (?:at|in|from) (?:bars? |measures? |mm?\. ?)(?=\d)|[^.;]{0,30}? at \d+:\d)?"
)


def own_places(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches in a text of small letters, without those of "as in bar 25" or "the tune of bar 3 returns"."""
    for place in pattern.finditer(text):
        before, returns = text[max(place.start() - REACH, 0) : place.start()], RETURNS.match(text, place.end())
        comes_back = returns and (returns["elsewhere"] or before.endswith((" of ", " from ")))
        if not (comes_back or COMPARED.search(before)):
            yield place
