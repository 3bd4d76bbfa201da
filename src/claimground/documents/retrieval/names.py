"""Names in a text: those that its capitals suggest, and those that a dictionary knows."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from claimground.documents.retrieval.words import Word, words

MOST_WORDS = 14
_PARTICLES = frozenset("of de del della der den di du da la le van von al el bin ibn y".split())
_COMPANY = frozenset("company co corporation corp inc incorporated ltd limited llc plc".split())
_CALENDAR = frozenset(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday".split()
)
_QUALIFIER = re.compile(r" ?\([^()]*\)$")
_LEAD = re.compile(r"([^(),\n]{5,70}?)(?:,[^()\n]{1,25})? ?(?:\(| (?:is|was) )")


class Spot(NamedTuple):
    key: str
    first: int
    stop: int
    """With `first`, a slice of the text's words."""


def trimmed(name: list[Word]) -> list[Word]:
    """Without the legal form, which writers drop at will."""
    return name[:-1] if len(name) > 2 and name[-1].key in _COMPANY else name


def key_of(name: list[Word]) -> str:
    """An abbreviation keeps its capitals, so that AIDS is not aids."""
    if len(name) == 1 and name[0].is_abbreviation:
        return name[0].key.upper()
    return " ".join(word.key for word in name)


def proper_names(text: str, found: list[Word]) -> Iterator[list[Word]]:
    """Runs of capitalised words. "A B and C" may be one name or two, so it is given both ways."""
    runs: list[list[Word]] = []
    for word in found:
        is_name = word.is_capital and not word.is_stop and word.key not in _CALENDAR
        may_join = runs and (is_name or word.key in _PARTICLES or _continues(runs[-1][-1], word))
        if may_join and _adjoins(text, runs[-1][-1], word):
            runs[-1].append(word)
        elif is_name:
            runs.append([word])
    for run in runs:
        cuts = [-1, *(at for at, word in enumerate(run) if word.key == "and"), len(run)]
        parts = [_capitalised(run[start + 1 : end]) for start, end in pairwise(cuts)]
        yield from (part for part in parts if 0 < len(part) <= MOST_WORDS)
        for left, right in pairwise(parts):
            is_tail = len(right) == 1 or (len(right) == 2 and right[1].key in _COMPANY)
            if left and is_tail and (len(left) > 1 or len(right) > 1):
                yield run[run.index(left[0]) : run.index(right[-1]) + 1]


def _adjoins(text: str, before: Word, word: Word) -> bool:
    gap = text[before.end : word.start]
    return gap in (" ", "-", "'", "’") or (gap == ". " and len(before.text) == 1)


def _continues(before: Word, word: Word) -> bool:
    return (word.key == "and" and before.is_capital) or (word.key, before.key) == ("the", "of")


def _capitalised(run: list[Word]) -> list[Word]:
    capitals = [at for at, word in enumerate(run) if word.is_capital and not word.is_stop]
    return run[capitals[0] : capitals[-1] + 1] if capitals else []


def is_subject(title: str) -> bool:
    """Whether a title names something, unlike a headline."""
    found = words(_QUALIFIER.sub("", title))
    return (
        0 < len(found) <= MOST_WORDS
        and sum(word.text.islower() and not word.is_stop for word in found) < 5
    )


def other_names(title: str, opening: str) -> Iterator[tuple[str, float]]:
    """What else a document's subject may be called, and how surely."""
    bare = _QUALIFIER.sub("", title)
    yield bare, 0.9
    if "," in bare:
        yield bare.partition(",")[0], 0.6
    own, lead = words(bare), _LEAD.match(opening)
    if not own or not own[-1].is_capital:
        return
    full = words(lead[1]) if lead else []
    is_name = all(word.is_capital or word.key in _PARTICLES for word in full)
    if (
        lead
        and is_name
        and len(full) > 1
        and {word.key for word in own} & {word.key for word in full}
    ):
        yield lead[1].strip(), 0.9
    for name in (own, full if is_name else []):
        is_personal = all(word.is_capital and not word.is_stop for word in name)
        if is_personal and 2 < len(name) < 5 and name[-1].key == own[-1].key:
            yield f"{name[0].text} {name[-1].text}", 0.75


def phrases(found: list[Word]) -> set[str]:
    """Every key that `spot` could ask for."""
    keys = [word.key for word in found]
    runs = (accumulate(keys[at : at + MOST_WORDS], "{} {}".format) for at in range(len(keys)))
    return {key_of([word]) for word in found}.union(*runs)


def openings(keys: Iterable[str]) -> set[str]:
    return {key[: gap.start()] for key in keys for gap in re.finditer(" ", key)}


def spot(found: list[Word], keys: Container[str], opens: Container[str]) -> Iterator[Spot]:
    """The longest known name at each word, unless inside another, and every abbreviation."""
    reached = 0
    for first, word in enumerate(found):
        key, stop, alone = word.key, first + 1, key_of([word])
        best = None
        if (alone in keys or key in keys) and not word.is_stop:
            best = Spot(alone if alone in keys else key, first, stop)
        while key in opens and stop < len(found):
            key, stop = f"{key} {found[stop].key}", stop + 1
            if key in keys:
                best = Spot(key, first, stop)
        if best and best.stop > reached:
            reached = best.stop
            yield best
            if best.stop == first + 1:
                continue
        if alone in keys and word.is_abbreviation:
            yield Spot(alone, first, first + 1)
