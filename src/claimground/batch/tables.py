"""Reports as a CSV or Parquet table: each row's own columns, then its results."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from claimground.batch.rows import Row, field_name
from claimground.claims import Report, Verdict
from claimground.sheets import as_text_cell

_RESULTS = {
    "file": "string",
    "status": "int64",
    "trust": "float64",
    **dict.fromkeys(map(str, Verdict), "int64"),
    **dict.fromkeys(("flags", "repaired", "error", "report"), "string"),
}
_ROWS_AT_A_TIME = 2000

Cells = dict[str, Any]


def table_line(row: Row, report: Report, status: int, with_file: bool) -> bytes:
    """A row as it waits on disk, since the columns are known only after the last one."""
    body = report.to_dict()
    body.pop("extra", None)
    verdicts = [claim.verdict for claim in report.claims]
    flags = report.flags if report.remaining is None else report.remaining
    results: Cells = {
        **({"file": row.file} if with_file else {}),
        "status": status,
        "trust": report.trust,
        **{verdict.value: verdicts.count(verdict) for verdict in Verdict},
        "flags": "\n".join(f"{claim.stated}: {claim.reason}" for claim in flags),
        **({"repaired": body.pop("repaired")} if "repaired" in body else {}),
        "error": report.error,
        "report": _as_text(body),
    }
    own = {"id": row.id, **(row.columns or {})}
    return f"{json.dumps(own, default=str)}\t{json.dumps(results)}\n".encode()


class Table:
    def __init__(self, lines: Path) -> None:
        self._lines = lines
        self._kinds: dict[str, set[str]] = defaultdict(set)
        """What each of the rows' own columns holds."""
        has_file = has_repairs = False
        for own, results in self._halves():
            for name, value in json.loads(own).items():
                self._kinds[name].add(_kind(value))
            has_file |= results.startswith(b'{"file"')
            has_repairs |= b', "repaired": "' in results
        absent = {"file": not has_file, "repaired": not has_repairs}
        self._results = {name: self._free(name) for name in _RESULTS if not absent.get(name)}

    def _free(self, name: str) -> str:
        """The user's columns keep their names."""
        taken = {each.lower() for each in self._kinds}
        while name in taken:
            name = f"claimground_{name}"
        return name

    def _halves(self) -> Iterator[list[bytes]]:
        with self._lines.open("rb") as lines:
            yield from (line.split(b"\t") for line in lines)

    def _rows(self) -> Iterator[Cells]:
        for own, results in self._halves():
            renamed = {self._results[name]: cell for name, cell in json.loads(results).items()}
            yield json.loads(own) | renamed

    def write_csv(self, stream: BinaryIO, delimiter: str) -> None:
        text = TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        writer, names = (
            csv.writer(text, delimiter=delimiter),
            [*self._kinds, *self._results.values()],
        )
        writer.writerow(map(as_text_cell, names))
        for row in self._rows():
            writer.writerow([as_text_cell(_as_text(row.get(name))) for name in names])
        text.detach()

    def write_parquet(self, stream: BinaryIO, source: Path | None) -> None:
        """The columns of `source`, if the rows came from that Parquet file, are copied exactly."""
        import pyarrow.parquet

        types = {name: _type(kinds) for name, kinds in self._kinds.items()}
        types |= {name: _RESULTS[result] for result, name in self._results.items()}
        batches = self._beside(source, types) if source else self._alone(types)
        first = next(batches)
        with pyarrow.parquet.ParquetWriter(stream, first.schema) as writer:
            for batch in chain([first], batches):
                writer.write_batch(batch)

    def _alone(self, types: Mapping[str, str]) -> Iterator[Any]:
        import pyarrow

        rows = self._rows()
        while chunk := list(islice(rows, _ROWS_AT_A_TIME)):
            yield pyarrow.record_batch({name: _array(chunk, name, types[name]) for name in types})

    def _beside(self, source: Path, types: Mapping[str, str]) -> Iterator[Any]:
        import pyarrow.parquet

        rows = self._rows()
        with pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file:
            copied = set(map(field_name, file.schema_arrow.names))
            added = [name for name in types if field_name(name) not in copied]
            for batch in file.iter_batches(_ROWS_AT_A_TIME):
                chunk = list(islice(rows, len(batch)))
                for name in added:
                    batch = batch.append_column(name, _array(chunk, name, types[name]))
                yield batch


def _kind(value: Any) -> str:
    if isinstance(value, int) and abs(value) > 2**53:
        return "long" if -(2**63) <= value < 2**63 else "other"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "texts"
    return type(value).__name__


def _type(kinds: set[str]) -> str:
    """Whatever fits no one type becomes text."""
    fitting: Mapping[str, set[str]] = {
        "string": set(),
        "bool": {"bool"},
        "int64": {"int", "long"},
        "float64": {"int", "float"},
        "texts": {"texts"},
    }
    return next((name for name, held in fitting.items() if kinds - {"NoneType"} <= held), "string")


def _array(rows: list[Cells], name: str, kind: str) -> Any:
    import pyarrow

    def whole(text: str) -> bytes:
        return text.encode("utf-8", "backslashreplace")  # Parquet refuses half a surrogate pair

    cells = [row.get(name) for row in rows]
    if kind == "texts":
        lists = [cell and list(map(whole, cell)) for cell in cells]
        return pyarrow.array(lists, pyarrow.list_(pyarrow.string()))
    if kind == "string":
        cells = [text and whole(text) for text in map(_as_text, cells)]
    return pyarrow.array(cells, kind)


def _as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
