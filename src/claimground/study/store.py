"""A study's folder. Each record is written whole or not at all."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from claimground.errors import InputError

FILE = "study.sqlite"
_FORMAT = 1
_PAGE = 200  # records read at a time, so that a report never holds up a run for long
_SCHEMA = f"""BEGIN;
CREATE TABLE records (shelf TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL,
                      PRIMARY KEY (shelf, key));
PRAGMA user_version = {_FORMAT};
COMMIT;"""

Shelf = Literal["plan", "call", "cell", "calibration", "run"]


class NoStudy(InputError):
    """The folder holds none."""


class Store:
    """Safe to share between threads. Keys and bodies are anything that JSON holds."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self._lock = threading.Lock()

    def get(self, shelf: Shelf, key: Any = "") -> Any:
        rows = self._run("SELECT body FROM records WHERE shelf=? AND key=?", shelf, json.dumps(key))
        return json.loads(rows[0][0]) if rows else None

    def put(self, shelf: Shelf, key: Any, body: Any) -> None:
        self._run("REPLACE INTO records VALUES (?, ?, ?)", shelf, json.dumps(key), json.dumps(body))

    def keys(self, shelf: Shelf) -> list[Any]:
        return [
            json.loads(key) for (key,) in self._run("SELECT key FROM records WHERE shelf=?", shelf)
        ]

    def bodies(self, shelf: Shelf) -> Iterator[Any]:
        query = "SELECT key, body FROM records WHERE shelf=? AND key>? ORDER BY key LIMIT ?"
        last = ""
        while rows := self._run(query, shelf, last, _PAGE):
            yield from (json.loads(body) for _, body in rows)
            last = rows[-1][0]

    @contextmanager
    def starting_over(self) -> Iterator[None]:
        """What the block puts takes the place of every record, all at once or not at all."""
        self._run("BEGIN")
        self._run("DELETE FROM records")
        yield
        self._run("COMMIT")

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._lock, _explained(self.folder):
            return self._database.execute(statement, values).fetchall()


@contextmanager
def opened(folder: Path, *, to_write: bool = False) -> Iterator[Store]:
    """There is one writer at a time, and any number of readers beside it."""
    absent = NoStudy(f"{folder} holds no study: make one with `study run` or `study grade`")
    with ExitStack() as stack:
        with _explained(folder):
            if to_write:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(_sole_writer(folder))
            elif not (folder / FILE).is_file():
                raise absent
            database = sqlite3.connect(
                folder / FILE, timeout=60, isolation_level=None, check_same_thread=False
            )
            stack.enter_context(closing(database))
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT:
                raise InputError(f"the study in {folder} was written by a newer claimground")
            if to_write and not version:
                database.executescript(_SCHEMA)
        store = Store(folder, database)
        if not to_write and not (version and store.get("plan")):
            raise absent
        yield store


def filled_cells(folder: Path) -> list[Any]:
    """Their places, or none if the folder has no study yet. Nothing is created."""
    try:
        with opened(folder) as store:
            return store.keys("cell")
    except NoStudy:
        return []


@contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    with held:
        yield


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"cannot use the study in {folder}: {cause.lower()}") from None
