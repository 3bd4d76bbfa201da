"""Writing the next file of a corpus. It starts as a copy of the last, made at the first change."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple
from importlib import resources
from pathlib import Path

from claimground.documents.passage import Passage, Relation
from claimground.documents.store.reader import AMONG, Reader, listed
from claimground.documents.store.records import Lexicon, Link, Mention

# A copy that is thrown away on any fault needs no journal.
_SETTINGS = """PRAGMA foreign_keys = ON; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    PRAGMA cache_size = -64000"""


class Writer(Reader):
    def __init__(self, name: str, base: Reader | None, draft: Path) -> None:
        super().__init__(name, sqlite3.connect(draft, check_same_thread=False))
        self.base = base
        """The corpus as it was, if there was one."""
        self.added: list[int] = []
        self.deleted: list[int] = []
        self.related: list[int] = []
        """These three are numbers of passages."""
        self._draft = self.connection
        self._draft.executescript(_SETTINGS)
        if base:
            self.connection = base.connection
        else:
            schema = resources.files("claimground.documents.store").joinpath("schema.sql")
            self._draft.executescript(schema.read_text("utf-8"))

    def _changing(self) -> sqlite3.Connection:
        if self.connection is not self._draft:
            self.connection.backup(self._draft)
            self.connection = self._draft
        return self._draft

    def _put(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._changing().executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def finish(self) -> bool:
        """Whether there is a new file."""
        self._draft.commit()
        if self.deleted:  # so that no removed text lingers in the file
            self._draft.execute("VACUUM")
        return self.connection is self._draft and bool(self.base or self.added)

    def close(self) -> None:
        super().close()
        if self.base:
            self.base.close()

    def put_setting(self, name: str, value: str | int) -> None:
        self._put("settings", [(name, value)])

    def settled(self) -> dict[str, str]:
        """The digest of each file that was read without fault, and is held whole."""
        return dict(self._rows("SELECT * FROM settled"))

    def settle(self, source: str, digest: str) -> None:
        self._put("settled", [(source, digest)])

    def sources(self) -> list[str]:
        return self._column("SELECT DISTINCT source FROM documents ORDER BY source")

    def digests(self, source: str) -> dict[str, str]:
        return dict(self._rows("SELECT name, digest FROM documents WHERE source = ?", source))

    def put(self, source: str, digest: str, passages: list[Passage]) -> None:
        first, run = passages[0], self._changing().execute
        self.delete(source, first.document)
        document = run(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
            (source, first.document, digest, first.title, first.date),
        ).lastrowid
        for each in passages:
            place = (each.page, each.page_label, json.dumps(each.headings))
            row = (document, each.text, *place, each.is_table)
            number = run("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", row).lastrowid
            self.added.append(number or 0)

    def delete(self, source: str, name: str) -> None:
        run, which = self._changing().execute, "FROM documents WHERE source = ? AND name = ?"
        query = f"SELECT id FROM passages WHERE document = (SELECT id {which})"
        self.deleted += self._column(query, source, name)
        run(f"DELETE {which}", (source, name))
        run("DELETE FROM settled WHERE source = ?", (source,))

    def lacking_relations(self, source: str) -> list[int]:
        query = """SELECT passages.id FROM passages JOIN documents ON documents.id = document
            WHERE source = ? AND NOT has_relations AND NOT is_table"""
        return self._column(query, source)

    def put_relations(self, passage: int, relations: Iterable[Relation]) -> None:
        self._put("relations", [(passage, *astuple(relation)) for relation in relations])
        self._changing().execute("UPDATE passages SET has_relations = 1 WHERE id = ?", (passage,))
        self.related.append(passage)

    def put_features(self, passage: int, length: int, is_scraps: bool, vector: bytes) -> None:
        self._put("features", [(passage, length, is_scraps, vector)])

    def put_occurrences(self, stem: str, occurrences: bytes) -> None:
        if occurrences:
            self._put("keywords", [(stem, occurrences)])
        else:
            self._changing().execute("DELETE FROM keywords WHERE stem = ?", (stem,))

    def put_array(self, name: str, content: bytes) -> None:
        self._put("arrays", [(name, content)])

    def clear_graph(self) -> None:
        for table in (*Lexicon._fields, "mentions", "links"):
            self._changing().execute(f"DELETE FROM {table}")

    def put_lexicon(self, before: Lexicon, after: Lexicon) -> None:
        for table in Lexicon._fields:
            old, new = getattr(before, table), getattr(after, table)
            if gone := sorted(old - new):
                same = " AND ".join(f"{column} = ?" for column in gone[0]._fields)
                self._changing().executemany(f"DELETE FROM {table} WHERE {same}", gone)
            self._put(table, sorted(new - old))

    def unlink(self, passages: Collection[int]) -> None:
        """Takes the passages out of the graph."""
        for table in ("mentions", "links"):
            query = f"DELETE FROM {table} WHERE passage {AMONG}"
            self._changing().execute(query, (listed(passages),))

    def link(self, mentions: list[Mention], links: list[Link]) -> None:
        self._put("mentions", sorted(mentions))
        self._put("links", links)
