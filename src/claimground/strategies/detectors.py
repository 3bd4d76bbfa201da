"""Signs that a value is made up, for claims that no reference could check."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from claimground.claims import Claim, Report, Verdict
from claimground.llm.model import Silence
from claimground.llm.prompts import prompt
from claimground.llm.structured import Item, ask_for
from claimground.strategies.agreement import modal_share, semantic_entropy
from claimground.strategies.answer import Round, Signal
from claimground.strategies.loop import Loop, split_confidence
from claimground.strategies.question import about, topic

_MOST_CLAIMS = 10
_PERCENTAGE = re.compile(r"(?<![\d.])\d+(?:\.\d+)? ?%")
_IS_DOUBTFUL: dict[str, Callable[[float], bool]] = {
    "consistency": lambda share: share <= 0.25,
    "entropy": lambda entropy: entropy > 0.44,
}


class _Opinion(Item):
    id: int
    probability: float


def detect(loop: Loop, answer: Round) -> list[Signal]:
    """The live and computed tiers, where they are on, have been tried on these claims already."""
    unchecked = (claim for claim in answer.report.claims if claim.verdict is Verdict.UNCHECKED)
    claims = [
        claim
        for claim in (
            loop.question.bearing(answer.report) if loop.settings.detect_all else unchecked
        )
        if claim.kind not in ("statement", "comparison") and claim.subject
    ]
    if len(claims) > _MOST_CLAIMS:
        loop.problems.append(f"the detectors read the first {_MOST_CLAIMS} of {len(claims)} claims")
    signals: list[Signal] = []
    loop.optional(lambda: signals.extend(_signals(loop, answer, claims[:_MOST_CLAIMS])))
    return signals


def marked(report: Report, signals: Sequence[Signal]) -> Report:
    """The verdicts stay as they are: doubt is not evidence."""

    def mark(claim: Claim) -> Claim:
        doubts = ", ".join(
            f"{signal.detector} {signal.score:.2f}"
            for signal in signals
            if signal.uncertain and signal.span == claim.span
        )
        is_marked = doubts and claim.verdict is Verdict.UNCHECKED
        return (
            replace(claim, reason=f"{claim.reason}; uncertain ({doubts})") if is_marked else claim
        )

    return replace(report, claims=tuple(map(mark, report.claims)))


def _signals(loop: Loop, answer: Round, claims: Sequence[Claim]) -> Iterator[Signal]:
    sampled = cache(lambda claim: _sampled(loop, claim))
    opinions = cache(lambda: _opinions(loop, claims))
    scorers: dict[str, Callable[[Claim], float | None]] = {
        "consistency": lambda claim: modal_share(sampled(claim)),
        "entropy": lambda claim: semantic_entropy(claim.kind, sampled(claim)),
        "judge": lambda claim: opinions().get(claim),
        "stated": lambda claim: _stated(loop, answer, claim),
        "stated-inline": lambda _: answer.confidence,
    }
    for name in dict.fromkeys(loop.settings.detectors):
        is_doubtful = _IS_DOUBTFUL.get(name, lambda probability: probability < 0.5)
        for claim in claims:
            if (score := scorers[name](claim)) is not None:
                yield Signal(name, claim.span, score, is_doubtful(score))


def _sampled(loop: Loop, claim: Claim) -> list[str | None]:
    """A value given in passing may not come up again, so it is asked for by itself."""
    question = loop.question
    if len(question.wishes) == 1 and claim in question.bearing(Report((claim,))):
        reports = [sample.report for sample in loop.samples()]
    else:
        asked = prompt("value", topic=topic(claim.kind, claim.subject))
        reports = [loop.verifier.check(each.text, question=asked) for each in loop.draw(asked)]
    values = [
        next((each.stated for each in report.claims if about([each]) == about([claim])), None)
        for report in reports
    ]
    return values + [None] * (loop.settings.samples - len(values))


def _opinions(loop: Loop, claims: Sequence[Claim]) -> dict[Claim, float]:
    numbered = dict(enumerate(claims, 1))
    listed = [
        {"id": number, "claim": f"{topic(claim.kind, claim.subject)} is {claim.stated}"}
        for number, claim in numbered.items()
    ]
    data = {"question": loop.question.text, "claims": listed}
    try:
        opinions = ask_for(loop.settings.detector_model or loop.model, "opinion", data, _Opinion)
    except Silence as silence:
        loop.problems.append(f"the judge detector has no score: {silence}")
        return {}
    return {
        numbered[item.id]: item.probability
        for item in opinions
        if item.id in numbered and 0 <= item.probability <= 1
    }


def _stated(loop: Loop, answer: Round, claim: Claim) -> float | None:
    request = prompt(
        "confidence_after", topic=topic(claim.kind, claim.subject), stated=claim.stated
    )
    reply = loop.follow_up(answer, request, "confidence")
    if not (reply and reply.is_whole):
        return None
    # A model may give the one figure in a sentence, and not in the form that was asked for.
    shares = set(_PERCENTAGE.findall(reply.text))
    return split_confidence(f"Confidence: {shares.pop()}" if len(shares) == 1 else reply.text)[1]
