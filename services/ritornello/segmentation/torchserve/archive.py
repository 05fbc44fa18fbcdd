"""Packs a segmenter's model folder as a TorchServe model archive."""

import tempfile
from pathlib import Path

from model_archiver import ModelArchiver, ModelArchiverConfig

from ritornello.runtime.errors import choose
from ritornello.runtime.models import locate, read_manifest
from ritornello.segmentation import methods

# A lone request waits the whole delay (in ms), and under load requests gather anyway while the worker is busy.
CONFIGURATION = "batchSize: 32\nmaxBatchDelay: 1\nresponseTimeout: 60\n"
HANDLER = "from ritornello.segmentation.torchserve import handler\n\n\nclass Handler(handler.Handler):\n    pass\n"


def pack(method: str, models: Path | None) -> bytes:
    """TorchServe will know the model by the name of the method."""
    method = choose("method", method, methods.HOSTABLE)
    folder = locate(method, methods.SHIPPED, models)
    manifest = read_manifest(folder, "segmenter")
    with tempfile.TemporaryDirectory() as scratch:
        handler, configuration = Path(scratch, "ritornello_handler.py"), Path(scratch, "model.yaml")
        handler.write_text(HANDLER, encoding="utf-8")
        configuration.write_text(CONFIGURATION, encoding="utf-8")
        options = ModelArchiverConfig(
            model_name=method,
            version=manifest.fingerprint,
            handler=str(handler),
            config_file=str(configuration),
            extra_files=",".join(map(str, folder.iterdir())),
            export_path=scratch,
        )
        ModelArchiver.generate_model_archive(options)
        return Path(scratch, f"{method}.mar").read_bytes()
