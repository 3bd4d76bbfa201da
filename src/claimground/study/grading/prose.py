"""Sentences, names and numbers in an answer."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from claimground.text.markup import reduce_markup
from claimground.text.numbers import Quantity, find_quantities


class Value(NamedTuple):
    start: int
    written: str
    quantity: Quantity | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.written)


def pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


FINAL = pattern(
    r"\bfinal answer\b|\banswer(?: is\b|:)|\bcorrection:|\bactually\b"
    r"|\bcorrect(?:ed)? (?:\w+ ){0,2}(?:value|formula|group|answer)\b"
)
CONCLUSION = pattern(r"\b(?:therefore|thus|hence|so|in conclusion|total)\b")
SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?!\s)|(?<=No)\.)+")


def plain(text: str) -> str:
    return reduce_markup(text).text.strip()


def quantities(text: str) -> list[Quantity]:
    return find_quantities(text, 0, len(text))


def is_number(written: str) -> bool:
    text = plain(written)
    return [(each.start, each.end) for each in quantities(text)] == [(0, len(text))]


def mentions(text: str, names: Sequence[str]) -> list[int]:
    """Where they start."""
    either = "|".join(map(re.escape, filter(None, names)))
    found = pattern(rf"(?<!\w)(?:{either})(?!\w)").finditer(text) if either else ()
    return [each.start() for each in found]


def is_beside(text: str, value: Value, names: Sequence[str]) -> bool:
    sentence = sentence_at(text, value.start)
    return bool(mentions(text[sentence.start : sentence.stop], names))


def sentence_at(text: str, at: int) -> range:
    spans = _sentences(text)
    turn = bisect_right(spans, at, key=lambda span: span.start) - 1
    return spans[turn] if turn >= 0 else range(at, at)


@lru_cache(maxsize=8)
def _sentences(text: str) -> list[range]:
    return [range(*found.span()) for found in SENTENCE.finditer(text)]
