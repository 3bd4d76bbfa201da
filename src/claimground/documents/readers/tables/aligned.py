"""Tables of figures whose columns line up. Cells may be empty, and may wrap over several lines.

A table is taken only if every column of figures has a header above it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from claimground.documents.readers.blocks import CAPTION
from claimground.documents.readers.lines import ENDS_SENTENCE, Cell, Line
from claimground.documents.readers.tables.body import body_rows
from claimground.documents.readers.tables.cells import (
    FIGURE,
    YEAR,
    column_of,
    has_figures,
    names_periods,
    overlap,
    stacked,
)
from claimground.documents.readers.tables.counted import LEADER, runs_on
from claimground.documents.readers.tables.headers import column_names

_MOST_LINES_BETWEEN_ROWS = 8
_MOST_HEADER_LINES = 40
_MOST_COLUMNS = 50
_ROW_GAP, _GAP_UNDER_HEADER, _HEADER_GAP = 8, 5, 3
"""The widest, in ems."""


def aligned_rows(pages: list[list[Line]]) -> dict[Line, str]:
    """For each line in such a table, its row. One that only lends words to others gives ``""``."""
    rows: dict[Line, str] = {}
    carried: list[Line] = []
    for lines in pages:
        found, carried = _page_rows(lines, carried)
        rows |= found
    return rows


def _page_rows(lines: list[Line], carried: list[Line]) -> tuple[dict[Line, str], list[Line]]:
    """The rows, and the header of a table that may go on over the page."""
    rows: dict[Line, str] = {}
    header: list[Line] = []
    done = 0
    for first, stop in _runs(lines):
        level = _back_while(lines, first, done, partial(_is_level, row=lines[first]))
        if not (columns := _columns(lines[level:stop])):
            done, header = stop, []
            continue
        start = _back_while(lines, level, done, partial(_is_label, columns=columns))
        above = _header_lines(lines[done:start], lines[start], columns) if start else carried
        if found := column_names(above, columns):
            names, header = found
            done = _end(lines, stop, columns)
            rows |= dict.fromkeys(header, "") | body_rows(lines[start:done], columns, names)
            if start and not FIGURE.fullmatch(lines[start].placed[0].text):
                rows[header[0]] = names[0]
        else:
            done, header = stop, []
    if done < len(lines):
        header = [line for line in lines[-1:] if len(line.placed) > 1]
    return rows, header


def _is_prose(line: Line) -> bool:
    is_sentence = ENDS_SENTENCE.search(line.text) and line.text.count(" ") > 4
    return bool(CAPTION.match(line.text) or (is_sentence and len(line.placed) == 1))


def _is_level(line: Line, row: Line) -> bool:
    """Or lower, as a cell that wraps is."""
    return -0.5 < (line.depth - row.depth) / row.em < _MOST_LINES_BETWEEN_ROWS


def _is_label(line: Line, columns: list[Cell]) -> bool:
    return len(line.placed) == 1 and line.placed[0].left < columns[0].right


def _back_while(lines: list[Line], at: int, least: int, fits: Callable[[Line], bool]) -> int:
    least = max(least, at - _MOST_LINES_BETWEEN_ROWS)
    while at > least and not _is_prose(lines[at - 1]) and fits(lines[at - 1]):
        at -= 1
    return at


def _runs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Slices from one line of figures to another, with no prose or other header between."""
    runs: list[list[int]] = []
    for at, line in enumerate(lines):
        is_page_number = line.in_margin and line.text.isdigit()
        if has_figures(line) and not is_page_number:
            if not runs or _are_apart(lines[runs[-1][-1] : at + 1]):
                runs.append([])
            runs[-1].append(at)
    for run in runs:
        # A lone year may be the end of a header that wraps.
        first = next((at for at in run if not YEAR.fullmatch(lines[at].text)), None)
        if first is not None and not any(LEADER.search(lines[at].text) for at in run):
            yield first, run[-1] + 1


def _are_apart(lines: list[Line]) -> bool:
    """Whether the first and the last belong to different tables."""
    _, *between, row = lines
    if len(between) > _MOST_LINES_BETWEEN_ROWS or any(map(_is_prose, between)):
        return True
    if any(below.depth - above.depth > _ROW_GAP * below.em for above, below in pairwise(lines)):
        return True
    if any(names_periods(line) or line.size > 1.15 * row.size for line in between):
        return True
    # Words across the columns are a row only among other rows, and in their type.
    is_set_off = any(line.is_apart > row.is_apart or line.is_bold > row.is_bold for line in between)
    is_across = any(len(line.placed) > 1 and not _is_level(line, row) for line in between)
    return is_across and (is_set_off or len(between) > 1)


def _columns(lines: list[Line]) -> list[Cell]:
    """Empty unless the cells of each line fall in different columns."""
    spread = [line for line in lines if len(line.placed) > 1 or has_figures(line)]
    columns = stacked(cell for line in spread for cell in line.placed)
    # The labels may all wrap, so that none is on a line with figures.
    labels = [line.placed[0] for line in lines if line.placed[0].right <= columns[0].left]
    columns[:0] = stacked(labels)[:1]
    if not 1 < len(columns) <= _MOST_COLUMNS:
        return []
    places = [[column_of(cell, columns) for cell in line.placed] for line in spread]
    values = sum(at > 0 for row in places for at in row)
    return columns if values > 1 and all(len(set(row)) == len(row) for row in places) else []


def _header_lines(lines: list[Line], first: Line, columns: list[Cell]) -> list[Line]:
    """Those at the end of `lines` that may be the header over the `first` line of a body."""
    header: list[Line] = []
    for line in reversed(lines[-_MOST_HEADER_LINES:]):
        is_over = header and all(line.depth < each.depth - 0.3 * line.em for each in header)
        is_wide = line.placed[0].right > columns[1].left
        is_title = is_wide or (is_over and not runs_on(header[-1].text))
        is_larger = header and line.size > 1.1 * header[0].size
        if _is_prose(line) or is_larger or line.depth > first.depth:
            break
        if is_title and _is_label(line, columns):
            break
        header.append(line)
    top, gap = first.depth, _GAP_UNDER_HEADER
    for line in sorted(header, key=lambda line: -line.depth):
        if top - line.depth <= gap * line.em:
            top, gap = line.depth, _HEADER_GAP
    return [line for line in reversed(header) if line.depth >= top]


def _end(lines: list[Line], stop: int, columns: list[Cell]) -> int:
    """The last row's cells may wrap below it. A note starts with a mark or a capital."""
    while stop < len(lines) and not lines[stop].is_apart and not _is_prose(lines[stop]):
        cell, *others = lines[stop].placed
        is_within = sum(overlap(cell, column) for column in columns) == 1
        if others or not (is_within and cell.text[0].islower()):
            break
        stop += 1
    return stop
