"""Reading one file of a corpus."""

import json
import sqlite3
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from claimground.documents.passage import Passage, Relation
from claimground.documents.store.records import (
    Alias,
    Definition,
    Entity,
    IndexedDocument,
    Lexicon,
    Link,
    Mention,
)
from claimground.errors import InputError

AMONG = "IN (SELECT value FROM json_each(?))"
"""Its parameter is made by `listed`."""
# The same documents give the same order, whatever order they were added in.
_IN_ORDER = "ORDER BY source, name, passages.id"
_PASSAGES = "passages JOIN documents ON documents.id = document"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class Reader:
    def __init__(self, name: str, connection: sqlite3.Connection) -> None:
        self.name, self.connection = name, connection
        self._closer = weakref.finalize(self, connection.close)

    @classmethod
    def open(cls, name: str, file: Path) -> Self:
        # Not `as_uri`, whose form for a Windows share SQLite refuses.
        address = f"file:{quote(bytes(file))}?mode=ro&immutable=1"
        return cls(name, sqlite3.connect(address, uri=True, check_same_thread=False))

    def close(self) -> None:
        self._closer()

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self.connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) not in _DAMAGE:
                raise InputError(f"cannot use the corpus in {self.name}: {error}") from None
            raise InputError(
                f"the corpus in {self.name} is damaged ({error}); index into a new folder"
            ) from None

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._rows(query, *values)]

    def setting(self, name: str) -> Any:
        return next(iter(self._column("SELECT value FROM settings WHERE name = ?", name)), None)

    def documents(self) -> dict[int, IndexedDocument]:
        rows = self._rows(
            """SELECT id, name, title, date, source,
            (SELECT count(*) FROM passages WHERE document = documents.id)
            FROM documents ORDER BY source, name"""
        )
        return {row[0]: IndexedDocument(*row[1:]) for row in rows}

    def document_names(self) -> list[tuple[int, str, str]]:
        """Each document's number, source and name."""
        return self._rows("SELECT id, source, name FROM documents ORDER BY source, name")

    def documents_dated(self, since: str, until: str) -> list[int]:
        """A date that is less exact than a bound is within it if any of its days is."""
        query = "SELECT id FROM documents WHERE date || '~' >= ? AND date <= ? || '~'"
        return self._column(query, since, until)

    def passage_documents(self) -> dict[int, int]:
        """The number of each passage, in their order, with that of its document."""
        return dict(self._rows(f"SELECT passages.id, document FROM {_PASSAGES} {_IN_ORDER}"))

    def passages(self, numbers: Iterable[int]) -> dict[int, Passage]:
        rows = self._rows(
            f"""SELECT passages.id, name, text, page, page_label, headings, title, date, is_table
            FROM {_PASSAGES} WHERE passages.id {AMONG} {_IN_ORDER}""",
            listed(numbers),
        )
        return {
            number: Passage(
                name, text, page, label, tuple(json.loads(path)), title, date, table > 0
            )
            for number, name, text, page, label, path, title, date, table in rows
        }

    def openings(self, numbers: Iterable[int]) -> list[int]:
        """Those of these passages that are the first of a document."""
        query = f"""SELECT id FROM passages AS own WHERE id {AMONG}
            AND id = (SELECT min(id) FROM passages WHERE document = own.document)"""
        return self._column(query, listed(numbers))

    def measures(self) -> list[tuple[int, int, bool]]:
        """Each passage's number, its length in keywords, and whether it is scraps."""
        return self._rows("SELECT passage, length, is_scraps FROM features")

    def vectors(self, numbers: Iterable[int]) -> list[bytes]:
        query = "SELECT vector FROM json_each(?) CROSS JOIN features ON passage = value"
        return self._column(query, listed(numbers))

    def occurrences(self, stem: str) -> bytes:
        return b"".join(self._column("SELECT occurrences FROM keywords WHERE stem = ?", stem))

    def array(self, name: str) -> bytes:
        return b"".join(self._column("SELECT content FROM arrays WHERE name = ?", name))

    def relations(self, numbers: Iterable[int]) -> list[tuple[int, Relation]]:
        rows = self._rows(f"SELECT * FROM relations WHERE passage {AMONG}", listed(numbers))
        return [(row[0], Relation(*row[1:])) for row in rows]

    def entity(self, number: int) -> str:
        return str(self._column("SELECT name FROM entities WHERE id = ?", number)[0])

    def aliases(self, keys: Iterable[str]) -> list[Alias]:
        rows = self._rows(f"SELECT * FROM aliases WHERE key {AMONG}", listed(keys))
        return list(map(Alias._make, rows))

    def lexicon(self) -> Lexicon:
        return Lexicon(
            set(map(Entity._make, self._rows("SELECT * FROM entities"))),
            set(map(Alias._make, self._rows("SELECT * FROM aliases"))),
            set(map(Definition._make, self._rows("SELECT * FROM definitions"))),
        )

    def mentions_of(self, entity: int) -> list[tuple[int, float, bool]]:
        """Each passage, how surely it means the entity, and whether that is its subject."""
        query = "SELECT passage, certainty, is_subject FROM mentions WHERE entity = ?"
        return self._rows(query, entity)

    def mentions_in(self, numbers: Iterable[int]) -> list[Mention]:
        query = f"SELECT * FROM mentions WHERE passage {AMONG} ORDER BY passage, start, entity"
        return list(map(Mention._make, self._rows(query, listed(numbers))))

    def links_of(self, entity: int) -> list[Link]:
        query = "SELECT * FROM links WHERE subject = ?1 OR object = ?1"
        return list(map(Link._make, self._rows(query, entity)))

    def links(self, numbers: Iterable[int]) -> list[Link]:
        rows = self._rows(f"SELECT * FROM links WHERE passage {AMONG}", listed(numbers))
        return list(map(Link._make, rows))
