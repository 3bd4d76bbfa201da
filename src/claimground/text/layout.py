"""The structure of plain text: what each line, cell or JSON value sits under."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from claimground.text.plain import Span


class Role(Enum):
    PROSE = auto()
    HEADING = auto()
    ITEM = auto()
    CELL = auto()  # of a table, or a JSON value
    LABEL = auto()  # a header of a table, or a JSON key


@dataclass(slots=True, eq=False)
class Block:
    start: int
    end: int
    role: Role
    parent: "Block | None" = None
    """The heading, lead-in, outer bullet or outer key that it sits under."""
    previous: "Block | None" = None
    marker: str = ""
    """The number or letter of a list item."""
    labels: tuple["Block", ...] = ()
    """What names a cell: its column's header and its row's first cell, or its key."""
    row: Sequence["Block"] = ()
    """All cells of its row, or all values of its object."""


_LINE = re.compile(
    r"^(?P<indent> *)(?:> *)*(?:(?P<hashes>#{1,6}) +|(?P<bullet>[-*+·–]) +"
    r"|\(?(?P<marker>\d{1,2}|[A-Ja-j])[.)] +)?(?P<body>\S.*)",
    re.MULTILINE,
)
_SECTION = re.compile(r"\[[a-z][a-z_ -]{3,}\]")
# A few words alone on a line, which were most likely set in bold.
_TITLE = re.compile(r"[^\W\d][^ :=≈]{0,40}+(?: [^ :=≈]{1,30}+){0,5}(?<![.!?,;])")
_RULE = re.compile(r"[-|:=_*+ ]+")
_CSV_HEADER = re.compile(r"(?!.*,\w-)[A-Za-z][\w /()-]{0,40}(?:,[A-Za-z][\w /()-]{0,40})+")
_BAR, _COMMA, _GAP = map(re.compile, (r"\|", ",", "  +"))
_CELL = r"[^\s\"=]++(?: [^\s\"=]++){0,3}+(?<![.:,;])"
_ALIGNED = re.compile(rf"{_CELL}(?: {{2,}}+{_CELL})++")  # columns that only spaces part
_ROW_BELOW = re.compile(rf"\n(?:[-= ]++\n)? *+({_ALIGNED.pattern}) *$", re.MULTILINE)
_JSON_KEY = re.compile(r"""["'][^"'\n]{1,80}["'] ?:""")
_JSON_TOKEN = re.compile(
    r"""(?P<quote>["'])(?P<string>(?:(?!(?P=quote)).)*)(?P=quote)(?P<key> ?:)?"""
    r"""|(?P<mark>[{}\[\]()])|(?P<literal>[^\s,{}\[\]"'](?:\([^()\n]{0,80}\)|[^,{}\[\])\n])*)"""
)
_JSON_LINE = re.compile(r"""[\[\]{}, ]*(?:$|["'][^"'\n]{1,80}["'] ?:)""")
_SENTENCE_END = re.compile(
    r"[.!?。](?<!\b[Nn]o\.(?= +\d))(?<!\b[ei]\.[ge]\.)(?<!\bvs\.)(?<!\bca\.)(?<!approx\.)"
    r"(?<!\b[Mm]ol\.(?= [Ww]t))(?<!\b[Ww]t\.)(?<!\bal\.)(?<!\bSt\.)(?<!\bDr\.)"
    r"[\"')]?(?:\[\d+\])* +(?=[^a-z ])"
)
MAX_SENTENCE = 1500


def split_sentences(text: str, start: int, end: int) -> list[Span]:
    cuts = [start, *(found.end() for found in _SENTENCE_END.finditer(text, start, end)), end]
    if end - start <= MAX_SENTENCE:
        return list(pairwise(cuts))
    # Binding looks across a sentence, so one that never ends is cut to keep the time linear.
    return [
        (at, min(at + MAX_SENTENCE, stop))
        for begin, stop in pairwise(cuts)
        for at in range(begin, stop, MAX_SENTENCE)
    ]


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self._open: list[tuple[float, Block]] = []  # what later lines may sit under, by depth
        self._header: list[Block] = []
        self._separator = _BAR
        self._objects: list[tuple[Block | None, list[Block]]] = []
        self._key: Block | None = None
        self._starts: list[int] = []
        self._lines = _LINE.finditer(text)
        self._reached = 0

    def all_blocks(self) -> list[Block]:
        self.block_at(len(self.text))
        return self.blocks

    def block_at(self, position: int) -> Block | None:
        """Lines are read only as far as needed, and to the end of a JSON object."""
        while (self._reached <= position or self._objects) and (line := next(self._lines, None)):
            self._read(line)
            self._reached = line.end()
        index = bisect_right(self._starts, position) - 1
        return self.blocks[index] if index >= 0 and position < self.blocks[index].end else None

    def _add(self, start: int, end: int, role: Role, parent: Block | None) -> Block:
        block = Block(start, end, role, parent, self.blocks[-1] if self.blocks else None)
        self.blocks.append(block)
        self._starts.append(start)
        return block

    def _under(self, depth: float) -> Block | None:
        while self._open and self._open[-1][0] >= depth:
            self._open.pop()
        return self._open[-1][1] if self._open else None

    def _read(self, line: re.Match[str]) -> None:
        body = line["body"].rstrip()
        start = line.start("body")
        end = start + len(body)
        is_marked = not body[0].isalnum()
        if is_marked and _RULE.fullmatch(body):
            return
        if "|" in body and (body.count("|") > 1 or (" | " in body and not line["bullet"])):
            self._read_row(start, end, _BAR)
            return
        if self._is_csv(body):
            self._read_row(start, end, _COMMA)
            return
        if "  " in body and not (line["bullet"] or line["marker"]) and self._is_aligned(line, body):
            self._read_row(start, end, _GAP)
            return
        self._header = []
        if is_marked and (_JSON_LINE.match(body) or (self._objects and body[0] in "\"'")):
            self._read_json(start, end)
            return
        self._objects = []
        inline = re.search(r"""\[?\{ *(?=["'])""", body) if "{" in body else None
        if inline and _JSON_KEY.match(body, inline.end()):
            self._read_line(line, start, start + inline.start())
            self._read_json(start + inline.start(), end)
        else:
            self._read_line(line, start, end)

    def _is_csv(self, body: str) -> bool:
        if self._header:
            return self._separator is _COMMA and body.count(",") == len(self._header) - 1 > 0
        return "," in body and ", " not in body and bool(_CSV_HEADER.fullmatch(body))

    def _is_aligned(self, line: re.Match[str], body: str) -> bool:
        """One line alone is only badly spaced."""
        if not _ALIGNED.fullmatch(body):
            return False
        if self._header:
            return self._separator is _GAP and len(_GAP.split(body)) == len(self._header)
        below = _ROW_BELOW.match(self.text, line.end())
        return bool(below and len(_GAP.split(below[1])) == len(_GAP.split(body)))

    def _read_line(self, line: re.Match[str], start: int, end: int) -> None:
        """Depths: headings 1-6, titles 7, prose 10, lists from 20, deeper with their indent."""
        text, indent = self.text, len(line["indent"])
        last = self.blocks[-1] if self.blocks else None
        introduced = last is not None and text[last.end - 1] == ":"
        is_under_title = last is not None and last.role is Role.HEADING and last.end + 1 == start
        depth: float
        if line["hashes"]:
            role, depth = Role.HEADING, len(line["hashes"])
        elif line["bullet"] or line["marker"]:
            role, depth = Role.ITEM, 20 + indent + 0.5 * bool(line["bullet"])
        elif text[start] == "[" and _SECTION.fullmatch(text, start, end):
            role, depth, start, end = Role.HEADING, 7, start + 1, end - 1
        elif indent > 1 and self._open:
            role, depth = Role.PROSE, 20 + indent
        elif not (introduced or is_under_title) and _TITLE.fullmatch(text, start, end):
            role, depth = Role.HEADING, 7
        elif introduced and self._open and text[end - 1] != ":":
            role, depth = Role.PROSE, self._open[-1][0] + 0.25
        elif last and last.role is Role.PROSE and last.end + 1 == start and self._open:
            role, depth = Role.PROSE, self._open[-1][0]
        else:
            role, depth = Role.PROSE, 10
        block = self._add(start, end, role, self._under(depth))
        block.marker = line["marker"] or ""
        self._open.append((depth, block))

    def _read_row(self, start: int, end: int, separator: re.Pattern[str]) -> None:
        text = self.text
        start += text[start] == "|"
        end -= text[end - 1] == "|"
        parent = self._under(20)
        role = Role.CELL if self._header else Role.LABEL
        row: list[Block] = []
        gaps = [gap.span() for gap in separator.finditer(text, start, end)]
        for stop, following in (*gaps, (end, end)):
            content = text[start:stop]
            begin = start + len(content) - len(content.lstrip())
            row.append(self._add(begin, begin + len(content.strip()), role, parent))
            start = following
        if not self._header:
            self._header, self._separator = row, separator
        is_numbered = len(row) > 2 and text[row[0].start : row[0].end].rstrip(".").isdigit()
        first = row[is_numbered]
        for cell, header in zip(row, self._header, strict=False):
            cell.row = row
            if role is Role.CELL:
                cell.labels = (header,) if cell in (row[0], first) else (header, first)

    def _read_json(self, start: int, end: int) -> None:
        """Models often leave out braces or use Python's quotes, so no parser is asked."""
        if not self._objects:
            self._objects, self._key = [(self._under(20), [])], None
        for token in _JSON_TOKEN.finditer(self.text, start, end):
            parent, values = self._objects[-1]
            if token["key"]:
                self._key = self._add(*token.span("string"), Role.LABEL, parent)
            elif token["mark"] in ("{", "[", "("):
                self._objects.append((self._key or parent, []))
                if self._key:
                    self._key.row = values
                self._key = None
            elif token["mark"]:
                del self._objects[max(1, len(self._objects) - 1) :]
            else:
                span = token.span("string" if token["quote"] else "literal")
                cell = self._add(*span, Role.CELL, parent)
                cell.labels, cell.row = (self._key,) if self._key else (), values
                values.append(cell)
                self._key = None
