"""A model is a folder: `manifest.json` beside safetensors, ONNX, NumPy or text files. Nothing in it is pickled."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ritornello.runtime.errors import Code, Place, RitornelloError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SUFFIXES = {".onnx", ".safetensors", ".npy", ".npz", ".txt", ".json"}


@dataclass(frozen=True)
class Manifest:
    kind: str
    command: str
    data: list[dict[str, str]]
    """What the model learnt from: each entry has a `name` and a `licence`."""
    labels: list[str] = field(default_factory=list)
    parameters: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    fingerprint: str = ""
    format_version: int = FORMAT_VERSION


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Call this last: the fingerprint covers the other files of the folder."""
    fields = asdict(manifest) | {"fingerprint": _fingerprint(folder, manifest)}
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_manifest(folder: Path, kind: str) -> Manifest:
    """The manifest of a whole model of that kind, or an error that says what is wrong with the folder."""

    def refusal(message: str) -> RitornelloError:
        return RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))

    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise refusal("this model was made by a later release; upgrade Ritornello")
        manifest = Manifest(**fields)
    except (OSError, ValueError, TypeError, KeyError):
        raise refusal(f"no readable {MANIFEST} here; give a folder that `ritornello train` wrote") from None
    if manifest.kind != kind:
        raise refusal(f"this is a model of kind {manifest.kind!r}, where {kind!r} is needed")
    if manifest.fingerprint != _fingerprint(folder, manifest):
        raise refusal("the model's files do not match its fingerprint; copy or train it again")
    return manifest


def folder_of_models(path: str | Path) -> Path:
    """A folder with no model in it would quietly leave the shipped ones in use."""
    folder = Path(path)
    if not any(folder.glob(f"*/{MANIFEST}")):
        advice = (
            "the folder above it" if (folder / MANIFEST).exists() else "the folder that `ritornello train -o` named"
        )
        raise RitornelloError(f"this is no folder of models; give {advice}", Code.MODEL_MISSING, Place(str(path)))
    return folder


def locate(name: str, shipped: Path, chosen: Path | None) -> Path:
    """Where the model `name` is: in the user's folder of models if that has it, otherwise among the shipped ones."""
    return chosen / name if chosen and (chosen / name).is_dir() else shipped / name


def _fingerprint(folder: Path, manifest: Manifest) -> str:
    digest = hashlib.sha256(json.dumps([manifest.labels, manifest.parameters], sort_keys=True).encode())
    for path in sorted(folder.iterdir()):
        if path.suffix in SUFFIXES and path.name != MANIFEST and not path.name.startswith("."):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:24]
