"""What a link rests on, in words."""

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.text import places
from ritornello.alignment.text.reading import Reading

MOST = 6
MOST_WORDS = 4
ALIKE = 0.55
ORDER = "place in the order"


def evidence(left: Reading, right: Reading, vectors: WordVectors) -> tuple[str, ...]:
    """The facts that agree, then the rarest shared words; failing those, the most alike words, or the order alone."""
    theirs = places.of(right)
    facts = [fact for fact in places.of(left) if places.agreement([fact], theirs) > 0]
    facts += [fact for fact in left.facts if fact in right.facts]
    stated = list(dict.fromkeys(map(str, facts)))
    said = " ".join(stated)

    def commonness(word: str) -> tuple[int, str]:
        return -vectors.rows.get(word, len(vectors.words)), word

    shared = [left.stems[stem] for stem in left.stems.keys() & right.stems.keys() if stem not in said]
    stated += sorted(shared, key=commonness)[:MOST_WORDS]
    return tuple(stated[:MOST] or [*_alike(left, right, vectors), ORDER])


def _alike(left: Reading, right: Reading, vectors: WordVectors) -> list[str]:
    ours, theirs = (vectors.find(reading.stems.values()) for reading in (left, right))
    cosines = vectors.directions[ours] @ vectors.directions[theirs].T
    if not cosines.size or cosines.max() < ALIKE:
        return []
    i, j = divmod(int(cosines.argmax()), len(theirs))
    return [f"{vectors.words[ours[i]]} ~ {vectors.words[theirs[j]]}"]
