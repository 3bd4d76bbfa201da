"""When a wrong figure may be replaced. A wrong patch is far worse than none."""

import re
from dataclasses import replace

from claimground.documents.figures.reading import Figure
from claimground.documents.judges.directions import compares, is_filler, opposes
from claimground.documents.judges.dossier import SAME_WORD, Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.sightings import CLOSE, Sighting, Standing
from claimground.documents.judges.terms import terms

_IS_SAID = 0.7  # by the statement, or by the draft around it
_IN_DOUBT = 0.3  # the fit at which a source of the stated figure may be what the writer meant
_CONDITION = re.compile(
    r"\b(?:if|unless|could|might|may|not|no|never|before|after|until|since|excluding|each|peak\w*)\b"
)
_CLAUSE_END = re.compile(r", (?:up|down|which|compared|against)\b|;| because\b")


def swap_for(
    dossier: Dossier, standings: list[Standing], standing: Standing, rival: Sighting
) -> tuple[str, str] | None:
    """The digits to replace and their replacement, in the claim's own unit."""
    ours, theirs = standing.figure, rival.figure
    is_only_fault = all(each.is_held for each in standings if each is not standing)
    is_derived = dossier.statement.is_conclusion or compares(dossier.claim)
    if is_derived or not (ours.digits and is_only_fault and _is_plainly_wrong(ours, rival)):
        return None
    if not _is_same_scope(dossier, rival) or opposes(dossier.claim, rival.excerpt.text):
        return None
    others = [
        each.figure
        for each in standing.rivals
        if each.fit >= rival.fit - CLOSE or _has_every_word(dossier, each.excerpt)
        if each.figure.is_change == theirs.is_change and _is_named(dossier, each.excerpt)
    ]
    is_agreed = all(each.restates(theirs) or theirs.restates(each) for each in others)
    # If a source has the stated figure, it may be the year or the name that is wrong.
    is_known = any(each.fit >= _IN_DOUBT for each in standing.holders)
    if not is_agreed or is_known or any(map(ours.restates, rival.excerpt.figures)):
        return None
    old = dossier.claim[slice(*ours.digits)]
    ratio = theirs.measure.size / ours.measure.size
    ratio *= ours.measure.per_size / theirs.measure.per_size
    if not re.fullmatch(r"1\.0+e.*", f"{ratio:e}"):  # a conversion that would need rounding
        return None
    decimals = max(0, -int(f"{theirs.step * ratio:e}".partition("e")[2]))
    value, written = theirs.number * ratio, len(old.partition(".")[2])
    while (
        ratio != 1 and decimals > written and round(value, decimals - 1) == round(value, decimals)
    ):
        decimals -= 1
    # A bare number may be a value in JSON or CSV, which a comma would break.
    grouping = "," if "," in old or (ours.measure.what and "," in rival.written) else ""
    return old, f"{value:{grouping}.{decimals}f}"


def _is_plainly_wrong(ours: Figure, rival: Sighting) -> bool:
    """It is the same measure in the same period, and no loose rounding of the source's."""
    theirs, date = rival.figure, rival.excerpt.passage.date
    period = theirs.period
    if period and not period.year and ours.period and ours.period.year and date:
        period = period._replace(year=int(date[:4]))
    return (
        not (ours.bound or theirs.bound)
        and ours.measure[:2] == theirs.measure[:2]
        and ours.measure.zero == theirs.measure.zero
        and ours.period == period
        and ours.is_change == theirs.is_change
        and (ours.number < 0) == (theirs.number < 0)
        and not replace(ours, slack=2.5 * ours.slack).admits(theirs.value)
    )


def _is_same_scope(dossier: Dossier, rival: Sighting) -> bool:
    """The source has every word of the claim, and narrows its figure by no word more."""
    excerpt, scope = rival.excerpt, rival.figure.label
    if not excerpt.row:
        start, end = rival.figure.span
        scope = f"{excerpt.text[:start]} {_CLAUSE_END.split(excerpt.text[end:])[0]}"
    words = [each for each in terms(scope) if not (is_filler(each.word) or each.is_number)]
    ours, theirs = (set(_CONDITION.findall(each.lower())) for each in (dossier.claim, scope))
    is_said = all(dossier.says(each) >= _IS_SAID for each in words) and _is_named(dossier, excerpt)
    return is_said and ours == theirs and _has_every_word(dossier, excerpt)


def _is_named(dossier: Dossier, excerpt: Excerpt) -> bool:
    return not excerpt.row or all(dossier.says(each) >= _IS_SAID for each in excerpt.name)


def _has_every_word(dossier: Dossier, excerpt: Excerpt) -> bool:
    matches = dossier.surroundings(excerpt, near=False)
    return bool(dossier.subject.any() and (matches[dossier.subject > 0] > SAME_WORD).all())
