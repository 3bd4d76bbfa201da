"""PDF, through PDFium: each line with its place and its font."""

import re
import threading
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any

from claimground.documents.models import require
from claimground.documents.readers.blocks import Document, Unreadable, tidy
from claimground.documents.readers.glyphs import Glyphs
from claimground.documents.readers.lines import Cell, Line, cells_of
from claimground.documents.readers.pages import from_pages

# PDFium writes the hyphen that ends a line as one of these, with no line break after it.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+([\x02\ufffe])?")
_WORD = re.compile(r"[^\s\0\x02\ufffe][^\s\x02\ufffe]*")
_NO_TITLE = re.compile(r"^Microsoft \w+ - |\.\w{3,4}$|^untitled|^\(anonymous\)$", re.IGNORECASE)
_MARGIN = 0.09
_ONE_AT_A_TIME = threading.Lock()  # PDFium crashes if two threads call it


def read_pdf(name: str, data: bytes) -> tuple[Document, str]:
    """The document, and the date on which the file was made."""
    pdfium = require("pypdfium2")
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as pdf:
            pages = [_page_lines(pdf, index) for index in range(len(pdf))]
            labels = {index + 1: tidy(pdf.get_page_label(index)) for index in range(len(pdf))}
            title, made = map(pdf.get_metadata_value, ("Title", "CreationDate"))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise Unreadable(
            "it is encrypted; save a copy without the password"
            if is_locked
            else "it is damaged, or not a PDF"
        ) from None
    if not any(pages):
        raise Unreadable("it has no text, so it may be a scan; run OCR on it first")
    document = from_pages(name, pages, is_paged=True)
    document.page_labels = {
        page: label for page, label in labels.items() if label
    } | document.page_labels
    if title.strip() and not _NO_TITLE.search(title):
        document.title = tidy(title)
    return document, re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", made)


def _page_lines(pdf: Any, index: int) -> list[Line]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
        glyphs = Glyphs(characters)
        _, bottom, _, top = page.get_bbox()
        lines = []
        for found in _LINE.finditer(glyphs.text):
            words = list(_WORD.finditer(glyphs.text, *found.span()))
            if words and (line := _line(glyphs, words, "-" * bool(found[1]))).text:
                height = glyphs.box(words[0].start())[1]
                line.in_margin = (
                    not _MARGIN < (height - bottom) / max(1, top - bottom) < 1 - _MARGIN
                )
                lines.append(line)
    steps = [below.depth - above.depth for above, below in pairwise(lines)]
    usual = median([step for step in steps if step > 0] or [0])
    for line, step in zip(lines[1:], steps, strict=True):
        line.is_apart = step > max(1.2 * min(usual, 2.1 * line.size), 1.3 * line.size)
    return lines


def _line(glyphs: Glyphs, words: list[re.Match[str]], hyphen: str) -> Line:
    longest = max(words, key=lambda word: sum(map(str.isalpha, word[0]))).start()
    frame = glyphs.frame(longest)
    placed = [
        Cell(*glyphs.extent(word.start(), word.end() - 1, frame), glyphs.written(word, frame))
        for word in words
    ]
    cells = cells_of(placed, frame.size)
    cells[-1] = cells[-1]._replace(text=cells[-1].text + hyphen)
    return Line(
        "\t".join(cell.text for cell in cells),
        cells[0].left / 10,
        size=round(2 * frame.size) / 2,
        is_bold=glyphs.is_bold(words[0].start()) and glyphs.is_bold(words[-1].start()),
        depth=frame.depth,
        placed=cells,
    )
