"""A corpus as a series of SQLite files, none of which changes once it is complete.

An update writes the next file and then moves a pointer to it, if nobody else has moved it since.
"""

import json
import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from claimground.documents.models import require
from claimground.documents.store.bucket import Bucket
from claimground.documents.store.folder import POINTER, Folder
from claimground.documents.store.reader import Reader
from claimground.documents.store.writer import Writer
from claimground.errors import InputError, Unavailable

Result = TypeVar("Result")

FORMAT = 1
SPARE_VECTORS = "corpus.vectors"
_DRAFT, _LOCK = "corpus.part", "corpus.lock"
_FILE = re.compile(r"corpus\.(\d{1,18})-[0-9a-f]{12}\.sqlite")
_OWN = re.compile(r"corpus\.(?:json|json\.part|part|lock|vectors|vectors-journal)")
_ADDRESS = re.compile(r"s3:[/\\]+([^/\\]*)[/\\]?(.*)", re.IGNORECASE)  # also as `Path` mangles it
_MOST_TRIES = 10


def place_of(location: str) -> Folder:
    if address := _ADDRESS.fullmatch(location):
        return Bucket(address[1], address[2].replace("\\", "/").strip("/"))
    if re.match(r"\w{2,}://", location) or not location:
        raise InputError(f"a corpus is a folder or an s3:// address, not {location!r}")
    path = Path(location).absolute()
    return Folder(location, str(path), path)


def is_own_file(place: Folder, file: Path) -> bool:
    is_named_so = _OWN.fullmatch(file.name) or _FILE.fullmatch(file.name)
    return bool(is_named_so) and file.parent.resolve() == place.path.resolve()


def current_file(place: Folder) -> str:
    """Empty where there is no corpus."""
    with _explained("read", place):
        return _file_in(place.pointer(), place)


def open_current(place: Folder) -> Reader:
    with _explained("read", place):
        _, reader = _latest(place)
    if not reader:
        raise InputError(f"{place.name} is not a corpus; make one with claimground index")
    return reader


def update(place: Folder, change: Callable[[Writer], Result]) -> Result:
    """Runs `change` on the latest corpus, and again if another writer overtakes it."""
    with _explained("write", place), _locked(place):
        for _ in range(_MOST_TRIES):
            try:
                result, is_stored = _attempt(place, change)
            finally:
                (place.path / _DRAFT).unlink(missing_ok=True)
            if is_stored:
                (place.path / SPARE_VECTORS).unlink(missing_ok=True)
                return result
    raise Unavailable(f"other commands keep updating {place.name}; try again when they end")


def _attempt(place: Folder, change: Callable[[Writer], Result]) -> tuple[Result, bool]:
    draft = place.path / _DRAFT
    draft.unlink(missing_ok=True)
    before, base = _latest(place)
    with closing(Writer(place.name, base, draft)) as writer:
        result = change(writer)
        is_changed = writer.finish()
    if not is_changed:
        _sweep(place, _file_in(before, place))
        return result, True
    name = f"corpus.{_number(_file_in(before, place)) + 1}-{os.urandom(6).hex()}.sqlite"
    pointer = json.dumps({"format": FORMAT, "file": name}).encode() + b"\n"
    is_published = place.publish(draft, name, pointer, before)
    latest = _file_in(place.pointer(), place)
    _sweep(place, latest)
    # A request that is sent again is refused by its own first success.
    return result, is_published or latest == name


def _sweep(place: Folder, latest: str) -> None:
    """A later file may be one that a writer is about to point to. No other can become current."""
    with suppress(Unavailable):  # the update stands, and the next one sweeps
        for name in place.names():
            if name != latest and 0 < _number(name) <= _number(latest):
                place.delete(name)


def _number(name: str) -> int:
    return int(found[1]) if (found := _FILE.fullmatch(name)) else 0


def _file_in(pointer: bytes | None, place: Folder) -> str:
    if pointer is None:
        return ""
    try:
        fields = json.loads(pointer)
        form, name = int(fields["format"]), str(fields.get("file"))
    except (ValueError, TypeError, KeyError, OverflowError):
        form, name = 0, ""
    if form > FORMAT:
        raise InputError(
            f"the corpus in {place.name} has format {form}, and this claimground reads "
            f"format {FORMAT}; upgrade claimground"
        )
    if not _number(name):
        raise InputError(f"{POINTER} in {place.name} is damaged or not ours; use another folder")
    return name


def _latest(place: Folder) -> tuple[bytes | None, Reader | None]:
    pointer = place.pointer()
    while name := _file_in(pointer, place):
        try:
            return pointer, Reader.open(place.name, place.fetch(name))
        except (FileNotFoundError, sqlite3.OperationalError):
            stale, pointer = pointer, place.pointer()
            if pointer == stale:
                raise InputError(
                    f"the corpus in {place.name} is damaged: {name} is missing or cannot be opened"
                ) from None
    return None, None


@contextmanager
def _locked(place: Folder) -> Iterator[None]:
    """Writers on one machine take turns. The lock ends with its process."""
    locks = require("filelock")
    place.path.mkdir(parents=True, exist_ok=True)
    lock = locks.FileLock(place.path / _LOCK)
    try:
        held = lock.acquire(timeout=0)
    except locks.Timeout:
        print(f"claimground: waiting for another update of {place.name}", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield


@contextmanager
def _explained(verb: str, place: Folder) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"cannot {verb} the corpus in {place.name}: {cause.lower()}") from None
