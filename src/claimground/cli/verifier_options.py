"""The options that make a `Verifier`, declared once for every command that needs one."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any

import typer

from claimground.api import Verifier
from claimground.cli.model_options import built_from_options, takes_model
from claimground.cli.output import Compute, Live


class JudgeName(StrEnum):
    LOCAL = "local"
    LLM = "llm"
    CASCADE = "cascade"


class EvidenceMode(StrEnum):
    UNION = "union"
    TARGETED = "targeted"


class RepairMode(StrEnum):
    MEND = "mend"
    DELETE = "delete"


CorpusOption = Annotated[
    str | None,
    typer.Option(
        "--corpus",
        metavar="DIR",
        help="Judge statements against this indexed folder or s3:// address.",
    ),
]
JudgeOption = Annotated[
    JudgeName, typer.Option("--judge", help="Who judges statements. llm and cascade need --model.")
]
EntailmentModel = Annotated[
    str | None, typer.Option(help="The local judge's DeBERTa-v3 model: a hub name or a folder.")
]
EvidenceOption = Annotated[
    EvidenceMode, typer.Option("--evidence", help="targeted leaves out a row's own contexts.")
]
RepairOption = Annotated[
    RepairMode, typer.Option("--repair", help="delete removes every flagged statement.")
]
Documents = Annotated[
    list[str] | None,
    typer.Option("--document", help="Only this path, file name, id or pattern. Repeatable."),
]
Since = Annotated[str | None, typer.Option(help="Only documents of this date or later.")]
Until = Annotated[str | None, typer.Option(help="Only documents of this date or earlier.")]


def _settings(
    model: Any = None,
    live: Live = False,
    compute: Compute = False,
    corpus: CorpusOption = None,
    judge: JudgeOption = JudgeName.LOCAL,
    entailment_model: EntailmentModel = None,
    evidence: EvidenceOption = EvidenceMode.UNION,
    documents: Documents = None,
    since: Since = None,
    until: Until = None,
) -> dict[str, Any]:
    return {**locals(), "documents": tuple(documents or ())}


def takes_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Turns a command's `settings: Any = None` into the options above, and those of a model."""
    return takes_model(built_from_options(command, "settings", _settings))


def takes_verifier(command: Callable[..., None]) -> Callable[..., None]:
    """The same for `verifier: Any = None`, which gets the `Verifier` with those settings."""
    build = wraps(_settings)(lambda **options: Verifier(**_settings(**options)))
    return takes_model(built_from_options(command, "verifier", build))
