"""A report's repair as a list of edits."""

from collections.abc import Iterable

from claimground.claims import Change, Report
from claimground.text.plain import Plain


def changes_in(report: Report) -> list[Change]:
    """What `fix` changed or, after a check, would try to: in order, and not overlapping."""
    changes = report.changes
    if changes is None:
        changes = tuple(
            Change(claim.span, claim.stated, claim.correction, "corrected", claim.reason)
            for claim in report.flags
            if claim.correction is not None and (report.repaired or not claim.waived)
        )
    apart: list[Change] = []
    for change in sorted(changes, key=lambda each: each.span):
        if not apart or apart[-1].span[1] <= change.span[0]:
            apart.append(change)
    return apart


def applied(text: str, changes: Iterable[Change], start: int = 0) -> str:
    """`text[start:]` after the changes, none of which lies before `start`."""
    return Plain(text, [(*each.span, each.after) for each in changes]).text[start:]
