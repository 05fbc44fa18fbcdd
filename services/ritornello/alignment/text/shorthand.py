"""The shorthand of notes and revision sheets, spelt out."""

import re

SHORTHAND = {
    "subj": "subject", "recap": "recapitulation", "expo": "exposition", "devt": "development", "dev": "development",
    "trans": "transition", "mvt": "movement", "mvmt": "movement", "movt": "movement", "mov": "movement",
    "1st": "first", "2nd": "second", "8ve": "octave", "8ves": "octaves", "8va": "octave", "w/": "with",
    "dom": "dominant", "subdom": "subdominant", "rel": "relative", "maj": "major",
    "cresc": "crescendo", "decresc": "diminuendo", "pizz": "pizzicato", "stacc": "staccato", "trem": "tremolo",
    "acc": "accompaniment", "accomp": "accompaniment", "arp": "arpeggio", "arps": "arpeggios", "seq": "sequence",
    "desc": "descending", "asc": "ascending", "chrom": "chromatic", "cad": "cadence", "orch": "orchestra",
    "pac": "perfect cadence", "hc": "half cadence", "rh": "right hand", "lh": "left hand", "pno": "piano",
    "ww": "woodwind", "w/w": "woodwind", "str": "strings", "strs": "strings", "timp": "timpani", "perc": "percussion",
    "vln": "violin", "vlns": "violins", "vn": "violin", "vns": "violins", "vla": "viola", "vlas": "violas",
    "vc": "cello", "vcs": "cellos", "vlc": "cello", "fl": "flute", "ob": "oboe", "cl": "clarinet", "clar": "clarinet",
    "bsn": "bassoon", "bsns": "bassoons", "hn": "horn", "hns": "horns", "tpt": "trumpet", "tpts": "trumpets",
    "tbn": "trombone", "tbns": "trombones", "gtr": "guitar", "vox": "vocals", "bvs": "backing vocals",
}  # fmt: skip
WORD = re.compile(
    rf"(?<![\w'’/.-])((?ai:{'|'.join(sorted(SHORTHAND, key=len, reverse=True))}))(?![\w'’-])(?:\.(?! [A-Z]|$))?"
)
LETTERS = re.compile(r"\w+")
STARTS = frozenset(LETTERS.findall(" ".join(SHORTHAND)))
BARS = re.compile(r"(?<![\w.#/-])bb?\.? ?(?=\d{1,3}\b(?!:))")
NUMBERED_THEME = re.compile(r"\b(?:(?i:theme|subject|group) |[ST])([12]|II?)\b(?! [a-z]+ed\b)")


def spelt_out(text: str) -> str:
    text = BARS.sub("bar ", text)
    if not STARTS.isdisjoint(LETTERS.findall(text.lower())):  # Far quicker than the pattern, which seldom matches.
        text = WORD.sub(lambda short: SHORTHAND[short[1].lower()], text)
    return NUMBERED_THEME.sub(lambda theme: "first theme" if theme[1] in ("1", "I") else "second theme", text)
