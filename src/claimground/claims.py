"""What a check finds: claims, their evidence and the report that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

SCHEMA = 1


class Verdict(StrEnum):
    SUPPORTED = "supported"
    INFERRED = "inferred"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    UNCHECKED = "unchecked"


class Cause(StrEnum):
    """Why a claim is unchecked. None of these means false."""

    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    UNAVAILABLE = "unavailable"


class Tier(StrEnum):
    """The rung of the ladder that decided, cheapest first."""

    SYNTAX = "syntax"
    TEXT = "text"  # computed from a formula or SMILES that the text itself gives
    USER = "user"  # the user's own tables, which overrule all below
    REFERENCE = "reference"
    LIVE = "live"
    COMPUTED = "computed"


@dataclass(frozen=True, slots=True)
class Evidence:
    source: str
    record: str
    value: str


@dataclass(frozen=True, slots=True)
class Quote(Evidence):
    """Evidence from a document. `record` says where in it the words stand."""

    document: str
    page: int | None
    quote: str


@dataclass(frozen=True, slots=True)
class Claim:
    kind: str
    subject: str | None
    span: tuple[int, int]
    """Where `stated` stands in the original text."""
    stated: str
    verdict: Verdict
    reason: str
    correction: str | None = None
    """What to write in place of `stated`, in its notation. None when no patch is safe."""
    evidence: tuple[Evidence, ...] = ()
    tier: Tier | None = None
    cause: Cause | None = None
    held: str | None = None
    """Why a contradicted value has no correction."""
    unsettled: bool = False
    """The right value is itself in doubt, so the evidence is nothing to write from."""
    waived: str | None = None
    """The recorded reason for which this flag does not fail a run. The verdict stands."""

    @property
    def flagged(self) -> bool:
        return self.verdict in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)


@dataclass(frozen=True, slots=True)
class StatementClaim(Claim):
    """A claim that is judged against documents."""

    text: str = ""
    """The claim as it was judged, worded to stand alone."""
    judge: str | None = None
    confidence: float | None = None
    """How likely it is, from 0 to 1, that the claim is rightly passed or rightly flagged."""
    causal: bool = False
    gap: bool = False
    """It says that the sources are silent on something."""
    disputed: bool = False
    """The sources disagree, and `evidence` holds both sides."""


@dataclass(frozen=True, slots=True)
class Change:
    """One edit that `fix` made."""

    span: tuple[int, int]
    """What was replaced in the original text. It is empty for an insertion."""
    before: str
    after: str
    action: str
    """One of `corrected`, `filled`, `marked`, `cited`, `removed` and `rewritten`."""
    reason: str


@dataclass(frozen=True, slots=True)
class Unanswered:
    """Something that the question asked for and the answer never committed to."""

    kind: str
    subject: str


@dataclass(frozen=True, slots=True)
class Record:
    """One thing that the references hold on a subject."""

    kind: str
    subject: str
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Report:
    claims: tuple[Claim, ...] = ()
    id: str | int | None = None
    unexamined: int = 0
    """How many quantities were seen and belong to no claim: a dose, an IC50."""
    unanswered: tuple[Unanswered, ...] = ()
    references: Mapping[str, str] = field(default_factory=dict)
    """Content hashes of the reference pack and the tolerance policy."""
    repaired: str | None = None
    """The text after `fix`. The spans of `claims` still index the original."""
    remaining: tuple[Claim, ...] | None = None
    """What is still flagged after `fix`, with spans that index `repaired`."""
    changes: tuple[Change, ...] | None = None
    """The audit trail of `fix`, where statements were judged."""
    error: str | None = None
    extra: Mapping[str, Any] | None = None
    """The other fields of a batch row."""

    @property
    def checked(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if claim.verdict is not Verdict.UNCHECKED)

    @property
    def flags(self) -> tuple[Claim, ...]:
        """The flagged claims that are not waived. These fail a run, and `fix` mends them."""
        return tuple(claim for claim in self.claims if claim.flagged and claim.waived is None)

    @property
    def trust(self) -> float | None:
        """The share of checked claims that pass, `inferred` counting half."""
        credit = {Verdict.SUPPORTED: 1.0, Verdict.INFERRED: 0.5}
        scores = [credit.get(claim.verdict, 0.0) for claim in self.checked]
        return sum(scores) / len(scores) if scores else None

    @property
    def supported(self) -> int:
        """Read beside a share, which deleting claims would raise."""
        return sum(claim.verdict is Verdict.SUPPORTED for claim in self.claims)

    @property
    def causal(self) -> "Report":
        """The report on the causal statements alone. Its `trust` is the causal correctness."""
        claims = (each for each in self.claims if isinstance(each, StatementClaim) and each.causal)
        return Report(tuple(claims))

    def to_dict(self) -> dict[str, Any]:
        """The report's JSON form."""
        body = {name: value for name, value in _jsonable(self).items() if value is not None}
        if any(claim.kind == "statement" for claim in self.claims):
            causal = self.causal
            body["scores"] = {
                "supported": self.supported,
                "causal_claims": len(causal.checked),
                "causal_supported": causal.supported,
                "causal_correctness": causal.trust,
            }
        return {"schema": SCHEMA, "id": self.id, "trust": self.trust, **body}


def _jsonable(value: Any) -> Any:
    # dataclasses.asdict deep-copies every leaf, which costs as much as the check itself.
    if isinstance(value, tuple):
        return [_jsonable(item) for item in value]
    if names := getattr(value, "__dataclass_fields__", None):
        return {name: _jsonable(getattr(value, name)) for name in names}
    return value
