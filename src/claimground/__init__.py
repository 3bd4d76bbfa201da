"""Check what a language model wrote, claim by claim, and repair what is wrong."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from claimground.claims import (
    Cause,
    Change,
    Claim,
    Evidence,
    Quote,
    Record,
    Report,
    StatementClaim,
    Tier,
    Unanswered,
    Verdict,
)
from claimground.errors import InputError, Unavailable

if TYPE_CHECKING:
    from claimground.api import Verifier, check, fix, lookup
    from claimground.batch.runner import check_batch, fix_batch
    from claimground.documents.corpus import Corpus
    from claimground.llm.model import Model
    from claimground.strategies.answer import Answer
    from claimground.strategies.asking import aask, ask
    from claimground.strategies.calibration import Calibration

_LATE = {
    **dict.fromkeys(["Verifier", "check", "fix", "lookup"], "api"),
    "Answer": "strategies.answer",
    "Calibration": "strategies.calibration",
    "Corpus": "documents.corpus",
    "Model": "llm.model",
    "aask": "strategies.asking",
    "ask": "strategies.asking",
    "check_batch": "batch.runner",
    "fix_batch": "batch.runner",
}

__all__ = [
    "Answer",
    "Calibration",
    "Cause",
    "Change",
    "Claim",
    "Corpus",
    "Evidence",
    "InputError",
    "Model",
    "Quote",
    "Record",
    "Report",
    "StatementClaim",
    "Tier",
    "Unanswered",
    "Unavailable",
    "Verdict",
    "Verifier",
    "aask",
    "ask",
    "check",
    "check_batch",
    "fix",
    "fix_batch",
    "lookup",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that facts, documents and models each load only their own code."""
    if name not in _LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
