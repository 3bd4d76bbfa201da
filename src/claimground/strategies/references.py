"""Reference values put into words, for a model or for the reader."""

import re
from typing import NamedTuple

from claimground.api import Verifier
from claimground.claims import Claim, Evidence, Unanswered, Verdict
from claimground.strategies.question import Question, topic

_MOST_TRIED = 12
_UNCERTAINTY = re.compile(r" ± \S+")
_CONDITIONS = re.compile(r" \(.*\)$")
_GAS = re.compile(r"\b(?:vapou?r|steam|gaseous)\b|\(g\)")


class Fact(NamedTuple):
    wish: Unanswered
    sentence: str
    source: str


def look_up(question: Question, verifier: Verifier) -> list[Fact]:
    """The value of each thing asked for, where the references settle it."""
    return list(filter(None, (_answer(wish, question, verifier) for wish in question.wishes)))


def _answer(wish: Unanswered, question: Question, verifier: Verifier) -> Fact | None:
    """A record counts only if it passes as an answer. Its phase and frame stay beside it."""
    lead = lead_in(wish.kind, wish.subject)
    records = _nearest(
        question, [r.evidence for r in verifier.lookup(wish.subject, kind=wish.kind)]
    )

    def passes(record: Evidence) -> bool:
        value = _CONDITIONS.sub("", _UNCERTAINTY.sub("", record.value))
        report = verifier.check(f"{lead}{value}.", question=question.text)
        claims = [claim for claim in report.claims if claim.kind == wish.kind]
        # Another phase's value can pass by being near, and is then backed by other conditions.
        cited = {_conditions(item) for claim in claims for item in claim.evidence}
        is_supported = {claim.verdict for claim in claims} == {Verdict.SUPPORTED}
        return is_supported and _conditions(record) in cited

    passing = filter(passes, records[:_MOST_TRIED])
    if not (first := next(passing, None)):
        return None
    if wish.kind == "space_group" and any(_is_other_phase(first, each) for each in passing):
        return None  # the question does not say which
    return Fact(wish, f"{lead}{_UNCERTAINTY.sub('', first.value)}.", first.source)


def _is_other_phase(first: Evidence, second: Evidence) -> bool:
    """One phase may have been refined in several groups, of which the usual one comes first."""
    is_one_phase = _conditions(first) == _conditions(second) and ", " in _conditions(first)
    return not is_one_phase and len({_CONDITIONS.sub("", e.value) for e in (first, second)}) > 1


def _conditions(record: Evidence) -> str:
    return "".join(_CONDITIONS.findall(record.value))


def _nearest(question: Question, records: list[Evidence]) -> list[Evidence]:
    """Those that repeat most of the question's words, which may pin a phase, a frame or a unit."""
    asked = _words(question.text) - {wish.subject.lower() for wish in question.wishes}
    shared = [len(asked & _words(record.value)) for record in records]
    return [record for record, count in zip(records, shared, strict=True) if count == max(shared)]


def _words(text: str) -> set[str]:
    found = re.findall(r"[^\W_]{2,}|[α-ω]", _GAS.sub(" gas ", text.lower()))
    return set(found) - {"for", "the", "of", "in", "at", "no", "is"}


def fault(claim: Claim) -> str:
    """What is wrong with a flagged claim, and what the references have instead."""
    if claim.kind in ("statement", "comparison") or not (claim.subject and claim.evidence):
        values = "; ".join(dict.fromkeys(item.value for item in claim.evidence[:4]))
        return f'"{claim.stated}" is wrong: {claim.reason}' + (f" ({values})." if values else ".")
    value = _UNCERTAINTY.sub("", claim.evidence[0].value)
    return f"{lead_in(claim.kind, claim.subject)}{value}, not {claim.stated}."


def lead_in(kind: str, subject: str) -> str:
    """Such as "The half-life of cobalt-60 is "."""
    return f"T{topic(kind, subject)[1:]} is "
