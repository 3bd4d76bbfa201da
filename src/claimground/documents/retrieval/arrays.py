"""Arrays with an item for each passage. A passage's index in them is its place."""

import io
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimground.documents.store.reader import Reader
from claimground.documents.store.writer import Writer

Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Places = NDArray[np.int64]


class Sparse(NamedTuple):
    """Scores of a few passages, in the order of their places. The others score nothing."""

    places: Places
    scores: Scores

    def at(self, places: Places) -> Scores:
        if not len(self.places):
            return np.zeros(len(places), np.float32)
        nearest = self.places[:-1].searchsorted(places)
        return np.where(self.places[nearest] == places, self.scores[nearest], 0)


def highest(scores: Scores, count: int) -> Places:
    """Where the highest scores are, in no order. A tie goes to the earlier."""
    if count >= len(scores):
        return np.arange(len(scores))
    least = -np.partition(-scores, count - 1)[count - 1]
    above = np.flatnonzero(scores > least)
    return np.concatenate([above, np.flatnonzero(scores == least)[: count - len(above)]])


def save(writer: Writer, name: str, values: NDArray[Any]) -> None:
    content = io.BytesIO()
    np.save(content, values)
    writer.put_array(name, content.getvalue())


def load(store: Reader, name: str) -> NDArray[Any]:
    values: NDArray[Any] = np.load(io.BytesIO(store.array(name)))
    return values
