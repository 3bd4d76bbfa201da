"""Repair with no model: write each correction over its span, then check again."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from claimground.claims import Claim, Report, Verdict
from claimground.text.plain import Plain


def patch(text: str, check: Callable[[str], Report]) -> Report:
    """A patch stays only if the new text is confirmed at that place."""
    report = check(text)
    patches = [claim for claim in report.flags if claim.correction is not None]
    repaired, again = text, report
    while patches:
        repaired = Plain(text, [(*claim.span, claim.correction or "") for claim in patches]).text
        again = check(repaired)
        confirmed = list(_confirmed(patches, again))
        if len(confirmed) == len(patches):
            break
        patches, repaired, again = confirmed, text, report
    applied = {claim.span for claim in patches}
    claims = tuple(
        replace(claim, correction=None, held="the patched text could not be confirmed")
        if claim.correction is not None and claim.span not in applied and claim.waived is None
        else claim
        for claim in report.claims
    )
    return replace(report, claims=claims, repaired=repaired, remaining=again.flags)


def _confirmed(patches: list[Claim], again: Report) -> Iterator[Claim]:
    """A repetition that was flagged only for repeating a wrong value is no claim any more."""
    later = (claim for claim in again.claims if claim.kind != "statement")
    passed = {claim.span for claim in again.claims if claim.verdict is Verdict.SUPPORTED}
    claim, shift = next(later, None), 0
    for old in patches:
        start = old.span[0] + shift
        shift += len(old.correction or "") - len(old.stated)
        if old.kind == "statement":
            if (start, old.span[1] + shift) in passed:
                yield old
            continue
        while claim and claim.span[1] <= start:
            claim = next(later, None)
        is_there = claim is not None and claim.span[0] < old.span[1] + shift
        if not (claim and is_there) or claim.verdict is Verdict.SUPPORTED or claim.subject is None:
            yield old
