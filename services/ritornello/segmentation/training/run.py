"""What every training needs to know, whatever it trains."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Run:
    output: Path
    seed: int = 0
    epochs: int = 0
    """0 for the usual number."""
    command: str = ""
    credits: list[dict[str, str]] = field(default_factory=list)
    progress: Callable[[Iterable[int], int, str], Iterable[int]] = lambda epochs, total, description: epochs

    def epochs_of(self, usual: int, description: str) -> Iterable[int]:
        return self.progress(range(self.epochs or usual), self.epochs or usual, description)

    def folder(self, name: str = "") -> Path:
        (self.output / name).mkdir(parents=True, exist_ok=True)
        return self.output / name

    def start_torch(self) -> "torch.device":
        """Seeds torch, and gives the device to train on."""
        import torch

        torch.manual_seed(self.seed)
        torch.set_flush_denormal(True)
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
