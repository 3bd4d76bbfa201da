"""Vectors that an update need not work out again, kept until one succeeds."""

import hashlib
import sqlite3
import time
from pathlib import Path

_SECONDS_BETWEEN_SAVES = 2.0


class Spares:
    """What a killed or overtaken update had embedded, and what a document had before an edit."""

    def __init__(self, file: Path, model: str) -> None:
        self._model, self._saved_at = model, time.monotonic()
        self._connection = sqlite3.connect(file, check_same_thread=False)
        self._connection.executescript(
            """CREATE TABLE IF NOT EXISTS vectors (digest BLOB UNIQUE, vector BLOB)"""
        )

    def _digest(self, text: str) -> bytes:
        return hashlib.sha256(ascii((self._model, text)).encode()).digest()[:16]

    def get(self, text: str) -> bytes | None:
        query = "SELECT vector FROM vectors WHERE digest = ?"
        rows = self._connection.execute(query, (self._digest(text),)).fetchall()
        return rows[0][0] if rows else None

    def put(self, text: str, vector: bytes) -> None:
        query = "INSERT OR IGNORE INTO vectors VALUES (?, ?)"
        self._connection.execute(query, (self._digest(text), vector))
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self._connection.commit()
            self._saved_at = time.monotonic()

    def close(self) -> None:
        try:
            self._connection.commit()
        finally:
            self._connection.close()
