"""A search: take the best passage, raise those that the graph links it to, and take the next."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from claimground.documents.passage import Hit
from claimground.documents.retrieval.arrays import Mask
from claimground.documents.retrieval.index import Index
from claimground.documents.retrieval.seeds import Seeds
from claimground.documents.retrieval.words import keywords
from claimground.documents.store.records import Link

_FOLLOWED_HITS = 4
_MOST_MENTIONS = 50
"""Passages that share only a commoner name than this have little to do with each other."""

# A hop passes on a share of the score of the hit that it leaves.
_TO_SUBJECT = 0.6
_TO_MENTION = 0.45
_NAMED_IN_QUERY = 0.3
_CUED = 1.3
"""The name follows a word of the query, as in "directed by", or has a stated relation."""
_NEW_WORDS = 0.8
"""A hop is worth more to a passage that has the query's words which the hit lacks."""
_MEANING = 0.2


class _Hop(NamedTuple):
    place: int
    share: float
    entity: int
    is_subject: bool
    link: Link | None


def search(
    index: Index, query: str, k: int, allowed: Mask, *, graph: bool, exact: bool
) -> list[Hit]:
    seeds = Seeds(index, query, k, allowed, graph, exact)
    scores, taken = dict(seeds.best), dict[int, float]()
    came_by: dict[int, tuple[_Hop, int]] = {}
    least = min(scores.values())

    def order(place: int) -> tuple[float, int]:
        return -scores[place], place

    for rank in range(1, graph * min(_FOLLOWED_HITS, len(scores) - 1) + 1):
        start = min(scores, key=order)
        score = taken[start] = scores.pop(start)
        hops = [hop for hop in _hops(index, seeds, start) if allowed[hop.place]]
        for hop in _fitted(seeds, start, hops, least / (score or 1)):
            if hop.place not in taken and score * hop.share > scores.get(hop.place, least):
                scores[hop.place], came_by[hop.place] = score * hop.share, (hop, rank)
    taken |= {place: scores[place] for place in sorted(scores, key=order)[: k - len(taken)]}
    places = np.array(list(taken))
    numbers = index.numbers[places].tolist()
    passages = index.store.passages(numbers)
    hits = []
    for (place, score), number, why in zip(
        taken.items(), numbers, seeds.reasons(places), strict=True
    ):
        by_hop = [_reason(index, *came_by[place])] if place in came_by else []
        hits.append(Hit(passages[number], round(score, 4), (*by_hop, *why)))
    return hits


def _hops(index: Index, seeds: Seeds, start: int) -> Iterator[_Hop]:
    number = int(index.numbers[start])
    text = index.store.passages([number])[number].text
    cues = {_stem(word) for word in seeds.plain_words}
    for here in index.store.mentions_in([number]):
        lead_in = keywords(text[max(0, here.start - 60) : here.start])[-3:]
        is_cued = any(_stem(word) in cues for word in lead_in)
        strength = here.certainty * (_NAMED_IN_QUERY if here.entity in seeds.entities else 1)
        links = {link.passage: link for link in index.store.links_of(here.entity)}
        (places, certainties), is_subject = index.mentions_of(here.entity)
        is_followed = is_subject | (len(places) <= _MOST_MENTIONS)
        if links:
            is_followed |= np.isin(index.numbers[places], list(links))
        shares = _TO_MENTION * len(places) ** -0.15, _TO_SUBJECT * len(places) ** -0.1
        columns = (each[is_followed].tolist() for each in (places, certainties, is_subject))
        for place, certainty, is_about in zip(*columns, strict=True):
            link = links.get(int(index.numbers[place])) or links.get(number) if links else None
            share = shares[is_about] * strength * certainty * (_CUED if is_cued or link else 1)
            yield _Hop(place, share, here.entity, is_about, link)


def _fitted(seeds: Seeds, start: int, hops: list[_Hop], least: float) -> Iterator[_Hop]:
    """Each hop weighed by what its passage adds, unless it could not pass on the `least` share."""
    places = np.array([hop.place for hop in hops], dtype=np.int64)
    shares = np.array([hop.share for hop in hops])
    fits = 1 + _NEW_WORDS * seeds.gain_over(start, places)
    hopeful = np.flatnonzero(shares * (fits + _MEANING) > least)
    shares = shares[hopeful] * (fits[hopeful] + _MEANING * seeds.meaning(places[hopeful]))
    for at, share in zip(hopeful.tolist(), shares.tolist(), strict=True):
        yield hops[at]._replace(share=min(1, share))


def _stem(word: str) -> str:
    """Rough enough to take "director" for "directed", which a true stemmer keeps apart."""
    return word[:5]


def _reason(index: Index, hop: _Hop, rank: int) -> str:
    name = index.store.entity
    verb = "is about" if hop.is_subject else "names"
    reason = f"{verb} {name(hop.entity)}, named in hit {rank}"
    if link := hop.link:
        reason += f" ({name(link.subject)} {link.predicate.replace('_', ' ')} {name(link.object)})"
    return reason
