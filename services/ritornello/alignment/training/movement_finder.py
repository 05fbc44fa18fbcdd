"""Trains the movement finder, as a conditional random field, on whole labelled works."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.evaluation.movements import Movement
from ritornello.alignment.evaluation.works import Label, Work
from ritornello.alignment.movements import features, names
from ritornello.alignment.movements.features import STATES, Features
from ritornello.alignment.movements.finder import GRAPH, Scores, chances, no_witnesses
from ritornello.alignment.readers.blocks import Sentence
from ritornello.alignment.training.fitting import WARM_UP
from ritornello.alignment.training.linker import Progress
from ritornello.runtime.export import compact, traced

WIDTH, WORD_SIZE = 48, 24
EPOCHS, RATE, DECAY, WORKS_A_STEP = 30, 4e-3, 0.1, 6
MOST_TEXTS, MOST_SENTENCES = 4, 150
CHANCES = {"no headings": 0.2, "no paragraphs": 0.1, "skips": 0.15, "one movement": 0.1, "cut up": 0.15}
NEVER = -1e4
ROLES = "sdl"
PLANS = ("fsl", "fsdl", "fdsl", "fdl", "fl", "fsd-l")
"""The usual orders of a first, a slow, a dance and a last movement. Which a work has is learnt from its texts."""
PLACES = torch.tensor([[[at == plan.find(role) + 1 > 0 for at in range(STATES)] for role in ROLES] for plan in PLANS])
KINDS_OF_STATE = torch.tensor([[min(at, 2) == kind for at in range(STATES)] for kind in range(3)]).float()
OWN = len(ROLES) + len(KINDS_OF_STATE) + features.WITNESS_COLUMNS


class Text(NamedTuple):
    sentences: list[Sentence]
    labels: list[Label] | None
    """None for a text about one movement, whose number does not matter."""


class Network(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self._dimensions = dimensions
        self.word = nn.Sequential(nn.Dropout(0.15), nn.Linear(dimensions, WORD_SIZE, bias=False))
        self.naming = _layer(features.NAMING_COLUMNS + features.NAMING_WORDS * WORD_SIZE)
        self.sentence = _layer(features.SHAPE_COLUMNS + (1 + features.LEADING_WORDS) * WORD_SIZE + WIDTH + 2)
        self.context = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)
        self.weigh = nn.Sequential(_layer(3 * WIDTH), nn.Linear(WIDTH, 2 * (2 + len(ROLES))))
        self.own = nn.Sequential(_layer(2 * WIDTH), nn.Linear(WIDTH, 2 * OWN))
        self.plan = nn.Sequential(nn.Dropout(0.1), nn.Linear(names.SIGNS, len(PLANS)))
        self.jumps = nn.Parameter(torch.tensor([-3.0, -2.0, 0.0, -1.5, -3.0, -4.0, 0.0, -1.5]))
        self.states = nn.Parameter(torch.zeros(STATES))

    def forward(
        self, plan: Tensor, wording: Tensor, namings: Tensor, numbers: Tensor, witnesses: Tensor
    ) -> tuple[Tensor, ...]:
        return self.scores(*self.read(plan, wording, namings, numbers), witnesses)

    def read(self, plan: Tensor, wording: Tensor, namings: Tensor, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """What each sentence says for staying in each state and for entering it, and how it weighs the witnesses."""
        present = namings[..., features.NAMING_COLUMNS - 4, None]
        named = self.naming(self._with_words(namings, features.NAMING_COLUMNS)) * present
        whole = [self._with_words(wording, features.SHAPE_COLUMNS), named.amax(1), numbers.amax((1, 3))]
        alone = self.sentence(torch.cat(whole, -1))
        hidden = torch.cat([alone, self.context(alone[:, None])[0][:, 0]], -1)
        weights = self.weigh(torch.cat([named, hidden[:, None].expand(-1, features.NAMINGS, -1)], -1)) * present
        by_number, by_role = (2 * weights).reshape(-1, features.NAMINGS, 2, 2 + len(ROLES)).split([2, len(ROLES)], -1)
        roles = (self.plan(3 * plan).softmax(-1)[:, None, None] * PLACES).sum(0)
        own_role, kind, heed = self.own(hidden).reshape(-1, 2, OWN).split([len(ROLES), 3, features.WITNESS_COLUMNS], -1)
        return (by_number @ numbers).sum(1) + (by_role.sum(1) + own_role) @ roles + kind @ KINDS_OF_STATE, heed

    def scores(self, said: Tensor, heed: Tensor, witnesses: Tensor) -> tuple[Tensor, ...]:
        stay, enter = (said + heed @ witnesses.transpose(1, 2)).unbind(1)
        return stay, enter, self.jumps[_kinds_of_jump()] + self.states

    def _with_words(self, rows: Tensor, plain: int) -> Tensor:
        vectors = rows[..., plain:].split(self._dimensions, -1)
        return torch.cat([rows[..., :plain], *(self.word(4 * vector) for vector in vectors)], -1)


def fit(
    works: Sequence[Work],
    movements: Sequence[Movement],
    vectors: WordVectors,
    rng: np.random.Generator,
    progress: Progress,
    epochs: int = EPOCHS,
) -> Network:
    """`movements` teach it not to split a text about one."""
    cases = [[Text(each.sentences, each.labels) for each in work.descriptions] for work in works if work.descriptions]
    cases += [[Text([Sentence(each.text) for each in text], None) for text in movement.texts] for movement in movements]
    network = Network(vectors.directions.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, foreach=True)
    starts = range(0, len(cases), WORKS_A_STEP)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, total_steps=epochs * len(starts) + 2, pct_start=WARM_UP
    )
    for _ in progress(range(epochs), epochs, "Training the movement finder"):
        order = rng.permutation(len(cases)).tolist()
        for start in starts:
            _loss(network, [_varied(cases[at], rng) for at in order[start : start + WORKS_A_STEP]], vectors).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
    return network.eval()


def export(network: Network, vectors: WordVectors, folder: Path) -> None:
    (inputs,) = Features([[Sentence("The finale begins.")] * 5], vectors).inputs
    named = {
        name: torch.from_numpy(each) for name, each in (inputs._asdict() | {"witnesses": no_witnesses(inputs)}).items()
    }
    (folder / GRAPH).write_bytes(
        compact(traced(network, named, {name: [0] for name in named if name != "plan"}, Scores._fields))
    )


def _layer(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Dropout(0.15))


def _kinds_of_jump() -> Tensor:
    """Back, to the first again, on by one, by two, by more, to none, and from none to the first or to a later one."""
    before, after = np.indices((STATES, STATES))
    kinds = [(before == 0) & (after == 1), before == 0, after == 0, after == 1, after < before]
    return torch.from_numpy(np.select(kinds, [6, 7, 5, 1, 0], 1 + (after - before).clip(1, 3)))


def _varied(texts: list[Text], rng: np.random.Generator) -> list[Text]:
    def happens(name: str) -> bool:
        return bool(rng.random() < CHANCES[name])

    numbers = sorted({label.movement for text in texts for label in text.labels or () if label.placed})
    only = rng.choice(numbers) if numbers and happens("cut up") else None
    varied = []
    for sentences, labels in (texts[at] for at in rng.permutation(len(texts))[:MOST_TEXTS]):
        if labels is None:
            varied.append(Text(sentences, None))
            continue
        wanted = {0, *numbers} - {rng.choice([0, *numbers]) if happens("skips") else None}
        if numbers and (only or happens("one movement")):
            wanted = {only or rng.choice(numbers), *[0] * (rng.random() < 0.5)}
        headless, flat = happens("no headings"), happens("no paragraphs") or (only and rng.random() < 0.5)
        pairs = zip(sentences, labels, strict=True)
        kept = [(each, label) for each, label in pairs if label.movement in wanted and not (headless and each.heading)]
        if kept := kept[:MOST_SENTENCES]:
            own = [each._replace(paragraph=1) if flat else each for each, _ in kept]
            varied.append(Text(own, None if only or len(numbers) < 2 else [label for _, label in kept]))
    return varied or texts[:1]


def _loss(network: Network, cases: list[list[Text]], vectors: WordVectors) -> Tensor:
    scores, texts = list[Any](), list[Any]()
    for case in cases:
        found = Features([text.sentences for text in case], vectors)
        read = [network.read(*map(torch.from_numpy, inputs)) for inputs in found.inputs]
        alone = [
            network.scores(*each, torch.from_numpy(no_witnesses(inputs)))
            for each, inputs in zip(read, found.inputs, strict=True)
        ]
        scores, texts = scores + alone, texts + case
        if len(case) > 1:
            witnesses = found.witnesses([chances(Scores(*(part.detach().numpy() for part in each))) for each in alone])
            scores += [
                network.scores(*each, torch.from_numpy(told)) for each, told in zip(read, witnesses, strict=True)
            ]
            texts += case
    stay, enter = (pad_sequence([each[part] for each in scores]) for part in (0, 1))
    changes = 1 - torch.eye(STATES)
    steps = stay[:, :, None] + (enter[:, :, None] + scores[0][2]) * changes
    lengths = torch.tensor([len(text.sentences) for text in texts])
    barred = pad_sequence([torch.from_numpy(_barred(text)) for text in texts])
    every, right = _total(torch.cat([steps, steps + barred], 1), lengths.repeat(2)).chunk(2)
    return (every - right).mean()


def _total(steps: Tensor, lengths: Tensor) -> Tensor:
    """The log of the weight of all paths, for each text."""
    totals = [steps[0, :, 0]]
    for step in steps[1:]:
        totals.append((totals[-1][:, :, None] + step).logsumexp(1))
    return torch.stack(totals)[lengths - 1, torch.arange(len(lengths))].logsumexp(-1)


def _barred(text: Text) -> np.ndarray:
    """The steps that go against the labels. A remark outside the walk through a movement may fall on either side."""
    barred = np.zeros((len(text.sentences), STATES, STATES), np.float32)
    if text.labels is None:
        barred[:, 1:] = NEVER * (1 - np.eye(STATES))[1:]
        barred[-1, :, 0] = NEVER
        return barred
    placed = [min(label.movement, STATES - 1) * label.placed for label in text.labels]
    for at, label in enumerate(text.labels):
        before, after = next(filter(None, placed[at::-1]), 0), next(filter(None, placed[at:]), 0)
        allowed = {before, after or before, min(label.movement, STATES - 1)}
        if label.movement in (before, after) and label.movement and (before or label.placed):
            allowed = {label.movement}
        barred[at] = NEVER
        barred[at][:, list(allowed)] = 0
    return barred
