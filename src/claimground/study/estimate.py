"""What the cells that are still to be filled will cost, roughly."""

from collections.abc import Sequence

from claimground.study.config import ONE_DRAFT, Arm, Config
from claimground.study.design import Job, count_cells

_REPLY_TOKENS = 200
_PASSAGE_TOKENS = 250
_CHARACTERS_A_TOKEN = 4
_FLAGGED = 0.5  # the share of answers that are taken to need a correction
_FOLLOW_UPS = {"self-critique": 1, "cove": 7, "gated": _FLAGGED, "auto": _FLAGGED}
_FOLLOW_UPS |= {"verify-repair": 2}


def estimate(config: Config, jobs: Sequence[Job]) -> str:
    served = {each.label: each for each in config.models}
    calls = tokens = dollars = 0.0
    for job in jobs:
        model = served[job.model]
        reply = min(_REPLY_TOKENS, model.max_tokens)
        asked = len(config.system + job.question.question) / _CHARACTERS_A_TOKEN
        needs: dict[object, tuple[float, float]] = {}
        for arm in job.arms:
            scope = config.share_calls or arm.is_for_corpus or arm.label
            passages = arm.passages * _PASSAGE_TOKENS * arm.is_for_corpus
            for name, count in _calls(arm, config).items():
                needs[scope, name] = count, asked + passages + 2 * reply * (name == arm.label)
        for count, sent in needs.values():
            calls += count
            tokens += count * (sent + reply)
            if model.price:
                dollars += count * (sent * model.price[0] + reply * model.price[1]) / 1e6
    if not jobs:
        return "Every cell is filled."
    is_priced = all(each.price for each in config.models)
    return (
        f"{count_cells(jobs):,} cells to fill: about {calls:,.0f} calls and "
        f"{round(tokens, -2):,.0f} tokens, if replies stay under {_REPLY_TOKENS} tokens (a "
        "reasoning model's do not). "
        + (f"That is about ${dollars:,.2f}." if is_priced else "Give --price to see dollars.")
    )


def _calls(arm: Arm, config: Config) -> dict[str, float]:
    """By a name that is the same for the calls that strategies can share."""
    samples = {f"{arm.samples} at {arm.sampling_temperature}": float(arm.samples)}
    if arm.name in ("rerank", "composite"):
        calls = samples
    elif arm.name in ONE_DRAFT:
        calls = {"graph draft": 1}
    else:
        is_plain = arm.name in ("baseline", "self-critique", "cove", "gated")
        calls = {"draft" if is_plain else f"{arm.label} draft": 1}
    if {"consistency", "entropy"} & set(arm.detectors):
        calls |= samples
    opinions = len({"judge", "stated"} & set(arm.detectors))
    scoring = 2 * bool(arm.is_for_corpus and config.judge)
    return calls | {arm.label: _FOLLOW_UPS.get(arm.name, 0) + opinions + scoring}
