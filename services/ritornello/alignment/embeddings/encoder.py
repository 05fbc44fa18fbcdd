"""A sentence encoder from the model hub or a folder, under ONNX Runtime."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ritornello.alignment.options import ENCODER, ENCODER_REVISION
from ritornello.runtime import cores
from ritornello.runtime.cache import Cache
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.numerics import unit
from ritornello.runtime.onnx import open_session

TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MOST_TOKENS = 128
MOST_CHARACTERS = 16 * MOST_TOKENS


class Encoder:
    """Loads on first use. Each sentence is run alone: a quantised network scales its numbers by all that is in a
    batch, so batching would make an embedding depend on its neighbours."""

    def __init__(self, name: str, cache: Cache) -> None:
        self.name = name
        self._cache = cache
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any, str] | None = None

    @property
    def fingerprint(self) -> str:
        return self._ready()[2]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""

        def compute(indices: list[int]) -> list[bytes]:
            return cores.each(lambda index: self.run(texts[index]).astype("<f4").tobytes(), indices)

        rows = self._cache.fetch("sentence", self.fingerprint, [text.encode() for text in texts], compute)
        return np.frombuffer(b"".join(filter(None, rows)), dtype="<f4").reshape(len(texts), -1)

    def run(self, text: str) -> np.ndarray:
        """The vector of one text, past the cache."""
        tokenizer, session, _ = self._ready()
        ids = np.array([tokenizer.encode(text[:MOST_CHARACTERS]).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = session.run(None, {entry.name: feed[entry.name] for entry in session.get_inputs()})[0][0]
        return unit(tokens.mean(axis=0))

    def _ready(self) -> tuple[Any, Any, str]:
        with self._lock:
            self._loaded = self._loaded or self._load()
            return self._loaded

    def _load(self) -> tuple[Any, Any, str]:
        from tokenizers import Tokenizer

        try:
            paths = self._find(TOKENIZER), self._find(*NETWORKS)
            tokenizer = Tokenizer.from_file(str(paths[0]))
            session = open_session(paths[1])
        except Exception as error:  # The hub's client, tokenizers and ONNX Runtime share no narrower base.
            cause = str(error).strip().split("\n")[0][:160]
            message = (
                f"the sentence encoder {self.name!r} cannot be loaded ({cause}); connect to the model hub once, "
                "set RITORNELLO_ENCODER to its folder, or use --method learnt-words, which needs no download"
            )
            raise RitornelloError(message, Code.MODEL_MISSING) from None
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
        return tokenizer, session, "".join(map(_digest, paths))

    def _find(self, *names: str) -> Path:
        """The first of the files that the folder has, or the hub's cache, or else the hub."""
        if Path(self.name).is_dir():
            for name in names:
                if (path := Path(self.name, name)).is_file():
                    return path
            raise FileNotFoundError(f"the folder has no {names[-1]}")

        from huggingface_hub import constants, try_to_load_from_cache

        constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
        # Ours is public, so the user's token stays at home.
        revision, token = (ENCODER_REVISION, False) if self.name == ENCODER else (None, None)
        for name in names:
            if isinstance(cached := try_to_load_from_cache(self.name, name, revision=revision), str):
                return Path(cached)
        from huggingface_hub import errors, hf_hub_download

        for name in names:
            try:
                return Path(hf_hub_download(self.name, name, revision=revision, token=token))
            except errors.RemoteEntryNotFoundError:
                continue
        raise FileNotFoundError(f"the hub has no {names[-1]} under that name")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
