"""Logs as JSON lines on standard error. They never hold users' text, so no exception's message is written."""

import logging
import traceback
from datetime import UTC, datetime

import orjson

from ritornello.runtime import calls


class JsonFormatter(logging.Formatter):
    def __init__(self, role: str) -> None:
        super().__init__()
        self._role = role

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("ritornello")
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._role,
            "event": record.getMessage() if ours else f"{record.name}.{record.funcName}",
        }
        if call := calls.current.get():
            entry["request_id"] = call.request_id
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            entry |= {"exception": type(error).__name__, "stack": [f"{f.filename}:{f.lineno}" for f in frames]}
        return orjson.dumps(entry | getattr(record, "fields", {})).decode()


def configure(role: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(role))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("ritornello").setLevel(level.upper())
    logging.captureWarnings(True)
