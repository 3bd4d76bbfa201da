"""Formats, exit statuses and progress, shared by the commands."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, Any, BinaryIO, TypeVar

import typer

from claimground.engines import Engine
from claimground.render.status import Status as Status
from claimground.render.status import status_of as status_of

Item = TypeVar("Item")

# JSON allows these as they are, but they steer a terminal, or break a row for some JSONL readers.
_UNSAFE = re.compile("[\x80-\x9f\u2028-\u202e\u2066-\u2069]")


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


def wants_colour(stream: BinaryIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def write_lines(stream: BinaryIO, lines: Iterable[str]) -> None:
    stream.write(encoded("".join(f"{line}\n" for line in lines)))


def encoded(text: str) -> bytes:
    # A JSON row can hold half of a surrogate pair, which this writes back as it came.
    return text.encode("utf-8", "backslashreplace")


def to_json(value: Any, form: Format) -> str:
    text = json.dumps(
        value, ensure_ascii=False, indent=2 if form is Format.JSON else None, default=str
    )
    return text if text.isascii() else _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], text)


def write_list(stream: BinaryIO, values: Iterable[Any], form: Format) -> None:
    """One value a line, or a JSON array, written as the values come."""
    opener = "["
    for value in values:
        write_lines(stream, [opener * (form is Format.JSON) + to_json(value, form)])
        opener = ","
    if form is Format.JSON:
        write_lines(stream, ["[]" if opener == "[" else "]"])


def with_progress(items: Iterable[Item], results: BinaryIO | None = None) -> Iterator[Item]:
    """Results that scroll by on the terminal are their own progress."""
    if not sys.stderr.isatty() or (results and results.isatty()):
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
