"""`refs import` and `refs remove`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimground.cli import output
from claimground.cli.output import Format, FormatOption
from claimground.errors import InputError
from claimground.facts.sources.imported import store
from claimground.render.terminal import counted, printable

if TYPE_CHECKING:
    from claimground.tables import Summary


def import_table(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, Excel, Parquet, SDF or SMILES file.")],
    name: Annotated[
        str | None,
        typer.Option(help="The table to store it as, or to replace. [default: the file's name]"),
    ] = None,
    frame: Annotated[
        str | None, typer.Option(help="How values that do not say so were found: PBE, experiment.")
    ] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="point|comma", help="The decimal mark, if in doubt.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    subject: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that names the subjects.")
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=UNIT", help="A unit that the table lacks. Repeatable."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column or property to leave out. Repeatable."),
    ] = None,
    form: FormatOption = Format.TEXT,
) -> None:
    """Add your own references, which overrule the shipped ones."""
    from claimground.tables import import_references

    summary = import_references(
        file,
        name=name,
        frame=frame,
        decimal=decimal,
        sheet=sheet,
        subject=subject,
        units=dict(map(_assignment, unit or ())),
        ignore=ignore or (),
    )
    if form is Format.TEXT:
        lines = [printable(line) for line in _described(summary)]
    else:
        lines = [output.to_json(asdict(summary), form)]
    output.write_lines(sys.stdout.buffer, lines)


def _assignment(option: str) -> tuple[str, str]:
    column, _, unit = option.rpartition("=")
    if not column or not unit:
        raise InputError(f"--unit takes COLUMN=UNIT, as in band_gap=eV, not {option!r}")
    return column, unit


def _described(summary: "Summary") -> list[str]:
    records = counted(sum(kind.records for kind in summary.kinds.values()), "record")
    verb = "replaced" if summary.replaced else "imported"
    lines = [
        f"{verb} the table {summary.name}: {records} on {counted(summary.subjects, 'subject')}"
    ]
    for name, kind in summary.kinds.items():
        line = f"  {name}: {kind.records:,}" + f" in {', '.join(kind.units)}" * bool(kind.units)
        line += f" ({', '.join(kind.frames)})" * bool(kind.frames)
        lines.append(line + ", a new kind" * kind.is_new)
    return lines + list(summary.notes)


def remove_table(name: Annotated[str, typer.Argument(help="As `refs list` shows it.")]) -> None:
    """Remove a table that you imported."""
    store.remove(name)
    typer.echo(f"removed the table {name}")


def listing() -> list[dict[str, Any]]:
    """The imported tables, for `refs list`."""
    labels = {name: store.Table(name).label for name in store.table_names()}
    return [
        {
            "name": name,
            "records": sum(label.records.values()),
            "kinds": label.records,
            "new_kinds": [definition.name for definition in label.definitions],
            "file": label.file,
            "version": label.version,
        }
        for name, label in labels.items()
    ]
