"""Formats, exit statuses and progress, shared by the commands."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum
from typing import Annotated, Any, BinaryIO, TypeVar

import typer

from claimground.claims import Cause, Report
from claimground.engines import Engine

Item = TypeVar("Item")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"


FormatOption = Annotated[Format, typer.Option("--format", "-f", help="How to print the result.")]


Live = Annotated[
    bool,
    typer.Option(
        "--live", help="Send unsettled names to PubChem, the Materials Project, COD and the IAEA."
    ),
]
Compute = Annotated[
    bool, typer.Option("--compute", help="Calculate dipole moments that no table holds.")
]
EngineOption = Annotated[
    Engine, typer.Option("--engine", help="ray runs on RAY_ADDRESS, or else on a local instance.")
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", min=1, help="How many processes. The default is one for each core."),
]


class Status(IntEnum):
    OK = 0
    FLAGGED = 1
    BAD_INPUT = 2
    UNAVAILABLE = 3


def status_of(report: Report, strict: bool) -> Status:
    if report.error:
        return Status.BAD_INPUT
    if any(claim.cause is Cause.UNAVAILABLE for claim in report.claims):
        return Status.UNAVAILABLE
    flags = report.flags if report.remaining is None else report.remaining
    is_incomplete = (
        len(report.checked) < len(report.claims) or not report.claims or report.unanswered
    )
    return Status.FLAGGED if flags or (strict and is_incomplete) else Status.OK


def worse(first: Status, second: Status) -> Status:
    return Status.BAD_INPUT if Status.BAD_INPUT in (first, second) else max(first, second)


def wants_colour(stream: BinaryIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def write_lines(stream: BinaryIO, lines: Iterable[str]) -> None:
    # A JSON row can hold half of a surrogate pair, which this writes back as it came.
    stream.write("".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))


def to_json(value: Any, form: Format) -> str:
    text = json.dumps(
        value, ensure_ascii=False, indent=2 if form is Format.JSON else None, default=str
    )
    # Python's splitlines and some JSONL readers would break a row at these.
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def write_list(stream: BinaryIO, values: Iterable[Any], form: Format) -> None:
    """One value a line, or a JSON array, written as the values come."""
    opener = "["
    for value in values:
        write_lines(stream, [opener * (form is Format.JSON) + to_json(value, form)])
        opener = ","
    if form is Format.JSON:
        write_lines(stream, ["[]" if opener == "[" else "]"])


def with_progress(items: Iterable[Item], results: BinaryIO) -> Iterator[Item]:
    """Results that scroll by on the terminal are their own progress."""
    if not sys.stderr.isatty() or results.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), "{task.completed:,.0f} rows", progress.TimeElapsedColumn())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        for item in items:
            yield item
            bar.advance(task)
