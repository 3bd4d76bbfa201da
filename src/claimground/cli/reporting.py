"""Put the pieces of a `check` or a `fix` together, on standard output or in a file."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from claimground.batch.inputs import read_whole, rows_of
from claimground.batch.job import Job
from claimground.batch.readers import read_rows
from claimground.batch.rows import Row
from claimground.batch.runner import run_rows
from claimground.cli.forms import TABLES, Form, Piece, Printer
from claimground.cli.output import encoded, wants_colour, with_progress, write_lines
from claimground.errors import InputError
from claimground.files import writing
from claimground.render.status import Status, worst
from claimground.render.terminal import Tally, printable


def note(message: str) -> None:
    write_lines(sys.stderr.buffer, [printable(message)])
    sys.stderr.buffer.flush()


@dataclass
class Run:
    job: Job
    printer: Printer
    target: Path | None

    def __post_init__(self) -> None:
        self._tally = Tally()
        self._source: Path | None = None

    @property
    def status(self) -> Status:
        return worst(status for status in Status if self._tally.counts[status.name])

    def on_text(self, file: Path) -> None:
        with writing(self.target) as stream:
            printer, text = self._printer_for(stream), read_whole(file)
            row = Row(text.name, text.content, file=text.name)
            (body,) = self._bodies([printer(row, self.job(row))])
            if printer.form is Form.TEXT and printer.is_fix:
                note(str(self._tally))
                note("")
                is_exact = not (printer.diff or printer.to_terminal)
                stream.write(text.encode(body) if is_exact else encoded(body))
            elif printer.form is Form.JSON:
                stream.write(body)
            else:
                self._write(stream, [body])

    def on_many(self, files: list[Path], engine: str, workers: int | None, options: Any) -> None:
        """`options` are all that was asked for, so that only the same run is resumed."""
        is_one = not self.printer.has_many_files
        self._tally.noun = "row" if is_one else "text"
        self._source = files[0] if is_one and files[0].suffix.lower() == ".parquet" else None

        def bodies(printer: Printer, done: int) -> Any:
            rows = islice(read_rows(files[0]) if is_one else rows_of(files), done, None)
            pieces = run_rows(rows, self.job, printer, engine, workers)
            return closing(self._bodies(pieces if printer.to_terminal else with_progress(pieces)))

        target = self.target
        is_file = target and str(target) != "-" and (target.is_file() or not target.exists())
        if target and is_file and self.printer.form in (Form.JSONL, *TABLES):
            self._resumably(target, bodies, files, options)
        else:
            with writing(target) as stream, bodies(self._printer_for(stream), 0) as made:
                self._write(stream, made)
        if (is_file and self.printer.form is not Form.TEXT) or self.printer.is_fix:
            note(str(self._tally))

    def _resumably(
        self, target: Path, bodies: Callable[[Printer, int], Any], files: list[Path], options: Any
    ) -> None:
        from claimground.batch.journal import fingerprint, journal_of

        run = fingerprint(files, [options, self.job.basis, self.job.waivers])
        with journal_of(target, run) as journal:
            if journal.was_dropped:
                note("claimground: the input or the settings have changed, so the run starts over")
            elif journal.rows:
                note(f"claimground: resuming after {journal.rows:,} rows")
            self._tally.counts.update(journal.summary)
            with bodies(self.printer, journal.rows) as made:
                journal.extend(made, self._tally.counts)
            if self.printer.form is Form.JSONL:
                journal.become(target)
            else:
                with writing(target) as stream:
                    self._write_table(stream, journal.path)

    def _printer_for(self, stream: BinaryIO) -> Printer:
        if self.printer.form in TABLES and stream.isatty():  # its cells may hold control codes
            raise InputError("a table is not for the terminal; name a file for it with --output")
        colour = wants_colour(sys.stderr.buffer if self.printer.is_fix else stream)
        return replace(self.printer, colour=colour, to_terminal=stream.isatty())

    def _bodies(self, pieces: Iterable[Piece]) -> Generator[Any, None, None]:
        counts = self._tally.counts
        for piece in pieces:
            for name, count in piece.counts.items():
                counts[name] += count
            if piece.notes:
                sys.stderr.buffer.write(piece.notes)
                sys.stderr.buffer.flush()
            yield piece.body

    def _write(self, stream: BinaryIO, bodies: Iterable[Any]) -> None:
        if self.printer.form in TABLES:
            with TemporaryDirectory() as folder:
                with Path(folder, "rows").open("wb") as lines:
                    lines.writelines(bodies)
                self._write_table(stream, Path(folder, "rows"))
            return
        is_watched = stream.isatty()
        for part in self._parts(bodies):
            stream.write(encoded(part) if isinstance(part, str) else part)
            if is_watched:
                stream.flush()

    def _parts(self, bodies: Iterable[Any]) -> Iterator[str | bytes]:
        if self.printer.form is Form.HTML:
            from claimground.render.html import page

            yield from page(bodies)
        elif self.printer.form is Form.SARIF:
            from claimground.render.sarif import log

            yield from log(chain.from_iterable(bodies), lambda: self.status)
        elif self.printer.form is Form.JSON:
            yield from ((b"," if number else b"[") + body for number, body in enumerate(bodies))
            yield "]\n"
        else:
            yield from bodies
            if self.printer.form is Form.TEXT and not self.printer.is_fix:
                yield f"{self._tally}\n"

    def _write_table(self, stream: BinaryIO, lines: Path) -> None:
        from claimground.batch.tables import Table

        if self.printer.form is Form.PARQUET:
            Table(lines).write_parquet(stream, self._source)
        else:
            Table(lines).write_csv(stream, "\t" if self.printer.form is Form.TSV else ",")
