"""Bringing a corpus up to date with files and folders."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from claimground.documents import readers
from claimground.documents.passage import Passage, Relation
from claimground.documents.readers import Document, Unreadable
from claimground.documents.store.selection import is_under
from claimground.documents.store.writer import Writer
from claimground.documents.working import Work
from claimground.errors import InputError, Unavailable

RelationFinder = Callable[[Passage], Iterable[Relation]]


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    """No longer where they were, and kept because pruning was not asked for."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Each file or row that could not be read, and why."""
    empty_pages: dict[str, list[int]] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    """Files of other types that the folders hold."""
    unavailable: str | None = None
    """Why the model did not finish extracting relations."""


class Update:
    def __init__(self, writer: Writer, work: Work, is_own: Callable[[Path], bool]) -> None:
        """`is_own` tells the corpus's files, should it lie among the documents."""
        self.changes = Changes()
        self._writer, self._work, self._is_own = writer, work, is_own
        self._gone: list[tuple[str, str]] = []

    def read(self, roots: list[Path], prune: bool) -> list[Path]:
        """Puts in what is new or has changed. Returns all the files that it found."""
        found = dict.fromkeys(file for root in roots for file in self._files(root))
        faults = {file: _fault_of(file) for file in found}
        self.changes.skipped += [(str(file), fault) for file, fault in faults.items() if fault]
        files = [file for file, fault in faults.items() if not fault]
        digests = self._changed(files)
        whole = [file for file in digests if not readers.has_rows(file)]
        if whole:
            parsed = self._work.map(readers.parse, map(readers.load, whole), _crashed)
            for file, document in zip(self._work.progress(whole, "files"), parsed, strict=True):
                self._take(str(file), digests[file], [document])
        for file in filter(readers.has_rows, digests):
            self._take(str(file), digests[file], readers.read_documents(file))
        self._drop_gone(roots, set(map(str, files)), prune)
        return files

    def _files(self, root: Path) -> Iterator[Path]:
        def note(error: OSError) -> None:
            self.changes.skipped.append((str(error.filename), (error.strerror or "").lower()))

        if not root.is_dir():
            yield root
            return
        walked: set[str] = set()  # a link may lead back up
        for folder, folders, names in os.walk(root, onerror=note, followlinks=True):
            real = os.path.realpath(folder)
            if real in walked or (real != folder and is_under(real, root)):
                folders.clear()
                continue
            walked.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            # "~$" marks the lock that Word keeps beside an open file.
            for name in sorted(name for name in names if not name.startswith((".", "~$"))):
                if name.lower().endswith(readers.SUFFIXES):
                    yield Path(folder, name)
                elif not self._is_own(file := Path(folder, name)):
                    self.changes.ignored.append(str(file))

    def _changed(self, files: list[Path]) -> dict[Path, str]:
        """The files that must be read, with their digests."""
        settled, changed = self._writer.settled(), {}
        for file in files:
            if (digest := _digest(file)) == settled.get(source := str(file)):
                held = self._writer.digests(source) if readers.has_rows(file) else [source]
                self.changes.unchanged += held
            else:
                changed[file] = digest
        return changed

    def _take(self, source: str, digest: str, read: Iterable[Document | Unreadable]) -> None:
        stored, faults, is_empty = self._writer.digests(source), [], True
        for each in read:
            is_empty = False
            if isinstance(each, Unreadable):
                faults.append(str(each))
            else:
                self._put(each, source, digest, stored.pop(each.name, None))
        faults += ["it has no rows"] * is_empty
        self.changes.skipped += [(source, fault) for fault in faults]
        if not faults:  # else a row that seems gone may be the one that is broken
            self._gone += [(source, name) for name in stored]
        if digest and not (faults or stored):
            self._writer.settle(source, digest)

    def _put(self, document: Document, source: str, digest: str, before: str | None) -> None:
        if document.name != source:
            digest = hashlib.sha256(repr(document).encode()).hexdigest()[:32]
        if digest == before:
            self.changes.unchanged.append(document.name)
            return
        self._writer.put(source, digest, readers.passages_of(document))
        (self.changes.updated if before else self.changes.added).append(document.name)
        if document.empty_pages:
            self.changes.empty_pages[document.name] = document.empty_pages

    def _drop_gone(self, roots: list[Path], present: set[str], prune: bool) -> None:
        for source in self._writer.sources():
            is_missed = source not in present and any(is_under(source, root) for root in roots)
            if is_missed and _is_gone(source):
                self._gone += [(source, name) for name in self._writer.digests(source)]
        for source, name in self._gone:
            (self.changes.removed if prune else self.changes.gone).append(name)
            if prune:
                self._writer.delete(source, name)

    def relate(self, files: list[Path], relations: RelationFinder) -> None:
        """What the model has read is kept if it fails, and the next update goes on from there."""
        numbers = [each for file in files for each in self._writer.lacking_relations(str(file))]
        try:
            for number in self._work.progress(numbers, "relations"):
                passage = self._writer.passages([number])[number]
                quoted = [
                    each for each in relations(passage) if each.quote and each.quote in passage.text
                ]
                self._writer.put_relations(number, quoted)
        except Unavailable as failure:
            self.changes.unavailable = str(failure)


def resolved(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    roots = [Path(path) for path in paths]
    if missing := next((root for root in roots if not os.path.exists(root)), None):  # noqa: PTH110
        raise InputError(f"cannot read {missing}: no such file or folder")
    return [root.resolve() for root in roots]


def _crashed(_file: object) -> Unreadable:
    return Unreadable("reading it crashes the process, or takes more memory than there is")


def _fault_of(file: Path) -> str | None:
    if re.search("[\udc80-\udcff]", str(file)):
        return "its name is not valid Unicode; rename it"
    return None if os.path.isfile(file) else "it is not a regular file"  # noqa: PTH113


def _digest(file: Path) -> str:
    """Empty for a file that cannot be opened, which its reader then reports."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def _is_gone(source: str) -> bool:
    """A file that is only out of reach is not gone."""
    try:
        Path(source).lstat()
    except (OSError, UnicodeError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
