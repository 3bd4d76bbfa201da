"""Run a check or a fix on each of many rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar

from claimground.batch.job import Job
from claimground.batch.readers import is_batch, read_rows
from claimground.batch.rows import RawRow, Row
from claimground.claims import Report
from claimground.engines import ordered_map
from claimground.errors import InputError

Result = TypeVar("Result")
Rows = str | PathLike[str] | Iterable[str | Mapping[str, Any]]


def check_batch(
    rows: Rows,
    *,
    question: str | None = None,
    workers: int | None = None,
    engine: str = "local",
    **settings: Any,
) -> Iterator[Report]:
    """One report for each row, in order, on all cores. `settings` are those of `Verifier`.

    `rows` is a batch file's path, a pandas DataFrame, or texts or mappings as they come.
    """
    return run_rows(_rows(rows), Job(settings, question), _report, engine, workers)


def fix_batch(
    rows: Rows,
    *,
    question: str | None = None,
    cite: bool = False,
    repair: Literal["mend", "delete"] = "mend",
    workers: int | None = None,
    engine: str = "local",
    **settings: Any,
) -> Iterator[Report]:
    """As `check_batch`, with `repaired` and `remaining` filled in."""
    job = Job(settings, question, {"cite": cite, "repair": repair})
    return run_rows(_rows(rows), job, _report, engine, workers)


def run_rows(
    rows: Iterable[Row | RawRow],
    job: Job,
    render: Callable[[Row, Report], Result],
    engine: str,
    workers: int | None,
) -> Iterator[Result]:
    """`render` runs in the workers too, which leaves this process only to read and write."""

    def work(raw: Row | RawRow) -> Result:
        row = raw.parsed()
        return render(row, job.in_batch(row))

    def give_up(raw: Row | RawRow) -> Result:
        return work(raw.parsed()._replace(error="each worker that tried this text died"))

    return ordered_map(lambda: work, rows, engine=engine, workers=workers, if_fatal=give_up)


def _report(_: Row, report: Report) -> Report:
    return report


def _rows(rows: Any) -> Iterator[RawRow]:
    if isinstance(rows, str | PathLike):
        if not is_batch(Path(rows)):
            raise InputError("a batch is a list of rows, or a .jsonl, .csv or .parquet file")
        return read_rows(Path(rows))
    # Going through either of these would give the names of the columns, as if they were answers.
    if hasattr(rows, "columns"):
        rows = rows.to_dict("records")
    elif isinstance(rows, Mapping):
        raise InputError("a batch is a list of rows, not one mapping")
    return (
        RawRow(dict(row) if isinstance(row, Mapping) else {"answer": row}, number, f"row {number}")
        for number, row in enumerate(rows, 1)
    )
