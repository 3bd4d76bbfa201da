"""The few sentences that the entailment model is shown."""

import re
from collections import defaultdict

import numpy as np

from claimground.documents.figures.reading import stated_periods
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.judge import is_context
from claimground.documents.judges.sightings import Standing
from claimground.documents.judges.terms import terms
from claimground.documents.statements.cues import as_its_author, leans_back

_BOUND = re.compile(r"\b(?:(?:more|less) than|at least) $")
_MOST_WORDS = 110
_MOST_EXCERPTS = 5


def pick(dossier: Dossier, standings: list[Standing], first: Excerpt) -> list[Excerpt]:
    """`first`, then whatever in its document adds most of the claim's words."""
    same = [each for each in dossier.excerpts if _source(each) == _source(first)]
    holds: dict[Excerpt, set[int]] = defaultdict(set)
    for at, standing in enumerate(standings):
        for holder in standing.holders if standing.is_held else ():
            holds[holder.excerpt].add(at)
    picked, covered, held = [first], dossier.cover[first], holds[first]
    if first.before in dossier.cover and leans_back(first.text):
        picked.append(first.before)

    def gain(each: Excerpt) -> float:
        is_next = each.before in picked or any(other.before is each for other in picked)
        added = dossier.share(np.maximum(dossier.cover[each] - covered, 0))
        figures = 0.2 * len(holds[each] - held)
        return added + figures + 0.3 * dossier.relevance.get(each, 0) + 0.04 * is_next

    same = [each for each in same if not each.row or holds[each]]
    while len(picked) < _MOST_EXCERPTS:
        room = _MOST_WORDS - sum(len(each.text.split()) for each in picked)
        fitting = [each for each in same if each not in picked and len(each.text.split()) <= room]
        best = max(fitting, key=gain, default=None)
        if best is None or gain(best) < 0.14:
            break
        picked.append(best)
        covered, held = np.maximum(covered, dossier.cover[best]), held | holds[best]
    return picked


def openings(dossier: Dossier, standings: list[Standing]) -> list[Excerpt]:
    """The best excerpt of each document that comes close to the best of all, best first."""
    fits = dict(dossier.relevance)
    for standing in standings:
        if standing.is_held:
            fits[standing.holders[0].excerpt] += 0.2 / len(standings)
    by_passage = defaultdict(list)
    for each in dossier.excerpts:
        by_passage[each.passage].append(each)
    shares = {key: dossier.share(dossier.surroundings(*each)) for key, each in by_passage.items()}
    fits = {each: fit + 0.4 * shares[each.passage] for each, fit in fits.items()}
    best: dict[str, Excerpt] = {}
    for each in sorted(fits, key=lambda each: -fits[each]):
        if fits[each] >= max(fits.values()) - 0.1:
            best.setdefault(_source(each), each)
    return list(best.values())


def premise(dossier: Dossier, picked: list[Excerpt]) -> str:
    """Led by the document's title, if that has some of the claim's words."""
    title = picked[0].passage.title.rstrip(".")
    is_telling = dossier.share(dossier.matches(term.stem for term in terms(title))) >= 0.2
    sentences = [_worded(dossier, each) for each in dossier.excerpts if each in picked]
    return " ".join([f"{title}."] * is_telling + sentences)


def hypothesis(dossier: Dossier, picked: list[Excerpt]) -> str:
    """The claim with each figure as the evidence writes it: the model cannot convert or round."""
    claim = dossier.claim
    for figure in reversed(dossier.figures):
        written = [
            each.written(other)
            for each in picked
            for other in each.figures
            if not each.row and not (figure.bound and other.bound) and figure.restates(other)
            if figure.measure.what == other.measure.what
            if all(ours.number != other.number for ours in dossier.figures)
        ]
        if written:
            before, is_plain = _BOUND.subn("", claim[: figure.span[0]])
            if is_plain or not figure.bound:
                claim = before + written[0] + claim[figure.span[1] :]
    return as_its_author(claim) if picked[0].passage.date else claim


def _source(excerpt: Excerpt) -> str:
    """A draft's contexts are read together, and beside a dated report that they may come from."""
    passage = excerpt.passage
    return "" if passage.date or is_context(passage) else passage.document


def _worded(dossier: Dossier, excerpt: Excerpt) -> str:
    if excerpt.row:
        cells = [
            excerpt.written(cell)
            for cell in excerpt.figures
            if not cell.period or any(map(cell.period.closes, dossier.periods))
        ]
        return f"{excerpt.gist}: {', '.join(cells[-6:])}."
    text = excerpt.text
    for (start, end), period in reversed(stated_periods(text, excerpt.passage.date)):
        if period.year and text[start:end].endswith(" year"):
            text = f"{text[:start]}in {period.year}{text[end:]}"
    return text if text.endswith((".", "!", "?", '"')) else f"{text}."
