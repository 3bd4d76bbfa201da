"""Plain text, in which a form feed starts a page."""

import re

from claimground.documents.readers.blocks import Document
from claimground.documents.readers.lines import Cell, Line, cells_of
from claimground.documents.readers.pages import from_pages

_TAB = 1000
_RULE = re.compile(r"[-=_*~+| ]{3,}")


def read_plain(name: str, text: str) -> Document:
    # Text copied from a PDF marks a hyphen at the end of a line with U+FFFE.
    pages = text.replace("\ufffe", "-\n").replace("\xa0", " ").rstrip().split("\f")
    return from_pages(name, [_lines(page) for page in pages], is_paged=len(pages) > 1)


def _lines(page: str) -> list[Line]:
    lines, is_apart = [], False
    for depth, raw in enumerate(page.splitlines()):
        indent = len(raw.expandtabs()) - len(raw.expandtabs().lstrip())
        if raw.count("|") > 1:
            raw = raw.strip().removeprefix("|").replace("|", "\t")
        line = Line(raw, indent, is_apart, depth=depth, placed=_placed(raw))
        is_apart = not line.text
        if line.text and not _RULE.fullmatch(line.text):
            lines.append(line)
    for line in (*lines[:1], *lines[-1:]):
        line.in_margin = True
    return lines


def _placed(raw: str) -> list[Cell]:
    """Tabs count the columns. Without them, the characters line up."""
    if "\t" in raw:
        parts = enumerate(map(str.strip, raw.split("\t")))
        return [Cell(at * _TAB, at * _TAB + 1, part) for at, part in parts if part]
    return cells_of([Cell(*word.span(), word[0]) for word in re.finditer(r"\S+", raw)], 1)
