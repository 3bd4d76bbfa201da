"""Users' documents, read into one form whatever their format."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from claimground import json_lines
from claimground.documents.readers.blocks import Document, Kind, Unreadable, tidy
from claimground.documents.readers.dates import date_in, dateline
from claimground.documents.readers.pdf import read_pdf
from claimground.documents.readers.plain import read_plain
from claimground.documents.readers.rows import read_rows
from claimground.documents.readers.splitting import passages_of
from claimground.documents.readers.web import read_html, read_markdown
from claimground.documents.readers.word import read_word
from claimground.errors import InputError
from claimground.files import read_text, reading

__all__ = [
    "SUFFIXES",
    "Document",
    "Unreadable",
    "has_rows",
    "load",
    "parse",
    "passages_of",
    "read_documents",
    "read_draft",
]

_MARKDOWN = (".md", ".markdown")
_TEXT = (*_MARKDOWN, ".txt", ".text")
_HTML = (".html", ".htm", ".xhtml")
_MOST_MEGABYTES = {".pdf": 500, ".docx": 500, **dict.fromkeys(_HTML, 50)}
SUFFIXES = (*_MOST_MEGABYTES, *_TEXT, *json_lines.SUFFIXES)


class Loaded(NamedTuple):
    """A file with its content, so that a machine without the file can parse it."""

    name: str
    stem: str
    suffix: str
    content: bytes | str


def has_rows(path: Path) -> bool:
    return path.suffix.lower() in json_lines.SUFFIXES


def read_documents(path: Path) -> Iterator[Document | Unreadable]:
    """A file's one document, or one for each row. What cannot be read comes as the reason."""
    try:
        yield from read_rows(path) if has_rows(path) else [parse(load(path))]
    except InputError as error:
        yield _reason(path, error)


def read_draft(path: Path) -> str:
    """A DOCX or PDF draft as Markdown."""
    document = next(read_documents(path))
    if isinstance(document, Unreadable):
        raise InputError(f"cannot read {path}: {document}")
    if document.empty_pages:
        pages = ", ".join(map(str, document.empty_pages))
        print(f"claimground: {path.name!r} has no text to check on page {pages}", file=sys.stderr)
    marks = {Kind.ITEM: "- ", Kind.ROW: "- ", Kind.PARAGRAPH: ""}
    lines = [
        marks.get(block.kind, "#" * min(6, max(1, block.level)) + " ") + block.text
        for block in document.blocks
    ]
    return "\n\n".join(lines) + "\n"


def load(path: Path) -> Loaded | Unreadable:
    suffix = path.suffix.lower()
    try:
        if suffix in _TEXT:
            return Loaded(str(path), path.stem, suffix, read_text(path).content)
        if suffix not in _MOST_MEGABYTES:
            return Unreadable("it is not PDF, DOCX, HTML, Markdown, text or JSONL")
        with reading(path) as stream:
            if path.stat().st_size > _MOST_MEGABYTES[suffix] * 1_000_000:
                return Unreadable(f"it is over the limit of {_MOST_MEGABYTES[suffix]} MB")
            return Loaded(str(path), path.stem, suffix, stream.read())
    except InputError as error:
        return _reason(path, error)


def _reason(path: Path, error: InputError) -> Unreadable:
    return Unreadable(str(error).removeprefix(f"cannot read {path}: "))


def parse(file: Loaded | Unreadable) -> Document | Unreadable:
    if isinstance(file, Unreadable):
        return file
    try:
        document, made = _parsed(file)
    except Unreadable as fault:
        return fault
    except RecursionError:
        return Unreadable("its markup is nested too deeply")
    if not document.blocks:
        return Unreadable("it has no text")
    headings = (block.text for block in document.blocks[:3] if block.kind is Kind.HEADING)
    document.title = document.title or next(headings, tidy(file.stem))
    document.date = (
        document.date
        or dateline(block.text for block in document.blocks[:6])
        or next(filter(None, map(date_in, (document.title, file.stem, made))), None)
    )
    return document


def _parsed(file: Loaded) -> tuple[Document, str]:
    """The document, and the date on which the file was made if it says."""
    name, _, suffix, content = file
    if isinstance(content, str):
        return (read_markdown if suffix in _MARKDOWN else read_plain)(name, content), ""
    if suffix in _HTML:
        return read_html(name, content), ""
    return (read_pdf if suffix == ".pdf" else read_word)(name, content)
