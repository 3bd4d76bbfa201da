"""A document cut into passages, none of which crosses a page, a heading or a table's edge."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

from claimground.documents.passage import Passage
from claimground.documents.readers.blocks import Block, Document, Kind
from claimground.documents.sentences import sentences

PASSAGE_CHARACTERS = 1000
TABLE_CHARACTERS = 300
"""Each row is about something else, so few of them can share a vector."""
_LONGEST_LABEL = 500
"""Of a title, heading or caption, which each of its passages repeats."""


def passages_of(document: Document) -> list[Passage]:
    passages, title = [], document.title[:_LONGEST_LABEL]
    for (headings, page, is_table), run in groupby(_placed(document.blocks), lambda item: item[0]):
        label = document.page_labels.get(page or 0)
        passages += [
            Passage(document.name, text, page, label, headings, title, document.date, is_table)
            for text in _packed([text for _, text in run], is_table)
        ]
    return passages


def _placed(blocks: list[Block]) -> Iterator[tuple[tuple[tuple[str, ...], int | None, bool], str]]:
    path: list[Block] = []
    for block, after in zip(blocks, [*blocks[1:], None], strict=True):
        if block.kind is Kind.HEADING and len(block.text) <= _LONGEST_LABEL:
            path = [heading for heading in path if heading.level < block.level]
            if after and (after.kind is not Kind.HEADING or after.level > block.level):
                path.append(block)
                continue
            # A heading over nothing is kept as text: it may be a statement set large.
        above = [] if block.is_aside else [heading.text for heading in path]
        headings = (*above, *filter(None, [block.caption[:_LONGEST_LABEL]]))
        yield (headings, block.page, block.kind is Kind.ROW), block.text


def _packed(paragraphs: list[str], is_table: bool) -> list[str]:
    pieces = [
        piece
        for text in paragraphs
        for piece in ([text] if is_table and len(text) < 4 * PASSAGE_CHARACTERS else _cut(text))
    ]
    return [
        "\n".join(group)
        for group in _evenly(pieces, TABLE_CHARACTERS if is_table else PASSAGE_CHARACTERS)
    ]


def _cut(paragraph: str) -> list[str]:
    if len(paragraph) <= 1.25 * PASSAGE_CHARACTERS:
        return [paragraph]
    # A sentence that never ends is cut anywhere, so each cut is moved back to a space.
    cuts = [
        paragraph.rfind(" ", max(0, start - 100), start) + 1 or start
        for start, _ in sentences(paragraph, 0, len(paragraph))
    ]
    pieces = [paragraph[start:end] for start, end in pairwise([*cuts, len(paragraph)])]
    return ["".join(group).strip() for group in _evenly(pieces, PASSAGE_CHARACTERS)]


def _evenly(pieces: list[str], size: int) -> list[list[str]]:
    """Groups of about equal length, so that no scrap is left over at the end."""
    total = sum(map(len, pieces))
    share = total / math.ceil(total / size)
    groups: dict[int, list[str]] = {}
    before = 0
    for piece in pieces:
        groups.setdefault(int((before + len(piece) / 2) / share), []).append(piece)
        before += len(piece)
    return list(groups.values())
