"""How well each passage answers a query by itself: by keyword, by meaning, and by name."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from claimground.documents.retrieval.arrays import Mask, Places, Scores, Sparse, highest
from claimground.documents.retrieval.index import Index, Mentions
from claimground.documents.retrieval.words import Word, content_words, words
from claimground.documents.store.records import GUESS

_MOST_WORDS = 200
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\d[\d_]+")

_MEANING = 0.6
"""The vectors' share of the score. The rest is BM25's."""
_MEANING_WITH_FIGURES = 0.35
"""Vectors are blind to figures."""
_FIGURE_WEIGHT = 1.5
_PAIRS = 0.2
"""Two words side by side, as in the query, count again by this much."""
_SCRAPS = 0.8
_ABOUT = 0.95
"""Added where a document's title is a rare name in the query."""
_SHORTLIST = 200
"""In a large corpus, how many vectors are read, and `_FOR_EACH_HIT` more."""
_FOR_EACH_HIT = 8


class _Named(NamedTuple):
    entity: int
    written: str
    certainty: float
    mentions: Mentions


class Seeds:
    def __init__(
        self, index: Index, query: str, k: int, allowed: Mask, graph: bool, exact: bool
    ) -> None:
        self._index, self._allowed = index, allowed
        found = words(query)[:_MOST_WORDS]
        content = content_words(query)[:_MOST_WORDS] or found
        self._terms = {word.key: word.text for word in content}
        self._figures = set(filter(_FIGURE.fullmatch, self._terms))
        # A term's scores as it is written, and then those that its aliases add.
        self._by_term = {term: [self._keyword_scores(term)] for term in self._terms}
        self._about = np.zeros(len(allowed), np.float32)
        self._named: list[_Named] = []
        self.plain_words = set(self._terms)
        """The query's words that are no part of a proper name."""
        for name, entity, certainty in index.entities_in(found) if graph else ():
            self._credit(name, entity, certainty)
        self.entities = {each.entity for each in self._named}
        """Those that the query names."""
        self._keyword = self._keyword_sums(content)
        self._best_keyword = float(self._keyword.max()) or 1
        self._vector = index.embed(query)
        self._mean = float(index.vectors.centre @ self._vector)
        if exact or not index.vectors.is_large:
            self._similarity = index.vectors.similarities(self._vector)
            pool = np.flatnonzero(allowed)
        else:
            self._similarity = np.full(len(allowed), np.nan, np.float32)
            pool = self._shortlist(_SHORTLIST + _FOR_EACH_HIT * k)
        self._best_meaning = max(0, float(self._similarities(pool).max()) - self._mean) or 1
        scores = self._fused(pool, self.meaning(pool))
        best = highest(scores, k)
        self.best: dict[int, float] = dict(
            zip(pool[best].tolist(), scores[best].tolist(), strict=True)
        )
        """The `k` best places, with their scores."""

    def _keyword_scores(self, term: str) -> Sparse:
        places, scores = self._index.keyword_scores(term)
        return Sparse(places, scores * _FIGURE_WEIGHT if term in self._figures else scores)

    def _keyword_sums(self, content: list[Word]) -> Scores:
        sums = np.zeros(len(self._allowed), np.float32)
        for parts in self._by_term.values():
            for places, scores in parts:
                sums[places] += scores
        for pair in dict.fromkeys(pairwise(word.key for word in content)):
            places, scores = self._index.keyword_scores(*pair)
            sums[places] += _PAIRS * scores
        return sums * self._allowed

    def _term_scores(self, term: str, places: Places) -> Scores:
        first, *others = (part.at(places) for part in self._by_term[term])
        return sum(others, first)

    def _credit(self, name: list[Word], entity: int, certainty: float) -> None:
        """A passage that has the entity under another name scores as if it had the query's."""
        index, keys = self._index, {word.key for word in name}
        terms = [term for term in self._terms if term in keys]
        mentions = index.mentions_of(entity)
        places, certainties = mentions.certainties
        if not (terms and len(places)):
            return
        rarity = sum(map(index.word_rarity, terms)) / index.rarity(1)
        sureness = certainty * min(1, 1.2 * rarity + 0.3 * (len(name) - 1))
        if any(word.is_capital for word in name):
            self.plain_words -= keys
        else:
            sureness /= 2
        worth = certainty * index.rarity(len(places)) * certainties
        lacking = worth - sum(self._term_scores(term, places) for term in terms)
        self._by_term[terms[0]].append(Sparse(places, np.maximum(0, lacking)))
        subjects = places[mentions.is_subject]
        self._about[subjects] = np.maximum(self._about[subjects], sureness)
        self._named.append(
            _Named(entity, " ".join(each.text for each in name), certainty, mentions)
        )

    def _shortlist(self, count: int) -> Places:
        """The likeliest hits by the vectors' estimates, and the likeliest nearest vectors."""
        if np.count_nonzero(self._allowed) <= count:
            return np.flatnonzero(self._allowed)
        places = slice(None) if self._allowed.all() else np.flatnonzero(self._allowed)
        estimates = self._index.vectors.estimates(self._vector)[places]
        scores = self._fused(places, np.maximum(0, estimates) / max(1, estimates.max()))
        chosen = np.array(
            sorted({*highest(scores, count).tolist(), *highest(estimates, count // 4).tolist()})
        )
        return chosen if isinstance(places, slice) else places[chosen]

    def _similarities(self, places: Places) -> Scores:
        unread = places[np.isnan(self._similarity[places])]
        self._similarity[unread] = self._index.vectors.similarities_at(self._vector, unread)
        return self._similarity[places]

    def _fused(self, places: Places | slice, meaning: Scores) -> Scores:
        share = _MEANING_WITH_FIGURES if self._figures else _MEANING
        fused: Scores = (1 - share) / self._best_keyword * self._keyword[places] + share * meaning
        fused[self._index.is_scraps[places]] *= _SCRAPS
        return fused + _ABOUT * self._about[places]

    def meaning(self, places: Places) -> Scores:
        """From 0 for the corpus's mean similarity to 1 for the best."""
        return ((self._similarities(places) - self._mean) / self._best_meaning).clip(0, 1)

    def gain_over(self, start: int, places: Places) -> Scores:
        """How much of the query each of these passages matches that the one at `start` does not."""
        both = np.append(places, start)
        scores = np.array([self._term_scores(term, both) for term in self._terms])
        gain: Scores = np.maximum(0, scores[:, :-1] - scores[:, -1:]).sum(axis=0)
        return gain / self._best_keyword

    def reasons(self, places: Places) -> list[list[str]]:
        reasons: list[list[str]] = [[] for _ in places]
        for named in self._named:
            certainties, is_subject = named.mentions
            for at, certainty in enumerate(certainties.at(places).tolist()):
                if certainty:
                    is_about = is_subject[certainties.places.searchsorted(places[at])]
                    reasons[at].append(self._naming(named, is_about, certainty))
        written = np.array([parts[0].at(places) for parts in self._by_term.values()]).T.tolist()
        for own, scores, similarity in zip(
            reasons, written, self._similarities(places), strict=True
        ):
            matches = zip(self._terms.values(), scores, strict=True)
            if matched := [text for text, score in matches if score > 0]:
                own.append(f"words: {', '.join(matched)}")
            own[:] = [*dict.fromkeys(own), f"similarity {similarity:.2f}"]
        return reasons

    def _naming(self, named: _Named, is_about: bool, certainty: float) -> str:
        verb, name = "is about" if is_about else "names", self._index.store.entity(named.entity)
        is_alias = named.written.isupper() and named.written.replace(".", "") not in name
        doubt = "perhaps " * (named.certainty * certainty <= GUESS)
        return f"{verb} {name} ({doubt}{named.written})" if is_alias else f"{doubt}{verb} {name}"
