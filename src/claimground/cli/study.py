"""`study`."""

import typer

app = typer.Typer(help="Run an experiment, and report on it.", rich_markup_mode=None)
