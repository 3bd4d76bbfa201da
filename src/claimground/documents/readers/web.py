"""HTML, and Markdown by way of HTML. Nothing that a page links to is fetched."""

import re
import warnings
from functools import cache
from typing import Any

from claimground.documents.models import require
from claimground.documents.readers.blocks import Block, Document, Kind, Unreadable, raised, tidy
from claimground.documents.readers.dates import date_in
from claimground.documents.readers.tables.grids import caption_before, grid_blocks, span

_UNREAD = (
    "head, script, style, noscript, template, svg, nav, select, button, del, s, strike, [hidden], "
    "[role=navigation], [style*='display:none' i], [style*='display: none' i]"
)
_RAISED = "sup, span[style*='vertical-align:super' i], span[style*='vertical-align: super' i]"
# As in a browser, any other element runs on in its line, as a filing's tagged figures do.
_BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu ol
    option p pre section summary table tbody td tfoot th thead tr ul""".split()
)
_MOST_DEPTH = 500
_MOST_MARKDOWN_DEPTH = 100
_MOST_COLUMNS = 500
_DATE_NAME = re.compile(
    r"^(?:dc\.|dcterms\.|citation_(?:publication_)?)?date$|published|issued", re.I
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n)*?)(?:---|\.\.\.)[ \t]*\n")


@cache
def _markdown_parser() -> Any:
    parser = require("markdown_it").MarkdownIt("commonmark", {"maxNesting": _MOST_MARKDOWN_DEPTH})
    return parser.enable(["table", "strikethrough"])


def read_markdown(name: str, text: str) -> Document:
    text = re.sub(r"\r\n?", "\n", text)
    front = _FRONT_MATTER.match(text)
    fields = dict(
        re.findall(r"^(title|date): *[\"']?(.*?)[\"']? *$", front[1] if front else "", re.M)
    )
    parser = _markdown_parser()
    tokens = parser.parse(text[front.end() if front else 0 :])
    if any(token.level + 1 >= _MOST_MARKDOWN_DEPTH for token in tokens):  # it drops what is deeper
        raise Unreadable(f"its markup is nested over the limit of {_MOST_MARKDOWN_DEPTH} levels")
    document = read_html(name, parser.renderer.render(tokens, parser.options, {}))
    document.title = tidy(fields.get("title", "")) or document.title
    document.date = date_in(fields.get("date", ""))
    return document


def read_html(name: str, markup: bytes | str) -> Document:
    with warnings.catch_warnings(action="ignore"):  # of markup that looks like XML or a file name
        page = require("bs4").BeautifulSoup(markup, "lxml")
    if (
        isinstance(markup, bytes)
        and b"\0" in markup
        and "utf-16" not in str(page.original_encoding)
    ):
        raise Unreadable("it is binary, not text")
    title = tidy(page.head.title.get_text()) if page.head and page.head.title else ""
    dates = [
        date_in(meta.get("content", ""))
        for meta in page.find_all("meta")
        if _DATE_NAME.search(meta.get("name") or meta.get("property") or "")
    ]
    _limit_depth(page)
    for element in page.select(_UNREAD):
        element.extract()
    for element in page.select(_RAISED):
        element.string = raised(element.get_text())
    blocks: list[Block] = []
    _read(page, Kind.PARAGRAPH, blocks)
    return Document(name, blocks, title, next(filter(None, dates), None))


def _limit_depth(page: Any) -> None:
    level = [page]
    for _ in range(_MOST_DEPTH):
        level = [child for element in level for child in element.contents if child.name]
    if level:
        raise Unreadable(f"its markup is nested over the limit of {_MOST_DEPTH} levels")


def _read(element: Any, kind: Kind, blocks: list[Block]) -> None:
    pieces: list[str] = []
    for child in [*element.children, None]:
        if child is not None and (child.name is None or _is_inline(child)):
            pieces.append(child.get_text())
            continue
        if child is not None and child.name == "br" and tidy("".join(pieces[-2:])):
            pieces += [" ", ""]
            continue
        text, pieces = "".join(pieces), []
        parts = text.splitlines() if element.name == "pre" else [text]
        blocks += [Block(kind, part) for part in map(tidy, parts) if part]
        if child is None:
            return
        if re.fullmatch("h[1-6]", child.name):
            if text := _flat(child).rstrip("¶# "):
                blocks.append(Block(Kind.HEADING, text, int(child.name[1])))
        elif child.name == "table" and child.tr and not child.find(["table", "h1", "h2", "h3"]):
            blocks += _table(child, caption_before(blocks))
        else:
            _read(child, Kind.ITEM if child.name == "li" else kind, blocks)


def _is_inline(element: Any) -> bool:
    return element.name not in _BLOCKS and all(
        each.name not in _BLOCKS for each in element.descendants
    )


def _flat(element: Any) -> str:
    blocks: list[Block] = []
    _read(element, Kind.PARAGRAPH, blocks)
    return " ".join(block.text for block in blocks)


def _table(table: Any, caption: str) -> list[Block]:
    rows = table.find_all("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"]):
            while column in grid[at]:
                column += 1
            if column > _MOST_COLUMNS:
                raise Unreadable(f"a table in it is over the limit of {_MOST_COLUMNS} columns")
            covered = range(column, column + span(cell.get("colspan")))
            places = dict.fromkeys(covered, _flat(cell))
            for cells in grid[at : at + span(cell.get("rowspan"))]:
                cells.update(places)
    filled = [
        [cells.get(column, "") for column in range(max(cells) + 1)] for cells in grid if cells
    ]
    return grid_blocks(filled, _flat(table.caption) if table.caption else caption, _marked(table))


def _marked(table: Any) -> int | None:
    """How many rows head the columns, if the markup says. A box of facts heads only its rows."""
    if table.thead:
        return sum(bool(_flat(row)) for row in table.thead.find_all("tr")) or None
    rows = ([cell.name for cell in row.find_all(["td", "th"])] for row in table.find_all("tr"))
    return 0 if next((tags for tags in rows if len(tags) > 1), None) == ["th", "td"] else None
