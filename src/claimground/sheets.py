"""Stream a CSV or Parquet file as rows under a header, for batches and reference tables alike."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from claimground.errors import InputError
from claimground.files import MAX_CHARACTERS, fault_in, open_lines, reading

MOST_TITLE_ROWS = 50

_DELIMITERS = "\t;|,"  # the comma last, since a header such as "density, g/mL" has its own
_PARQUET_ROWS = 256  # read at a time
_PARQUET_BUFFER = 1 << 20
_FORMULA = re.compile(r"[\t\r]|\s*[=+@＝＋＠－-]")
_NUMBER = re.compile(r"\s*[+-](?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][+-]?\d+)?%?\s*")


class Row(NamedTuple):
    place: str
    """Such as "line 7"."""
    cells: Sequence[Any]
    fault: str | None = None
    """Why its cells cannot be trusted."""


class Sheet(NamedTuple):
    header: Sequence[str]
    """Empty if the file has none."""
    rows: Iterable[Row] = ()
    title: str = ""
    """Whatever stands above the header."""
    delimiter: str = ""


IsHeader = Callable[[Sequence[str]], bool]


def as_text_cell(value: Any) -> Any:
    """A cell for a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe."""
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


@contextmanager
def open_csv(path: Path, is_header: IsHeader) -> Iterator[Sheet]:
    """The header is the first line that `is_header` accepts under some delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    with open_lines(path) as lines:
        head = list(islice(lines, MOST_TITLE_ROWS))
        for above, delimiter in ((at, mark) for at in range(len(head)) for mark in _DELIMITERS):
            header: list[str] = []
            reader = csv.reader(head[above:], delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                header = next(reader)
            if is_header(header):
                break
        else:
            header = []
        if fault := fault_in("".join(header or head)):
            raise InputError(f"cannot read {path}: {fault}")
        if not header:
            yield Sheet(())
            return
        if len(header) == 1:  # nothing tells the delimiter, and nothing needs splitting
            delimiter = "\0"
        skipped = above + reader.line_num
        rows = _csv_rows(chain(head[skipped:], lines), skipped + 1, delimiter, header)
        yield Sheet(header, rows, "".join(head[:above]), delimiter)


def _csv_rows(
    lines: Iterator[str], number: int, delimiter: str, header: list[str]
) -> Iterator[Row]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines))
        return taken[-1]

    while True:
        try:
            reader = csv.reader(
                iter(take, ""), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # An unclosed quote has swallowed the rows after it, so they are read again.
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            yield Row(f"line {number}", [], "its quotation marks do not pair up")
        else:
            fault = fault_in("".join(taken))
            if "".join(cells[len(header) :]).strip():
                fault = (
                    f"it has {len(cells)} cells and the header has {len(header)}; "
                    f"put quotes round a cell that holds {delimiter!r}"
                )
            if cells != header and "".join(cells).strip():
                yield Row(f"line {number}", cells, fault)
        number += len(taken)
        taken.clear()


@contextmanager
def open_parquet(path: Path, is_header: IsHeader) -> Iterator[Sheet]:
    import pyarrow
    import pyarrow.parquet

    refusal = InputError(f"cannot read {path}: it is not a Parquet file, or it is damaged")
    failures = (pyarrow.ArrowException, OSError, ValueError)

    def rows(file: Any) -> Iterator[Row]:
        try:
            chunks = file.iter_batches(_PARQUET_ROWS, use_threads=False)
            records = (
                cells
                for chunk in chunks
                for cells in zip(*map(_values, chunk.columns), strict=True)
            )
            yield from (Row(f"row {number}", cells) for number, cells in enumerate(records, 1))
        except failures:
            raise refusal from None

    with reading(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(
                stream, buffer_size=_PARQUET_BUFFER, pre_buffer=False
            )
        except failures:
            raise refusal from None
        names = file.schema_arrow.names
        yield Sheet(names, rows(file)) if is_header(names) else Sheet(())


def _values(column: Any) -> Any:
    if column.type == "float32":  # through text, 3.4 does not become 3.4000000953
        column = column.cast("string").cast("float64")
    return column.to_pylist()
