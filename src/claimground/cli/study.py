"""`study run`, `study report` and `study grade`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from claimground.errors import Unavailable

app = typer.Typer(help="Run an experiment, and report on it.", rich_markup_mode=None)

Out = Annotated[Path, typer.Option("--out", "-o", help="The study's folder.")]
Questions = Annotated[
    list[str] | None,
    typer.Option(
        help="A file, or materials, end-tasks, constants, isotopes, multi-claim or briefings. "
        "Repeatable."
    ),
]
_QUIET_SECONDS = 30  # between lines of progress in a log


@app.command()
def run(
    out: Out,
    config: Annotated[Path | None, typer.Argument(help="A study.toml.")] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", "-m", help="A model's name. Repeatable.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="Its OpenAI-compatible API.")] = None,
    strategies: Annotated[str | None, typer.Option(help="Such as baseline,gated,rerank.")] = None,
    questions: Questions = None,
    corpus: Annotated[str | None, typer.Option(help="For questions with no truth.")] = None,
    limit: Annotated[int | None, typer.Option(help="Only so many questions, balanced.")] = None,
    replicates: Annotated[int | None, typer.Option(help="Answers to each question.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="Questions at a time.")] = None,
    temperature: Annotated[float | None, typer.Option(help="For every call but sampling.")] = None,
    max_tokens: Annotated[int | None, typer.Option(help="The longest reply.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds to wait for a reply.")] = None,
    max_calls: Annotated[int | None, typer.Option(help="For the whole study.")] = None,
    max_cost: Annotated[float | None, typer.Option(help="Dollars, for the whole study.")] = None,
    max_minutes: Annotated[float | None, typer.Option(help="For this run.")] = None,
    price: Annotated[
        tuple[float, float] | None, typer.Option(metavar="IN OUT", help="Dollars a million tokens.")
    ] = None,
    amend: Annotated[
        bool, typer.Option("--amend", help="Go on although the registration has changed.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the cost.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before starting.")] = False,
) -> None:
    """Ask, grade and report. Run it again to resume. Options overrule the config."""
    options = dict(locals())
    for name in ("out", "config", "amend", "dry_run", "yes"):
        del options[name]
    if strategies is not None:
        options["strategies"] = list(dict.fromkeys(strategies.replace(",", " ").split()))
    from claimground.study.config import read_config
    from claimground.study.design import Study, count_cells
    from claimground.study.estimate import estimate
    from claimground.study.runner import run_study
    from claimground.study.store import filled_cells

    study = Study(read_config(config, options), out)
    jobs = study.jobs(filled_cells(out))
    typer.echo(estimate(study.config, jobs), err=not dry_run)
    if dry_run:
        return
    write_report = _reporter()
    if jobs and not yes and sys.stdin.isatty() and sys.stderr.isatty():
        typer.confirm("Start?", default=True, abort=True, err=True)
    with _progress(count_cells(jobs)) as advance:
        progress = run_study(study, amend=amend, advance=advance)
    typer.echo(f"Paid so far: {progress.paid}", err=True)
    if progress.filled:
        typer.echo(write_report(out))
    if progress.missing:
        raise Unavailable(f"{progress.missing:,} cells are still to fill: {progress.reasons[0]}")


@app.command()
def report(folder: Annotated[Path, typer.Argument(help="The study's folder.")]) -> None:
    """Grade the stored answers, and write report.html, tables.json and tables/*.csv."""
    typer.echo(_reporter()(folder))


@app.command()
def grade(
    answers: Annotated[Path, typer.Argument(help="A .jsonl, .csv or .parquet file of answers.")],
    out: Out,
    questions: Questions = None,
) -> None:
    """Grade and report on answers that were recorded elsewhere. No model is called."""
    from claimground.study.recorded import record

    write_report = _reporter()
    record(answers, questions, out)
    typer.echo(write_report(out))


def _reporter() -> Callable[[Path], Path]:
    """Imported first, so that a missing extra shows before anything is paid for."""
    from claimground.extras import needing

    with needing("study"):
        from claimground.study.report import write_report
    return write_report


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "cells"
    bar = progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
    )
    task, spoke = bar.add_task("", total=total), time.monotonic()

    def advance() -> None:
        nonlocal spoke
        bar.advance(task)
        if bar.disable and time.monotonic() - spoke > _QUIET_SECONDS:
            spoke = time.monotonic()
            typer.echo(f"{bar.tasks[0].completed:,.0f} of {total:,} cells", err=True)

    with bar:
        yield advance
