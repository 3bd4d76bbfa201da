"""DOCX, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from claimground.documents.models import require
from claimground.documents.readers.blocks import Block, Document, Kind, Unreadable, raised, tidy
from claimground.documents.readers.tables.grids import caption_before, grid_blocks, span

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_UNREAD = {"del", "moveFrom", "Fallback", "txbxContent", "pPr"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MOST_GROWTH = 100_000_000
"""Pictures are packed already, so this is about the size of the markup."""


def read_word(name: str, data: bytes) -> tuple[Document, str]:
    """The document, and the date on which the file was made."""
    docx, etree = require("docx"), require("lxml.etree")
    if data.startswith(_COMPOUND_FILE):
        raise Unreadable("it is encrypted or in Word's old format; save it as a plain .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > len(data) + _MOST_GROWTH:
                raise Unreadable("it unpacks to over the limit of 100 MB more than its size")
            notes = [
                etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))
                for part in ("word/footnotes.xml", "word/endnotes.xml")
                if part in archive.namelist()
            ]
        file = docx.Document(io.BytesIO(data))
        styles = {style.style_id: (style.name or "").lower() for style in file.styles}
        body, named, made = (
            file.element.body,
            file.core_properties.title,
            file.core_properties.created,
        )
    except Unreadable:
        raise
    except Exception:  # python-docx raises whatever a damaged part happens to cause
        raise Unreadable("it is damaged, or not a DOCX file") from None
    blocks = _blocks([] if body is None else body, styles)
    if noted := [block for part in notes for block in _blocks(part, styles)]:
        blocks += [Block(Kind.HEADING, "Notes", 1), *noted]
    titles = (block.text for block in blocks if block.kind is Kind.HEADING and not block.level)
    title = next(titles, "") or tidy(named or "")
    return Document(name, blocks, title), str(made or "")


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost elements with these tags, whatever content controls wrap them."""
    for child in element:
        if _tag(child) in tags:
            yield child
        elif _tag(child) not in _UNREAD:
            yield from _within(child, *tags)


def _setting(element: Any, path: str) -> str | None:
    found = element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_W}val", ""))


def _text(paragraph: Any) -> str:
    pieces = []
    for run in _within(paragraph, "r"):
        if all(
            _setting(run, f"rPr/{mark}") in (None, "0", "false") for mark in ("strike", "vanish")
        ):
            text, role = "".join(map(_written, run)), _tag(run.getparent())
            is_raised = role == "sup" or _setting(run, "rPr/vertAlign") == "superscript"
            opens_divisor = role == "den" and run.getparent().find(run.tag) is run
            pieces.append("/" * opens_divisor + (raised(text) if is_raised else text))
    return tidy("".join(pieces))


def _written(part: Any) -> str:
    if _tag(part) == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", code := part.get(f"{_W}char", "")):
        return chr(int(code, 16))
    return part.text or "" if _tag(part) == "t" else _MARKS.get(_tag(part), "")


def _blocks(parent: Any, styles: dict[str, str]) -> list[Block]:
    blocks: list[Block] = []
    for element in _within(parent, "p", "tbl"):
        if _tag(element) == "tbl":
            blocks += grid_blocks(_grid(element), caption_before(blocks))
            continue
        style = styles.get(_setting(element, "pPr/pStyle") or "", "")
        if (text := _text(element)) and not style.startswith("toc "):
            if heading := re.fullmatch(r"title|heading (\d)", style):
                blocks.append(Block(Kind.HEADING, text, int(heading[1] or 0)))
            elif style.startswith("list") or _setting(element, "pPr/numPr") is not None:
                blocks.append(Block(Kind.ITEM, text))
            else:
                blocks.append(Block(Kind.PARAGRAPH, text))
        for box in _within(element, "txbxContent"):
            blocks += _blocks(box, styles)
    return blocks


def _grid(table: Any) -> list[list[str]]:
    grid: list[list[str]] = []
    for row in _within(table, "tr"):
        cells = [""] * span(_setting(row, "trPr/gridBefore"), 0)
        for cell in _within(row, "tc"):
            text = " ".join(filter(None, map(_text, _within(cell, "p"))))
            if _setting(cell, "tcPr/vMerge") in ("", "continue") and grid:
                text = "".join(grid[-1][len(cells) : len(cells) + 1])
            cells += [text] * span(_setting(cell, "tcPr/gridSpan"), 1)
        grid.append(cells)
    return grid
