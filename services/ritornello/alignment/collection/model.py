"""The default method's weights: which sentences describe music, and which are about the work last named."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from ritornello.alignment.collection.description_score import Describing
from ritornello.runtime.models import read_manifest

NAME = "collector"
SHIPPED = Path(__file__).parents[1] / "models"
WEIGHTS = "weights.json"


@dataclass(frozen=True)
class Model:
    describing: Describing
    tracking: np.ndarray
    fingerprint: str = ""


@functools.lru_cache(maxsize=4)
def load(folder: Path) -> Model:
    manifest = read_manifest(folder, NAME)
    weights = orjson.loads((folder / WEIGHTS).read_bytes())
    return Model(Describing(weights["words"], weights["bias"]), np.array(weights["tracking"]), manifest.fingerprint)
