"""How well each passage matches a query's words, and the entities that it names."""

import re
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from claimground.documents.retrieval.arrays import Mask, Places, Scores, Sparse
from claimground.documents.retrieval.index import Index, Mentions
from claimground.documents.retrieval.words import Word, content_words, words
from claimground.documents.store.records import GUESS

_MOST_WORDS = 200
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)\d[\d_]+")
_FIGURE_WEIGHT = 1.5
_PAIRS = 0.2
"""Two words side by side, as in the query, count again by this much."""


class _Named(NamedTuple):
    entity: int
    written: str
    certainty: float
    mentions: Mentions


class Matches:
    def __init__(self, index: Index, query: str, allowed: Mask, graph: bool) -> None:
        self._index = index
        found = words(query)[:_MOST_WORDS]
        content = content_words(query)[:_MOST_WORDS] or found
        self._terms = {word.key: word.text for word in content}
        self.figures = set(filter(_FIGURE.fullmatch, self._terms))
        # A term's scores as it is written, and then those that its aliases add.
        self._by_term = {term: [self._as_written(term)] for term in self._terms}
        self._named: list[_Named] = []
        self.about = np.zeros(len(allowed), np.float32)
        """How surely the query names the title of the document that a passage opens."""
        self.plain_words = set(self._terms)
        """The query's words that are no part of a proper name."""
        for name, entity, certainty in index.entities_in(found) if graph else ():
            self._credit(name, entity, certainty)
        self.entities = {each.entity for each in self._named}
        sums = self._sums(content) * allowed
        self._best = float(sums.max()) or 1
        self.scores: Scores = sums / self._best
        """BM25, scaled so that the best passage has 1."""

    def _as_written(self, term: str) -> Sparse:
        places, scores = self._index.keyword_scores(term)
        return Sparse(places, scores * _FIGURE_WEIGHT if term in self.figures else scores)

    def _sums(self, content: list[Word]) -> Scores:
        sums = np.zeros_like(self.about)
        for parts in self._by_term.values():
            for places, scores in parts:
                np.add.at(sums, places, scores)
        for pair in dict.fromkeys(pairwise(word.key for word in content)):
            places, scores = self._index.keyword_scores(*pair)
            np.add.at(sums, places, _PAIRS * scores)
        return sums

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
        self.about[subjects] = np.maximum(self.about[subjects], sureness)
        written = " ".join(word.text for word in name)
        self._named.append(_Named(entity, written, certainty, mentions))

    def gain_over(self, start: int, places: Places) -> Scores:
        """How much of the query each of these passages matches that the one at `start` does not.

        It is never more than a passage's own score.
        """
        both = np.append(places, start)
        scores = np.array([self._term_scores(term, both) for term in self._terms])
        gain: Scores = np.maximum(0, scores[:, :-1] - scores[:, -1:]).sum(axis=0)
        return gain / self._best

    def reasons(self, places: Places) -> list[list[str]]:
        reasons: list[list[str]] = [[] for _ in places]
        for named in self._named:
            certainties, is_subject = named.mentions
            for at, certainty in enumerate(certainties.at(places).tolist()):
                if certainty:
                    is_about = is_subject[certainties.places.searchsorted(places[at])]
                    reasons[at].append(self._naming(named, is_about, certainty))
        has_terms = np.array([parts[0].at(places) > 0 for parts in self._by_term.values()]).T
        for own, flags in zip(reasons, has_terms.tolist(), strict=True):
            if matched := list(compress(self._terms.values(), flags)):
                own.append(f"words: {', '.join(matched)}")
        return [list(dict.fromkeys(own)) for own in reasons]

    def _naming(self, named: _Named, is_about: bool, certainty: float) -> str:
        verb, name = "is about" if is_about else "names", self._index.store.entity(named.entity)
        is_alias = named.written.isupper() and named.written.replace(".", "") not in name
        doubt = "perhaps " * (named.certainty * certainty <= GUESS)
        return f"{verb} {name} ({doubt}{named.written})" if is_alias else f"{doubt}{verb} {name}"
