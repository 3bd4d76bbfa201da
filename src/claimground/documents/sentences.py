"""Sentences of drafts and of passages, which are full of initials and abbreviations."""

import re

from claimground.documents.periods import SHORT_MONTH
from claimground.text.layout import MAX_SENTENCE, split_sentences
from claimground.text.plain import Span

_NO_END = re.compile(
    rf"\b(?:(?<!°)[A-Z]|Mrs?|Ms|Prof|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Rev|Mt|Fig|pp?|v"
    rf"|{SHORT_MONTH})\. *$"
)
_MAY_END = re.compile(r"\b(?:U\.[SK]|Inc|Corp|Co|Ltd|Jr|[ap]\.m)\. *$")
_OPENS = re.compile(r"(?:The|This|That|These|It|Its|In|We|They|He|She|But|However|As|A)\b")


def sentences(text: str, start: int, end: int) -> list[Span]:
    """Their spans, with no space at either edge."""
    spans: list[Span] = []
    for begin, stop in split_sentences(text, start, end):
        if spans and stop - spans[-1][0] <= MAX_SENTENCE:
            tail = text[max(start, begin - 12) : begin]
            if (not _OPENS.match(text, begin)) if _MAY_END.search(tail) else _NO_END.search(tail):
                begin = spans.pop()[0]
        words = text[begin:stop]
        if words.strip():
            spans.append((stop - len(words.lstrip()), begin + len(words.rstrip())))
    return spans
