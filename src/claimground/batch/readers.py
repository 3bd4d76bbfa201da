"""Stream the rows of a JSONL, CSV or Parquet file. A broken row is yielded with its error."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from claimground import json_lines
from claimground.batch.rows import ANSWER_FIELDS, RawRow, field_name
from claimground.errors import InputError
from claimground.files import open_lines
from claimground.sheets import open_csv, open_parquet

_SHEETS = {".csv": open_csv, ".tsv": open_csv, ".parquet": open_parquet}


def is_batch(path: Path) -> bool:
    return path.suffix.lower() in (*json_lines.SUFFIXES, *_SHEETS)


def read_rows(path: Path, columns: Sequence[str] = ANSWER_FIELDS) -> Iterator[RawRow]:
    """A sheet's header is its first line that has one of `columns`."""
    is_empty = True
    for row in _sheet_rows(path, columns) if path.suffix.lower() in _SHEETS else _json_rows(path):
        is_empty = False
        yield row
    if is_empty:  # as a failed export leaves it, which must not look like a pass
        raise InputError(f"cannot read {path}: it has no rows")


def _json_rows(path: Path) -> Iterator[RawRow]:
    file = str(path)
    with open_lines(path) as lines:
        filled = ((at, line) for at, line in enumerate(lines, 1) if not line.isspace())
        for number, (at, line) in enumerate(filled, 1):
            yield RawRow(line, number, f"line {at}", file)


def _sheet_rows(path: Path, columns: Sequence[str]) -> Iterator[RawRow]:
    def is_header(names: Sequence[str]) -> bool:
        return any(field_name(name) in columns for name in names)

    with _SHEETS[path.suffix.lower()](path, is_header) as sheet:
        if not sheet.header:
            raise InputError(f"cannot read {path}: no column is named {' or '.join(columns)}")
        names = [field_name(name) for name in sheet.header if name.strip()]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"cannot read {path}: two columns are named {repeated}")
        header, file = [name.strip() for name in sheet.header], str(path)
        for number, (place, cells, fault) in enumerate(sheet.rows, 1):
            # Past its first cell, a broken row's cells may be under the wrong names.
            pairs = zip(header, cells[:1] if fault else cells, strict=False)
            yield RawRow({name: cell for name, cell in pairs if name}, number, place, file, fault)
