"""Imported tables on disk, one file each.

A file's first line gives the format and a hash of the rest. The second is its `Label`. The others
are `topic TAB key TAB json`, sorted, so that a look-up bisects the bytes and parses one line.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from claimground.errors import InputError
from claimground.facts.pack.files import filed_under
from claimground.files import reading, writing
from claimground.home import data_dir

FORMAT = 1

_FIRST_LINE = re.compile(rb"claimground-table (\d{1,6}) (\w*)")
_TABLE_NAME = re.compile(r"\w[\w.-]{0,63}")


class Definition(NamedTuple):
    """A numeric kind that a table adds."""

    name: str
    phrases: Sequence[str]
    unit: str


class Label(NamedTuple):
    file: str
    """The absolute path that it was imported from."""
    records: dict[str, int]
    """How many there are of each kind."""
    definitions: Sequence[Definition]
    version: str = ""
    """A hash of what it holds."""


class Table:
    def __init__(self, name: str) -> None:
        with reading(_path(name)) as stream:
            first, head, self._lines = stream.readline(200), stream.readline(), stream.read()
        stamp, removal = _FIRST_LINE.match(first), f"run `claimground refs remove {name}`"
        if stamp and int(stamp[1]) > FORMAT:
            raise InputError(
                f"the table {name!r} was saved by a newer claimground; upgrade, or {removal}"
            )
        if not stamp or stamp[2].decode() != _digest(head, self._lines):
            raise InputError(f"the table {name!r} is damaged; {removal} and import it again")
        label = Label(**json.loads(head))
        self.label = label._replace(definitions=[Definition(*each) for each in label.definitions])

    def find(self, topic: str, key: str) -> Sequence[Any]:
        return filed_under(f"{topic}\t{key}", self._lines) or ()


def table_names() -> list[str]:
    found = (data_dir() / "tables").glob("*.table")
    return sorted(path.stem for path in found if _TABLE_NAME.fullmatch(path.stem))


def save(name: str, label: Label, rows: Mapping[tuple[str, str], Sequence[Any]]) -> str:
    """Store the rows under each topic and key, and return their version."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    lines = b"".join(
        sorted(f"{topic}\t{key}\t{encode(each)}\n".encode() for (topic, key), each in rows.items())
    )
    label = label._replace(version=_digest(encode(label.definitions).encode(), lines)[:12])
    head, path = f"{encode(label._asdict())}\n".encode(), _path(name)
    with suppress(OSError):  # `writing` names the cause
        path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as stream:
        stream.write(f"claimground-table {FORMAT} {_digest(head, lines)}\n".encode())
        stream.writelines([head, lines])
    return label.version


def remove(name: str) -> None:
    path = _path(name)
    try:
        path.unlink()
    except FileNotFoundError:
        others = ", ".join(table_names()) or "none"
        raise InputError(f"there is no table named {name!r}; you have {others}") from None
    except OSError as error:
        raise InputError(f"cannot remove {path}: {error.strerror}") from None


def _path(name: str) -> Path:
    if not _TABLE_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a table; use up to 64 letters, digits, - and _")
    return data_dir() / "tables" / f"{name.lower()}.table"


def _digest(head: bytes, lines: bytes) -> str:
    digest = hashlib.sha256(head)
    digest.update(lines)
    return digest.hexdigest()
