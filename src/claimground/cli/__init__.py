"""The `claimground` command."""

import os
import sys
from importlib import import_module

import typer

from claimground.cli.output import Status
from claimground.errors import InputError, Unavailable
from claimground.render.terminal import printable

# Each command with its module. A group of commands is its module's `app`.
_COMMANDS = {
    **dict.fromkeys(["check", "fix"], "checking"),
    **dict.fromkeys(["ask", "calibrate"], "asking"),
    "lookup": "references",
    **dict.fromkeys(["index", "search"], "corpus"),
    **dict.fromkeys(["serve", "mcp"], "serving"),
}
_GROUPS = {"study": "study", "corpus": "corpus", "refs": "references"}


def make_app(first_word: str = "") -> typer.Typer:
    """If the word names a command, only that one is loaded, which shortens the start."""
    app = typer.Typer(
        help="Check what a language model wrote, claim by claim, and repair what is wrong.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    modules = _COMMANDS | _GROUPS
    for name in [first_word] if first_word in modules else modules:
        module = import_module(f"{__name__}.{modules[name]}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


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
        status = make_app(*sys.argv[1:2])(prog_name="claimground", standalone_mode=False)
    except (InputError, typer.TyperException) as error:
        message = str(error) if isinstance(error, InputError) else error.format_message()
        typer.echo(f"claimground: {printable(message)}", err=True)
        status = Status.BAD_INPUT
    except Unavailable as failure:
        typer.echo(f"claimground: {printable(str(failure))}", err=True)
        status = Status.UNAVAILABLE
    except typer.Abort:
        status = 130
    except SystemExit as stop:
        # The reader has seen enough, as `head` does. Typer's status 1 would mean a flag.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    sys.exit(int(status or 0))
