"""The words that head a movement, as patterns to match in any letter case, and the ways of numbering one."""

SLOW = "adagio|adagietto|andante|andantino|largo|larghetto|lento|roman[zc][ea]|funeral march|marc[hi][ea] fun[eè]bre"
DANCE = "scherzo|scherzino|minuet|menuet|menuetto|minuetto"
OTHER_TEMPO = "allegro|allegretto|presto|prestissimo|vivace|moderato|maestoso|grave|langsam|lebhaft|schnell"
OTHER_FORM = (
    r"finale|rond(?:o|eau)|intermezzo|fug(?:a|ue)|allemande|courante|sarabande?|gavotte|bourr[eé]e|gigue|giga|sicili\w+"
)
TITLE = f"{SLOW}|{DANCE}|{OTHER_TEMPO}|{OTHER_FORM}"

ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth",
    "twentieth",
)  # fmt: skip
CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_NUMBERS = {word: number for words in (ORDINALS, CARDINALS, NUMERALS) for number, word in enumerate(words, 1)}


def number_of(word: str) -> int:
    """Of "third", "three", "III", "3rd" or "3"; 0 for any other word."""
    return _NUMBERS.get(word.lower()) or int("".join(filter(str.isdecimal, word[:9])) or 0)


def title_of(number: int) -> str:
    return f"{ORDINALS[number - 1].capitalize()} movement" if 0 < number <= len(ORDINALS) else f"Movement {number}"
