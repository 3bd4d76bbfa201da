"""Where the evidence holds a claim's figure, and where it holds another in its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from claimground.documents.figures.reading import Figure, stated_periods
from claimground.documents.judges.directions import compares, is_filler
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.terms import Term, stem, terms
from claimground.documents.periods import YEAR

CLOSE = 0.06
"""Two excerpts whose fits differ by less than this bear on a claim equally."""
_OTHER_PERIOD = 0.15
_UNRELATED = 0.2  # tables hold so many numbers that an unrelated row may hold any
_MOST_COLUMNS = 40  # each is compared with every other
_MONEY = ("$", "€", "£")
_OF_A_PART = re.compile(
    r"\b(?:early|late|mid|(?:start|beginning) of|spring|summer|autumn|winter"
    r"|peak\w*|half of|[12]H\d+)\b"
)
_OF_AN_END = re.compile(r"\b(?:end|close|finish|stock|inventor|storage|capacity)", re.IGNORECASE)


class Sighting(NamedTuple):
    excerpt: Excerpt
    figure: Figure
    fit: float

    @property
    def written(self) -> str:
        return self.excerpt.written(self.figure)


@dataclass(frozen=True, slots=True)
class Standing:
    figure: Figure
    holders: list[Sighting]
    """Best first."""
    rivals: list[Sighting]
    """Other values of the same measure for the same period, best first."""
    is_held: bool
    """A source gives the figure, and no excerpt that fits the claim better gives another."""


def standings(dossier: Dossier) -> list[Standing]:
    found = []
    for figure in dossier.figures:
        holders, rivals = (
            sorted(sightings(dossier, figure), key=lambda each: -each.fit)
            for sightings in (_holders, _rivals)
        )
        is_held = (
            holders
            and not _is_of_another_year(figure, holders[0])
            and not any(_beats(dossier, each, holders[0]) for each in rivals)
        )
        found.append(Standing(figure, holders, rivals, bool(is_held)))
    return found


def _is_of_another_year(figure: Figure, holder: Sighting) -> bool:
    """Its sentence dates nothing to the claim's year, unless as a baseline: "up from 2022"."""
    excerpt, ours, theirs = holder.excerpt, figure.period, holder.figure.period
    if excerpt.row or not (ours and ours.year and theirs and theirs.year):
        return False
    stated = stated_periods(excerpt.text, excerpt.passage.date, baselines=False)
    return all(period.year not in (ours.year, None) for _, period in stated)


def is_misplaced(dossier: Dossier, holder: Sighting, rival: Sighting) -> bool:
    """The claim's figure belongs to another period, or to something of another name."""
    theirs, ours = (dossier.surroundings(each.excerpt, near=False) for each in (rival, holder))
    is_mistimed = holder.fit < dossier.relevance[holder.excerpt]
    return is_mistimed or len(dossier.missing_names(theirs)) < len(dossier.missing_names(ours))


def _beats(dossier: Dossier, rival: Sighting, holder: Sighting) -> bool:
    """A sentence may be a paraphrase, so its ordinary words count for less than a label's."""
    lead = rival.fit - holder.fit
    if lead <= 0 or is_misplaced(dossier, holder, rival):
        return lead > 0
    if not holder.figure.is_near(rival.figure) and lead < 0.4:
        return False
    theirs, ours = (
        dossier.subject_share(dossier.surroundings(each.excerpt, near=False))
        for each in (rival, holder)
    )
    dates = {rival.excerpt.passage.date, holder.excerpt.passage.date} - {None}
    if not holder.excerpt.row or len(dates) > 1:
        return lead > 0.2 and theirs > ours
    naming = dossier.is_named(rival.excerpt) - dossier.is_named(holder.excerpt)
    is_closer = theirs > ours + 0.12 and (naming > -0.2 or not rival.excerpt.row)
    is_better_named = lead > CLOSE and naming > 0.4 and not compares(dossier.claim)
    return (lead > CLOSE / 2 and is_closer) or is_better_named or lead > 0.3


def _is_anothers(dossier: Dossier, excerpt: Excerpt, figure: Figure) -> bool:
    """The claim names the column or clause of a figure beside it, and not its own."""
    own = _label(figure)
    for other in excerpt.figures if own and len(excerpt.figures) <= _MOST_COLUMNS else ():
        if other.measure == figure.measure and not any(e.restates(other) for e in dossier.figures):
            theirs = _label(other)
            said = [dossier.says(theirs[each]) for each in theirs.keys() - own.keys()]
            unsaid = [dossier.says(own[each]) for each in own.keys() - theirs.keys()]
            if said and unsaid and min(said) >= 0.5 and max(said) > 0.7 >= max(unsaid):
                return True
    return False


def label_said(dossier: Dossier, figure: Figure) -> float:
    """The part of a figure's own clause or column that the claim says."""
    return fmean([*map(dossier.says, _label(figure).values())] or [1])


def _label(figure: Figure) -> dict[str, Term]:
    words = terms(re.sub(YEAR, "", figure.label))
    return {each.stem: each for each in words if not is_filler(each.word)}


def _is_its_column(dossier: Dossier, figure: Figure, cell: Figure) -> bool:
    if not figure.period or not cell.period:
        return True
    is_stock = figure.period.closes(cell.period) and _OF_AN_END.search(dossier.claim)
    is_within = figure.period.overlaps(cell.period) and _OF_A_PART.search(dossier.claim)
    return figure.period.agrees(cell.period) or bool(is_stock or is_within)


def _is_of_its_time(figure: Figure, other: Figure, excerpt: Excerpt) -> bool:
    """A report of 2022 that says "in March" does not mean March 2025."""
    year, date = figure.period and figure.period.year, excerpt.passage.date
    if not year or not date or (other.period and other.period.year):
        return True
    return abs(year - int(date[:4])) <= 1


def _holders(dossier: Dossier, figure: Figure) -> Iterator[Sighting]:
    best = max(dossier.relevance.values())
    for excerpt, fit in dossier.relevance.items():
        if excerpt.row and fit < max(_UNRELATED, best - 0.25 - dossier.is_named(excerpt)):
            continue
        for other in filter(figure.restates, excerpt.figures):
            if excerpt.row:
                lacks_unit = figure.measure.what and not other.measure.what
                if lacks_unit and dossier.is_named(excerpt) < 0.25:
                    continue
                is_timely = _is_its_column(dossier, figure, other)
            else:
                is_timely = figure.may_share_period(other) and _is_of_its_time(
                    figure, other, excerpt
                )
            if is_timely and not _is_anothers(dossier, excerpt, other):
                yield Sighting(excerpt, other, fit)
            elif is_timely or not excerpt.row or (other.period and other.period in dossier.periods):
                yield Sighting(excerpt, other, fit - _OTHER_PERIOD)


def _rivals(dossier: Dossier, figure: Figure) -> Iterator[Sighting]:
    for excerpt, relevance in dossier.relevance.items():
        figures = [each for each in excerpt.figures if not _is_anothers(dossier, excerpt, each)]
        periods = [each.period for each in figures if figure.restates(each)]
        period = figure.period
        if period in periods or not dossier.is_of_its_edition(excerpt):
            continue
        if excerpt.row and not period and not periods:
            period = dossier.implied_period
        for other in figures:
            fit = relevance - CLOSE * (figure.is_change != other.is_change)
            fit -= CLOSE / 2 * (1 - label_said(dossier, other))
            is_taken = any(
                ours.restates(other) and ours.may_share_period(other) for ours in dossier.figures
            )
            if is_taken or not (
                _counts_the_same(figure, other, excerpt) and figure.excludes(other)
            ):
                continue
            if period and other.period:
                if period.agrees(other.period) and (period.year or not excerpt.row):
                    yield Sighting(excerpt, other, fit)
            elif not excerpt.row or (other.label and not other.period):
                yield Sighting(excerpt, other, fit - CLOSE * (figure.period != other.period))


def _counts_the_same(figure: Figure, other: Figure, excerpt: Excerpt) -> bool:
    ours, theirs = figure.measure, other.measure
    if not ours.may_be(theirs) or (excerpt.row and figure.is_change and not other.is_change):
        return False
    if ours.what and theirs.what:
        return ours.per == theirs.per or not excerpt.row or (ours.what in _MONEY and not ours.per)
    if excerpt.row:
        return (not theirs.what and ours.what != "times") or stem(figure.noun) in excerpt.stems
    return ours.what == theirs.what and bool(figure.noun) and stem(figure.noun) == stem(other.noun)
