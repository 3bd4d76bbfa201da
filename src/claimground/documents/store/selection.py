"""Which documents a user means by a name, a pattern or a range of dates."""

import os
import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

from claimground.documents.store.reader import Reader
from claimground.errors import InputError

_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?")


def is_under(source: str, root: Path | str) -> bool:
    """As `Path.is_relative_to`, which is too slow for every document of a large corpus."""
    return f"{source}{os.sep}".startswith(f"{str(root).rstrip(os.sep)}{os.sep}")


def named(documents: list[tuple[int, str, str]], name: str, *, only_one: bool = False) -> set[int]:
    """By id, path or folder; failing that by the end of a path, or a pattern with `*`."""
    path = str(Path(name).resolve()) if name.strip() and "\0" not in name else None
    sources = {source for _, source, _ in documents}
    within = {source for source in sources if path and is_under(source, path)}
    if exact := {number: source for number, source, own in documents if own == name}:
        found, within = set(exact), set(exact.values())
    elif within:
        return {number for number, source, _ in documents if source in within}
    elif "*" in name:
        pattern = _slashed(name).replace("[", "[[]")
        found = {
            number
            for number, _, own in documents
            if fnmatchcase(f"/{_slashed(own)}", f"*/{pattern}")
        }
    else:
        within = {source for source in sources if _slashed(source).endswith(f"/{_slashed(name)}")}
        found = {number for number, source, _ in documents if source in within}
    if not found:
        raise InputError(f"the corpus has no document named {name!r}; see claimground corpus list")
    if only_one and len(within) > 1:
        raise InputError(
            f"{name!r} could mean a document of {' or '.join(sorted(within)[:3])}; give the path"
        )
    return found


def _slashed(path: str) -> str:
    """A corpus may have been indexed on Windows."""
    return path.replace("\\", "/")


def select(store: Reader, names: Collection[str], since: str | None, until: str | None) -> set[int]:
    """A document with no date is outside every range. One dated 2024 may be from any month."""
    for bound in (since, until):
        if bound is not None and not _DATE.fullmatch(bound):
            raise InputError(f"{bound!r} is not a date; write 2024, 2024-12 or 2024-12-10")
    documents = store.document_names() if names else []
    chosen = {number for name in names for number in named(documents, name)}
    if not (since or until):
        return chosen
    dated = set(store.documents_dated(since or "", until or ""))
    if not (chosen := chosen & dated if names else dated):
        raise InputError("no document is dated in that range; see claimground corpus list")
    return chosen
