"""Learn chord embeddings by skip-gram with negative sampling, with the paper's settings."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ritornello.runtime.errors import RitornelloError
from ritornello.runtime.models import Manifest, write_manifest
from ritornello.segmentation.embeddings import NGRAMS, TABLE, VOCABULARY, Pitchclass2vec, folder_name
from ritornello.segmentation.training.run import Run

WINDOW, NEGATIVES, RATE, EPOCHS = 2, 20, 0.025, 10
SUBSAMPLING = 1e-3
"""The paper's 1e-5 suits its million chords, and would leave little of a smaller corpus."""
BUCKETS = 2_000
_BATCH = 4_096


def train_embedding(name: str, songs: Sequence[Sequence[str]], run: Run) -> Path:
    """Writes the model and gives its folder."""
    counts = Counter(label for song in songs for label in song)
    least = 3 if counts.total() > 20_000 else 1
    vocabulary = [label for label, count in counts.most_common() if count >= least]
    if len(vocabulary) < 2 or max(map(len, songs)) < 2:
        raise RitornelloError("an embedding needs progressions of at least two different chords")
    if name == "pitchclass2vec":
        table = _pitchclass2vec(songs, counts, run)
    else:
        table = _gensim(name, songs, {label: counts[label] for label in vocabulary}, run)

    folder = run.folder(folder_name(name))
    scale = float(np.abs(table).max()) / 127
    np.save(folder / TABLE, np.rint(table / scale).astype(np.int8))
    (folder / VOCABULARY).write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    write_manifest(folder, Manifest("chord embedding", run.command, run.credits, parameters={"scale": scale}))
    return folder


def _pitchclass2vec(songs: Sequence[Sequence[str]], counts: Counter[str], run: Run) -> np.ndarray:
    import torch

    random, device = np.random.default_rng(run.seed), run.start_torch()
    index = {label: place for place, label in enumerate(counts)}
    parts = torch.zeros(len(index), Pitchclass2vec.ROWS, device=device)
    for label, place in index.items():
        parts[place, Pitchclass2vec.parts(label)] = 1
    chords = np.array([index[label] for song in songs for label in song])
    song_of = np.repeat(np.arange(len(songs)), [len(song) for song in songs])
    shares = np.array(list(counts.values())) / counts.total()
    keep, noise = np.sqrt(SUBSAMPLING / shares) + SUBSAMPLING / shares, shares**0.75 / (shares**0.75).sum()

    table, context = ((0.05 * torch.randn(Pitchclass2vec.ROWS, 10)).to(device).requires_grad_() for _ in range(2))
    optimizer = torch.optim.Adam([table, context], RATE)
    signs = torch.tensor([1.0] + [-1.0] * NEGATIVES, device=device)
    for _ in run.epochs_of(EPOCHS, "pitchclass2vec"):
        kept = np.flatnonzero(random.random(len(chords)) < keep[chords])
        pairs = np.concatenate([np.stack([kept[:-apart], kept[apart:]], 1) for apart in range(1, WINDOW + 1)])
        pairs = chords[pairs[song_of[pairs[:, 0]] == song_of[pairs[:, 1]]]]
        pairs = random.permutation(np.concatenate([pairs, pairs[:, ::-1]]))
        rows = np.column_stack([pairs, random.choice(len(noise), (len(pairs), NEGATIVES), p=noise)])
        for batch in torch.from_numpy(rows).to(device).split(_BATCH) if len(rows) else ():
            chord = torch.nn.functional.embedding(batch[:, :1], parts @ table)
            others = torch.nn.functional.embedding(batch[:, 1:], parts @ context)
            optimizer.zero_grad()
            torch.nn.functional.softplus(-signs * (chord * others).sum(2)).mean().backward()
            optimizer.step()
    return table.detach().cpu().numpy()


def _gensim(name: str, songs: Sequence[Sequence[str]], counts: dict[str, int], run: Run) -> np.ndarray:
    """The rows of the vocabulary, and for fastText those of the runs of characters after them."""
    from gensim.models import FastText, Word2Vec

    settings = {"sg": 1, "vector_size": 300, "window": WINDOW, "negative": NEGATIVES, "sample": SUBSAMPLING}
    settings |= {"min_count": 1, "seed": run.seed, "workers": 1}
    runs = {"min_n": NGRAMS[0], "max_n": NGRAMS[-1], "bucket": BUCKETS}
    model = FastText(**settings, **runs) if name == "fasttext" else Word2Vec(**settings)
    model.build_vocab_from_freq(counts)
    epochs = run.epochs or EPOCHS
    for epoch in run.epochs_of(EPOCHS, name):
        first, last = (RATE * (1 - done / (epochs + 0.1)) for done in (epoch, epoch + 1))
        model.alpha = first  # Or gensim warns of a rate that rises.
        model.train(songs, total_examples=len(songs), epochs=1, start_alpha=first, end_alpha=last)
    order = [model.wv.get_index(label) for label in counts]
    if name == "fasttext":
        return np.concatenate([model.wv.vectors_vocab[order], model.wv.vectors_ngrams])
    return model.wv.vectors[order]
