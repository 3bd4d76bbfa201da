"""What the entailment model and the plain checks each make of a statement."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from claimground.documents.judges import premises
from claimground.documents.judges.directions import is_filler, is_negated, opposes
from claimground.documents.judges.dossier import SAME_WORD, Dossier
from claimground.documents.judges.entailment import Entailment, Odds
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.sightings import Standing
from claimground.documents.judges.terms import Term, terms

_SETTLED = 1.0  # log odds of entailment past which nothing more is read
_MOST_DOCUMENTS = 2
_SHORT_EVIDENCE = 300  # terms


@dataclass(frozen=True, slots=True)
class Reading:
    picked: list[Excerpt]
    """The one that bears most on the claim first."""
    odds: Odds


def read(dossier: Dossier, standings: list[Standing], model: Entailment) -> Reading:
    """The first reading to bear the claim out, or else the best document's."""
    readings = []
    for picked in _selections(dossier, standings):
        odds = model.odds(premises.premise(dossier, picked), premises.hypothesis(dossier, picked))
        readings.append(Reading(picked, odds))
        if odds.entails > _SETTLED:
            return readings[-1]
    return readings[0]


def _selections(dossier: Dossier, standings: list[Standing]) -> Iterator[list[Excerpt]]:
    for at, first in enumerate(premises.openings(dossier, standings)[:_MOST_DOCUMENTS]):
        picked = premises.pick(dossier, standings, first)
        yield picked
        # A like sentence with another figure or step makes the model see a contradiction.
        if at == 0 and len(picked) > 1 and dossier.share(dossier.cover[first]) >= 0.6:
            yield [first]


def signals(dossier: Dossier, standings: list[Standing], reading: Reading) -> dict[str, float]:
    anywhere = dossier.surroundings(*dossier.excerpts)
    shown = dossier.surroundings(*reading.picked)
    first = reading.picked[0]
    numbers = np.array([term.is_number for term in dossier.terms], dtype=bool)
    pairs = set(pairwise(term.stem for term in terms(dossier.claim)))
    theirs = {pair for each in dossier.excerpts for pair in pairwise(t.stem for t in each.terms)}
    size = sum(len(each.terms) for each in dossier.excerpts)
    unheld = [each for each in standings if not each.is_held]
    is_doubted = reading.odds.entails < -2.5 or reading.odds.contradicts > 0
    rivalled = [each.excerpt for one in unheld for each in one.rivals]
    sources = [first, *(each.holders[0].excerpt for each in unheld if each.holders)]
    return {
        "bias": 1.0,
        "entails": reading.odds.entails / 4,
        "contradicts": max(reading.odds.contradicts, -2) / 4,
        "clashes": max(reading.odds.contradicts, 0) * dossier.share(dossier.cover[first]) ** 2 / 2,
        "closeness": 3 * max(dossier.closeness[e] for e in dossier.relevance),
        "share_anywhere": 3 * dossier.share(anywhere),
        "share_shown": 3 * dossier.share(shown),
        "share_first": 3 * dossier.share(dossier.cover[first]),
        "pairs": 2 * len(pairs & theirs) / max(len(pairs), 1),
        "new_anywhere": math.log1p((1 - anywhere) @ dossier.weights),
        "new_shown": math.log1p((1 - shown) @ dossier.weights),
        "names_absent": min(len(dossier.missing_names(anywhere)), 2),
        "names_elsewhere": min(len(dossier.missing_names(shown)), 3) / 2,
        "dates_absent": float((anywhere[numbers] < 1).any()),
        "dates_elsewhere": float((shown[numbers] < 1).any()),
        "figures_held": float(bool(standings) and not unheld),
        "digits_held": min(sum(each.figure.precision for each in standings if each.is_held), 6) / 3,
        "swaps": float(is_doubted and swaps_a_word(dossier, standings)),
        "figure_absent": float(bool(unheld)),
        "figure_rivalled": float(any(each in rivalled for each in sources)),
        "opposes": float(opposes(dossier.claim, first.text)),
        "negates": float(is_negated(dossier.claim) != is_negated(first.text)),
        "length": math.log1p(len(dossier.terms)),
        "dated": float(bool(dossier.periods)),
        # The longer the evidence, the more of a claim's support may lie in what was not shown.
        "unshown": min(math.log(max(size / _SHORT_EVIDENCE, 1)), 1.2),
    }


def swaps_a_word(dossier: Dossier, standings: list[Standing]) -> bool:
    """It copies a sentence with its figure, and puts a word or two in the place of others."""
    holders = {each.holders[0].excerpt for each in standings if each.is_held}
    if len(holders) != 1 or (holder := holders.pop()).row:
        return False
    matches = dossier.surroundings(holder, near=False)
    new = [
        term
        for term, match, weight in zip(dossier.terms, matches, dossier.subject, strict=True)
        if weight and match < SAME_WORD and not term.is_number
    ]
    is_one_phrase = len(new) == 1 or new in map(list, pairwise(dossier.terms))
    old = [each for each in holder.terms if dossier.says(each) < SAME_WORD]
    beside = _neighbours(terms(dossier.claim), new)
    replaced = _neighbours(holder.terms, [each for each in old if not each.is_number])
    return is_one_phrase and bool(beside & replaced)


def _neighbours(sentence: Sequence[Term], words: list[Term]) -> set[tuple[str, int]]:
    """The stems just before and after these words, and on which side they stand."""
    stems = {each.stem for each in words}
    pairs = pairwise(each.stem for each in sentence if not is_filler(each.word))
    return {(pair[1 - at], at) for pair in pairs for at in (0, 1) if pair[at] in stems}
