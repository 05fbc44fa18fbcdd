"""BERT's forward pass, over the weights of a published sentence encoder."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

DROPOUT = 0.1


class Bert(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        settings, weights = json.loads((folder / "config.json").read_bytes()), load_file(folder / "model.safetensors")
        self.words = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"], freeze=False)
        kind = weights["embeddings.token_type_embeddings.weight"][0]
        self.places = nn.Embedding.from_pretrained(weights["embeddings.position_embeddings.weight"][:128] + kind)
        self.norm = _norm(weights, "embeddings")
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{at}", settings["num_attention_heads"])
            for at in range(settings["num_hidden_layers"])
        )

    def forward(self, ids: Tensor, present: Tensor | None = None) -> Tensor:
        """A vector for each token. `present` is false for padding."""
        tokens = self.norm(self.words(ids) + self.places(torch.arange(ids.shape[1])))
        for layer in self.layers:
            tokens = layer(tokens, present)
        return tokens


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, heads: int) -> None:
        super().__init__()
        self._heads = heads
        self.ask = _linear(weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        self.answer = _linear(weights, f"{name}.attention.output.dense")
        self.widen, self.narrow = (_linear(weights, f"{name}.{part}.dense") for part in ("intermediate", "output"))
        self.norms = nn.ModuleList([_norm(weights, f"{name}.attention.output"), _norm(weights, f"{name}.output")])
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, tokens: Tensor, present: Tensor | None) -> Tensor:
        size = self.answer.in_features // self._heads
        query, key, value = self.ask(tokens).unflatten(-1, (3, self._heads, size)).permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(2, 3) * size**-0.5
        if present is not None:
            scores = scores.masked_fill(~present[:, None, None], -1e4)
        heard = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        tokens = self.norms[0](tokens + self.dropout(self.answer(heard)))
        return self.norms[1](tokens + self.dropout(self.narrow(functional.gelu(self.widen(tokens)))))


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    """Several layers that take the same input become one."""
    state = {part: torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")}
    layer = nn.Linear(*state["weight"].shape[::-1])
    layer.load_state_dict(state)
    return layer


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.LayerNorm.bias"]), eps=1e-12)
    norm.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm
