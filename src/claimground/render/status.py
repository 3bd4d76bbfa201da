"""A report as an exit status."""

from collections.abc import Iterable
from enum import IntEnum

from claimground.claims import Cause, Report


class Status(IntEnum):
    OK = 0
    FLAGGED = 1
    BAD_INPUT = 2
    UNAVAILABLE = 3


def status_of(report: Report, strict: bool) -> Status:
    if report.error:
        return Status.BAD_INPUT
    if any(claim.cause is Cause.UNAVAILABLE for claim in report.claims):
        return Status.UNAVAILABLE
    flags = report.flags if report.remaining is None else report.remaining
    is_incomplete = (
        len(report.checked) < len(report.claims) or not report.claims or report.unanswered
    )
    return Status.FLAGGED if flags or (strict and is_incomplete) else Status.OK


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=lambda each: (each is Status.BAD_INPUT, each), default=Status.OK)
