"""Tables whose cells are known, written as rows that stand alone."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from claimground.documents.readers.blocks import CAPTION, Block, Kind, Unreadable

_FIGURE = re.compile(r"[-+−–(]?[$€£]?(?!(?:19|20)\d\d$)\d[\d,.]* ?%?\)?")
_OPENERS, _CLOSERS = ("$", "€", "£"), (")", "%", ")%", "%)")
_LONGEST_SECTION = 200
_MOST_REPEATS = 100


def row_text(labels: Sequence[str], header: Sequence[str], cells: Sequence[str]) -> str:
    names = [*header, *[""] * len(cells)]
    filled = [
        f"{name}: {cell}" if name else cell
        for name, cell in zip(names, cells, strict=False)
        if cell
    ]
    return " | ".join(filter(None, [" > ".join(filter(None, labels)), *filled]))


def _header_rows(grid: list[list[str]]) -> int:
    """One row, or two when a cell of the first spans several. Figures are not headers."""
    if len(grid) < 2 or any(map(_FIGURE.fullmatch, grid[0][1:])):
        return 0
    if len(grid[0]) == 2 and (
        grid[0][0].endswith(":") or _FIGURE.fullmatch(grid[0][1].partition(" ")[0])
    ):
        return 0  # names beside their values
    spans = any(cell and cell == after for cell, after in zip(grid[0], grid[0][1:], strict=False))
    return 2 if spans and len(grid) > 2 and not any(map(_FIGURE.fullmatch, grid[1])) else 1


def _is_title(row: list[str]) -> bool:
    """Merged across the table, or alone in the first cell, as a spreadsheet has it."""
    return len(set(row)) == 1 or (len(row) > 2 and not any(row[1:]))


def caption_before(blocks: list[Block]) -> str:
    last = blocks[-1].text if blocks and blocks[-1].kind is Kind.PARAGRAPH else ""
    return last if CAPTION.match(last) and len(last) < 300 else ""


def grid_blocks(grid: list[list[str]], caption: str = "", marked: int | None = None) -> list[Block]:
    """A merged cell is repeated in each place it covers. `marked` counts the header rows."""
    grid = [row for row in grid if any(row)]
    if all(len(set(row)) == 1 for row in grid):
        return [Block(Kind.PARAGRAPH, row[0]) for row in grid]
    if titles := [row[0] for row in takewhile(_is_title, grid[: min(3, len(grid) - 1)])]:
        caption, grid = " ".join([caption, *titles]).strip(), grid[len(titles) :]
        marked = marked and (max(0, marked - len(titles)) or None)
    depth = _header_rows(grid) if marked is None or marked >= len(grid) else marked
    header = [
        " ".join(dict.fromkeys(filter(None, column))) for column in zip(*grid[:depth], strict=False)
    ]
    _limit_repeats(grid, header)
    blocks, section = [], ""
    for row in grid[depth:]:
        is_merged = len(row) > 1 and len(set(row)) == 1 and not _FIGURE.fullmatch(row[0])
        if is_merged and len(row[0]) < _LONGEST_SECTION:
            section = row[0]
        text = row[0] if is_merged else row_text([section], *_joined(header, row))
        blocks.append(Block(Kind.ROW, text, caption=caption))
    return blocks


def _joined(header: list[str], row: list[str]) -> tuple[list[str], list[str]]:
    """Accounts give a figure's sign and bracket cells of their own, under one merged header."""
    names: list[str] = []
    cells: list[str] = []
    for name, cell in zip_longest(header, row, fillvalue=""):
        is_one = cells and name in (names[-1], "") and (cell in _CLOSERS or cells[-1] in _OPENERS)
        if is_one:
            cells[-1] += cell
        elif cell and not (cells and name and (name, cell) == (names[-1], cells[-1])):
            names.append(name)
            cells.append(cell)
    return names, cells


def _limit_repeats(grid: list[list[str]], header: list[str]) -> None:
    """Each row repeats the header and the merged cells, which could fill any memory."""
    cells = [cell for row in grid for cell in row]
    written = sum(map(len, cells)) + len(grid) * sum(map(len, header))
    if written > _MOST_REPEATS * (sum(map(len, set(cells))) + 10 * len(cells)):
        raise Unreadable(f"a table in it repeats its text over the limit of {_MOST_REPEATS} times")


def span(setting: object, least: int = 1) -> int:
    """How many rows or columns a cell covers."""
    return max(least, min(int(str(setting)), 100)) if str(setting).isdecimal() else least
