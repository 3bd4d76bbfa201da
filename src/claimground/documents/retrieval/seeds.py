"""The passages that best answer a query by themselves: by keyword, by meaning, and by name."""

import numpy as np

from claimground.documents.retrieval.arrays import Mask, Places, Scores, highest
from claimground.documents.retrieval.index import Index
from claimground.documents.retrieval.matches import Matches

_MEANING = 0.6
"""The vectors' share of the score. The rest is BM25's."""
_MEANING_WITH_FIGURES = 0.35
"""Vectors are blind to figures."""
_SCRAPS = 0.8
_ABOUT = 0.95
"""Added where a document's title is a rare name in the query."""
_SHORTLIST = 200
"""In a large corpus, how many vectors are read, and `_FOR_EACH_HIT` more."""
_FOR_EACH_HIT = 8


class Seeds:
    def __init__(
        self, index: Index, query: str, k: int, allowed: Mask, graph: bool, exact: bool
    ) -> None:
        self._index, self.allowed = index, allowed
        self.matches = Matches(index, query, allowed, graph)
        self._vector = index.embed(query)
        self._mean = float(index.vectors.centre @ self._vector)
        if exact or not index.vectors.is_large:
            self._known = index.vectors.similarities(self._vector)
            pool = np.flatnonzero(allowed)
        else:
            self._known = np.full(len(allowed), np.nan, np.float32)
            pool = self._shortlist(_SHORTLIST + _FOR_EACH_HIT * k)
        self._nearest = max(0, float(self.similarities(pool).max()) - self._mean) or 1
        scores = self._fused(pool, self.meaning(pool))
        self.best = {int(pool[at]): float(scores[at]) for at in highest(scores, k)}
        """The `k` best places, with their scores."""

    def _shortlist(self, count: int) -> Places:
        """The likeliest hits by the vectors' estimates, and the likeliest nearest vectors."""
        places = np.flatnonzero(self.allowed)
        if len(places) <= count:
            return places
        within = slice(None) if len(places) == len(self.allowed) else places  # spares copies
        estimates = self._index.vectors.estimates(self._vector)[within]
        scores = self._fused(within, np.maximum(0, estimates) / max(1, estimates.max()))
        chosen = {*highest(scores, count).tolist(), *highest(estimates, count // 4).tolist()}
        return places[sorted(chosen)]

    def _fused(self, places: Places | slice, meaning: Scores) -> Scores:
        share = _MEANING_WITH_FIGURES if self.matches.figures else _MEANING
        fused: Scores = (1 - share) * self.matches.scores[places] + share * meaning
        fused[self._index.is_scraps[places]] *= _SCRAPS
        return fused + _ABOUT * self.matches.about[places]

    def similarities(self, places: Places) -> Scores:
        unread = places[np.isnan(self._known[places])]
        self._known[unread] = self._index.vectors.similarities_at(self._vector, unread)
        return self._known[places]

    def meaning(self, places: Places) -> Scores:
        """From 0 for the corpus's mean similarity to 1 for the nearest vector."""
        return ((self.similarities(places) - self._mean) / self._nearest).clip(0, 1)
