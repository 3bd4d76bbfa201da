"""Stored cells, graded. Grades are never stored, so a mended grader costs no call."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from claimground.llm.calls import Cost
from claimground.strategies.answer import Signal
from claimground.strategies.calibration import Calibration, Run
from claimground.study.cells import Cell, Place
from claimground.study.config import Arm
from claimground.study.grading.grades import Frame, Grade, Outcome, grade
from claimground.study.groups import grouped
from claimground.study.questions import Question
from claimground.study.registration import Plan
from claimground.study.store import Store

POOLED = "pooled"


@dataclass(frozen=True, slots=True)
class Graded:
    model: str
    strategy: str
    question: Question
    replicate: int
    text: str
    grade: Grade
    draft: str
    draft_grade: Grade
    is_revised: bool
    """A new version was asked for, or patched in."""
    is_cut_off: bool
    tiers: list[str]
    """Which one decided each claim of the draft."""
    flags: int
    """The verifier's, on the draft."""
    flags_aside: int
    trust: float | None
    signals: tuple[Signal, ...]
    retrieved: str
    cost: Cost

    @property
    def is_correct(self) -> bool:
        return self.grade.outcome is Outcome.CORRECT

    @property
    def is_wrong(self) -> bool:
        return self.grade.outcome is Outcome.WRONG

    @property
    def is_committed(self) -> bool:
        return self.grade.outcome is not Outcome.NO_COMMIT

    def under(self, frame: Frame) -> Outcome:
        return grade(self.text, self.question, frame).outcome


def graded_cells(store: Store) -> Iterator[Graded]:
    """Those of questions with a truth."""
    questions = {each.id: each for each in Plan.model_validate(store.get("plan")).questions}
    marked = cache(lambda text, question: grade(text, questions[question]))
    for cell in store.bodies("cell"):
        model, strategy, question, replicate = Place(*cell["place"])
        if not questions[question].claims:
            continue
        draft = cell["rounds"][0]
        claims = draft["report"]["claims"]
        yield Graded(
            model,
            strategy,
            questions[question],
            replicate,
            cell["answer"],
            marked(cell["answer"], question),
            draft["text"],
            marked(draft["text"], question),
            any(each["step"] not in ("draft", "sample") for each in cell["rounds"]),
            any(each["truncated"] for each in cell["rounds"] if each["text"] == cell["answer"]),
            ["unchecked" if c["verdict"] == "unchecked" else c["tier"] or "other" for c in claims],
            sum(each["verdict"] == "contradicted" for each in claims),
            cell["flags_aside"],
            cell["trust"],
            tuple(Signal(**each) for each in cell["signals"]),
            " ".join(cell["retrieved"]),
            Cost(**cell["cost"]),
        )


def dev_calibration(cells: Iterable[Graded], method: str) -> Calibration:
    """From the trust score to the chance that a committed answer is correct."""
    dev = [cell for cell in cells if cell.question.split == "dev" and cell.is_committed]
    return Calibration.fit((Run(cell.trust, (), cell.is_correct) for cell in dev), method)


class Results:
    def __init__(self, store: Store) -> None:
        self.plan = plan = Plan.model_validate(store.get("plan"))
        self.arms = {label: Arm.model_construct(**arm) for label, arm in plan.strategies.items()}
        models, strategies = list(plan.models), list(plan.strategies)
        self.everything = sorted(
            graded_cells(store),
            key=lambda cell: (models.index(cell.model), strategies.index(cell.strategy)),
        )
        self.cells = [cell for cell in self.everything if not self.arms[cell.strategy].only_detects]
        """Less those that only carry detectors' readings, unless there are no others."""
        self.cells = self.cells or self.everything
        labels = [cell.strategy for cell in self.cells]
        self.control = "baseline" if "baseline" in labels else next(iter(labels), "")
        """The strategy that the others are compared with."""
        self.controls = [cell for cell in self.cells if cell.strategy == self.control]
        has_briefings = any(not each.claims for each in plan.questions)
        stored = store.bodies("cell") if has_briefings else ()
        self.briefings: list[Cell] = sorted(
            (cell for cell in stored if "score" in cell),
            key=lambda cell: (models.index(cell["place"][0]), strategies.index(cell["place"][1])),
        )


def by_model(cells: Sequence[Graded]) -> dict[str, Sequence[Graded]]:
    groups: dict[str, Sequence[Graded]] = {**grouped(cells, lambda cell: cell.model)}
    return {**groups, POOLED: cells} if len(groups) > 1 else groups


def breakdown(
    cells: Sequence[Graded], *fields: str
) -> Iterator[tuple[dict[str, Any], Sequence[Graded]]]:
    """By model and strategy, and then by fields of the question. Each comes with its labels."""
    for model, own in by_model(cells).items():
        for strategy, arm in grouped(own, lambda cell: cell.strategy).items():
            parts = grouped(arm, lambda cell: tuple(getattr(cell.question, f) for f in fields))
            for values in sorted(parts):
                labels = dict(zip(fields, values, strict=True))
                yield {"model": model, "strategy": strategy, **labels}, parts[values]
