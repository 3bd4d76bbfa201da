"""The lines under a table's header, put together as its rows."""

from dataclasses import dataclass, field
from itertools import pairwise

from claimground.documents.readers.blocks import tidy
from claimground.documents.readers.lines import Cell, Line
from claimground.documents.readers.tables.cells import FIGURE, column_of, has_figures
from claimground.documents.readers.tables.counted import Sections, runs_on
from claimground.documents.readers.tables.grids import row_text

_LEADING = 1.35
"""Wrapped lines are at most this many ems apart."""


@dataclass(slots=True)
class _Row:
    cells: list[str]
    lines: list[Line] = field(default_factory=list)
    has_figures: bool = False

    def take(self, line: Line, columns: list[Cell]) -> None:
        self.lines.append(line)
        self.has_figures |= has_figures(line)
        for cell in line.placed:
            at = column_of(cell, columns)
            self.cells[at] = tidy(f"{self.cells[at]} {cell.text}")


def body_rows(lines: list[Line], columns: list[Cell], names: list[str]) -> dict[Line, str]:
    """Each row's text at its first line."""
    texts, rows = dict.fromkeys(lines, ""), _rows(lines, columns)
    if all(FIGURE.fullmatch(row.cells[0] or "0") for row in rows):  # values, and not labels
        return texts | {row.lines[0]: row_text([], names, row.cells) for row in rows}
    sections = Sections()
    for before, row in zip([None, *rows], rows, strict=False):
        line, (label, *values) = row.lines[0], row.cells
        path = sections.path(line, label, any(values)) if label else []
        texts[line] = row_text(path, names[1:], values) if any(values) else label
        if before and any(values) and not any(before.cells[1:]) and before.cells[0] in path[:-1]:
            texts[before.lines[0]] = ""
    return texts


def _rows(lines: list[Line], columns: list[Cell]) -> list[_Row]:
    steps = [
        (below.depth - above.depth) / below.em
        for above, below in pairwise(lines)
        if has_figures(above) and column_of(below.placed[0], columns) == 0
    ]
    is_padded = min(steps, default=0) > _LEADING
    rows: list[_Row] = []
    for line in lines:
        if not rows or not _goes_on(rows[-1], line, columns, is_padded):
            rows.append(_Row([""] * len(columns)))
        rows[-1].take(line, columns)
        # A label that is drawn line by line before its figures may reach up to their level.
        level = line.depth + 0.2 * line.em
        while len(rows) > 1 and not rows[-2].has_figures and rows[-1].lines[0].depth > level:
            for each in rows.pop().lines:
                rows[-1].take(each, columns)
    return rows


def _goes_on(row: _Row, line: Line, columns: list[Cell], is_padded: bool) -> bool:
    last, label, first = row.lines[-1], row.cells[0], line.placed[0]
    step = (line.depth - last.depth) / line.em
    if row.has_figures and has_figures(line) and step > 0.5:
        return False
    if column_of(first, columns) or runs_on(line.text) or label.count("(") > label.count(")"):
        return True
    if row.has_figures or step > _LEADING or last.is_bold != line.is_bold:
        return False
    # Words above a row are its label if they had to wrap, and else the name of a section.
    word = (first.right - first.left) * (len(first.text.partition(" ")[0]) + 1) / len(first.text)
    is_full = last.placed[0].right + word > columns[1].left - line.em
    return abs(line.indent - last.indent) < 0.25 and (is_padded or is_full)
