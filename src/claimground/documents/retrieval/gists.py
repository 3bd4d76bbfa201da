"""What a passage is found by: its context and its text, less what would only distract."""

import re

from claimground.documents.passage import Passage
from claimground.documents.retrieval.words import keywords

_FIGURE_CELL = re.compile(r" \| (?:[^|:\n]*: )?[^|\nA-Za-z]*(?= \||$)", re.MULTILINE)
_CREDIT = re.compile(
    r"\b(?:Data source|Source)s?: (?:(?! Notes?:).){0,250}(?= Notes?:|$)", re.MULTILINE
)
_NOTE = re.compile(r"\([a-z]\) |(?:Data source|Source|Note)s?:")


def _context(passage: Passage) -> str:
    return "\n".join(dict.fromkeys((passage.title, *passage.headings)))


def _lines(passage: Passage) -> list[str]:
    """A page repeats its charts' labels, and credits the same source under each."""
    text = _CREDIT.sub("", passage.text) if passage.page else passage.text
    return list(dict.fromkeys(text.split("\n")))


def gist(passage: Passage) -> str:
    """The text to embed. A table means what its labels say, not its figures."""
    text = "\n".join(_lines(passage))
    return f"{_context(passage)[:300]}\n{_FIGURE_CELL.sub('', text) if passage.is_table else text}"


def is_scraps(passage: Passage) -> bool:
    """Mostly labels and notes, as around a page's charts and tables."""
    lines = passage.text.split("\n")
    prose = [line for line in lines if len(line) > 150 and not _NOTE.match(line)]
    is_loose = passage.page is not None and not passage.is_table and len(lines) > 2
    return is_loose and 2 * sum(map(len, prose)) < len(passage.text)


def search_words(passage: Passage) -> tuple[list[str], list[str]]:
    """The keywords of the context and of the text. A word counts more than once only in prose."""
    found = keywords("\n".join(_lines(passage)))
    is_prose = not (passage.is_table or is_scraps(passage))
    return keywords(_context(passage)), found if is_prose else list(dict.fromkeys(found))
