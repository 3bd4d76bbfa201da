"""A corpus opened for searching."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from claimground.documents.retrieval import keywords, names
from claimground.documents.retrieval.arrays import Mask, Places, Scores, Sparse, load, save
from claimground.documents.retrieval.embedder import embedder
from claimground.documents.retrieval.lexicon import likely
from claimground.documents.retrieval.vectors import Vectors, put_signs
from claimground.documents.retrieval.words import Word
from claimground.documents.store.reader import Reader
from claimground.documents.store.records import Alias
from claimground.documents.store.selection import select
from claimground.documents.store.writer import Writer

_PASSAGE = [("number", "<i4"), ("document", "<i4"), ("length", "<u2"), ("is_scraps", "?")]
_K1, _B = 1.2, 0.75  # BM25's usual constants


class Mentions(NamedTuple):
    """The passages that name one entity."""

    certainties: Sparse
    is_subject: Mask


def put_arrays(writer: Writer) -> None:
    """So that opening a corpus reads three values, however many passages it has."""
    measures = {
        number: (min(length, 0xFFFF), scraps) for number, length, scraps in writer.measures()
    }
    rows = [(*pair, *measures[pair[0]]) for pair in writer.passage_documents().items()]
    passages = np.array(rows, dtype=_PASSAGE)
    save(writer, "passages", passages)
    put_signs(writer, passages["number"])


class Index:
    def __init__(self, store: Reader) -> None:
        self.store = store
        passages = load(store, "passages")
        self.numbers, self._documents = passages["number"].astype(np.int64), passages["document"]
        self.is_scraps: Mask = passages["is_scraps"].copy()
        self._places = np.zeros(self.numbers.max(initial=0) + 1, np.int64)
        self._places[self.numbers] = np.arange(len(passages))
        lengths = passages["length"].astype(np.float32)
        self._damping = _K1 * (1 - _B + _B * lengths * len(lengths) / max(1, lengths.sum()))
        self.vectors = Vectors(store, self.numbers)
        self._model = store.setting("embedding_model")
        self.allowed = lru_cache(16)(self._allowed)
        self.mentions_of = lru_cache(4096)(self._mentions_of)
        self.keyword_scores = lru_cache(1024)(self._keyword_scores)

    def _allowed(self, chosen: tuple[str, ...], since: str | None, until: str | None) -> Mask:
        if not chosen and since is None and until is None:
            return np.ones(len(self.numbers), dtype=bool)
        return np.isin(self._documents, list(select(self.store, chosen, since, until)))

    def _placed(self, numbers: Places) -> tuple[Places, Places]:
        """Their places, sorted, and the order that sorts them."""
        places = self._places[numbers]
        order = places.argsort(kind="stable")
        return places[order], order

    def _keyword_scores(self, *keys: str) -> Sparse:
        """BM25 of one keyword, or of several side by side."""
        numbers, counts = keywords.counts(keywords.occurrences(self.store, keys))
        places, order = self._placed(numbers)
        often = counts[order].astype(np.float32)
        scores = self.rarity(len(places)) * (_K1 + 1) * often / (often + self._damping[places])
        return Sparse(places, scores)

    def _mentions_of(self, entity: int) -> Mentions:
        rows = np.array(self.store.mentions_of(entity), dtype="i8,f4,?")
        places, order = self._placed(rows["f0"])
        return Mentions(Sparse(places, rows["f1"][order]), rows["f2"][order])

    def rarity(self, passages: int) -> float:
        """The inverse document frequency of what so many passages hold."""
        return math.log((len(self.numbers) + 1) / (passages + 0.5))

    def word_rarity(self, word: str) -> float:
        return self.rarity(len(self.keyword_scores(word).places))

    def embed(self, text: str) -> Scores:
        return embedder(self._model)(text)

    def entities_in(self, found: list[Word]) -> list[tuple[list[Word], int, float]]:
        """Each entity that the words name: the words, the entity, and how surely."""
        aliases: dict[str, list[Alias]] = defaultdict(list)
        for alias in self.store.aliases(names.phrases(found)):
            aliases[alias.key].append(alias)
        return [
            (found[first:stop], entity, certainty)
            for key, first, stop in names.spot(found, aliases, names.openings(aliases))
            for entity, certainty in likely(aliases[key])
        ]
