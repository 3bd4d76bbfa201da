"""What a kind makes of a value."""

from collections.abc import Iterable
from typing import NamedTuple

from claimground.claims import Cause, Claim, Evidence, Tier, Verdict


class Finding(NamedTuple):
    verdict: Verdict
    reason: str
    evidence: tuple[Evidence, ...] = ()
    tier: Tier | None = None
    cause: Cause | None = None
    right: str | float | None = None
    """What a contradicted value should be: plain text, or a number in the unit stated."""
    known_to: float = 0.0
    """The precision of `right`, which a correction does not exceed."""
    held: str | None = None
    """Why `right` is not to be written in."""
    unsettled: bool = False

    @property
    def is_wrong(self) -> bool:
        return self.verdict is Verdict.CONTRADICTED

    def doubting(self, why: str) -> "Finding":
        """Still wrong, but `right` is too weak to write in or to press on a model."""
        return self._replace(held=why, unsettled=True)

    def to_claim(
        self,
        kind: str,
        subject: str | None,
        span: tuple[int, int],
        stated: str,
        correction: str | None,
    ) -> Claim:
        found = self.verdict, self.reason, correction, self.evidence, self.tier, self.cause
        return Claim(kind, subject, span, stated, *found, self.held, self.unsettled)


def supported(reason: str, evidence: Iterable[Evidence], tier: Tier = Tier.REFERENCE) -> Finding:
    return Finding(Verdict.SUPPORTED, reason, tuple(evidence), tier)


def contradicted(
    reason: str,
    evidence: Iterable[Evidence],
    tier: Tier = Tier.REFERENCE,
    right: str | float | None = None,
    *,
    known_to: float = 0.0,
    held: str | None = None,
) -> Finding:
    if right is None and not held:
        held = "the references do not say what it should be"
    return Finding(Verdict.CONTRADICTED, reason, tuple(evidence), tier, None, right, known_to, held)


def ambiguous(reason: str, evidence: Iterable[Evidence] = ()) -> Finding:
    return Finding(Verdict.UNCHECKED, reason, tuple(evidence), cause=Cause.AMBIGUOUS)


def not_found(name: str, what: str = "record") -> Finding:
    return Finding(
        Verdict.UNCHECKED, f"the references have no {what} of {name}", cause=Cause.NOT_FOUND
    )


def unavailable(reason: str) -> Finding:
    return Finding(Verdict.UNCHECKED, reason, cause=Cause.UNAVAILABLE)
