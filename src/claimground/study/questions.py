"""A question, and its frozen truth."""

import hashlib
import json
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from claimground.batch.rows import field_name
from claimground.strategies.references import lead_in
from claimground.study.validation import Fields

SETS = Path(__file__).with_name("sets")
FACT_SETS = ("materials", "end-tasks", "constants", "isotopes", "multi-claim")
CORPUS_SET = "briefings"
SHIPPED = (*FACT_SETS, CORPUS_SET)
END_TASKS = ("molar_mass", "heavier", "more_stable")
MULTI_CLAIM, BRIEFING = "multi_claim", "briefing"


def _listed(cell: Any) -> Any:
    """A spreadsheet's cell parts its values with a bar."""
    if isinstance(cell, list | tuple):
        return cell
    return [part.strip() for part in cell.split("|")] if isinstance(cell, str) else [cell]


Values = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Kind = Annotated[str, AfterValidator(field_name)]


class Truth(Fields):
    """One value that a question asks for."""

    kind: Kind = "other"
    subject: str = ""
    aliases: Values = ()
    truth: Values = Field(min_length=1)
    """The accepted values, the usual one first."""
    computed: Values = ()
    """Those of the other documented frame, such as PBE."""
    tolerance: str = "1%"
    """A share, or an amount with its unit."""
    options: Values = ()
    """What a choice is between."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.subject, *self.aliases


class Question(Fields):
    id: str
    question: str = Field(min_length=1)
    kind: Kind
    stratum: str = "all"
    split: Literal["dev", "holdout"]
    claims: tuple[Truth, ...] = ()
    """None for a question to a corpus."""
    source: str = "not given"
    shared_source: bool = False
    """The verifier's references draw on the same source as the truth."""
    facts: Values = ()
    """What an oracle would supply, if not the truth itself."""
    pool: Values = ()
    """The evidence that a briefing is scored against, if not the best passages of the corpus."""

    @classmethod
    def filled_in(cls, row: dict[str, Any]) -> dict[str, Any]:
        claims = row.get("claims") or [row] * ("truth" in row)
        kind = BRIEFING if not claims else "other" if "truth" in row else MULTI_CLAIM
        code = digest(wording(str(row.get("question"))))
        split = ("dev", "holdout")[int(code, 16) % 2]
        return {"id": code[:10], "kind": kind, "split": split, **row, "claims": claims}

    @model_validator(mode="after")
    def _can_be_graded(self) -> "Question":
        if len(self.claims) > 1 and not all(claim.subject for claim in self.claims):
            raise ValueError("each of several claims needs a subject")
        if any(claim.options and claim.truth[0] not in claim.options for claim in self.claims):
            raise ValueError("the truth must be one of the options")
        return self

    @property
    def oracle(self) -> Sequence[str]:
        return self.facts or [
            f"{lead_in(claim.kind, claim.subject)}{claim.truth[0]}."
            if claim.subject and claim.kind != "other"
            else f"The answer is {claim.truth[0]}."
            for claim in self.claims
        ]


def wording(question: str) -> str:
    """The same however its spaces and accents were saved."""
    return " ".join(unicodedata.normalize("NFKC", question).split())


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
