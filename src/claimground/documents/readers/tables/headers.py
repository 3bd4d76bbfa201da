"""The names of a table's columns, from the words that stand above them on one line or several."""

from itertools import pairwise

from claimground.documents.readers.blocks import tidy
from claimground.documents.readers.lines import Cell, Line
from claimground.documents.readers.tables.cells import overlap, stacked


def column_names(lines: list[Line], columns: list[Cell]) -> tuple[list[str], list[Line]] | None:
    """A name for each column, of which the first may be empty, and the lines that gave them."""
    tiers: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.depth):
        if not tiers or line.depth - tiers[-1][0].depth > 0.3 * line.em:
            tiers.append([])
        tiers[-1].append(line)
    # Each way to read the tiers from `top` down as one head for each column.
    readings = {}
    for top, tier in enumerate(tiers):
        own = (cell for line in lines if line.depth >= tier[0].depth for cell in line.placed)
        if heads := _matched(stacked(own), columns):
            readings[top] = heads
    if not readings:
        return None
    grouped = (top for top, heads in readings.items() if top and _groups(tiers[top - 1], heads))
    top = next(grouped, min(readings))
    heads = readings[top]
    while top and (spanned := _spanned(tiers[top - 1], heads)):
        heads, top = spanned, top - 1
    return [head.text for head in heads], [line for tier in tiers[top:] for line in tier]


def _matched(heads: list[Cell], columns: list[Cell]) -> list[Cell] | None:
    """Each column under its head, which may be set to the left of figures set to the right."""
    if len(heads) > len(columns):  # some column is empty
        heads = [head for head in heads if any(overlap(head, column) for column in columns)]
        if not all(map(overlap, reversed(heads), reversed(columns))):
            return None
    if len(heads) == len(columns) - 1:
        heads = [columns[0]._replace(text=""), *heads]
    if len(heads) != len(columns):
        return None
    for (head, column), (next_head, next_column) in pairwise(zip(heads, columns, strict=True)):
        if head.right > next_column.right or next_head.left < column.left:
            return None
    return [
        Cell(min(head.left, column.left), max(head.right, column.right), head.text)
        for head, column in zip(heads, columns, strict=True)
    ]


def _groups(tier: list[Line], heads: list[Cell]) -> list[list[Cell]]:
    """The tier's cell for each column of figures, if the same names repeat under each cell."""
    spans = sorted(cell for line in tier for cell in line.placed if not overlap(cell, heads[0]))
    names = [head.text for head in heads[1:]]
    if not 1 < len(spans) == names.count(names[0]) < len(names):
        return []
    return [[spans[names[: at + 1].count(names[0]) - 1]] for at in range(len(names))]


def _spanned(tier: list[Line], heads: list[Cell]) -> list[Cell] | None:
    """The heads with the words of the tier above, unless that is a title."""
    cells = sorted(cell for line in tier for cell in line.placed)
    corner = [cell for cell in cells if overlap(cell, heads[0])]
    spans = [cell for cell in cells if cell not in corner]
    if not spans:
        return None
    above = _groups(tier, heads) or [[c for c in spans if overlap(c, head)] for head in heads[1:]]
    for cell in spans:  # one that is centred on two columns may lie between them
        if not any(cell in own for own in above):
            after = sum(head.left < cell.left for head in heads[1:])
            for own in above[max(0, after - 1) : after + 1]:
                own.append(cell)
    return [
        head._replace(text=tidy(" ".join([*(cell.text for cell in own), head.text])))
        for head, own in zip(heads, [corner, *above], strict=True)
    ]
