"""JSONL: a document to a line, as `{id, title, text}` with an optional `date`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimground.documents.readers.blocks import Block, Document, Kind, Unreadable, tidy
from claimground.documents.readers.dates import date_in
from claimground.json_lines import json_records


def read_rows(path: Path) -> Iterator[Document | Unreadable]:
    """A broken row is yielded as its fault, so that the others go in."""
    lines_of: dict[str, int] = {}
    for number, fields, fault in json_records(path):
        try:
            document = _document(named_fields(fields, fault))
            if (first := lines_of.setdefault(document.name, number)) != number:
                raise Unreadable(f"it has the same id as line {first}")
        except Unreadable as broken:
            yield Unreadable(f"line {number}: {broken}")
        else:
            yield document


def named_fields(fields: dict[str, Any], fault: str | None) -> dict[str, Any]:
    if fault:
        raise Unreadable(fault)
    return {name.strip().lower(): value for name, value in fields.items()}


def _document(fields: dict[str, Any]) -> Document:
    name, text = fields.get("id", fields.get("_id")), fields.get("text")
    if type(name) not in (str, int) or not tidy(str(name)):
        raise Unreadable('it has no "id"')
    title = tidy(str(fields.get("title") or ""))
    if not isinstance(text, str) or not (tidy(text) or title):
        raise Unreadable('it has no "text"')
    blocks = [Block(Kind.PARAGRAPH, part) for part in map(tidy, text.splitlines()) if part]
    return Document(
        str(name).encode("utf-8", "backslashreplace").decode(),
        blocks or [Block(Kind.PARAGRAPH, title)],
        title,
        date_in(str(fields.get("date") or "")),
    )
