"""`check` and `fix`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from claimground.batch import waivers
from claimground.batch.inputs import gather, is_document
from claimground.batch.job import Job
from claimground.batch.readers import is_batch
from claimground.cli.forms import Form, Printer, choose_form
from claimground.cli.output import EngineOption, WorkersOption
from claimground.cli.reporting import Run, note
from claimground.cli.verifier_options import RepairMode, RepairOption, takes_settings
from claimground.engines import Engine
from claimground.errors import InputError
from claimground.render.terminal import counted

_INPUT = "A text, DOCX or PDF; a .jsonl, .csv or .parquet batch; or - for standard input."

File = Annotated[Path, typer.Argument(help=_INPUT, readable=False)]
Files = Annotated[
    list[Path] | None, typer.Argument(help=f"{_INPUT} Or several, or folders.", readable=False)
]
Question = Annotated[str | None, typer.Option("--question", "-q", help="What the text answers.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Also fail on unchecked claims, and on no claims.")
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Also show the claims that pass.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
]
FormOption = Annotated[
    Form | None,
    typer.Option("--format", "-f", help="The default is what --output's suffix says, or text."),
]
Waivers = Annotated[
    Path | None,
    typer.Option("--waivers", help=f"Flags to accept. The default is ./{waivers.FILE}."),
]


@takes_settings
def check(
    context: typer.Context,
    paths: Files = None,
    question: Question = None,
    form: FormOption = None,
    target: Output = None,
    strict: Strict = False,
    verbose: Verbose = False,
    waived: Waivers = None,
    workers: WorkersOption = None,
    engine: EngineOption = Engine.LOCAL,
    settings: Any = None,
) -> None:
    """Report on texts, or on each row of a batch."""
    paths = paths or [Path("-")]
    files, others = gather(paths)
    _protect(files, target)
    if others:
        passed = counted(len(others), "file")
        note(f"claimground: passed over {passed} of other kinds, such as {others[0]}")
    printer = Printer(
        choose_form(form, target, repairs_a_text=False),
        strict,
        verbose,
        folder=Path.cwd(),
        has_many_files=len(paths) > 1 or paths[0].is_dir(),
    )
    _finish(Run(Job(settings, question, None, _read(waived)), printer, target), files, context)


@takes_settings
def fix(
    context: typer.Context,
    file: File = Path("-"),
    question: Question = None,
    form: FormOption = None,
    target: Output = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print the changes, not the text.")] = False,
    cite: Annotated[
        bool,
        typer.Option("--cite", help="Give each statement's source, and list the corrections'."),
    ] = False,
    repair: RepairOption = RepairMode.MEND,
    strict: Strict = False,
    verbose: Verbose = False,
    waived: Waivers = None,
    workers: WorkersOption = None,
    engine: EngineOption = Engine.LOCAL,
    settings: Any = None,
) -> None:
    """Print the repaired text, and on standard error what was changed."""
    form = choose_form(form, target, repairs_a_text=not is_batch(file))
    if diff and form is not Form.TEXT:
        raise InputError(f"--diff prints text, so it cannot go with --format {form}")
    if form is not Form.TEXT or diff or is_batch(file) or is_document(file):
        _protect([file], target)
    if target and is_document(target):
        raise InputError(f"fix writes Markdown, which cannot be saved as {target}")
    job = Job(settings, question, {"cite": cite, "repair": repair}, _read(waived))
    printer = Printer(form, strict, verbose, is_fix=True, diff=diff, cite=cite, folder=Path.cwd())
    _finish(Run(job, printer, target), [file], context)


def _protect(files: list[Path], target: Path | None) -> None:
    if target and target.exists():
        for file in files:
            if file.exists() and target.samefile(file):
                raise InputError(f"--output would replace {file} with a report; name another file")


def _read(file: Path | None) -> Sequence[waivers.Waiver]:
    return waivers.read_waivers(file or waivers.FILE) if file or waivers.FILE.is_file() else ()


def _finish(run: Run, files: list[Path], context: typer.Context) -> None:
    if run.printer.has_many_files or is_batch(files[0]):
        options = {**context.params, "command": context.info_name}
        run.on_many(files, options.pop("engine"), options.pop("workers"), options)
    else:
        run.on_text(files[0])
    raise typer.Exit(run.status)
