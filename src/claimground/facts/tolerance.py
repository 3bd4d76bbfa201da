"""Whether a stated number agrees with a reference, given how it was stated."""

import hashlib
import math
import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

from claimground.text.numbers import Quantity

_FILE = Path(__file__).with_name("tolerances.toml")
_FLOAT_NOISE = 1e-13


class Fit(IntEnum):
    DIFFERS = 0
    NEAR = 1  # too coarse to confirm, too close to contradict
    AGREES = 2


@cache
def _policies() -> dict[str, dict[str, Any]]:
    return tomllib.loads(_FILE.read_text(encoding="utf-8"))


@cache
def policy(kind: str, frame: str = "") -> dict[str, float]:
    own = _policies().get(kind, {})
    return {**_policies()["any"], **own, **own.get(frame, {})}


@cache
def policy_hash() -> str:
    """Of the values alone, so that comments and line ends do not change it."""
    return hashlib.sha256(repr(_policies()).encode()).hexdigest()


class Stated:
    """A quantity as its writer meant it: a rounded figure, a range or a bound."""

    def __init__(self, quantity: Quantity, text: str, kind: str) -> None:
        self.quantity = quantity
        self.bound = quantity.bound(text)
        self.hedged = quantity.hedged(text)
        self.policy = policy(kind)

    def fit(self, reference: float, slack: float = 0.0) -> Fit:
        """Both arguments are in the stated unit. `slack` is the reference's own tolerance."""
        quantity, size = self.quantity, abs(reference)
        value = quantity.value
        slack += size * _FLOAT_NOISE + self.policy["stated_uncertainties"] * quantity.uncertainty
        if self.hedged:
            slack = max(slack, size * self.policy["hedged_share"])
        rounding = quantity.step / 2 + slack
        if quantity.upper is not None:
            low, high = sorted((value, quantity.upper))
            return Fit.AGREES if low - rounding <= reference <= high + rounding else Fit.DIFFERS
        if self.bound:
            holds = reference <= value + slack if self.bound == "<" else reference >= value - slack
            return Fit.AGREES if holds else Fit.DIFFERS
        gap = abs(reference - value)
        if gap <= rounding:
            return Fit.AGREES
        if value * reference <= 0:
            return Fit.DIFFERS
        zeros_may_round = gap <= size * self.policy["round_share"] * (1 + 2 * self.hedged)
        step = quantity.round_step if zeros_may_round else quantity.step
        if gap <= step / 2:
            return Fit.AGREES
        if 0 < size - abs(value) < step:  # cut off, not rounded
            return Fit.AGREES if abs(value) >= 4.99 * step else Fit.NEAR
        return Fit.DIFFERS


def describe_gap(stated: float, reference: float) -> str:
    if stated * reference < 0 and abs(stated + reference) < 0.01 * abs(reference):
        return "the sign is wrong"
    ratio = stated / reference if reference else 0.0
    if ratio <= 0 or not math.isfinite(1 / ratio):
        return "the reference differs"
    is_more = abs(stated) > abs(reference)
    direction = ("low", "high")[is_more] if stated > 0 else ("small", "large")[is_more] + " in size"
    if 0.5 < ratio < 2:
        return f"{abs(ratio - 1) * 100:.2g}% too {direction}"
    return f"too {direction} by a factor of {max(ratio, 1 / ratio):.3g}"
