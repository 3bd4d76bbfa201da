"""The `claimground` command."""

import os
import sys

import typer

from claimground.cli import asking, checking, corpus, references, serving, study
from claimground.cli.output import Status
from claimground.errors import InputError, Unavailable
from claimground.render.terminal import printable

app = typer.Typer(
    help="Check what a language model wrote, claim by claim, and repair what is wrong.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(checking.check)
app.command()(checking.fix)
app.command()(asking.ask)
app.command()(asking.calibrate)
app.command()(references.lookup)
app.command()(corpus.index)
app.command()(corpus.search)
app.command()(serving.serve)
app.command()(serving.mcp)
app.add_typer(study.app, name="study")
app.add_typer(corpus.app, name="corpus")
app.add_typer(references.app, name="refs")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Show the version."),
) -> None:
    if version:
        from importlib import metadata

        typer.echo(f"claimground {metadata.version('claimground')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main() -> None:
    try:
        status = app(prog_name="claimground", standalone_mode=False)
    except (InputError, typer.TyperException) as error:
        message = str(error) if isinstance(error, InputError) else error.format_message()
        typer.echo(f"claimground: {printable(message)}", err=True)
        status = Status.BAD_INPUT
    except Unavailable as failure:
        typer.echo(f"claimground: {printable(str(failure))}", err=True)
        status = Status.UNAVAILABLE
    except typer.Abort:
        status = 130
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    sys.exit(int(status or 0))
