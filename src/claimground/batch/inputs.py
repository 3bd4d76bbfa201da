"""What the command was pointed at, as rows: texts, batches and folders of them."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from claimground.batch.readers import is_batch, read_rows
from claimground.batch.rows import RawRow, Row
from claimground.errors import InputError
from claimground.files import Text, read_text

_DOCUMENTS = (".docx", ".pdf")
_TEXTS = (".md", ".markdown", ".mdx", ".qmd", ".rst", ".tex", ".txt", ".text")
_ROWS_TRIED = 20


def is_document(path: Path) -> bool:
    """Its text is extracted, so that it has no lines to point at and cannot be written back."""
    return path.suffix.lower() in _DOCUMENTS


def read_whole(path: Path) -> Text:
    if not is_document(path):
        return read_text(path)
    from claimground.documents.readers import read_draft

    return Text(str(path), read_draft(path))


def gather(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files to check, each once, and the other files of the folders."""
    chosen: dict[Path, Path] = {}
    others = []
    for path in paths:
        if not path.is_dir():
            chosen.setdefault(path.resolve(), path)
            continue
        is_empty = True
        for file in _walk(path):
            if file.suffix.lower() in (*_TEXTS, *_DOCUMENTS) or _holds_answers(file):
                chosen.setdefault(file.resolve(), file)
                is_empty = False
            else:
                others.append(file)
        if is_empty:
            raise InputError(f"{path} holds no text, document or batch to check")
    return list(chosen.values()), [file for file in others if file.resolve() not in chosen]


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {(error.strerror or 'error').lower()}")

    for root, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = _visible(folders)
        yield from (path for name in _visible(files) if (path := Path(root, name)).is_file())


def _visible(names: list[str]) -> list[str]:
    """`~$` begins the name of Word's lock on a file that is open."""
    return sorted(
        name for name in names if not name.startswith((".", "~$")) and name != "node_modules"
    )


def _holds_answers(file: Path) -> bool:
    """A folder may hold tables of any kind."""
    try:
        rows = islice(read_rows(file), _ROWS_TRIED) if is_batch(file) else ()
        return any(not row.parsed().error for row in rows)
    except InputError:
        return False


def rows_of(files: Iterable[Path]) -> Iterator[Row | RawRow]:
    """A text is one row. A file that cannot be read is a broken row, and the others still run."""
    for file in files:
        try:
            if is_batch(file):
                yield from read_rows(file)
            else:
                text = read_whole(file)
                yield Row(text.name, text.content, file=text.name)
        except InputError as error:
            yield Row(str(file), error=str(error), file=str(file))
