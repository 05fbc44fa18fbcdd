"""Trains the networks of the default method on labelled movements."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ritornello.alignment.embeddings.vectors import WordVectors
from ritornello.alignment.evaluation.movements import Labelled, Movement
from ritornello.alignment.learnt import rounds
from ritornello.alignment.learnt.features import Features
from ritornello.alignment.learnt.tiles import Piece
from ritornello.alignment.results import parts
from ritornello.alignment.text.reading import Reading, read
from ritornello.alignment.training.fitting import WARM_UP
from ritornello.alignment.training.linker_networks import Lesson, Linker
from ritornello.alignment.training.variants import Example, drawn

Embed = Callable[[Sequence[str]], Tensor]
Progress = Callable[[Iterable[int], int, str], Iterable[int]]

MOVEMENTS_A_STEP = 4
AVERAGING = 0.995
"""The weights that are kept are a moving average, which is steadier than the last."""
LINKS_WEIGHT, USUAL_LINKS = 3.0, 20
EARLY_ROUNDS = 0.4
UNKNOWN = -100


class Schedule(NamedTuple):
    epochs: int = 16
    rate: float = 2e-3
    decay: float = 0.1


cached_read = functools.cache(read)


def reading_of(sentence: Labelled) -> Reading:
    return cached_read(sentence.text)._replace(
        headings=tuple(map(cached_read, sentence.headings)), opens=sentence.opens
    )


def fit(
    linker: Linker,
    movements: Sequence[Movement],
    embed: Embed,
    vectors: WordVectors,
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress,
) -> Linker:
    optimiser = torch.optim.AdamW(linker.parameters(), schedule.rate, weight_decay=schedule.decay, foreach=True)
    steps = schedule.epochs * -(-len(movements) // MOVEMENTS_A_STEP)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, schedule.rate, total_steps=steps + 2, pct_start=WARM_UP)
    averaging = torch.optim.swa_utils.get_ema_multi_avg_fn(min(AVERAGING, 1 - 10 / (steps + 10)))
    average = torch.optim.swa_utils.AveragedModel(linker, multi_avg_fn=averaging)
    linker.train()
    for _ in progress(range(schedule.epochs), schedule.epochs, "Training the linker"):
        for batch in _batches(movements, rng):
            for example in batch:
                loss(linker, example, embed, vectors).backward()
            torch.nn.utils.clip_grad_norm_(linker.parameters(), 2.0 * MOVEMENTS_A_STEP)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            average.update_parameters(linker)
    linker.load_state_dict(average.module.state_dict())
    return linker.eval()


def loss(linker: Linker, example: Example, embed: Embed, vectors: WordVectors) -> Tensor:
    texts = [[reading_of(sentence) for sentence in text] for text in example.movement.texts]
    embeddings = embed([sentence.text for text in texts for sentence in text]).split(list(map(len, texts)))
    lesson = Lesson(linker, embeddings)
    outcome = rounds.run(lesson, Features(texts, vectors), [each.detach().numpy() for each in embeddings])
    total = sum(_weight(tags, lesson.tags) * _tags_loss(tags, example) for tags in lesson.tags)
    if lesson.verdicts:
        truth, counted = torch.from_numpy(
            np.hstack([_truth(example, piece).reshape(2, -1) for piece in outcome.pieces])
        )
        related = torch.tensor([float(example.stranger not in piece[:2]) for piece in outcome.pieces])
        scale = LINKS_WEIGHT / (USUAL_LINKS * (truth.sum() / USUAL_LINKS).clamp(min=0.5).sqrt())
        for verdict in lesson.verdicts:
            odds = torch.cat([each.flatten() for each in verdict[0]])
            links = functional.binary_cross_entropy_with_logits(odds, truth, counted, reduction="sum") * scale
            whole = functional.binary_cross_entropy_with_logits(verdict[1], related)
            total = total + _weight(verdict, lesson.verdicts) * (links + whole / 2)
    return torch.as_tensor(total)


def _batches(movements: Sequence[Movement], rng: np.random.Generator) -> Iterator[list[Example]]:
    order = rng.permutation(len(movements)).tolist()
    for start in range(0, len(order), MOVEMENTS_A_STEP):
        yield [drawn(movements[index], movements, rng) for index in order[start : start + MOVEMENTS_A_STEP]]


def _weight(given: object, every: Sequence[object]) -> float:
    return 1 if given is every[-1] else EARLY_ROUNDS


def _truth(example: Example, piece: Piece) -> np.ndarray:
    """Which cells are links, and which count."""
    movement = example.movement
    truth = np.zeros((2, len(movement.texts[piece.left]), len(movement.texts[piece.right])), np.float32)
    truth[1] = example.stranger not in piece[:2]
    for plane, value, cells in ((0, 1, movement.links), (1, 0, movement.doubtful)):
        for a, i, b, j in cells:
            if {a, b} == {piece.left, piece.right}:
                truth[plane][(i, j) if a == piece.left else (j, i)] = value
    return truth[:, piece.tile.rows, piece.tile.columns]


def parts_loss(tags: Tensor, sentences: Sequence[Labelled]) -> Tensor:
    known = torch.tensor([float(each.part is not None) for each in sentences])
    aside = torch.tensor([float(each.part == "") for each in sentences])
    total = functional.binary_cross_entropy_with_logits(tags[:, rounds.ASIDE.start], aside, known, reduction="sum")
    stages = [parts.STAGES.get(each.part or "", UNKNOWN) for each in sentences]
    names = [parts.NAMES.index(each.name) if each.name in parts.NAMES else UNKNOWN for each in sentences]
    for columns, labels, weight in ((rounds.STAGE, stages, 1.0), (rounds.NAME, names, 0.5)):
        total = total + weight * functional.cross_entropy(tags[:, columns], torch.tensor(labels), reduction="sum")
    return total


def _tags_loss(tags: Tensor, example: Example) -> Tensor:
    movement = example.movement
    sentences = [sentence for text in movement.texts for sentence in text]
    total = (
        parts_loss(tags, sentences)
        - 0.5 * (tags[:, rounds.POSITION].log_softmax(-1) * torch.from_numpy(_positions(sentences))).sum()
    )
    if (forms := _forms(movement)) and example.stranger is None:
        total = total - 0.3 * tags[:, rounds.FORM].log_softmax(-1)[:, forms].logsumexp(-1).sum()
    return total / len(sentences)


def _positions(sentences: Sequence[Labelled]) -> np.ndarray:
    """A hump about the middle of each stretch that is known."""
    middles = np.array([sum(each.stretch) / 2 if each.stretch else np.nan for each in sentences])
    humps = np.exp(-(((middles[:, None] - np.linspace(0, 1, rounds.POSITIONS)) * rounds.POSITIONS) ** 2))
    return np.nan_to_num(humps / humps.sum(axis=1, keepdims=True)).astype(np.float32)


def _forms(movement: Movement) -> list[int]:
    """Those that the movement may have."""
    if movement.form in parts.FORMS:
        return [parts.FORMS.index(movement.form)]
    if movement.parts & set(parts.SONATA[1:-1]):
        return [0]
    return list(range(1, len(parts.FORMS))) if movement.parts & set(parts.OTHER[1:-1]) else []
