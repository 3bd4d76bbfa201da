"""Claims that the sources say nothing on a topic."""

import re

import numpy as np

from claimground.claims import Cause, Verdict
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.judge import Ruling, quote
from claimground.documents.periods import find_periods
from claimground.documents.statements.cues import leans_back

_COVERED = 0.45
_SHORT = 10  # terms
# Naming a topic is no proof of explaining it, or of saying enough.
_OF_DEGREE = re.compile(
    r"\b(?:specific\w*|sufficient|enough|detailed|explicit\w*|clear\w*|exact\w*|direct\w*|complete"
    r"|comprehensive|further|additional|other|how to|why|instructions|steps)\b"
)
# A source may itself say what it leaves out.
_LEFT_OUT = re.compile(
    r"\bnot (?:\w+ )?(?:forecast|estimat|project|test|measur|cover|report|stud|assess|know)"
)


def judge_gap(dossier: Dossier) -> Ruling:
    shares = {each: dossier.subject_share(dossier.cover[each]) for each in dossier.relevance}
    covering = [each for each in shares if shares[each] >= _COVERED and _covers(dossier, each)]
    if not covering:
        doubt = min(max(shares.values(), default=0), 1) / 2
        return Ruling(Verdict.SUPPORTED, "a search for the topic found nothing", "local", 1 - doubt)
    quotes = tuple(quote(each.passage, each.words) for each in covering[:2])
    if _OF_DEGREE.search(dossier.statement.text) or _LEFT_OUT.search(covering[0].text):
        reason = "the sources touch on the topic, and may or may not say enough"
        return Ruling(Verdict.UNCHECKED, reason, "local", None, quotes, Cause.AMBIGUOUS)
    reason = "the sources do cover this"
    return Ruling(Verdict.CONTRADICTED, reason, "local", shares[covering[0]], quotes)


def _covers(dossier: Dossier, excerpt: Excerpt) -> bool:
    """It has every name, period and word of the topic."""
    own = dossier.surroundings(excerpt, near=leans_back(excerpt.text))
    lacks_word = ((own < 0.3) & (dossier.subject > 0)).any()
    theirs = excerpt.periods or [each for _, each in find_periods(excerpt.passage.date or "")]
    has_periods = all(
        any(period.agrees(other) and other.year for other in theirs) for period in dossier.periods
    )
    is_named = not dossier.missing_names(dossier.surroundings(excerpt))
    is_whole = has_periods and is_named and not lacks_word
    return is_whole and (bool(excerpt.row) or _is_together(dossier, excerpt))


def _is_together(dossier: Dossier, excerpt: Excerpt) -> bool:
    """A list that has "hydrogen" at one end and "blending" at the other is on neither."""
    matches = [dossier.matches([term.stem]) for term in excerpt.terms]
    width, whole = 2 * len(dossier.terms), dossier.share(np.max(matches, axis=0))
    windows = (np.max(matches[at : at + width], axis=0) for at in range(len(matches)))
    return len(matches) <= _SHORT or any(dossier.share(each) >= 0.8 * whole for each in windows)
