"""Rulings that figures settle with no model: tables, arithmetic, and a rival figure."""

import re
from dataclasses import replace

from claimground.claims import Quote, Verdict
from claimground.documents.judges.arithmetic import Working, trend, way_to, work_out
from claimground.documents.judges.directions import (
    direction,
    is_negated,
    lean,
    opposes,
    reverses_cause,
)
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.judge import Ruling, is_context, quote
from claimground.documents.judges.patches import swap_for
from claimground.documents.judges.sightings import (
    CLOSE,
    Sighting,
    Standing,
    is_misplaced,
    label_said,
)

_BEARS_ON = 0.3  # the least fit at which a figure's agreement is no accident
_IS_ABOUT = 0.45  # the least fit at which its disagreement counts
_CONFIDENCE = 0.9


def quotes(*excerpts: Excerpt) -> tuple[Quote, ...]:
    return tuple(dict.fromkeys(quote(each.passage, each.words) for each in excerpts))


def rule_on(dossier: Dossier, standings: list[Standing]) -> Ruling | None:
    if is_negated(dossier.claim):
        return None
    if ruling := _by_direction(dossier, standings):
        return ruling
    if not standings:
        return None if dossier.statement.is_causal else _by_trend(dossier)
    workings = []
    for standing in standings:
        if standing.is_held:
            continue
        rival = _rival(dossier, standing)
        is_stated_otherwise = (
            rival and not rival.excerpt.row and rival.figure.is_change and standing.figure.is_change
        )
        if not is_stated_otherwise and (working := work_out(dossier, standing.figure)):
            workings.append(working)
        else:
            return _contradiction(dossier, standings, standing, rival) if rival else None
    return _confirmation(dossier, [each for each in standings if each.is_held], workings)


def with_dissent(dossier: Dossier, standings: list[Standing], ruling: Ruling) -> Ruling:
    """A statement that passes is disputed if another document gives another value."""
    for standing in standings:
        if standing.is_held and (other := _dissent(dossier, standing.holders[0], standing)):
            return _disputed(ruling, standing.holders[0], other)
    return ruling


def _disputed(ruling: Ruling, first: Sighting, other: Sighting) -> Ruling:
    reason = f"the sources disagree: {first.written} in one, {other.written} in another"
    both = quotes(first.excerpt, other.excerpt)
    return replace(ruling, reason=reason, quotes=both, is_disputed=True)


def _is_about(dossier: Dossier, sighting: Sighting, *, is_taken: bool = False) -> bool:
    """A figure for another place or another thing is no contradiction.

    Less is asked if the claim's own figure `is_taken` from something else.
    """
    excerpt = sighting.excerpt
    matches = dossier.surroundings(excerpt)
    if sighting.fit < _IS_ABOUT or dossier.missing_names(matches):
        return False
    if excerpt.row:
        return dossier.is_named(excerpt) >= (0.5 if is_taken else 0.75)
    return dossier.share(matches) >= (0.5 if is_taken else 0.7)


def _rival(dossier: Dossier, standing: Standing) -> Sighting | None:
    ours, best = standing.figure, max(dossier.relevance.values())
    is_given = any(each.fit >= _BEARS_ON for each in standing.holders)
    for rival in standing.rivals:
        theirs = rival.figure
        is_alike = theirs.is_change == ours.is_change or ours.measure.what == "%"
        if rival.fit < best - 2.5 * CLOSE or not is_alike:
            continue
        is_taken = is_given and is_misplaced(dossier, standing.holders[0], rival)
        # Only nearly the same sentence ties two figures that share no period or magnitude.
        is_same_sentence = (
            dossier.share(dossier.cover[rival.excerpt]) >= 0.9
            and label_said(dossier, theirs) >= 0.5
        )
        is_its_cell = rival.excerpt.row and label_said(dossier, theirs) >= 0.5
        is_tied = ours.is_near(theirs) and (
            is_taken or (not is_given and (is_its_cell or (ours.period and theirs.period)))
        )
        if (is_tied or is_same_sentence) and _is_about(dossier, rival, is_taken=is_taken):
            return rival
    return None


def _dissent(dossier: Dossier, first: Sighting, standing: Standing) -> Sighting | None:
    for other in [*standing.holders, *standing.rivals]:
        ours, theirs = first.excerpt.passage, other.excerpt.passage
        is_elsewhere = ours.document != theirs.document and is_context(ours) == is_context(theirs)
        is_same_thing = (
            other.figure.period == first.figure.period
            and other.figure.is_change == first.figure.is_change
            and other.fit >= first.fit - 2 * CLOSE
        )
        agree = first.figure.restates(other.figure) or other.figure.restates(first.figure)
        if is_elsewhere and is_same_thing and not agree and _is_about(dossier, other):
            return other
    return None


def _contradiction(
    dossier: Dossier, standings: list[Standing], standing: Standing, rival: Sighting
) -> Ruling:
    stated = dossier.claim[slice(*standing.figure.span)]
    reason = f"the source has {rival.written}, not {stated}"
    ruling = Ruling(Verdict.CONTRADICTED, reason, "local", _CONFIDENCE, quotes(rival.excerpt))
    if other := _dissent(dossier, rival, standing):
        return _disputed(ruling, rival, other)
    return replace(ruling, swap=swap_for(dossier, standings, standing, rival))


def _confirmation(dossier: Dossier, held: list[Standing], workings: list[Working]) -> Ruling | None:
    """Only for what the entailment model cannot read. A sentence is left to it."""
    holders = [each.holders[0] for each in held]
    used = [each.excerpt for each in holders] + [e for each in workings for e in each.excerpts]
    matches = dossier.surroundings(*used)
    is_for_model = not workings and not any(each.row for each in used)
    if is_for_model or dossier.statement.is_causal or dossier.missing_names(matches):
        return None
    if min(dossier.relevance[each] for each in used) < _BEARS_ON or _runs_backwards(dossier):
        return None
    if any(each.row and dossier.is_named(each) < 0.25 for each in used):
        return None
    if (1 - matches) @ dossier.subject > 2.5:  # it says much that no figure bears out
        return None
    if workings:
        reason = f"it is {' and '.join(each.text for each in workings)}"
        return Ruling(Verdict.INFERRED, reason, "local", _CONFIDENCE, quotes(*used))
    if any(not each.row and opposes(dossier.claim, each.text) for each in used):
        return None
    reason = f"the table has {' and '.join(each.written for each in holders)}"
    return Ruling(Verdict.SUPPORTED, reason, "local", _CONFIDENCE, quotes(*used))


def _by_direction(dossier: Dossier, standings: list[Standing]) -> Ruling | None:
    """The right figure going the wrong way, or a cause and its effect changing places."""
    best, fit = next(iter(dossier.relevance.items()))
    if fit >= _IS_ABOUT and reverses_cause(dossier.claim, best.text):
        reason = "the source has cause and effect the other way round"
        return Ruling(Verdict.CONTRADICTED, reason, "local", 0.8, quotes(best))
    for standing in standings:
        for holder in standing.holders[:1]:
            share = dossier.subject_share(dossier.surroundings(holder.excerpt))
            if holder.fit >= fit - CLOSE and share >= 0.6 and _is_turned(dossier, standing, holder):
                reason = f"the source has {holder.written} in the other direction"
                return Ruling(Verdict.CONTRADICTED, reason, "local", 0.8, quotes(holder.excerpt))
    return None


def _is_turned(dossier: Dossier, standing: Standing, holder: Sighting) -> bool:
    """One says "rose by 5" or "rose to 5" where the other fell."""
    claim, ours, (excerpt, theirs, _) = dossier.claim, standing.figure, holder
    is_goal = claim.endswith(" to ", 0, ours.span[0])
    if excerpt.row:
        is_alone = len(dossier.figures) == 1 and len(dossier.periods) < 2
        return is_goal and is_alone and lean(claim, ours.span) * way_to(excerpt, theirs) < 0
    is_alike = (ours.is_change and theirs.is_change) or (
        is_goal and excerpt.text.endswith(" to ", 0, theirs.span[0])
    )
    return is_alike and lean(claim, ours.span) * lean(excerpt.text, theirs.span) < 0


def _runs_backwards(dossier: Dossier) -> bool:
    """It says "rose from 7 to 5"."""
    levels = [each for each in dossier.figures if not each.is_change]
    if len(levels) != 2 or not re.search(r"\bfrom\b", dossier.claim[: levels[0].span[0]]):
        return False
    return direction(dossier.claim) * (levels[1].value - levels[0].value) < 0


def _by_trend(dossier: Dossier) -> Ruling | None:
    fits = {
        each: fit
        for each, fit in dossier.relevance.items()
        if not dossier.missing_names(dossier.surroundings(each))
    }
    best = max(fits.values(), default=0)
    rows = [each for each, fit in fits.items() if each.row and fit >= best - CLOSE]
    shares = {each: dossier.subject_share(dossier.surroundings(each)) for each in rows}
    for row in sorted(rows, key=lambda each: -shares[each] - dossier.relevance[each]):
        is_about = shares[row] >= 0.7 and dossier.is_named(row) >= 0.4 and best >= _IS_ABOUT
        if is_about and (found := trend(dossier, row)):
            verdict = Verdict.INFERRED if found[0] else Verdict.CONTRADICTED
            return Ruling(verdict, f"the table has {found[1]}", "local", 0.8, quotes(row))
    return None
