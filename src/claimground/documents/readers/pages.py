"""Lines on pages put back together as headings, paragraphs and tables."""

import re
from collections import Counter
from itertools import groupby, pairwise

from claimground.documents.readers.blocks import CAPTION, Block, Document, Kind, tidy
from claimground.documents.readers.dates import dateline
from claimground.documents.readers.hyphens import Mender
from claimground.documents.readers.lines import ENDS_SENTENCE, Line, strip_margins
from claimground.documents.readers.tables.aligned import aligned_rows
from claimground.documents.readers.tables.counted import carried_header, heads_columns, table_rows
from claimground.documents.sentences import sentences

_BULLET = re.compile(r"[•▪◦●■‣\uf0a7\uf0b7] ?|[-*–] ")
_NUMBERED = re.compile(r"\d{1,2}[.)] |\([a-z]\) ")
_SENTENCE = re.compile(r" \S{1,40}[^A-Z\s.][.!?](?: |$)|(?: \S{1,40}){4}:$")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*(?:\d{1,4}|[ivx]+)$")
_AXIS_MARK = re.compile(r"[-\d.,%$ ]+")
_WIDEST_WRAPPED_LINE = 200


def from_pages(name: str, pages: list[list[Line]], *, is_paged: bool) -> Document:
    opening = [line.text for lines in pages[:2] for line in lines[:12]]
    for lines in pages:
        for line, after in zip(lines, [*lines[1:], None], strict=False):
            if line.in_margin and (heads_columns(line, after) or CAPTION.match(line.text)):
                line.in_margin = False
    labels = strip_margins(pages)
    empty = [page for page, lines in enumerate(pages, 1) if not lines and is_paged]
    aligned = aligned_rows(pages)
    for before, lines in pairwise(pages):
        if lines and lines[0] not in aligned:
            lines[:0] = carried_header(before, lines)
    reader = _PageReader(pages, aligned)
    for page, lines in enumerate(pages, 1):
        reader.read(lines, page if is_paged else None)
    title = _title(next(filter(None, pages), []))
    return Document(name, reader.blocks, title, dateline(opening), labels, empty)


def _could_head(line: Line) -> bool:
    text = line.text
    return (
        len(text) < 100
        and (text[0].isupper() or text[0].isdigit())
        and text[-1] not in ".,;:-!"
        and sum(map(str.isalpha, text)) > len(text) / 2
    )


def _title(lines: list[Line]) -> str:
    """The largest words on the first page, or without sizes the first that stand alone."""
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.size)]
    if len(runs) > 1:
        for run in sorted(runs, key=lambda run: -run[0].size)[:-1]:
            title = " ".join(line.text for line in run if not dateline([line.text]))
            if (" " in title or not title.isupper()) and 3 < len(title) < 200:
                return title
    for line, after in pairwise(lines[:6]):
        is_alone = len(line.text) < 60 or after.is_apart
        if _could_head(line) and is_alone and _could_open(after) and not dateline([line.text]):
            return line.text
    return ""


def _could_open(line: Line) -> bool:
    return not line.text[0].islower()


class _PageReader:
    def __init__(self, pages: list[list[Line]], aligned: dict[Line, str]) -> None:
        self.blocks: list[Block] = []
        self._aligned, self._in_contents = aligned, False
        every = [line for lines in pages for line in lines]
        self._mender = Mender("\n".join(line.raw.strip() for line in every))
        sizes = Counter(
            line.size for line in every if len(line.text.split()) > 8 and not _could_open(line)
        )
        sizes = sizes or Counter(line.size for line in every for _ in line.text.split())
        self._body_size = sizes.most_common(1)[0][0] if sizes else 0
        self._larger = sorted({line.size for line in every if line.size > 1.08 * self._body_size})
        self._last: Line | None = None  # of the page before, if it may run on

    def read(self, lines: list[Line], page: int | None) -> None:
        lines = self._without_contents(lines)
        rows = self._rows(lines)
        captions = [at for at, line in enumerate(lines) if CAPTION.match(line.text)]
        blocks: list[Block] = []
        for in_table, group in groupby(range(len(lines)), key=lambda at: at in rows):
            places = list(group)
            if in_table:
                near = [lines[at].text for at in captions if 0 < places[0] - at <= 3]
                caption = near[-1] if near else ""
                blocks += [Block(Kind.ROW, rows[at], caption=caption) for at in places if rows[at]]
            else:
                prose = [lines[at] for at in places]
                blocks += self._prose(
                    _without_axes(prose) if page else prose, places[-1] + 1 in rows
                )
        is_table_page = page is not None and _is_one_table(lines, len(rows), captions)
        is_aside = is_table_page or (page is not None and _is_charts(lines, rows))
        for block in blocks:
            block.page, block.is_aside = page, is_aside
            if is_aside and block.kind is Kind.HEADING:
                block.kind = Kind.PARAGRAPH
            if is_table_page:  # whose caption may have been drawn after it
                block.caption = lines[captions[0]].text
        self._run_on(blocks)
        self.blocks += [block for block in blocks if block.text]
        self._last = lines[-1] if lines and len(lines) - 1 not in rows else None

    def _without_contents(self, lines: list[Line]) -> list[Line]:
        others = [line for line in lines if not _CONTENTS_ENTRY.search(line.text)]
        is_headed = any(line.text.lower() in ("contents", "table of contents") for line in lines)
        self._in_contents = is_headed or (self._in_contents and 2 * len(others) < len(lines))
        return others if self._in_contents else lines

    def _rows(self, lines: list[Line]) -> dict[int, str]:
        """Where the columns' places do not settle a table, its figures are counted."""
        rows: dict[int, str] = {}
        for is_aligned, group in groupby(range(len(lines)), lambda at: lines[at] in self._aligned):
            places = list(group)
            if is_aligned:
                rows |= {at: self._aligned[lines[at]] for at in places}
            else:
                found = table_rows([lines[at] for at in places])
                rows |= {places[at]: text for at, text in found.items()}
        return rows

    def _run_on(self, blocks: list[Block]) -> None:
        """A sentence that crosses a page is kept whole, on the page where it starts."""
        last, before = self._last, self.blocks[-1] if self.blocks else None
        if not (last and before and blocks) or blocks[0].kind is not Kind.PARAGRAPH:
            return
        text = blocks[0].text
        is_open = before.kind is not Kind.HEADING and not ENDS_SENTENCE.search(last.text)
        is_wrapped = len(before.text) > len(last.text) > 60 or (text[0].islower() and " " in text)
        if is_open and is_wrapped and len(last.text) > 30:
            end = sentences(text, 0, len(text))[0][1]
            before.text = self._mender.join([before.text, text[:end].strip()])
            blocks[0].text = text[end:].strip()

    def _prose(self, lines: list[Line], before_table: bool) -> list[Block]:
        groups: list[list[Line]] = []
        for at, line in enumerate(lines):
            near = lines[max(0, at - 4) : at + 3]
            if groups and _continues(lines[at - 1], line, max(len(each.text) for each in near)):
                groups[-1].append(line)
            else:
                groups.append([line])
        blocks: list[Block] = []
        heads = 0 if before_table else None  # headings between here and the text that they head
        for group in reversed(groups):
            text = tidy(self._mender.join([line.raw.strip() for line in group]))
            if heads is not None and (level := self._level(group, heads)):
                blocks.append(Block(Kind.HEADING, text, level))
                heads += 1
                continue
            bullet = _BULLET.match(text)
            kind = Kind.ITEM if bullet else Kind.PARAGRAPH
            blocks.append(Block(kind, text[bullet.end() :] if bullet else text))
            heads = 0 if bullet or _SENTENCE.search(text) else None
        return [block for block in reversed(blocks) if block.text]

    def _level(self, group: list[Line], headings_below: int) -> int:
        line = group[0]
        if len(group) > 2 or not all(len(each.text) < 100 for each in group):
            return 0
        if CAPTION.match(line.text) or dateline([line.text]) or group[-1].text[-1] in ".,;":
            return 0
        if line.size in self._larger:
            return len(self._larger) - self._larger.index(line.size)
        if len(group) > 1 or not _could_head(line) or line.size < 0.95 * self._body_size:
            return 0
        if line.size:
            return (len(self._larger) + 1) * line.is_bold
        # Without fonts, only a few words with no figure in them can be told from a statement.
        has_figure = re.search(r"[%$]| (?!(?:19|20)\d\d\b)\d", line.text)
        return max(0, 2 - headings_below) if len(line.text.split()) < 9 and not has_figure else 0


def _continues(above: Line, line: Line, width: int) -> bool:
    resized = abs(above.size - line.size) / (line.size or 1)
    if _BULLET.match(line.text) or resized > (0.1 if _could_open(line) else 0.25):
        return False
    has_ended = bool(ENDS_SENTENCE.search(above.text))
    if not _could_open(line) and not has_ended and len(above.text) > 0.4 * width:
        return True
    if line.is_apart or width > _WIDEST_WRAPPED_LINE or above.is_bold > line.is_bold:
        return False
    if has_ended and _NUMBERED.match(line.text):
        return False
    room_used = len(above.text) + len(line.text.split()[0])
    return room_used > max(30, (0.92 if has_ended else 0.75) * width)


def _is_one_table(lines: list[Line], rows: int, captions: list[int]) -> bool:
    """A table with its notes, under a caption that tops the page."""
    if len(captions) != 1 or 3 * rows <= len(lines):
        return False
    caption = lines[captions[0]]
    others = sum(line.depth < caption.depth or line.size > caption.size for line in lines)
    return not caption.size or others < 2


def _is_charts(lines: list[Line], rows: dict[int, str]) -> bool:
    marks = len(lines) - len(_without_axes(lines))
    return marks > 15 and marks > 3 * sum(len(line.text) > 60 for line in lines) + len(rows) / 2


def _without_axes(lines: list[Line]) -> list[Line]:
    """A chart's scale comes out as a number to a line."""
    runs = groupby(lines, key=lambda line: bool(_AXIS_MARK.fullmatch(line.text)))
    kept = ((is_numeric, list(run)) for is_numeric, run in runs)
    return [line for is_numeric, run in kept if not is_numeric or len(run) < 4 for line in run]
