"""Tables among lines of text whose columns do not line up, or are joined by dots.

A header is given to a row only if it has exactly as many names as the row has figures.
"""

import re
from collections import Counter
from itertools import groupby

from claimground.documents.periods import MONTH
from claimground.documents.readers.lines import ENDS_SENTENCE, Line
from claimground.documents.readers.tables.grids import row_text

_FIGURE = re.compile(r"[-+−–(]?[$€£]?-?(?:\d[\d,]*(?:\.\d+)?|\.\d+)%?\)?|[-–—]{1,2}|NA|[Nn]/[Aa]")
LEADER = re.compile(r"[.…]{3,}|(?:\. ){3,}")
_YEAR = r"(?:19|20)\d\d"
_PART = rf"(?:[QH][1-4]|[1-4][QH]|{MONTH})"
_PERIOD = re.compile(
    rf"(?<!\S)(?:{_PART}[-']?\d\d|(?:FY ?)?{_YEAR}(?:[-/–]\d{{2,4}})?[A-Za-z]?|{_PART})(?!\S)"
)
_DATED_PART = re.compile(rf"{_PART} {_YEAR}")
_DATE_END = re.compile(rf"\b{MONTH}\.? \d\d?, {_YEAR}$")
_MOST_LINES_BETWEEN_ROWS = 4


def _periods(text: str) -> tuple[str, list[str]]:
    """The periods that end a line, and what stands before them."""
    periods: list[str] = []
    for found in reversed(list(_PERIOD.finditer(text))):
        if text[found.end() :].strip():
            break
        periods.insert(0, found[0])
        text = text[: found.start()]
    dated = _DATED_PART.findall(" ".join(periods))
    return text.strip(), dated if 2 * len(dated) == len(periods) else periods


def is_period_header(line: Line) -> bool:
    return len(_periods(line.text)[1]) > 1


def heads_columns(line: Line, after: Line | None) -> bool:
    has_row = after is not None and len(line.cells) == len(after.cells) > 2
    return has_row or is_period_header(line)


def _with_years(periods: list[str], lines: list[Line]) -> list[str]:
    """Quarters that repeat take their years from the line that spans them, or from their own."""
    rounds = periods.count(periods[0])
    if rounds == 1:
        return periods
    spanning = (line.text.removesuffix(" Year").split() for line in lines)
    own = [period for period in periods if period.isdigit()]
    for years in (*spanning, own):
        if len(years) == rounds and all(re.fullmatch(_YEAR, year) for year in years):
            return [
                period
                if period.isdigit()
                else f"{period} {years[periods[: at + 1].count(periods[0]) - 1]}"
                for at, period in enumerate(periods)
            ]
    return periods


def _split(line: Line) -> tuple[str, list[str]]:
    """A line's label, and the figures that end it."""
    words = LEADER.sub(" \0 ", line.text).split()
    count = next((n for n, word in enumerate(words[::-1]) if not _FIGURE.fullmatch(word)), None)
    cut = 0 if count is None else len(words) - count
    return " ".join(word for word in words[:cut] if word != "\0"), words[cut:]


def _figure_runs(lines: list[Line]) -> list[list[int]]:
    runs: list[list[int]] = [[]]
    for at, line in enumerate(lines):
        label, figures = _split(line)
        if is_period_header(line):
            runs.append([])
        elif _DATE_END.search(line.text):
            continue
        elif len(figures) > 1 and len(label) < 120 and (label or runs[-1]):
            between = lines[runs[-1][-1] + 1 : at] if runs[-1] else []
            if len(between) > _MOST_LINES_BETWEEN_ROWS or any(
                (other.text.endswith(".") and other.text.count(" ") > 4) or len(other.cells) > 2
                for other in between
            ):
                runs.append([])
            runs[-1].append(at)
    return [run for run in runs if run]


def _header(lines: list[Line], first: int, width: int) -> tuple[int, str, list[str]] | None:
    """The header's line, the name of its first column, and the names of the others."""
    for at in range(first - 1, max(-1, first - 2 - _MOST_LINES_BETWEEN_ROWS), -1):
        line = lines[at]
        corner, periods = _periods(line.text)
        if len(periods) == width:
            return at, corner, _with_years(periods, lines)
        if ENDS_SENTENCE.search(line.text) or line.cells == periods:
            break
        if len(line.cells) in (width, width + 1) and len(_split(line)[1]) < width:
            return at, " ".join(line.cells[:-width]), line.cells[-width:]
        if len(line.cells) == width + 1 and line.cells[1:] == periods[-width:]:
            return at, line.cells[0], line.cells[1:]
    return None


def _figure_table(lines: list[Line], run: list[int]) -> dict[int, str]:
    width = Counter(len(_split(lines[at])[1]) for at in run).most_common(1)[0][0]
    header = _header(lines, run[0], width)
    if not header and len(run) < 3:
        return {}
    start, corner, names = header or (run[0] - 1, "", [])
    rows = {start: corner} if header else {}
    sections, carried, places = Sections(), "", set(run)
    for at in range(start + 1, run[-1] + 1):
        line, is_row = lines[at], at in places
        label, figures = _split(line) if is_row else (line.text, [])
        if len(figures) > width and label:  # the label itself ends in a number
            label, figures = " ".join([label, *figures[:-width]]), figures[-width:]
        label, carried, rows[at] = f"{carried} {label}".strip(), "", ""
        if not is_row and (label.count("(") > label.count(")") or runs_on(lines[at + 1].text)):
            carried = label
            continue
        path = sections.path(line, label, is_row)
        if is_row:
            rows[at] = row_text(path, names if len(figures) == width else [], figures)
        if not is_row and at + 1 not in places and lines[at + 1].indent <= line.indent:
            rows[at] = label
    return rows


def runs_on(text: str) -> bool:
    return text[:1].islower() or text[:1] == "("


class Sections:
    """The labels that a table's rows stand under, as their indents show."""

    def __init__(self) -> None:
        self._open: list[tuple[Line, str, bool]] = []

    def path(self, line: Line, label: str, is_row: bool) -> list[str]:
        while self._open and not _is_under(line, is_row, self._open[-1][0], self._open[-1][2]):
            self._open.pop()
        self._open.append((line, label, is_row))
        return [name for _, name, _ in self._open]


def _is_under(line: Line, is_row: bool, other: Line, other_is_row: bool) -> bool:
    if abs(line.indent - other.indent) > 0.25:
        return line.indent > other.indent
    return is_row and not other_is_row and not line.is_bold


def _spaced_table(grid: list[list[str]]) -> list[str]:
    """Three or more lines that wide gaps cut into the same number of cells."""
    header = grid[0]
    is_list = len(header) == 2 and all(len(row[0]) < 4 for row in grid)
    if len(header) < 2 or len(grid) < 3 or is_list:
        return []
    if any(_FIGURE.fullmatch(cell) and not _PERIOD.match(cell) for cell in header):
        return [row_text([], [], row) for row in grid]
    return ["", *(row_text([], header, row) for row in grid[1:])]


def carried_header(before: list[Line], lines: list[Line]) -> list[Line]:
    """The header of a table that runs on from the page before without repeating it."""
    runs = _figure_runs(before)
    if not (runs and lines) or runs[-1][-1] != len(before) - 1 or is_period_header(lines[0]):
        return []
    width = len(_split(before[-1])[1])
    header = _header(before, runs[-1][0], width)
    return [before[header[0]]] if header and len(_split(lines[0])[1]) == width else []


def table_rows(lines: list[Line]) -> dict[int, str]:
    """For each line in a table, its row. A line that only lends a label to others gives ``""``."""
    rows: dict[int, str] = {}
    for run in reversed(_figure_runs(lines)):
        rows.update(_figure_table(lines, run))
    widths = [0 if at in rows else len(line.cells) for at, line in enumerate(lines)]
    for _, group in groupby(range(len(lines)), key=widths.__getitem__):
        places = [at for at in group if widths[at]]
        if places:
            rows.update(
                zip(places, _spaced_table([lines[at].cells for at in places]), strict=False)
            )
    return rows
