"""Signs of where in a movement a sentence stands, or that it stands nowhere."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ritornello.alignment.text.facts import Fact

# A cue lists words, pairs of words, `kind:value` for a fact and `kind:` for any fact of a kind.
SIGNPOSTS = {
    "introduction": "part:introduction section:intro prologue preluding",
    "main body": "main_body main_movement main_allegro movement_proper allegro_proper",
    "first theme": "theme:first section:verse_1",
    "second theme": "theme:second theme:closing part:exposition subsidiary",
    "developing": "part:development develop develops developed developments elaborated elaboration device:fugue",
    "contrast": "part:middle episode contrast contrasting new_theme new_melody theme:third section:bridge",
    "reprise": "part:recapitulation third_part da_capo return_of return_to repetition_of section:chorus_last",
    "returning": "return returns returned again once_more reappear reappears recur recurs resumed resumes back",
    "coda": "part:coda apotheosis stretto section:outro",
    "ending": "end ends ending close closes closed conclude concludes conclusion concluding final finally last dies",
    "beginning": "begin begins beginning open opens opening start starts outset",
    "fast": "tempo:allegro tempo:vivace tempo:presto",
    "slow": "tempo:largo tempo:lento tempo:adagio tempo:andante tempo:sostenuto slow",
}
MANNER = {
    "entering": "announces announced stated enter enters entrance introduced gives_out given_out heard appears",
    "sequence": "then follows followed following next soon now presently later after suddenly here succeeded leads",
    "whole": "movement symphony work works overture piece song composition whole throughout entire",
    "history": "composer wrote written composed performance performed published score critic author letter programme",
    "personal": "i my me we us our you",
    "past": "was were had been",
    "being": "is are",
    "denial": "not no never nothing nor",
    "doubt": "would could might should may must perhaps if",
    "praise": "most best greatest ever than",
    "material": "theme themes subject melody motive motif tune phrase figure strain passage section chord chords",
    "place": "bars: time: variation: section:",
    **{kind: f"{kind}:" for kind in ("key", "theme", "instrument", "tempo", "dynamic", "metre", "device")},
}
FORM = {
    "sonata terms": "part:exposition part:recapitulation working_out free_fantasia sonata_form",
    "development": "part:development",
    "second subject": "theme:second subsidiary",
    "first subject": "theme:first",
    "first movement": "first_movement opening_movement first_allegro",
    "allegro": "tempo:allegro tempo:vivace",
    "other form": "scherzo trio minuet menuetto variation variations rondo section:verse section:intro",
    "inner movement": "second_movement third_movement slow_movement andantino allegretto",
    "sonata genre": "symphony sonata concerto overture quartet",
    "free genre": "poem programme story legend prelude ballade nocturne etude waltz mazurka",
}
COLUMNS = {name: column for column, name in enumerate(SIGNPOSTS | MANNER | FORM)}

_SIGNS: dict[str, list[int]] = defaultdict(list)
for _name, _signs in (SIGNPOSTS | MANNER | FORM).items():
    for _sign in _signs.split():
        _SIGNS[_sign.replace("_", " ")].append(COLUMNS[_name])


def find(words: Sequence[str], facts: Iterable[Fact]) -> list[int]:
    """The column of each cue that is present, once for each different sign of it."""
    signs = {*words, *map(" ".join, pairwise(words))}
    signs.update(f"{kind}:{name}" for kind, value in facts for name in ("", value, value.partition(" ")[0]))
    return sorted(column for sign in signs & _SIGNS.keys() for column in _SIGNS[sign])


def count(found: Sequence[Sequence[int]]) -> np.ndarray:
    """A row for each sentence, and a column for each cue."""
    cells = [row * len(COLUMNS) + column for row, columns in enumerate(found) for column in columns]
    return np.bincount(cells, minlength=len(found) * len(COLUMNS)).reshape(len(found), -1).astype(np.float32)
