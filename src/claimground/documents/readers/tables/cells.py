"""What the cells of a line hold, and which column each lies in."""

import re
from collections.abc import Iterable
from itertools import pairwise

from claimground.documents.readers.blocks import tidy
from claimground.documents.readers.lines import Cell, Line
from claimground.documents.readers.tables.counted import is_period_header

YEAR = re.compile(r"(?:19|20)\d\d")
FIGURE = re.compile(
    r"[-+−–(<>~≈$€£ ]{0,4}\.?\d(?:[\d,.]|[ \xa0\u202f](?=\d{3}\b))*\)?"
    r"(?: ?(?:%|pp|bps?|[kKmMbx×]|bn))?\)?[*†‡⁰-⁹¹²³,]*"
)


def has_figures(line: Line) -> bool:
    """Not counting one that only labels the line."""
    cells = line.placed[1:] or line.placed
    return any(FIGURE.fullmatch(cell.text) for cell in cells) and not names_periods(line)


def names_periods(line: Line) -> bool:
    """Values may look like years, but seldom fall at even steps."""
    corner, *values = (cell.text for cell in line.placed)
    if len(values) < 2 or line.is_bold or not all(map(YEAR.fullmatch, values)):
        return is_period_header(line)
    steps = {int(after) - int(before) for before, after in pairwise(values)}
    is_even = steps in ({1}, {-1}) or (len(values) > 2 and len(steps) == 1 and 0 not in steps)
    repeat = 1 < len(set(values)) <= len(values) / 2
    return is_even or repeat or bool(YEAR.fullmatch(corner))


def overlap(first: Cell, second: Cell) -> bool:
    return first.left < second.right and second.left < first.right


def stacked(cells: Iterable[Cell]) -> list[Cell]:
    """From left to right, cells that lie over one another as one, their texts in order."""
    stacks: list[list[tuple[int, Cell]]] = []
    reach = float("-inf")
    for at, cell in sorted(enumerate(cells), key=lambda item: item[1].left):
        if not stacks or cell.left >= reach:
            stacks.append([])
        stacks[-1].append((at, cell))
        reach = max(reach, cell.right)
    return [
        Cell(
            stack[0][1].left,
            max(cell.right for _, cell in stack),
            tidy(" ".join(cell.text for _, cell in sorted(stack))),
        )
        for stack in stacks
    ]


def column_of(cell: Cell, columns: list[Cell]) -> int:
    """The first that it lies over, or else the one before it."""
    over = (at for at, column in enumerate(columns) if overlap(cell, column))
    return next(over, max(0, sum(column.left < cell.left for column in columns) - 1))
