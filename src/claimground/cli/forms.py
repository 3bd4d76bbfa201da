"""One row's part of the output of `check` or `fix`. The workers make these."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from claimground.batch.rows import Row
from claimground.claims import Report
from claimground.cli.output import Format, encoded, to_json
from claimground.errors import InputError
from claimground.render.repairs import as_diff, with_sources
from claimground.render.status import status_of
from claimground.render.terminal import Tally, Terminal, printable


class Form(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    HTML = "html"
    SARIF = "sarif"
    CSV = "csv"
    TSV = "tsv"
    PARQUET = "parquet"


TABLES = (Form.CSV, Form.TSV, Form.PARQUET)
_SUFFIXES = {f".{form}": form for form in Form} | {".ndjson": Form.JSONL, ".htm": Form.HTML}


def choose_form(asked: Form | None, target: Path | None, repairs_a_text: bool) -> Form:
    implied = _SUFFIXES.get(target.suffix.lower()) if target else None
    if repairs_a_text and implied in (Form.JSON, Form.HTML):  # the text may itself be in these
        implied = None
    if implied in TABLES and asked not in (None, implied):
        raise InputError(f"--format {asked} cannot be saved as {target}")
    return asked or implied or Form.TEXT


class Piece(NamedTuple):
    body: Any
    notes: bytes
    """For standard error."""
    counts: dict[str, int]
    """Those of a `Tally`, and one for its exit status."""


@dataclass(frozen=True)
class Printer:
    form: Form
    strict: bool
    verbose: bool
    is_fix: bool = False
    diff: bool = False
    cite: bool = False
    folder: Path = Path()
    has_many_files: bool = False
    colour: bool = False
    to_terminal: bool = False

    def __call__(self, row: Row, report: Report) -> Piece:
        if self.cite and report.repaired is not None:
            report = replace(report, repaired=with_sources(report))
        tally = Tally()
        tally.add(report)
        counts = {name: count for name, count in tally.counts.items() if count}
        counts[status_of(report, self.strict).name] = 1
        if self.form is not Form.TEXT:
            where = f"{row.file}: " * bool(row.place)
            error = printable(f"claimground: {where}{report.error}") + "\n" if report.error else ""
            return Piece(self._body(row, report), encoded(error), counts)
        terminal = Terminal(colour=self.colour, verbose=self.verbose)
        lines = terminal.report(report, row.answer, self._name(row))
        shown = "".join(f"{line}\n" for line in lines)
        if self.is_fix:  # it keeps standard output for the text itself
            return Piece(self._repair(row, report.repaired), encoded(shown), counts)
        return Piece(shown, b"", counts)

    def _name(self, row: Row) -> str:
        if not row.place:
            return row.file
        return f"{row.file}#{row.id}" if self.has_many_files else str(row.id)

    def _body(self, row: Row, report: Report) -> Any:
        if self.form is Form.HTML:
            return self._name(row), row.answer, report
        if self.form is Form.SARIF:
            from claimground.render import sarif

            return sarif.results(row, report, self.folder, self.strict)
        if self.form in TABLES:
            from claimground.batch.tables import table_line

            return table_line(row, report, status_of(report, self.strict), self.has_many_files)
        body = report.to_dict() | ({"file": row.file} if self.has_many_files else {})
        return encoded(to_json(body, Format(self.form)) + "\n")

    def _repair(self, row: Row, repaired: str | None) -> str:
        name = printable(self._name(row))
        if repaired is None:
            return ""
        if self.diff:
            repaired = as_diff(row.answer, repaired, name)
        elif row.place:
            repaired = f"==> {name} <==\n{repaired}\n\n"
        if self.to_terminal and repaired:
            lines = repaired.removesuffix("\n").split("\n")
            return "".join(f"{printable(line)}\n" for line in lines)
        return repaired
