"""Where each keyword occurs. An occurrence is a passage's number and a position, in one integer.

They are kept as one array for each stem, so a search scores even a common word in a single step.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimground.documents.models import require
from claimground.documents.store.reader import Reader
from claimground.documents.store.writer import Writer

Integers = NDArray[np.int64]

_POSITION_BITS = 16
_TEXT_START = 1 << 10
"""Lower positions are those of the title and the headings."""
_CONTEXT_WEIGHT = 2
_MOST_HELD = 10_000_000


class Stems(NamedTuple):
    context: list[str]
    text: list[str]


@cache
def _stemmer() -> Any:
    return require("Stemmer").Stemmer("porter")


def stems(keys: Iterable[str]) -> list[str]:
    """OPEC+ is found by OPEC."""
    return list(_stemmer().stemWords([key.rstrip("+") for key in keys]))


def _stored(store: Reader, stem: str) -> Integers:
    return np.frombuffer(store.occurrences(stem), dtype="<i8")


def occurrences(store: Reader, keys: Sequence[str]) -> Integers:
    """Where these keywords stand side by side."""
    starts = [_stored(store, stem) - at for at, stem in enumerate(stems(keys))]
    found, *others = sorted(starts, key=len)
    for other in others:
        found = found[other.take(other.searchsorted(found), mode="clip") == found]
    return found


def counts(found: Integers) -> tuple[Integers, Integers]:
    """The passages' numbers, and how often it occurs in each."""
    if not len(found):
        return found, found
    numbers, positions = found >> _POSITION_BITS, found & (1 << _POSITION_BITS) - 1
    firsts = np.concatenate([[True], numbers[1:] != numbers[:-1]]).nonzero()[0]
    weights = np.where(positions < _TEXT_START, _CONTEXT_WEIGHT, 1)
    return numbers[firsts], np.add.reduceat(weights, firsts)


class KeywordWriter:
    """Passages must be added in the order of their numbers, which keeps each array sorted."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._new: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._held = 0

    def add(self, number: int, found: Stems) -> None:
        first = number << _POSITION_BITS
        for start, part in (
            (first, found.context[: _TEXT_START - 1]),
            (first + _TEXT_START, found.text[: (1 << _POSITION_BITS) - _TEXT_START - 1]),
        ):
            for occurrence, stem in enumerate(part, start):
                self._new[stem].append(occurrence)
            self._held += len(part)
        if self._held > _MOST_HELD:
            self.flush()

    def flush(self) -> None:
        for stem in sorted(self._new):
            added = np.asarray(self._new[stem], dtype="<i8").tobytes()
            self._writer.put_occurrences(stem, self._writer.occurrences(stem) + added)
        self._new.clear()
        self._held = 0

    def remove(self, numbers: Collection[int], their_stems: Iterable[str]) -> None:
        is_gone = np.zeros(max(numbers, default=0) + 2, dtype=bool)
        is_gone[list(numbers)] = True
        for stem in sorted(their_stems):
            found = _stored(self._writer, stem)
            kept = found[~is_gone.take(found >> _POSITION_BITS, mode="clip")]
            self._writer.put_occurrences(stem, kept.tobytes())
