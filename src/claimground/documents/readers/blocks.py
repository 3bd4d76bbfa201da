"""What every reader gives: a document as headings, paragraphs and table rows."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto

_UNSEEN = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ud800-\udfff]"
)
_PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    # The Symbol font's signs, as Word and its PDFs code them.
    **{
        0xF000 + code: sign
        for code, sign in zip(b"-m\xa3\xb0\xb1\xb3\xb4\xbb", "−µ≤°±≥×≈", strict=True)
    },
}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
CAPTION = re.compile(
    r"(?:Table|TABLE|Exhibit) [A-Za-z]?\d[\w.-]*(?: [Pp]art \d+)?(?:[.:]| [-–—]| (?=[A-Z]))"
)


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str
    level: int = 0
    """A heading's depth, from 1."""
    page: int | None = None
    caption: str = ""
    """Of the table that it is in or beside."""
    is_aside: bool = False
    """On a page of tables or charts, which belongs to no section."""


@dataclass(slots=True)
class Document:
    name: str
    blocks: list[Block]
    title: str = ""
    date: str | None = None
    page_labels: dict[int, str] = field(default_factory=dict)
    empty_pages: list[int] = field(default_factory=list)


class Unreadable(Exception):
    """Why a file or a row gives no document."""


def tidy(text: str) -> str:
    """One line, without ligatures or characters that do not print."""
    spaced = " ".join(_UNSEEN.sub("", text).translate(_PLAIN).split())
    return unicodedata.normalize("NFC", spaced)


def raised(text: str) -> str:
    """A superscript's digits stay raised, so that a footnote's mark never joins a figure."""
    return text.translate(_RAISED) if re.fullmatch(r"[-−+\d, ]+", text) else text
