"""A store in the user's cache folder, so that a command gains from the one before it."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import platformdirs

from ritornello.runtime.limits import MB
from ritornello.runtime.stores import sealed, unsealed

CAPACITY = 512 * MB
SCHEMA = """
    PRAGMA synchronous = OFF;
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = TRUNCATE;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, expires REAL, value BLOB);
    CREATE INDEX IF NOT EXISTS by_expiry ON entries (expires);
"""
USED_BYTES = """
    SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""


class Disk:
    def __init__(self, folder: Path | None, seconds: int) -> None:
        self._file = (folder or platformdirs.user_cache_path("ritornello")) / "cache.sqlite"
        self._seconds = seconds
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def drop_expired(self) -> None:
        """Also what was kept for longer than is now allowed."""
        with self._forgiving():
            if self._file.exists():
                with self._open() as database:
                    now = time.time()
                    database.execute("DELETE FROM entries WHERE expires < ? OR expires > ?", [now, now + self._seconds])

    def read(self, keys: Sequence[bytes]) -> list[bytes | None]:
        found: dict[bytes, object] = {}
        with self._forgiving(), self._open() as database:
            database.execute("BEGIN")
            for key in keys:
                found.update(database.execute("SELECT key, value FROM entries WHERE key = ?", [key]))
        return [unsealed(key, found.get(key)) for key in keys]

    def write(self, values: Mapping[bytes, bytes]) -> None:
        rows = [(key, time.time() + self._seconds, sealed(key, value)) for key, value in values.items()]
        with self._forgiving(), self._open() as database:
            full = database.execute(USED_BYTES).fetchone()[0] > CAPACITY
            database.execute("DELETE FROM entries WHERE expires < ?", [float("inf") if full else time.time()])
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def _open(self) -> sqlite3.Connection:
        if not self._database:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.touch(mode=0o600)
            database = sqlite3.connect(self._file, timeout=0.05, check_same_thread=False)
            database.executescript(SCHEMA)
            self._database = database
        return self._database

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A folder that is read-only, full or busy only costs time. A damaged file is begun again."""
        with self._lock, contextlib.suppress(OSError, sqlite3.OperationalError):
            try:
                yield
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                self._database = None
                self._file.unlink()
