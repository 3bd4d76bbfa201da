"""An indexed set of documents."""

import time
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from claimground.documents.models import require
from claimground.documents.passage import Hit
from claimground.documents.retrieval.embedder import DEFAULT_MODEL
from claimground.documents.retrieval.words import words
from claimground.documents.store import generations
from claimground.documents.store.records import IndexedDocument
from claimground.documents.store.selection import named
from claimground.documents.store.spares import Spares
from claimground.documents.store.writer import Writer
from claimground.documents.working import Progress, Work, silent
from claimground.errors import InputError

if TYPE_CHECKING:
    from claimground.documents.indexing import Changes, RelationFinder
    from claimground.documents.retrieval.index import Index

Location = str | PathLike[str]


class Corpus:
    """The documents indexed in a folder, or at `s3://bucket/path`.

    Nothing is read or created until it is needed.
    """

    def __init__(self, location: Location) -> None:
        self._place = generations.place_of(fspath(location))
        self.location = self._place.address
        """The folder's absolute path, or the address on S3."""
        self._opened: tuple[str, Index] | None = None
        self._trusted_until = 0.0

    def __repr__(self) -> str:
        return f"Corpus({self.location!r})"

    def __reduce__(self) -> tuple[type["Corpus"], tuple[str]]:
        return type(self), (self.location,)

    def version(self) -> str:
        """Changes with each update, and is empty where there is no corpus."""
        return generations.current_file(self._place)

    def index(
        self,
        paths: Location | Iterable[Location],
        *,
        prune: bool = False,
        relations: "RelationFinder | None" = None,
        embedding_model: str | None = None,
        engine: str = "local",
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Changes":
        """Adds or updates files and folders, all at once or not at all.

        `prune` drops the documents that are no longer under those paths. `relations` reads a
        passage for the graph's typed relations. `embedding_model` can be set only on a new corpus.
        `engine` is `local` or `ray`, and either gives the same corpus.
        """
        from claimground.documents.indexing import Update, resolved

        roots = resolved([paths] if isinstance(paths, str | PathLike) else paths)
        if embedding_model and Path(embedding_model).is_dir():
            embedding_model = str(Path(embedding_model).resolve())
        work = Work(engine, workers, progress)

        def change(writer: Writer) -> "Changes":
            if not writer.base:
                writer.put_setting("embedding_model", embedding_model or DEFAULT_MODEL)
            if embedding_model not in (None, used := writer.setting("embedding_model")):
                raise InputError(
                    f"{writer.name} was indexed with {used}; use that, or a new folder"
                )
            update = Update(writer, work, partial(generations.is_own_file, self._place))
            files = update.read(roots, prune)
            if relations:
                update.relate(files, relations)
            self._derive(writer, work)
            return update.changes

        self._opened = None
        with work:
            return generations.update(self._place, change)

    def remove(self, *names: str) -> list[str]:
        """Drops documents by path, folder, file name, id or pattern, and returns which."""

        def change(writer: Writer) -> list[str]:
            held = writer.document_names()
            chosen = {number for name in names for number in named(held, name, only_one=True)}
            removed = [(source, name) for number, source, name in held if number in chosen]
            for source, name in removed:
                writer.delete(source, name)
            self._derive(writer, Work())
            return [name for _, name in removed]

        generations.open_current(self._place).close()  # so that no corpus is begun by mistake
        self._opened = None
        return generations.update(self._place, change)

    def _derive(self, writer: Writer, work: Work) -> None:
        if writer.added or writer.deleted or writer.related:
            require("numpy")
            from claimground.documents.retrieval.deriving import derive

            file = self._place.path / generations.SPARE_VECTORS
            with closing(Spares(file, writer.setting("embedding_model"))) as spares:
                derive(writer, spares, work)

    def documents(self) -> list[IndexedDocument]:
        with closing(generations.open_current(self._place)) as store:
            return list(store.documents().values())

    def export(self, target: Location, form: Literal["graphml", "neo4j"] = "graphml") -> None:
        """Writes the graph: GraphML to a file, or Neo4j's import files to a folder."""
        from claimground.documents.retrieval.export import export

        if generations.is_own_file(self._place, Path(target).resolve()):
            raise InputError(f"{target} is part of the corpus; name another file")
        with closing(generations.open_current(self._place)) as store:
            export(store, Path(target), form)

    def search(
        self,
        query: str,
        k: int = 8,
        *,
        documents: Collection[str] = (),
        since: str | None = None,
        until: str | None = None,
        graph: bool = True,
        exact: bool = False,
    ) -> list[Hit]:
        """The best passages. `documents` are paths, file names, ids or patterns with `*`.

        `since` and `until` are dates such as `2024` or `2024-12`, and both are included.
        `exact` compares every vector even in a large corpus.
        """
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}")
        index = self._index()
        from claimground.documents.retrieval.search import search

        names = (documents,) if isinstance(documents, str) else tuple(documents)
        allowed = index.allowed(names, since or None, until or None)
        if not (allowed.any() and words(query)):
            return []
        return search(index, query, k, allowed, graph=graph, exact=exact)

    def _index(self) -> "Index":
        """Opened again whenever an update has made a newer file."""
        require("numpy")
        from claimground.documents.retrieval.index import Index

        opened = self._opened
        if opened is None or time.monotonic() >= self._trusted_until:
            version = self.version()
            if opened is None or opened[0] != version:
                opened = self._opened = version, Index(generations.open_current(self._place))
            self._trusted_until = time.monotonic() + self._place.trusted_seconds
        return opened[1]
