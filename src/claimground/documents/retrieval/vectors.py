"""The passages' vectors, and a bit for each of their dimensions by which to shortlist them.

The bit says on which side of the corpus's mean the vector lies. Counting the bits that agree
with a query's reads a thirty-second as much as an exact scan, and any filter can be laid over it.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from claimground.documents.retrieval.arrays import Places, Scores, load, save
from claimground.documents.store.reader import Reader
from claimground.documents.store.writer import Writer

MOST_EXACT = 20_000
"""Up to so many passages, every vector is held in memory and compared."""
_BLOCK = 4096


def packed(vector: Scores) -> bytes:
    return vector.astype("<f2").tobytes()


def _read(store: Reader, numbers: Places) -> Scores:
    found = np.frombuffer(b"".join(store.vectors(numbers.tolist())), dtype="<f2")
    return found.astype(np.float32).reshape(len(numbers), -1)


def _blocks(store: Reader, numbers: Places) -> Iterator[Scores]:
    return (_read(store, numbers[at : at + _BLOCK]) for at in range(0, len(numbers), _BLOCK))


def _bits(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """A column of 64-bit words for each row of flags."""
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1).view("<u8").T)


def put_signs(writer: Writer, numbers: Places) -> None:
    centre, signs = np.zeros(0, np.float32), np.zeros(0, np.uint64)
    if len(numbers):
        centre = np.sum([each.sum(axis=0) for each in _blocks(writer, numbers)], 0) / len(numbers)
    if len(numbers) > MOST_EXACT:
        signs = np.hstack([_bits(block > centre) for block in _blocks(writer, numbers)])
    save(writer, "centre", centre)
    save(writer, "signs", signs)


class Vectors:
    def __init__(self, store: Reader, numbers: Places) -> None:
        self._store, self._numbers = store, numbers
        self.centre: Scores = load(store, "centre")
        self._signs = load(store, "signs")
        self.is_large = bool(self._signs.size)

    @cached_property
    def _all(self) -> Scores:
        return np.vstack([*_blocks(self._store, self._numbers)])

    def similarities(self, query: Scores) -> Scores:
        return self._all @ query

    def similarities_at(self, query: Scores, places: Places) -> Scores:
        return _read(self._store, self._numbers[places]) @ query if len(places) else query[:0]

    def estimates(self, query: Scores) -> Scores:
        """Each passage's similarity less the mean's, roughly and in no particular unit."""
        size = np.abs(query)
        # The query's larger dimensions count thrice.
        is_large = size > np.sort(size)[len(size) * 3 // 5]
        signs, large = _bits(np.array([query > 0, is_large])).T
        differing = np.zeros(len(self._numbers), np.int16)
        for words, sign, mask in zip(self._signs, signs, large, strict=True):
            flipped = words ^ sign
            differing += np.bitwise_count(flipped) + 2 * np.bitwise_count(flipped & mask)
        return np.float32(len(query) / 2 + is_large.sum()) - differing
