"""Lines as they lie on a page, and the headers and page numbers that repeat around them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from claimground.documents.readers.blocks import tidy

_PAGE_NUMBER = re.compile(r"(?<![\w.,$])\d{1,4}(?![\w%]|[.,]\d)")
_COLUMN_GAP = re.compile(r"\s*\t\s*| {3,}|(?<![.!?:]) {2}")
_AMOUNT = re.compile(r"[-−(]?\d")
ENDS_SENTENCE = re.compile(r"[.!?:。][\"'”’)\]]*$")


class Cell(NamedTuple):
    """Words with no wide gap between them."""

    left: float
    right: float
    text: str


def cells_of(words: list[Cell], space: float) -> list[Cell]:
    """Joins the words that are no more than `space` apart."""
    cells: list[Cell] = []
    sign = ""
    for word, after in zip_longest(words, words[1:]):
        # Accounts set a currency's sign at the far side of its figure's cell.
        if word.text in ("$", "€", "£") and after and after.left - word.right > space:
            is_suffix = word.text == "€" and cells and word.left - cells[-1].right <= space
            if not is_suffix and _AMOUNT.match(after.text):
                sign = word.text
                continue
        left, text, sign = word.left, sign + word.text, ""
        if cells and left - cells[-1].right <= space:
            left, _, before = cells.pop()
            text = f"{before} {text}"
        cells.append(Cell(left, word.right, text))
    return cells


@dataclass(slots=True, eq=False)
class Line:
    raw: str
    """With a tab or several spaces wherever there is a wide gap."""
    indent: float = 0
    is_apart: bool = False
    """Blank space stands above it."""
    in_margin: bool = False
    size: float = 0
    is_bold: bool = False
    depth: float = 0
    """How far down the page it lies, in the unit of `size`, or else in lines."""
    placed: list[Cell] = field(default_factory=list)
    text: str = ""

    def __post_init__(self) -> None:
        self.text = tidy(self.raw)

    @property
    def em(self) -> float:
        return self.size or 1

    @property
    def cells(self) -> list[str]:
        return [tidy(cell) for cell in _COLUMN_GAP.split(self.raw.strip())]


def strip_margins(pages: list[list[Line]]) -> dict[int, str]:
    """Removes running headers and footers, and gives the page numbers that they print."""
    repeats: dict[tuple[str, int | None], dict[int, Line]] = defaultdict(dict)
    for page, lines in enumerate(pages, 1):
        for line in lines:
            if line.in_margin and len(line.text) < 200 and not line.text.endswith("."):
                repeats[line.text, None][page] = line
                for number in _PAGE_NUMBER.finditer(line.text):
                    rest = line.text[: number.start()] + "#" + line.text[number.end() :]
                    repeats[rest, int(number[0]) - page][page] = line
                    if len(pages) > 3 and "#" in (rest[0], rest[-1]):  # beside each chapter's name
                        repeats["", int(number[0]) - page][page] = line
    labels: dict[int, str] = {}
    running: set[Line] = set()
    for (text, offset), found in sorted(repeats.items(), key=lambda item: len(item[1])):
        needed = (
            min(3, max(2, len(pages))) if text and offset is not None else max(3, len(pages) / 5)
        )
        if len(found) >= needed:
            running.update(found.values())
            if offset is not None:
                labels.update({page: str(page + offset) for page in found})
    if len(running) == sum(map(len, pages)):
        return {}
    for lines in pages:
        lines[:] = [line for line in lines if line not in running]
    return labels
