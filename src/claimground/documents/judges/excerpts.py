"""Passages cut into the sentences and table rows that can be quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from claimground.documents.figures.reading import Figure, figures_in_prose, figures_in_row
from claimground.documents.judges.directions import is_filler
from claimground.documents.judges.terms import Term, acronyms, initials, terms
from claimground.documents.passage import Passage
from claimground.documents.periods import Period, find_periods
from claimground.documents.sentences import sentences
from claimground.text.plain import Span

# A long line that stops in mid-sentence was wrapped, unless it is a row of a table.
_PARAGRAPH = re.compile(r"(?:[^\n|]{50,}(?<![.!?:\d])(?<![.!?:] )\n(?=[^\n|]+(?:\n|$)))*[^\n]+")
_WRAPPED = re.compile(r"(?<=[^\n|.!?:]) ?\r?\n(?=[a-z(])")
_PIECE = re.compile(r"\S.{0,400}(?:(?<=[,;.])(?= )|$)|\S.{0,400}(?= )|\S.{0,400}", re.DOTALL)
_NUMERIC = re.compile(r"(?:^|: )(?:[-–(]?[$€£]?\d[\d,.]*[%)]?|-+)$")
# A row that was copied from a printed page without its headers.
_BARE_ROW = re.compile(
    r"(?P<label>[^|]{1,200}?)(?<!\.)\.{3,}+(?P<cells>(?: ++(?:-?[\d,.]++|-)){3,}+)"
)
_RULE = re.compile(r"[-|: ]+")
_NO_NAME = re.compile(r" *(?:$|(?:percent(?:age)? |% )change)", re.IGNORECASE)
_NOTE = re.compile(r" ?\((?:[a-z]|excl[^()]*)\)|^Table \w+\. ")


@dataclass(eq=False)
class Excerpt:
    passage: Passage
    words: str
    """As they stand in the passage."""
    row: str | None = None
    """A table row with its headers: `Brent | 2024: 80`."""
    before: "Excerpt | None" = None

    @cached_property
    def text(self) -> str:
        """A sentence on one line, or a row's label."""
        if self.row:
            cells = [cell for cell in self.row.split(" | ")[1:] if not _NUMERIC.search(cell)]
            return _NOTE.sub("", ", ".join([self.row.partition(" | ")[0], *cells]))
        return " ".join(self.words.split())

    @cached_property
    def caption(self) -> str:
        return _NOTE.sub("", (self.passage.headings or [self.passage.title])[-1])

    @cached_property
    def gist(self) -> str:
        return f"{self.caption}: {self.text}".replace(" > ", ", ") if self.row else self.text

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        columns = dict.fromkeys(each.label for each in self.figures if self.row)
        return terms(". ".join([self.gist, *filter(None, columns)]))

    @cached_property
    def stems(self) -> frozenset[str]:
        """With the initials of its names, and its years: "next year" is one."""
        years = {str(period.year) for period in self.periods}
        short = {*initials(self.gist), *acronyms(self.gist)}
        return frozenset({term.stem for term in self.terms} | short | years)

    @cached_property
    def name(self) -> tuple[Term, ...]:
        """What sets a row apart from its neighbours: the last of its labels, less the unit."""
        labels = re.split(">|: ", re.sub(r"\([^()]*\)", "", self.text))
        label = next((each for each in reversed(labels) if not _NO_NAME.match(each)), "")
        name = terms(f" {label}") + (Term("other", "other", False),) * ("other" in label.lower())
        return tuple(each for each in name if not is_filler(each.word)) or name

    @cached_property
    def periods(self) -> list[Period]:
        return [period for _, period in find_periods(self.row or self.text, self.passage.date)]

    @cached_property
    def figures(self) -> list[Figure]:
        """Their spans index `row`, or else `text`."""
        if self.row:
            return figures_in_row(self.row, self.caption)
        return figures_in_prose(self.text, self.passage.date)

    def written(self, figure: Figure) -> str:
        """A cell is written with its column: `80 in 2024`."""
        words = (self.row or self.text)[slice(*figure.span)]
        return " in ".join(reversed(words.split(": ")))


@lru_cache(maxsize=2048)
def excerpts_of(passage: Passage) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    header: list[str] = []
    text = _WRAPPED.sub(lambda found: " " * len(found[0]), passage.text)
    flat = text.replace("\n", " ")
    for paragraph in _PARAGRAPH.finditer(text):
        line = paragraph[0].strip()
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if passage.is_table and " | " in line:
            excerpts.append(Excerpt(passage, line, line))
        elif bare := _BARE_ROW.fullmatch(line):
            row = " | ".join([bare["label"].strip(), *bare["cells"].split()])
            excerpts.append(Excerpt(passage, line, row))
        elif not line.startswith("|"):
            header = []
            for start, end in _pieces(flat, *paragraph.span()):
                before = excerpts[-1] if excerpts and not excerpts[-1].row else None
                excerpts.append(Excerpt(passage, passage.text[start:end], before=before))
        elif not header:
            header = cells
        elif not _RULE.fullmatch(line):  # a Markdown table, in a draft's contexts
            named = map(": ".join, zip(header[1:], cells[1:], strict=False))
            excerpts.append(
                Excerpt(passage, line, " | ".join([f"{header[0]} > {cells[0]}", *named]))
            )
    return excerpts


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    for span in sentences(text, start, end):
        yield from (found.span() for found in _PIECE.finditer(text, *span))
