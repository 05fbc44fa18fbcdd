"""Tunes a published sentence encoder, so that sentences about the same moment of the music lie close together."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from ritornello.alignment.embeddings.encoder import MOST_TOKENS, NETWORKS, TOKENIZER
from ritornello.alignment.evaluation.movements import Labelled, Movement
from ritornello.alignment.learnt import rounds
from ritornello.alignment.training.bert import Bert
from ritornello.alignment.training.fitting import WARM_UP
from ritornello.alignment.training.linker import Progress, cached_read, parts_loss
from ritornello.runtime.export import quantise, traced

BASE, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
CREDIT = {"name": BASE, "licence": "Apache-2.0"}
EPOCHS, MOVEMENTS_A_STEP, RATE, HEAD_RATE = 2, 2, 1e-4, 5e-3
MOST_SENTENCES, SENTENCES_A_BATCH, WORD_DROPOUT = 50, 16, 0.05
SHARPNESS = 20
FAR_IN_THE_TEXT, OTHER_MOVEMENT = 3.0, 1.0
"""The linker will know where sentences stand, so the encoder is told too, and spends itself on what is left."""
PARTS_WEIGHT = 0.5


class Tuned(nn.Module):
    def __init__(self) -> None:
        from huggingface_hub import snapshot_download

        super().__init__()
        files = ["config.json", "model.safetensors", TOKENIZER]
        self._base = Path(snapshot_download(BASE, revision=REVISION, token=False, allow_patterns=files))
        self.bert = Bert(self._base)
        self._tokenizer = Tokenizer.from_file(str(self._base / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """Texts of like length are run together."""
        tokens = [torch.tensor(self._tokenizer.encode(text).ids) for text in texts]
        if self.training:
            tokens = [own[functional.pad(torch.rand(len(own) - 2), (1, 1), value=1) > WORD_DROPOUT] for own in tokens]
        order, sums = torch.tensor([len(own) for own in tokens]).argsort(), []
        for batch in order.split(SENTENCES_A_BATCH):
            ids = nn.utils.rnn.pad_sequence([tokens[at] for at in batch], batch_first=True)
            sums.append((self.bert(ids, ids > 0) * (ids > 0)[..., None]).sum(1))
        return functional.normalize(torch.cat(sums)[order.argsort()], dim=-1)

    def save(self, folder: Path) -> None:

        shutil.copyfile(self._base / TOKENIZER, folder / TOKENIZER)
        graph = traced(self.bert, {"input_ids": torch.ones(1, 9, dtype=torch.long)}, {"input_ids": [1]}, ["tokens"])
        quantise(graph, folder / NETWORKS[-1])


def tune(movements: Sequence[Movement], rng: np.random.Generator, progress: Progress) -> Tuned:
    encoder, linked = Tuned(), [movement for movement in movements if movement.links]
    head = nn.Linear(encoder.bert.words.embedding_dim, rounds.NAME.stop)
    optimiser = torch.optim.AdamW([{"params": each.parameters()} for each in (encoder, head)], fused=True)
    order = np.concatenate([rng.permutation(len(linked)) for _ in range(EPOCHS)]).tolist()
    starts = range(0, len(order), MOVEMENTS_A_STEP)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [RATE, HEAD_RATE], len(starts) + 2, pct_start=WARM_UP, anneal_strategy="linear", cycle_momentum=False
    )
    for start in progress(starts, len(starts), "Tuning the encoder"):
        batch = [_thinned(linked[at], rng) for at in order[start : start + MOVEMENTS_A_STEP]]
        sentences: list[Labelled] = [each for movement in batch for text in movement.texts for each in text]
        embeddings = encoder([cached_read(each.text).text for each in sentences])
        tagging = parts_loss(head(10 * embeddings), sentences) / len(sentences)
        (_partners_loss(embeddings, batch) + PARTS_WEIGHT * tagging).backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
    return encoder.eval()


def _thinned(movement: Movement, rng: np.random.Generator) -> Movement:
    """With half of its unlinked sentences."""
    ends = {end for link in movement.links for end in (link[:2], link[2:])}
    kept = {
        source: [at for at in range(len(text)) if (source, at) in ends or rng.random() < 0.5][:MOST_SENTENCES] or [0]
        for source, text in enumerate(movement.texts)
    }
    return movement.only(kept)


def _partners_loss(embeddings: Tensor, batch: Sequence[Movement]) -> Tensor:
    """Each sentence picks its partners in another text, from among that text's sentences and other movements'."""
    texts = [(number, source, len(text)) for number, each in enumerate(batch) for source, text in enumerate(each.texts)]
    refs = [(number, source, at) for number, source, size in texts for at in range(size)]
    numbers, sources, _ = torch.tensor(refs).T
    places = torch.cat([(torch.arange(size) + 0.5) / size for *_, size in texts])
    linked, doubtful = torch.zeros(2, len(refs), len(refs), dtype=torch.bool)
    for number, movement in enumerate(batch):
        for matrix, cells in ((linked, movement.links), (doubtful, movement.doubtful)):
            for cell in cells:
                one, other = refs.index((number, *cell[:2])), refs.index((number, *cell[2:]))
                matrix[one, other] = matrix[other, one] = True
    apart = FAR_IN_THE_TEXT * (places[:, None] - places).abs() + OTHER_MOVEMENT * (numbers[:, None] != numbers)
    scores, losses = SHARPNESS * embeddings @ embeddings.T - apart, []
    for number, source, _ in texts:
        inside = (numbers == number) & (sources == source)
        rows = (wanted := linked & inside).any(1)
        chances = scores.masked_fill(doubtful | (numbers == number) & ~inside, -1e4)[rows].log_softmax(-1)
        losses.append(-(chances * wanted[rows]).sum(1) / wanted[rows].sum(1))
    return torch.cat(losses).sum() / max(sum(map(len, losses)), 1)
