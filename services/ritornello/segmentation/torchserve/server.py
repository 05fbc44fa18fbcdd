"""Starts TorchServe with only its gRPC inference port open to the network.

Java is started directly, because TorchServe's own launcher ignores SIGTERM.
"""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from ritornello.runtime import limits
from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.serving import sockets
from ritornello.runtime.settings import Settings, refusal

PORT = 7070
HERE = Path(__file__).parent
DEVICES, HIDDEN_DEVICES = "CUDA_VISIBLE_DEVICES", "WORKER_CUDA_VISIBLE_DEVICES"
"""Java takes the first for whole numbers and stops at a device's UUID, so it reaches the workers as the second."""
FINDS_GPU = "import sys, torch; sys.exit(not torch.cuda.is_available())"


def run(archives: Sequence[bytes], settings: Settings) -> int:
    """Serve the archives until SIGTERM, and give the exit status."""
    if settings.require_gpu and subprocess.run([sys.executable, "-c", FINDS_GPU], check=False).returncode:
        raise refusal("require_gpu", "is set, but torch finds no CUDA device")
    if not (java := shutil.which("java")):
        raise RitornelloError("TorchServe needs Java 17 or later on the PATH", Code.UNAVAILABLE)
    sockets.listen(settings.host, settings.port or PORT).close()
    with tempfile.TemporaryDirectory(prefix="ritornello-") as scratch:
        Path(scratch, "store").mkdir()
        for number, archive in enumerate(archives):
            Path(scratch, "store", f"{number}.mar").write_bytes(archive)
        lines = [f"{name}={value}\n" for name, value in _properties(Path(scratch), settings).items()]
        Path(scratch, "config.properties").write_text("".join(lines), encoding="utf-8")
        return _supervise(_command(java, scratch), scratch, settings.drain_seconds)


def _properties(scratch: Path, settings: Settings) -> dict[str, object]:
    return {
        "grpc_inference_address": settings.host,
        "grpc_inference_port": settings.port or PORT,
        # The other APIs cannot be turned off, so they listen in a folder that only this user can enter.
        "inference_address": f"unix:{scratch}/inference",
        "management_address": f"unix:{scratch}/management",
        "enable_metrics_api": "false",
        "grpc_management_address": "127.0.0.1",
        "grpc_management_port": _free_port(),
        "enable_model_api": "false",
        "allowed_urls": "^$",
        # Its tokens expire after an hour, and are handed out in a file that no other pod could read.
        "disable_token_authorization": "true",
        "disable_system_metrics": "true",
        "model_store": scratch / "store",
        "load_models": "all",
        "default_workers_per_model": settings.workers or 1,
        "job_queue_size": 1024,
        "max_request_size": 2 * limits.REQUEST_BYTES.most,
        "max_response_size": 2 * limits.REQUEST_BYTES.most,
        "grpc_inference_max_connection_age_ms": int(settings.connection_seconds * 1000),
    }


def _command(java: str, scratch: str) -> list[str]:
    package = importlib.util.find_spec("ts")
    if not (package and package.origin):
        raise ModuleNotFoundError(name="ts")
    home = Path(package.origin).parents[1]
    return [
        java,
        "-XX:+UseSerialGC",
        "-Xmx768m",
        f"-Dmodel_server_home={home}",
        f"-Djava.io.tmpdir={scratch}",
        f"-Dlog4j.configurationFile={HERE / 'log4j2.xml'}",
        *("-cp", str(home / "ts" / "frontend" / "*"), "org.pytorch.serve.ModelServer"),
        *("--python", sys.executable, "-f", "config.properties", "-ncs"),
    ]


def _supervise(command: list[str], folder: str, drain_seconds: float) -> int:
    environment = {HIDDEN_DEVICES if name == DEVICES else name: value for name, value in os.environ.items()}
    with subprocess.Popen(command, cwd=folder, env=environment | {"TEMP": folder}) as server:
        stop = threading.Timer(drain_seconds, server.terminate)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: None if stop.ident else stop.start())
    return 0 if stop.ident else server.returncode or 1


def _free_port() -> int:
    with sockets.listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]
