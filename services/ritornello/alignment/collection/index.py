"""All that collecting needs of a source and that does not depend on the work asked for, in a form to cache."""

import functools
import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import orjson
import safetensors.numpy

from ritornello.alignment.collection.description_score import Describing
from ritornello.alignment.collection.names import composers, mentions
from ritornello.alignment.collection.names.mentions import Mention
from ritornello.alignment.collection.names.work import titles_in
from ritornello.alignment.collection.words import STOP_WORDS, WORD, sound
from ritornello.alignment.readers.blocks import Document, Sentence
from ritornello.alignment.readers.sentences import sentences_of
from ritornello.runtime.calls import checked

NOT_PROSE = re.compile(rb"(?:[^|]*+\|){3}|(?:(?:[^-]|-(?!-))*+--){6}|.{0,90}[a-z)], \d{2,3}(?:-\d+)?(?: ?ff?)?\.?$")
"""A table drawn in characters, the summary of a chapter, or a line of an index."""
NO_SURNAMES = {"tonight", "today", "review", "analysis", "notes", "guide", "overview", "explained", "listening"}
LONGEST_SENTENCE = 2_000
"""Names are looked for this far into a sentence."""


def build(document: Document, describing: Describing) -> bytes:
    sentences = list(sentences_of(document.blocks))
    texts = [sentence.text.encode(errors="replace") for sentence in sentences]
    words = [WORD.findall(sentence.text) for sentence in checked(sentences)]
    vocabulary = {word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(words)))}
    word_of = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(words)), np.int64)
    sentence_of = np.repeat(np.arange(len(words)), [len(row) for row in words])

    def pairs(keys: Iterable[int]) -> np.ndarray:
        """The sorted pairs of a key and a sentence, for the words whose key is not 0."""
        key_of = np.fromiter(keys, np.uint64, len(vocabulary))[word_of]
        found = np.sort((key_of << np.uint64(32) | sentence_of.astype(np.uint64))[key_of > 0])
        return found[np.diff(found, prepend=np.uint64(0)) > 0]

    triggered = pairs(
        word.lower() in mentions.TRIGGERS or word in mentions.CAPITAL_TRIGGERS for word in vocabulary
    ).astype(np.uint32)
    claimed = {mentions.claimant(sentences[at].text[:LONGEST_SENTENCE]).lower() for at in checked(triggered.tolist())}
    # A word that is ever written without its capital, as in "Finale: Symphony No. 5", is no surname.
    surnames = claimed - {"", *vocabulary, *describing.weights, *NO_SURNAMES}
    known = {sound(name): sound(name) for name in surnames} | composers.known()
    postings = pairs(0 if word.lower() in STOP_WORDS else key(sound(word)) for word in vocabulary)
    named = pairs(key(known.get(sound(word), "")) if word[0].isupper() else 0 for word in vocabulary)
    keys, starts = np.unique(postings >> np.uint64(32), return_index=True)
    blocks = [document.blocks[sentence.paragraph - 1] for sentence in sentences]
    found = [(at, *mention) for at in checked(triggered.tolist()) for mention in _mentions(sentences[at], known)]
    describes = describing.score(list(vocabulary), word_of, sentence_of, len(sentences))
    describes *= [not NOT_PROSE.match(text) for text in texts]
    arrays: dict[str, np.ndarray] = {
        "text": np.frombuffer(b"".join(texts), np.uint8),
        "offsets": np.cumsum([0, *map(len, texts)], dtype=np.uint32),
        "places": np.array([sentence[1:4] for sentence in sentences], np.int32),
        "last_lines": np.array([block.line and block.line + block.text.count("\n") for block in document.blocks]),
        "levels": np.array([block.heading for block in blocks], np.int8),
        "describes": describes.astype(np.float32),
        "keys": keys.astype(np.uint32),
        "starts": np.append(starts, len(postings)).astype(np.uint32),
        "postings": postings.astype(np.uint32).astype(np.min_scalar_type(len(sentences))),
        "composers": named,
        "credit": np.frombuffer(
            orjson.dumps([text.encode(errors="replace").decode() for text in document.credit]), np.uint8
        ),
        "mentions": np.frombuffer(orjson.dumps(found), np.uint8),
    }
    return safetensors.numpy.save(arrays)


def key(word: str) -> int:
    return zlib.crc32(word.encode())


def _mentions(sentence: Sentence, surnames: Collection[str]) -> Iterable[Mention]:
    text = sentence.text[:LONGEST_SENTENCE]
    if not sentence.heading:
        return mentions.in_sentence(text)
    mention = mentions.in_title(text)
    titled = any(not any(word in surnames for word in title) for title in titles_in(text))
    return [mention._replace(titled=titled)] if mention.kind or mention.catalogue else []


class Index:
    """The sentences of a source, headings among them, numbered from 0."""

    def __init__(self, name: str, stored: bytes) -> None:
        self.name = name
        self._arrays = arrays = safetensors.numpy.load(stored)
        self.offsets = arrays["offsets"].astype(np.int64)
        self.lines, self.pages, self.paragraphs = arrays["places"].T
        self.title, self.author = orjson.loads(arrays["credit"].tobytes())
        self.levels = arrays["levels"]
        self.describes = arrays["describes"]
        self.headings = np.flatnonzero(self.levels)
        self.composer_keys = (arrays["composers"] >> np.uint64(32)).astype(np.int64)
        self.composer_places = arrays["composers"].astype(np.uint32).astype(np.int64)

    def __len__(self) -> int:
        return len(self.levels)

    def text(self, at: int) -> str:
        return self._arrays["text"][self.offsets[at] : self.offsets[at + 1]].tobytes().decode()

    def sentence(self, at: int) -> Sentence:
        line, page, paragraph = self._arrays["places"][at].tolist()
        return Sentence(self.text(at), line, page, paragraph, bool(self.levels[at]))

    def last_line(self, at: int) -> int:
        """Of the paragraph, or the line on which the next sentence of it starts."""
        inside = at + 1 < len(self) and self.paragraphs[at + 1] == self.paragraphs[at]
        return int(self.lines[at + 1] if inside else self._arrays["last_lines"][self.paragraphs[at] - 1])

    def leads_to_prose(self, at: int) -> bool:
        """Whether a title stands above a discussion, and not in a table of contents, a programme or an index."""
        ahead = [place for place in range(at + 1, min(at + 30, len(self))) if not self.levels[place]][:8]
        prose = [
            words for words in map(str.split, map(self.text, ahead)) if sum(map(str.islower, words)) > 0.6 * len(words)
        ]
        return 2 * len(prose) >= len(ahead) > 0

    def having(self, sounds: Sequence[str]) -> np.ndarray:
        """The sentences that have all of these words."""
        return functools.reduce(np.intersect1d, map(self._having, sounds)).astype(np.int64)

    @functools.cached_property
    def mentions(self) -> list[tuple[int, Mention]]:
        return [(row[0], Mention._make(row[1:])) for row in orjson.loads(self._arrays["mentions"].data)]

    @functools.cached_property
    def opening(self) -> np.ndarray:
        """For each sentence, the first of its paragraph."""
        return np.asarray(self.paragraphs.searchsorted(self.paragraphs))

    def _having(self, word: str) -> np.ndarray:
        keys, starts = self._arrays["keys"], self._arrays["starts"]
        at = int(keys.searchsorted(np.uint32(key(word))))
        return self._arrays["postings"][slice(*starts[at : at + 2]) if key(word) in keys[at : at + 1] else slice(0)]
