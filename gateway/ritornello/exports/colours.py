"""The colour of each kind of section, the same in every picture and page."""

INK = "#1f2430"
"""Text in this colour can be read on all the others."""

COLOURS = {
    "intro": "#b8d8c0",
    "verse": "#8fbce6",
    "prechorus": "#f5d98b",
    "chorus": "#f29e74",
    "refrain": "#f2b5c4",
    "bridge": "#c0a6e0",
    "interlude": "#9ed9d6",
    "instrumental": "#7fc79b",
    "transition": "#ddd3b8",
    "theme": "#d3dd85",
    "outro": "#b3b9d1",
    "other": "#d6d6d6",
}
COLOURS |= {
    "introduction": COLOURS["intro"],
    "exposition": COLOURS["verse"],
    "development": COLOURS["chorus"],
    "recapitulation": COLOURS["bridge"],
    "coda": COLOURS["outro"],
    "opening": COLOURS["verse"],
    "middle": COLOURS["chorus"],
    "return": COLOURS["bridge"],
    "variation": COLOURS["interlude"],
}


LETTERED = [COLOURS[label] for label in ("verse", "chorus", "bridge", "prechorus", "interlude", "refrain")]


def section_colour(label: str, letter: str = "") -> str:
    """A section that has only a letter is coloured by that."""
    if label == "other" and letter:
        return LETTERED[(ord(letter[0]) - ord("A")) % len(LETTERED)]
    return COLOURS.get(label, COLOURS["other"])
