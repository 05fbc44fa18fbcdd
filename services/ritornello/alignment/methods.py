"""The methods by name, over models that load when first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ritornello.alignment import options
from ritornello.alignment.embeddings.encoder import Encoder
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.learnt import linker
from ritornello.alignment.learnt.heads import model as heads
from ritornello.alignment.movements.finder import MovementFinder
from ritornello.alignment.paper import expressions
from ritornello.alignment.paper.methods import Warping
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.results.findings import Account, Findings, Text
from ritornello.alignment.results.rows import Arranged, arrange
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError, choose
from ritornello.runtime.models import locate
from ritornello.runtime.settings import Settings

if TYPE_CHECKING:
    from ritornello.alignment.language_model.chat import Chat

Align = Callable[[Sequence[Text]], Findings]


class Method(NamedTuple):
    name: str
    fingerprint: str
    """Changes with anything that could change a result."""
    divide: Callable[[Sequence[Sequence[Sentence]]], list[list[int]]]
    """Gives each sentence's movement."""
    align: Callable[[int, Sequence[Account], Sequence[Text]], Arranged]
    """Takes a movement's number, and where its texts are among the sources that were divided."""
    vectors: WordVectors


class Models:
    def __init__(self, cache: Cache, settings: Settings = Settings()) -> None:  # noqa: B008
        self.folder, self._cache, self._settings = settings.models, cache, settings
        self.general_encoder = Encoder(settings.encoder or options.ENCODER, cache)
        self.encoder = Encoder(str(locate(linker.ENCODER, options.SHIPPED, self.folder)), cache)
        """The one that was tuned on descriptions of music."""

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors.load(self.folder)

    @cached_property
    def expressions(self) -> dict[str, list[str]]:
        return expressions.load(self.folder)

    @cached_property
    def aligner(self) -> heads.Aligner:
        return heads.Aligner.load(self.folder, self.vectors)

    @cached_property
    def finder(self) -> MovementFinder:
        return MovementFinder.load(self.folder, self.vectors)

    @cached_property
    def chat(self) -> "Chat":
        from ritornello.alignment.language_model.chat import Chat

        return Chat(self._settings)

    def method(self, name: str = "", alpha: float | None = None, filter_name: str = "") -> Method:
        name = choose("method", name, options.METHODS)
        if alpha is not None and not 0 <= alpha <= 1:
            raise RitornelloError(f"alpha must be from 0 to 1, not {alpha}", Code.INVALID_OPTION)
        if (filter_name and not name.endswith("-pe")) or (alpha is not None and name not in options.WITH_ALPHA):
            message = f"a filter is for the methods that end in -pe, and alpha for {' and '.join(options.WITH_ALPHA)}"
            raise RitornelloError(f"{message}; the method here is {name}", Code.INVALID_OPTION)

        if name == options.LANGUAGE_MODEL:
            from ritornello.alignment.language_model.conversation import Conversation

            talk = Conversation(self.chat, self._cache)
            return Method(name, f"{name} {self.chat.fingerprint}", talk.divide, talk.align, self.vectors)
        if name in options.PAPER_METHODS:
            align, settings = self._paper(name, options.ALPHA if alpha is None else alpha, filter_name)
        else:
            align, settings = self._learnt if name == options.ENCODED else self._learnt_words
        fingerprint = f"{name} {self.vectors.manifest.fingerprint} {self.finder.fingerprint} {settings}"
        return Method(
            name, fingerprint, self.finder.divide, lambda _, __, texts: arrange(texts, align(texts)), self.vectors
        )

    @cached_property
    def _learnt(self) -> tuple[Align, str]:
        """A user's folder with an aligner and no linker has heads for this method, over the general encoder."""
        folder = locate(linker.KIND, options.SHIPPED, self.folder)
        if folder.parent == options.SHIPPED and self.aligner.has(options.ENCODED):
            align = partial(self.aligner.align, self.aligner.linker(options.ENCODED, self.general_encoder))
            return align, f"{self.aligner.manifest.fingerprint} {self.general_encoder.fingerprint}"
        loaded = linker.Linker(folder, self.encoder, self.aligner, self.vectors)
        return loaded.align, f"{loaded.manifest.fingerprint} {self.aligner.manifest.fingerprint}"

    @cached_property
    def _learnt_words(self) -> tuple[Align, str]:
        return partial(self.aligner.align, self.aligner.linker(options.WORDS)), self.aligner.manifest.fingerprint

    def _paper(self, name: str, alpha: float, filter_name: str) -> tuple[Align, str]:
        """The paper says nothing of parts, so its methods share the aligner's tagger."""
        listed = self.expressions[choose("filter", filter_name, options.FILTERS)]
        warping, tagger = Warping(name, self.vectors, frozenset(listed), alpha), self.aligner.tagger

        def align(texts: Sequence[Text]) -> Findings:
            links = warping.links([[sentence.words for sentence in text] for text in texts])
            return tagger.findings(list(map(tagger.tag, texts)), links, trusted=False)

        return align, f"{self.aligner.manifest.fingerprint} {alpha} {listed}"
