"""A cell is one model's answer to one question, under one strategy, in one replicate."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from claimground.api import Verifier
from claimground.claims import Cause, Claim, Report
from claimground.errors import Unavailable
from claimground.llm.calls import Cost, recording
from claimground.llm.model import Model, Silence
from claimground.strategies import references
from claimground.strategies.answer import Answer, Round
from claimground.strategies.asking import ask
from claimground.strategies.question import Question as Asked
from claimground.study.config import Arm
from claimground.study.questions import Question

Cell = dict[str, Any]
"""What `ask --format json` prints, with the cell's `place` and a few figures added."""


class Place(NamedTuple):
    model: str
    strategy: str
    question: str
    replicate: int


def answered(
    question: Question, model: Model, arm: Arm, verifier: Verifier, settings: Mapping[str, Any]
) -> Answer:
    oracle = (lambda _: question.oracle) if arm.oracle else None
    with recording() as calls:
        try:
            return ask(
                question.question,
                model,
                strategy=arm.name,
                verifier=verifier,
                oracle=oracle,
                detect_all=not arm.regenerate_uncertain,
                **arm.settings,
                **settings,
            )
        except Silence as silence:  # an outcome, and paid for
            empty, cost = Round("draft", "", Report(), True), Cost().plus(calls)
            trail = (empty,), tuple(calls), cost, (str(silence),)
            return Answer(question.question, arm.name, "", Report(), *trail)


def refuse_outages(claims: Iterable[Claim]) -> None:
    """A source or a judge that failed must not pass for a result."""
    if failed := next((claim for claim in claims if claim.cause is Cause.UNAVAILABLE), None):
        raise Unavailable(failed.held or failed.reason)


def cell_of(answer: Answer, verifier: Verifier) -> Cell:
    """Adds what needs today's references, so that a report needs the store alone."""
    asked = Asked(answer.question, verifier.check("", question=answer.question).unanswered)
    draft = answer.rounds[0].report
    return {
        **answer.to_dict(),
        "retrieved": [fact.sentence for fact in references.look_up(asked, verifier)],
        "flags_aside": sum(flag not in asked.bearing(draft) for flag in draft.flags),
    }
