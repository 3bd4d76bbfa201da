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

    for rank in range(1, min(_FOLLOWED_HITS, len(scores) - 1) + 1) if graph else ():
        start = min(scores, key=order)
        score = taken[start] = scores.pop(start)
        needed = least / (score or 1)
        for hop in _fitted(seeds, start, list(_hops(index, seeds, start, needed)), needed):
            if hop.place not in taken and score * hop.share > scores.get(hop.place, least):
                scores[hop.place], came_by[hop.place] = score * hop.share, (hop, rank)
    taken |= {place: scores[place] for place in sorted(scores, key=order)[: k - len(taken)]}
    return _hits(index, seeds, taken, came_by)


def _hits(
    index: Index, seeds: Seeds, scores: dict[int, float], came_by: dict[int, tuple[_Hop, int]]
) -> list[Hit]:
    places = np.array(list(scores))
    numbers = index.numbers[places].tolist()
    passages, similarities = index.store.passages(numbers), seeds.similarities(places)
    reasons, hits = seeds.matches.reasons(places), []
    for at, (place, score) in enumerate(scores.items()):
        by_hop = [_reason(index, *came_by[place])] if place in came_by else []
        why = (*by_hop, *reasons[at], f"similarity {similarities[at]:.2f}")
        hits.append(Hit(passages[numbers[at]], round(score, 4), why))
    return hits


def _hops(index: Index, seeds: Seeds, start: int, needed: float) -> Iterator[_Hop]:
    """Those that might pass on the `needed` share, were their passages to fit as well as can be."""
    number, matches = int(index.numbers[start]), seeds.matches
    text = index.store.passages([number])[number].text
    cues = {_stem(word) for word in matches.plain_words}
    for here in index.store.mentions_in([number]):
        links = {link.passage: link for link in index.store.links_of(here.entity)}
        (places, certainties), is_subject = index.mentions_of(here.entity)
        is_followed = is_subject | (len(places) <= _MOST_MENTIONS)
        if links:
            is_followed |= np.isin(index.numbers[places], list(links))
        rarity = _TO_SUBJECT * len(places) ** -0.1, _TO_MENTION * len(places) ** -0.15
        places, is_subject = places[is_followed], is_subject[is_followed]
        strength = here.certainty * (_NAMED_IN_QUERY if here.entity in matches.entities else 1)
        shares = strength * certainties[is_followed] * np.where(is_subject, *rarity)
        most = shares * _CUED * (1 + _NEW_WORDS * matches.scores[places] + _MEANING)
        hopeful = np.flatnonzero((most > needed) & seeds.allowed[places] & (places != start))
        if not len(hopeful):
            continue
        lead_in = keywords(text[max(0, here.start - 60) : here.start])[-3:]
        is_cued = any(_stem(word) in cues for word in lead_in)
        for at in hopeful.tolist():
            link = links.get(int(index.numbers[places[at]])) or links.get(number)
            share = float(shares[at]) * (_CUED if is_cued or link else 1)
            yield _Hop(int(places[at]), share, here.entity, bool(is_subject[at]), link)


def _fitted(seeds: Seeds, start: int, hops: list[_Hop], needed: float) -> Iterator[_Hop]:
    """Each hop weighed by what its passage adds. A vector is read only if it could matter."""
    if not hops:
        return
    places, shares = np.array([hop.place for hop in hops]), np.array([hop.share for hop in hops])
    fits = 1 + _NEW_WORDS * seeds.matches.gain_over(start, places)
    hopeful = np.flatnonzero(shares * (fits + _MEANING) > needed)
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
