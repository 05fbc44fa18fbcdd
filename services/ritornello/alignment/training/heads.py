"""Trains the aligner's heads."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ritornello.alignment import options
from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.evaluation.movements import Labelled, Movement
from ritornello.alignment.learnt.heads import tagger
from ritornello.alignment.learnt.heads.ensemble import Head
from ritornello.alignment.learnt.heads.linker import Comparison, Linker
from ritornello.alignment.learnt.heads.model import TUNED, Aligner
from ritornello.alignment.learnt.heads.profile import Embed, Profiler
from ritornello.alignment.learnt.heads.rounds import judge
from ritornello.alignment.learnt.heads.signals import Signals
from ritornello.alignment.learnt.heads.tagger import Tagged
from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.methods import Models
from ritornello.alignment.results import parts
from ritornello.alignment.results.findings import Text
from ritornello.alignment.text import cues
from ritornello.alignment.text.reading import read
from ritornello.alignment.training.fitting import Lesson, Recipe, fit_axes, fit_round, fit_rows
from ritornello.alignment.training.variants import REMARKS, STRANGERS, framed, kin_and_strangers, views
from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.runtime.numerics import sigmoid

TOO_LITTLE = (
    "too little to learn from nothing; give linked movements of two or more works, in sonata form and in another, "
    "with their parts and asides"
)
RECIPES = {
    "wording": Recipe(decay=0.006),
    "aside": Recipe(decay=0.001, rate=0.1),
    "stage": Recipe(decay=0.02, members=4, units=8, noise=0.3),
    "form": Recipe(decay=0.015),
    "first": Recipe(decay=0.003, members=3, units=16, noise=0.3, steps=400, rate=0.02),
    "second": Recipe(decay=0.003, members=4, units=16, noise=0.3, steps=400, rate=0.02),
    "relation": Recipe(decay=0.015, rate=0.05),
}
FOLDS = 5
COMMONPLACES = 16
"""How many principal components of the embeddings tell of style and subject matter rather than of the piece."""
ADAPTING = 10
"""How many times more firmly the weights are held when they start from a trained model."""


def train(
    movements: Sequence[Movement],
    embed: Embed,
    models: Models,
    folder: Path,
    manifest: Manifest,
    from_scratch: bool,
    rng: np.random.Generator,
) -> None:
    """Unless `from_scratch`, adapts the shipped aligner, on the word vectors that it knows."""
    shipped = None if from_scratch else Aligner.load(None, models.vectors)
    vectors = shipped.vectors if shipped else models.vectors
    listed = shipped.manifest.parameters["expressions"] if shipped else " ".join(models.expressions[options.FILTERS[0]])

    training = Training(movements, vectors, shipped.heads if shipped else {}, rng)
    profiler = Profiler(vectors, frozenset(listed.split()), None)
    training.fit_linker(options.WORDS, profiler)
    training.fit_tagger(training.fit_linker(TUNED, profiler.over(embed)))

    manifest = replace(
        manifest,
        data=[*(shipped.manifest.data if shipped else []), *manifest.data],
        labels=list(parts.STAGES),
        parameters={"vectors": vectors.manifest.fingerprint, "expressions": listed},
        scores={"movements": len(movements), "links": sum(len(movement.links) for movement in movements)},
    )
    Aligner(manifest, training.heads, None, vectors).save_weights(folder)
    write_manifest(folder, manifest)


@dataclass
class Training:
    movements: Sequence[Movement]
    vectors: WordVectors
    start: Mapping[str, Head]
    """Heads to adapt. The others are learnt from nothing."""
    rng: np.random.Generator
    heads: dict[str, Head] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._read = functools.cache(read)
        self._labelled = [movement for movement in self.movements if movement.parts]
        works = list(dict.fromkeys(movement.work for movement in self.movements))
        self._folds = {work: index % FOLDS for index, work in enumerate(works)}
        self._held_out = {fold: self._fit_wording(fold) for fold in set(self._folds.values())}
        self.heads["wording"] = self._fit_wording(None)

    def fit_linker(self, method: str, profiler: Profiler) -> Linker:
        cases = [view for movement in self.movements for view in views(movement, self._remarks(movement), self.rng)]
        comparisons = [Comparison(self._tag(case), profiler) for case, _ in cases]

        def fit(name: str, signals: Callable[[Comparison], Iterator[Signals]]) -> Head:
            lessons = [
                Lesson(measured, _truth(case, piece), weight)
                for (case, weight), comparison in zip(cases, comparisons, strict=True)
                for piece, measured in zip(comparison.pieces, signals(comparison), strict=True)
            ]
            self.heads[name] = fit_round(lessons, self._recipe(name), self.rng, self.start.get(name))
            return self.heads[name]

        first = fit(f"{method}.first", Comparison.first_round)
        second = fit(f"{method}.second", lambda comparison: comparison.second_round(first))

        commonplace = self.heads[f"{method}.commonplace"] = self._fit_commonplace(method, profiler, None)
        relation = self.heads[f"{method}.relation"] = self.fit_relation(method, profiler, first, second)
        return Linker(profiler, first, second, commonplace, relation)

    def fit_relation(self, method: str, profiler: Profiler, first: Head, second: Head) -> Head:
        """Each fold's pairs are seen through commonplaces that were found without them, as new texts will be."""
        rows, labels = [], []
        for fold in range(FOLDS):
            commonplace = self._fit_commonplace(method, profiler, fold)
            movements = [each for each in self.movements if self._folds[each.work] == fold]
            for index, (pair, related) in enumerate(kin_and_strangers(movements, self.rng)):
                comparison = Comparison(self._tag(pair if index % 5 else self._framed(pair)), profiler)
                for piece, signals in zip(comparison.pieces, comparison.second_round(first), strict=True):
                    copies = STRANGERS if related else 1
                    rows += [comparison.signs_of_relation(piece, signals, judge(second, signals), commonplace)] * copies
                    labels += [related] * copies
        return self._fit(f"{method}.relation", rows, labels)

    def fit_tagger(self, linker: Linker) -> None:
        movements = [*self._labelled, *map(self._framed, self._labelled[::2])]
        tagged = list(map(self._tag, movements))
        forms = [tagger.form_inputs(texts) for texts in tagged]
        sonata = [bool(each.parts.intersection(parts.SONATA[1:4])) for each in movements]
        self.heads["form"] = self._fit("form", forms, sonata)

        aside_rows, asides, stage_rows, stages = [], [], [], []
        for movement, texts, form in zip(movements, tagged, forms, strict=True):
            best_links = tagger.best_links(texts, linker.links(texts))
            for text, sentences, best in zip(texts, movement.texts, best_links, strict=True):
                if any(names := [each.part for each in sentences]):
                    aside_rows += [tagger.aside_inputs(text, best), tagger.aside_inputs(text, 0 * best)]
                    asides += [not name for name in names] * 2
                    inputs = tagger.stage_inputs(text, sigmoid(self.heads["form"](form)).item())
                    stage_rows.append(inputs[[bool(name) for name in names]])
                    stages += [parts.STAGES[name] for name in names if name]
        self.heads["aside"] = self._fit("aside", aside_rows, asides)
        self.heads["stage"] = self._fit("stage", stage_rows, stages, parts.ASIDE)

    def _remarks(self, movement: Movement) -> list[str]:
        """Those that the head which tags this work has not seen."""
        return REMARKS[self._folds[movement.work] :: FOLDS]

    def _framed(self, movement: Movement) -> Movement:
        return framed(movement, self._remarks(movement), self.rng)

    def _text(self, sentences: Sequence[Labelled]) -> Text:
        return [self._read(each.text) for each in sentences]

    def _tag(self, movement: Movement) -> list[Tagged]:
        """By a head that has not seen this work, so that the later heads learn how far it can be trusted."""
        wording = self._held_out[self._folds[movement.work]]
        return [tagger.tag(self._text(text), self.vectors, wording) for text in movement.texts]

    def _fit_wording(self, without: int | None) -> Head:
        known = [Labelled(remark, "") for index, remark in enumerate(REMARKS) if index % FOLDS != without] * 2
        for movement in [each for each in self._labelled if self._folds[each.work] != without] or self._labelled:
            known += [each for text in movement.texts for each in text if each.part is not None]
        text = self._text(known)
        inputs = tagger.wording_inputs(text, cues.count([each.cues for each in text]), self.vectors)
        return self._fit("wording", [inputs], [not each.part for each in known])

    def _fit_commonplace(self, method: str, profiler: Profiler, without: int | None) -> Head:
        if start := self.start.get(f"{method}.commonplace"):
            return start
        movements = [each for each in self.movements if self._folds[each.work] != without]
        texts = [text for movement in movements for text in self._tag(movement)]
        return fit_axes(np.vstack([profiler.profile(text).embeddings for text in texts]), COMMONPLACES)

    def _fit(self, name: str, rows: Sequence[np.ndarray], labels: Sequence[int], outputs: int = 1) -> Head:
        start = self.start.get(name)
        if len(set(labels)) > 1:
            return fit_rows(np.vstack(rows), np.array(labels, dtype=int), outputs, self._recipe(name), self.rng, start)
        if start:
            return start
        raise RitornelloError(TOO_LITTLE)

    def _recipe(self, name: str) -> Recipe:
        recipe = RECIPES[name.rpartition(".")[2]]
        if name in self.start:
            return recipe._replace(decay=recipe.decay * ADAPTING, steps=recipe.steps // 4, rate=recipe.rate / 5)
        return recipe


def _truth(movement: Movement, piece: Piece) -> np.ndarray:
    truth = np.zeros((len(movement.texts[piece.left]), len(movement.texts[piece.right])), dtype=np.float32)
    for a, i, b, j in movement.links:
        if {a, b} == {piece.left, piece.right}:
            truth[(i, j) if a == piece.left else (j, i)] = 1
    return truth[piece.tile[:2]]
