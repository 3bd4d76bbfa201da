"""The sentences, headers and headings that a sentence may lean on."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from claimground.facts.binding import words
from claimground.facts.binding.passage import Sentence
from claimground.text.layout import Block, Role

_LABEL = re.compile(r"([^:=]{1,40})[:=]")
# A number or a database key names nothing, even if its label is "constant" or "material id".
_FIGURE = re.compile(r" *(?:mp-\w+|[-~≈]?[\d.]+(?![\w,-]))")
_ABSTRACT = re.compile(r"[a-z]{3,}(?:ity|ics|istry|ties|ism|ness|ence|ance|iou?r|ety|ology|ure)")
MOST_CELLS = 12
_MOST_SURROUNDINGS = 16
_MOST_SIBLINGS = 24
_MOST_FIELDS = 14  # of a data sheet


class Relation(Enum):
    LABEL = auto()  # a cell's header, its row's first cell, or its key
    BESIDE = auto()  # a cell of its row, or a line of its list, that is labelled as a name
    EARLIER = auto()
    ABOVE = auto()  # a heading, a lead-in or an outer bullet


def surroundings(sentence: Sentence) -> Iterator[tuple[Sentence, Relation]]:
    """Nearest first."""
    return islice(_outwards(sentence), _MOST_SURROUNDINGS)


def _outwards(sentence: Sentence) -> Iterator[tuple[Sentence, Relation]]:
    passage, earlier = sentence.passage, sentence.previous
    is_titled = False
    while earlier:
        is_titled = earlier.is_title
        yield earlier, Relation.ABOVE if is_titled else Relation.EARLIER
        earlier = earlier.previous
    block = sentence.block
    while True:
        for label in block.labels:
            yield from ((found, Relation.LABEL) for found in passage.sentences(label))
        for other in _naming_blocks(block, passage.lowered):
            yield from ((found, Relation.BESIDE) for found in passage.sentences(other)[:1])
        for other in _earlier_paragraphs(block):
            sentences = passage.sentences(other)
            # A title drops whatever the paragraphs before it had drifted to.
            kept = [each for each in sentences[:1] if not each.is_title] if is_titled else sentences
            yield from ((found, Relation.EARLIER) for found in reversed(kept))
        if not block.parent:
            return
        block = block.parent
        for index, found in enumerate(reversed(passage.sentences(block))):
            leads_in = block.role is not Role.PROSE or found.lowered.endswith(":")
            yield found, Relation.ABOVE if leads_in and not index else Relation.EARLIER


@lru_cache(maxsize=4096)
def _is_naming(label: str) -> bool:
    parts = re.findall(r"[a-z]+", label[:60])
    return 0 < len(parts) < 4 and parts[-1] in words.NAME_LABELS and "brand" not in parts


def _naming_blocks(block: Block, lowered: str) -> Iterator[Block]:
    if block.role in (Role.CELL, Role.LABEL):
        for cell in block.row[:MOST_CELLS]:
            is_other = cell is not block and cell not in block.labels
            header = lowered[cell.labels[0].start : cell.labels[0].end] if cell.labels else ""
            if is_other and _is_naming(header) and not _FIGURE.match(lowered, cell.start):
                yield cell
        if len(block.row) == 2:  # a sheet of fields, one a row
            for key in _siblings(block, 2 * _MOST_FIELDS):
                is_key = key.role is Role.CELL and len(key.row) == 2 and key is key.row[0]
                is_key = is_key and key.row is not block.row and bool(key.labels)
                if is_key and _is_naming(lowered[key.start : key.end]):
                    yield key.row[1]
                    break
        return
    for other in _siblings(block, _MOST_FIELDS):
        label = _LABEL.match(lowered, other.start, other.end)
        if label and _is_naming(label[1]) and not _FIGURE.match(lowered, label.end()):
            yield other
            return


def _earlier_paragraphs(block: Block) -> Iterator[Block]:
    if block.role in (Role.PROSE, Role.HEADING):
        yield from (other for other in _siblings(block, _MOST_SIBLINGS) if other.role is Role.PROSE)


def _siblings(block: Block, reach: int) -> Iterator[Block]:
    other = block.previous
    for _ in range(reach):
        if not other or other is block.parent:
            return
        if other.parent is block.parent:
            yield other
        other = other.previous


def is_generic(source: Sentence) -> bool:
    """Whether a heading or a header leaves the talk where it was."""
    parts = {part for word in source.words for part in word.split("_")}
    if (words.SHIFTS - words.GENERIC) & parts:
        return False
    is_lead_in = source.lowered.endswith(":") and len(source.tokens) > 3
    has_property = any(token.facets is not None for token in source.tokens)
    says_nothing = not any(part.isalpha() for part in parts - words.LINKS)
    is_aspect = bool(words.GENERIC & parts) or any(map(_ABSTRACT.fullmatch, parts))
    return is_lead_in or has_property or says_nothing or is_aspect
