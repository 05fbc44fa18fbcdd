"""Settings, from environment variables: the field `redis_url` is read from `RITORNELLO_REDIS_URL`."""

import ipaddress
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from ritornello.runtime.errors import Code, RitornelloError
from ritornello.runtime.models import folder_of_models

PREFIX = "RITORNELLO_"
SHORTEST_KEY = 16


def _number(kind: Callable[[str], Any], least: float, most: float) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if least <= kind(text) <= most:
                return kind(text)
        except ValueError:
            pass
        raise ValueError(f"must be a number from {least} to {most}")

    return parse


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false", "1", "0"):
        raise ValueError("must be true or false")
    return text.lower() in ("true", "1")


def _list(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _keys(text: str) -> tuple[str, ...]:
    if min(map(len, _list(text)), default=0) < SHORTEST_KEY:
        raise ValueError(f"must be keys of at least {SHORTEST_KEY} characters, parted by commas")
    return _list(text)


def _key(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("must be printable ASCII")
    return text


def _web_address(text: str) -> str:
    if not re.fullmatch(
        r"https?://(?:[^\s/?#]+@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?", text, re.I | re.A
    ):
        raise ValueError("must be an address such as http://localhost:11434/v1")
    return text.rstrip("/").removesuffix("/chat/completions")


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise ValueError(f"names {text}, which does not exist")
    return Path(text)


def _setting(default: Any, parse: Callable[[str], Any] = str, *, secret: bool = False) -> Any:
    return field(default=default, metadata={"parse": parse}, repr=not secret)


_port = _number(int, 1, 65535)


@dataclass(frozen=True)
class Settings:
    """docs/settings.md describes each one."""

    host: str = _setting("127.0.0.1")
    port: int = _setting(0, _port)
    grpc_port: int = _setting(0, _port)
    metrics_port: int = _setting(0, _port)

    alignment_address: str = _setting("")
    segmentation_address: str = _setting("")
    torchserve_address: str = _setting("")
    torchserve_methods: tuple[str, ...] = _setting((), _list)
    require_gpu: bool = _setting(False, _flag)

    models: Path | None = _setting(None, folder_of_models)
    encoder: str = _setting("")
    language_model_url: str = _setting("", _web_address, secret=True)
    language_model: str = _setting("")
    language_model_key: str = _setting("", _key, secret=True)

    cache_mb: int | None = _setting(None, _number(int, 0, 65536))
    cache_folder: Path | None = _setting(None, Path)
    cache_seconds: int = _setting(7 * 24 * 3600, _number(int, 1, 10**9))
    redis_url: str = _setting("", secret=True)

    api_keys: tuple[str, ...] = _setting((), _keys, secret=True)
    open: bool = _setting(False, _flag)
    allowed_hosts: tuple[str, ...] = _setting((), _list)
    tls_certificate: Path | None = _setting(None, _existing)
    tls_key: Path | None = _setting(None, _existing)
    tls_ca: Path | None = _setting(None, _existing)

    processes: int = _setting(0, _number(int, 1, 64))
    workers: int = _setting(0, _number(int, 1, 256))
    queue: int = _setting(64, _number(int, 0, 4096))
    rate: float = _setting(2000.0, _number(float, 0.01, 10**6))
    timeout_seconds: float = _setting(120.0, _number(float, 0.01, 86400))
    drain_seconds: float = _setting(0.0, _number(float, 0, 600))
    connection_seconds: float = _setting(30.0, _number(float, 0.1, 86400))
    log_level: str = _setting("info", str.lower)

    server: str = _setting("")
    api_key: str = _setting("", _key, secret=True)

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def variable(name: str) -> str:
    return PREFIX + name.upper()


def refusal(name: str, fault: str) -> RitornelloError:
    return RitornelloError(f"{variable(name)} {fault}", Code.INVALID_OPTION)


def load(given: Mapping[str, object] | None = None) -> Settings:
    """From the environment; what is `given` and not None, such as a command's options, comes first."""
    values = {}
    for setting in fields(Settings):
        option = (given or {}).get(setting.name)
        if text := str(os.environ.get(variable(setting.name), "") if option is None else option).strip():
            try:
                values[setting.name] = setting.metadata["parse"](text)
            except ValueError as error:
                raise refusal(setting.name, str(error)) from None
    return Settings(**values)


def check_for_serving(settings: Settings) -> None:
    """A server must not start on a setting that is misspelt or half given."""
    known = {variable(setting.name) for setting in fields(Settings)}
    if unknown := sorted(name for name in os.environ if name.startswith(PREFIX) and name not in known):
        raise refusal(unknown[0].removeprefix(PREFIX), f"is not a setting; these are: {', '.join(sorted(known))}")
    if bool(settings.tls_certificate) != bool(settings.tls_key):
        raise refusal("tls_certificate", f"and {variable('tls_key')} must be set together")
    if settings.log_level not in ("debug", "info", "warning", "error"):
        raise refusal("log_level", "must be debug, info, warning or error")
