"""A model is a folder: `manifest.json` beside safetensors, ONNX, NumPy or text files. Nothing in it is pickled."""

import contextlib
import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ritornello.runtime.errors import Code, Place, RitornelloError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MANIFESTS = f"[!.]*/{MANIFEST}"
SUFFIXES = {".onnx", ".safetensors", ".npy", ".npz", ".txt", ".json"}


NAMES = {
    "segmenter": (
        "default", "pitchclass2vec", "word2vec", "fasttext", "pitchclass2vec-word2vec", "pitchclass2vec-fasttext",
        "recogniser", "recordings",
    ),
    "chord embedding": ("pitchclass2vec-vectors", "word2vec-vectors", "fasttext-vectors"),
    **{name: (name,) for name in ("classical", "forms", "sheets", "tunes", "styles", "placer")},
    "aligner": ("aligner",),
    "linker": ("linker",),
    "encoder": ("encoder",),
    "movement-finder": ("movements",),
    "word-vectors": ("vectors",),
    "passage-expressions": ("expressions",),
    "collector": ("collector",),
    "lda": ("lda",),
}  # fmt: skip
"""For each kind, the names under which a folder of models is searched for it."""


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
    fields = asdict(manifest) | {"fingerprint": _fingerprint(folder, manifest, _with_line_feeds)}
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_manifest(folder: Path, kind: str) -> Manifest:
    """The manifest of a whole model of that kind, or an error that says what is wrong with the folder."""
    manifest = _manifest(folder)
    if manifest.kind != kind:
        raise _refusal(f"this is a model of kind {manifest.kind!r}, where {kind!r} is needed", folder)
    # Git on Windows changes the line endings of text, and 0.1.0 took them as they were written.
    if all(
        manifest.fingerprint != _fingerprint(folder, manifest, read) for read in (_with_line_feeds, Path.read_bytes)
    ):
        raise _refusal("the model's files do not match its fingerprint; copy or train it again", folder)
    return manifest


def folder_of_models(path: str | Path) -> Path:
    """Refuses one whose models would not be found, which would quietly leave the shipped ones in use."""
    folder = Path(path)
    kinds = {file.parent.name: _manifest(file.parent).kind for file in sorted(folder.glob(MANIFESTS))}
    if not kinds:
        advice = (
            "the folder above it" if (folder / MANIFEST).exists() else "the folder that `ritornello train -o` named"
        )
        raise _refusal(f"this is no folder of models; give {advice}", folder)
    for name, kind in kinds.items():
        names = NAMES.get(kind, ())
        if names and kind not in map(kinds.get, names):
            raise _refusal(f"this model is not found under that name; call it {' or '.join(names)}", folder / name)
    return folder


def manifests_in(folder: Path | None) -> dict[Path, bytes]:
    """These change whenever one of the folder's models does."""
    with contextlib.suppress(OSError):  # One is being replaced.
        return {file: file.read_bytes() for file in folder.glob(MANIFESTS)} if folder else {}
    return {}


def locate(name: str, shipped: Path, chosen: Path | None) -> Path:
    """Where the model `name` is: in the user's folder of models if that has it, otherwise among the shipped ones."""
    return chosen / name if chosen and (chosen / name).is_dir() else shipped / name


def _manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise _refusal("this model was made by a later release; upgrade Ritornello", folder)
        return Manifest(**fields)
    except (OSError, ValueError, TypeError, KeyError):
        raise _refusal(f"no readable {MANIFEST} here; give a folder that `ritornello train` wrote", folder) from None


def _refusal(message: str, folder: Path) -> RitornelloError:
    return RitornelloError(message, Code.MODEL_MISSING, Place(str(folder)))


def _with_line_feeds(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n") if path.suffix in (".txt", ".json") else path.read_bytes()


def _fingerprint(folder: Path, manifest: Manifest, read: Callable[[Path], bytes]) -> str:
    digest = hashlib.sha256(json.dumps([manifest.labels, manifest.parameters], sort_keys=True).encode())
    for path in sorted(folder.iterdir()):
        if path.suffix in SUFFIXES and path.name != MANIFEST and not path.name.startswith("."):
            digest.update(path.name.encode() + read(path))
    return digest.hexdigest()[:24]
