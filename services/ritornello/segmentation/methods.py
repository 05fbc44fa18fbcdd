"""The ways to segment a song, by name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ritornello.runtime.errors import choose
from ritornello.segmentation.chart import Chart, Section
from ritornello.segmentation.networks.serving import SHIPPED, Network

__all__ = ["METHODS", "NETWORKS", "SHIPPED", "Method", "Network", "load"]

DEFAULT = "default"
STACKED = ("pitchclass2vec", "word2vec", "fasttext", "pitchclass2vec-word2vec", "pitchclass2vec-fasttext")
"""The paper's LSTM, over the embeddings named."""
BASELINES = ("form-raw", "form-simple", "random", "template")
NETWORKS = (DEFAULT, *STACKED)
METHODS = (*NETWORKS, *BASELINES)
HOSTABLE = (*NETWORKS, "recogniser", "recordings")
"""The networks that TorchServe can hold."""


class Method(Protocol):
    @property
    def fingerprint(self) -> str: ...

    def segment(self, charts: Sequence[Chart]) -> list[list[Section]]: ...


def load(name: str, models: Path | None = None, network: Network | None = None) -> Method:
    """`models` is a user's folder of models. Without `network`, the model runs in this process."""
    name = choose("method", name, METHODS)
    if name == DEFAULT:
        from ritornello.segmentation.song.method import SongMethod

        return SongMethod.load(name, models, network)
    if name in STACKED:
        from ritornello.segmentation.paper.stacked import StackedMethod

        return StackedMethod.load(name, models, network)
    from ritornello.segmentation.paper.baselines import Baseline

    return Baseline(name)
