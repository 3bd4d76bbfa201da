"""A file of queries: one a line, as text or as JSON with `query` and an optional `id`."""

import io
from pathlib import Path

from claimground.documents.readers.blocks import Unreadable, tidy
from claimground.documents.readers.rows import named_fields
from claimground.errors import InputError
from claimground.files import read_text
from claimground.json_lines import SUFFIXES, parse_line


def read_queries(path: Path) -> list[tuple[object, str]]:
    """Each query with its id, which is its place in the file unless it has its own."""
    text = read_text(path)
    is_json = path.suffix.lower() in SUFFIXES or text.content.lstrip().startswith("{")
    queries: list[tuple[object, str]] = []
    for number, line in enumerate(io.StringIO(text.content, newline=None), 1):
        if not line.strip():
            continue
        try:
            fields = named_fields(*parse_line(line)) if is_json else {"query": line.strip()}
            query = fields.get("query", fields.get("question"))
            if not isinstance(query, str):
                raise Unreadable('it has no "query"')
        except Unreadable as fault:
            raise InputError(f"cannot read {text.name}: line {number}: {fault}") from None
        queries.append((fields.get("id", len(queries) + 1), tidy(query)))
    if not queries:
        raise InputError(f"{text.name} holds no queries")
    return queries
