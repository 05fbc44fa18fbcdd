"""Bootstraps passage expressions from seed nouns and verbs, under each of the paper's filters."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.options import SHIPPED
from ritornello.alignment.paper.expressions import LISTS_FILE, NAME
from ritornello.alignment.text.words import STOP_WORDS, stem, words
from ritornello.alignment.training.triples import PERSONAL_PRONOUNS, Parser, Triple
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, locate, write_manifest

_NOUNS = """
    theme subject melody motive phrase passage section episode introduction exposition development recapitulation
    coda variation
"""
_VERBS = """
    begins opens starts enters appears announced introduces presents states follows leads continues builds rises
    develops modulates interrupts answers accompanies played heard repeats returns reappears recurs ends closes
    concludes fades
"""
SEED_NOUNS, SEED_VERBS = tuple(_NOUNS.split()), tuple(_VERBS.split())
_SEEDS = frozenset(map(stem, SEED_NOUNS + SEED_VERBS))
PARAGRAPHS = 2_300
SUPPORT = 2
"""How many different triples must point to a word. The paper asks for one, but had a full parser."""

Filter = Callable[[str], bool]


def train(paragraphs: Sequence[str], models: Path, manifest: Manifest) -> Manifest:
    """Writes into the folder of models, and filters by the word vectors and the labeled LDA that it has."""
    vectors, folder = WordVectors.load(models), models / NAME
    vocabulary = set((locate("lda", SHIPPED, models) / "vocabulary.txt").read_text(encoding="utf-8").split())
    parser = Parser(paragraphs)
    corpus = sorted(paragraphs, key=_descriptiveness, reverse=True)[:PARAGRAPHS]
    triples = sorted({triple for paragraph in corpus for triple in parser.triples(paragraph)})
    if not triples:
        raise RitornelloError("no clause with a subject, a verb and an object was found; give more text")
    lists = {name: bootstrap(triples, accepts) for name, accepts in filters(vectors, vocabulary).items()}

    folder.mkdir(parents=True, exist_ok=True)
    (folder / LISTS_FILE).write_text(json.dumps(lists) + "\n", encoding="utf-8")
    manifest = replace(
        manifest,
        parameters={"seed_nouns": " ".join(SEED_NOUNS), "seed_verbs": " ".join(SEED_VERBS)},
        scores={"triples": len(triples)} | {name: len(found) for name, found in lists.items()},
    )
    write_manifest(folder, manifest)
    return manifest


def bootstrap(triples: Sequence[Triple], accepts: Filter) -> list[str]:
    """Adds the third word of triples of which two are known, until nothing more is added. Gives the nouns."""
    nouns, verbs = dict.fromkeys(SEED_NOUNS), set(map(stem, SEED_VERBS))
    triples = [triple for triple in triples if triple.subject not in PERSONAL_PRONOUNS]
    while True:
        new_nouns: Counter[str] = Counter()
        new_verbs: Counter[str] = Counter()
        for subject, verb, target in triples:
            unknown = [noun for noun in (subject, target) if noun not in nouns]
            if stem(verb) in verbs and len(unknown) == 1:
                new_nouns[unknown[0]] += accepts(unknown[0])
            elif stem(verb) not in verbs and not unknown:
                new_verbs[stem(verb)] += accepts(verb)
        if max((new_nouns | new_verbs).values(), default=0) < SUPPORT:
            return list(nouns)
        nouns |= dict.fromkeys(noun for noun, count in new_nouns.most_common() if count >= SUPPORT)
        verbs |= {verb for verb, count in new_verbs.items() if count >= SUPPORT}


def filters(vectors: WordVectors, vocabulary: Collection[str]) -> dict[str, Filter]:
    similarities = (vectors.directions @ vectors.directions[vectors.find(SEED_NOUNS)].T).max(axis=1, initial=-1)

    def lda(word: str) -> bool:
        return word in vocabulary and word not in STOP_WORDS

    def near(word: str, threshold: float) -> bool:
        return word in vectors.rows and similarities.item(vectors.rows[word]) >= threshold

    return {
        "none": lambda word: True,
        "lda": lda,
        "word2vec-0.128": lambda word: near(word, 0.128),
        "word2vec-0.3": lambda word: near(word, 0.3),
        "both": lambda word: lda(word) and near(word, 0.128),
        "either": lambda word: lda(word) or near(word, 0.3),
    }


def _descriptiveness(paragraph: str) -> float:
    """How thick a paragraph is with the seeds."""
    stems = list(map(stem, words(paragraph)))
    return sum(map(_SEEDS.__contains__, stems)) / (len(stems) + 40)
