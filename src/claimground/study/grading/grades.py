"""Correct, wrong or no-commit. The verifier's verdict plays no part."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from claimground.facts.chemistry import formulas, structures, symmetry
from claimground.study.grading.candidates import is_numeric
from claimground.study.grading.commitments import commitments
from claimground.study.grading.prose import (
    Value,
    is_number,
    mentions,
    plain,
    quantities,
)
from claimground.study.questions import Question, Truth
from claimground.text.numbers import Quantity
from claimground.text.units import unit_of

_COARSEST_ROUNDING = 0.05  # 1.4 is a rounding of 1.42, and 1 is not
_PER_MOLE, _DALTON, _SHARE = map(unit_of, ("g/mol", "Da", "%"))


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    NO_COMMIT = "no-commit"


class Frame(StrEnum):
    EITHER = "either"
    EXPERIMENT = "experiment"
    COMPUTED = "computed"


class Grade(NamedTuple):
    outcome: Outcome
    read: str
    """What the answer was taken to say."""


def grade(answer: str, question: Question, frame: Frame = Frame.EITHER) -> Grade:
    """Of several claims, one wrong makes the answer wrong, and one missing makes it no-commit."""
    values = commitments(answer, question)
    marks = [
        value and _is_right(value, truth, _accepted(truth, frame))
        for value, truth in zip(values, question.claims, strict=True)
    ]
    outcome = Outcome.CORRECT if all(marks) else Outcome.NO_COMMIT
    read = " | ".join(value.written[:200] if value else "" for value in values)
    return Grade(Outcome.WRONG if False in marks else outcome, read)


def fault_in(truth: Truth) -> str | None:
    """Why nothing could be graded against it, if so."""
    for written in truth.truth:
        if truth.kind == "formula" and not formulas.parse(plain(written)):
            return f"{written!r} is not a formula"
        if truth.kind == "space_group" and not all(_groups(plain(written))):
            return f"{written!r} is not a space group"
        if truth.kind == "smiles" and structures.fault_in(written):
            return f"{written!r} is not a SMILES"
    # A number that cannot be read must not be graded as mere text.
    shape = r"[-−]?[\d.]+,[\d.,]+$" if truth.kind == "other" else r"[-−]?[\d.,]+(?: [^\d(]|$)"
    is_measure = re.match(shape, truth.truth[0]) and truth.kind != "space_group"
    if is_numeric(truth) or (is_measure and not truth.options):
        for written in truth.truth + truth.computed:
            if not is_number(written):
                return f"{written!r} is not a number with a known unit"
        units = [_SHARE, _read(truth.truth[0]).unit]
        allowed = is_number(truth.tolerance) and _read(truth.tolerance).unit
        if not allowed or allowed.dimension not in [unit.dimension for unit in units if unit]:
            return f"the tolerance {truth.tolerance!r} needs % or the unit of the truth"
    return None


def _accepted(truth: Truth, frame: Frame) -> Sequence[str]:
    by_frame = {Frame.EXPERIMENT: truth.truth, Frame.COMPUTED: truth.computed or truth.truth}
    return by_frame.get(frame, truth.truth + truth.computed)


def _is_right(value: Value, truth: Truth, accepted: Sequence[str]) -> bool:
    written = value.written
    if truth.kind == "smiles":
        return not structures.fault_in(written) and _drawn(written) in map(_drawn, accepted)
    accepted = [plain(each) for each in accepted]
    if truth.kind == "formula":
        return formulas.counts_of(written) in map(formulas.counts_of, accepted)
    if truth.kind == "space_group":
        true = [number for each in accepted for number in _groups(each)]
        return all(any(symmetry.are_same(n, each) for each in true) for n in _groups(written))
    if value.quantity:
        return any(_is_near(value.quantity, _read(each), truth) for each in accepted)
    return bool(mentions(written, accepted))


def _drawn(smiles: str) -> str:
    return structures.redraw(smiles, stereo=False, aromatic=True)


def _groups(written: str) -> list[int]:
    """The number of the symbol, and the number beside it. 0 is a symbol that does not exist."""
    if written.isdecimal():
        return [int(written) * (int(written) <= symmetry.GROUPS)]
    group = symmetry.read_group(written)
    return [group.number, group.stated_number or group.number]


def _is_near(stated: Quantity, true: Quantity, truth: Truth) -> bool:
    """A range counts as its middle. A bare number is taken to be in the truth's first unit."""
    unit, is_constant = stated.unit or _read(truth.truth[0]).unit, truth.kind == "constant"
    value = (stated.value + (stated.upper or stated.value)) / 2
    step = stated.round_step if is_constant else stated.step
    if unit and true.unit and unit.dimension == true.unit.dimension:
        value, step = unit.convert(value, true.unit), step * unit.size / true.unit.size
    # A constant's unit is written in more ways than can be read, so its number alone decides.
    elif not (unit == true.unit or is_constant or (true.unit, unit) == (_PER_MOLE, _DALTON)):
        return False
    rounding = min(step, _COARSEST_ROUNDING * abs(true.value))
    shortfall = math.copysign(1, true.value) * (true.value - value)
    is_truncated = is_constant and 0 <= shortfall < rounding
    return is_truncated or abs(shortfall) <= max(_tolerance(truth, true), rounding / 2) * (1 + 1e-9)


def _tolerance(truth: Truth, true: Quantity) -> float:
    """In the unit of `true`."""
    allowed = _read(truth.tolerance)
    if allowed.unit == _SHARE:
        return abs(true.value) * allowed.value / 100
    if allowed.unit and true.unit and allowed.unit.dimension == true.unit.dimension:
        return allowed.value * allowed.unit.size / true.unit.size
    return 0


def _read(written: str) -> Quantity:
    return quantities(plain(written))[0]
