"""A text as paragraphs, headings and tables, cut into runs at the edges of its marks.

Only the Markdown that cannot be part of a value is read: a full parser takes the `[C@H](O)` of a
SMILES for a link, and forgets where each character stood.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from claimground.text.plain import Span

Role = Literal["prose", "heading", "table", "code", "gap"]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_ROW = re.compile(r" *\|.*\| *$")
_RULE = re.compile(r"[|: ]*--[-|: ]*")
_CELL = re.compile(r"(?<=\|)[^|]*(?=\|)")
_STYLED = re.compile(r"(\*\*|`)(?=\S)([^*`]+)\1")
_STYLES = {"**": "b", "`": "code"}


class Run(NamedTuple):
    text: str
    style: str
    mark: int | None
    """Which span it lies in: the shortest, where one is inside another."""
    closes: bool
    """It is the last run of its mark."""


class Block(NamedTuple):
    role: Role
    lines: list[list[list[Run]]]
    """Lines of cells of runs. Outside a table a line is one cell."""


class _Piece(NamedTuple):
    span: Span
    style: str


def lay_out(text: str, spans: Sequence[Span]) -> list[Block]:
    owners: list[int | None] = [None] * len(text)
    for mark, (start, end) in sorted(enumerate(spans), key=lambda each: each[1][0] - each[1][1]):
        owners[start:end] = [mark] * len(owners[start:end])
    last: dict[int | None, tuple[list[Run], int]] = {}

    def runs(cell: Span, role: Role) -> list[Run]:
        found: list[Run] = []
        for (start, end), style in [_Piece(cell, "")] if role == "code" else _styled(text, *cell):
            for mark, group in groupby(owners[start:end]):
                stop = start + len(list(group))
                last[mark] = found, len(found)
                found.append(Run(text[start:stop], style, mark, False))
                start = stop
        return found

    blocks = [
        Block(role, [[runs(cell, role) for cell in cells] for _, cells in lines])
        for role, lines in groupby(_lines(text), key=lambda line: line[0])
        if role != "gap"
    ]
    for found, at in last.values():
        found[at] = found[at]._replace(closes=True)
    return blocks


def _lines(text: str) -> Iterator[tuple[Role, list[Span]]]:
    is_code = False
    for found in _LINE.finditer(text):
        line, (start, end) = found[1], found.span(1)
        is_fence = line.lstrip().startswith("```") and line.count("`") == 3
        is_code ^= is_fence
        if is_fence or not (is_code or line.strip()):
            yield "gap", []
        elif is_code:
            yield "code", [(start, end)]
        elif heading := _HEADING.match(line):
            yield "heading", [(start + heading.end(), end)]
        elif not _ROW.match(line):
            yield "prose", [(start, end)]
        elif not _RULE.fullmatch(line):
            yield "table", [cell.span() for cell in _CELL.finditer(text, start, end)]


def _styled(text: str, start: int, end: int) -> Iterator[_Piece]:
    for found in _STYLED.finditer(text, start, end):
        yield _Piece((start, found.start()), "")
        yield _Piece(found.span(2), _STYLES[found[1]])
        start = found.end()
    yield _Piece((start, end), "")
