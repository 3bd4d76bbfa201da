"""Why a strategy worked or did not: detection, repair, retrieval, and what each cost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from claimground.claims import Tier
from claimground.llm.calls import Cost
from claimground.study.grading.grades import Outcome, grade
from claimground.study.groups import grouped
from claimground.study.results import Graded, Results, breakdown
from claimground.study.statistics import Rate, error_reduction
from claimground.study.tables.table import Row, Share

_ALWAYS_REVISE = ("self-critique", "cove")


def _revising(results: Results) -> list[Graded]:
    """The cells of the strategies that write a draft and may then revise it."""
    labels = {cell.strategy for cell in results.cells if cell.is_revised}
    labels |= {label for label, arm in results.arms.items() if arm.name == "gated"}
    is_sampled = {label for label, arm in results.arms.items() if arm.name == "composite"}
    return [cell for cell in results.cells if cell.strategy in labels - is_sampled]


def identity(results: Results, *fields: str) -> Iterator[Row]:
    for labels, cells in breakdown(_revising(results), *fields):
        drafted = [cell for cell in cells if cell.draft_grade.outcome is not Outcome.NO_COMMIT]
        both = [cell for cell in drafted if cell.is_committed]
        wrong = [cell for cell in both if cell.draft_grade.outcome is Outcome.WRONG]
        right = [cell for cell in both if cell.draft_grade.outcome is Outcome.CORRECT]
        five = {
            "e0": Rate(len(wrong), len(both)),
            "rd": Rate.of(cell.is_revised for cell in wrong),
            "rp": Rate.of(cell.is_correct for cell in wrong if cell.is_revised),
            "phi": Rate.of(cell.is_revised for cell in right),
            "rho": Rate.of(cell.is_wrong for cell in right if cell.is_revised),
        }
        if both:
            before = Rate.of(cell.draft_grade.outcome is Outcome.WRONG for cell in drafted)
            after = Rate.of(cell.is_wrong for cell in cells if cell.is_committed)
            predicted = Share(error_reduction(*(rate.value or 0 for rate in five.values())))
            observed = Share((before.value or 0) - (after.value or 0))
            yield labels | five | {"delta_predicted": predicted, "delta_observed": observed}


def recall(results: Results, *fields: str) -> Iterator[Row]:
    controls = grouped(results.controls, lambda cell: (cell.model, cell.question.id))
    checked = [c for c in _revising(results) if results.arms[c.strategy].name not in _ALWAYS_REVISE]
    for labels, cells in breakdown(checked, *fields):
        units = dict.fromkeys((cell.model, cell.question.id) for cell in cells)
        offline = [cell for unit in units for cell in controls.get(unit, ()) if cell.is_wrong]
        in_loop = [cell for cell in cells if cell.draft_grade.outcome is Outcome.WRONG]
        yield labels | {
            "offline_recall": Rate.of(bool(cell.flags) for cell in offline),
            "in_loop_recall": Rate.of(cell.is_revised for cell in in_loop),
        }


def flags(results: Results, *fields: str) -> Iterator[Row]:
    for labels, cells in breakdown(results.controls, *fields):
        aside, total = sum(cell.flags_aside for cell in cells), sum(cell.flags for cell in cells)
        yield labels | {
            "answers_flagged": Rate.of(bool(cell.flags) for cell in cells),
            "correct_answers_flagged": Rate.of(bool(c.flags) for c in cells if c.is_correct),
            "flags_beside_the_question": Rate(aside, total),
        }


def tiers(results: Results) -> Iterator[Row]:
    met = {tier for cell in results.controls for tier in cell.tiers}
    for labels, cells in breakdown(results.controls) if met else ():
        counts = Counter(tier for cell in cells for tier in cell.tiers)
        names = [name for name in (*map(str, Tier), "other", "unchecked") if name in met]
        yield labels | {name: Rate(counts[name], counts.total()) for name in names}


def retriever(results: Results) -> Iterator[Row]:
    """It needs no model, so each question counts once. A choice is no value to be looked up."""
    asked = {c.question.id: c for c in results.everything if not c.question.claims[0].options}
    kinds = grouped(asked.values(), lambda cell: cell.question.kind)
    for kind, cells in {"all": list(asked.values()), **dict(sorted(kinds.items()))}.items():
        found = [grade(cell.retrieved, cell.question).outcome for cell in cells if cell.retrieved]
        if cells:
            yield {
                "kind": kind,
                "coverage": Rate(len(found), len(cells)),
                "correct_when_found": Rate.of(each is Outcome.CORRECT for each in found),
            }


def costs(results: Results) -> Iterator[Row]:
    spent = [((cell.model, cell.strategy), cell.cost) for cell in results.everything]
    spent += [(tuple(cell["place"][:2]), Cost(**cell["cost"])) for cell in results.briefings]
    for (model, strategy), group in grouped(spent, lambda pair: pair[0]).items():
        each = [cost for _, cost in group]
        if not any(cost.calls for cost in each):
            continue
        dollars = _mean([cost.dollars for cost in each])
        yield {
            "model": model,
            "strategy": strategy,
            "answers": len(each),
            "calls": _mean([cost.calls for cost in each]),
            "tokens_in": _mean([cost.prompt_tokens for cost in each]),
            "tokens_out": _mean([cost.completion_tokens for cost in each]),
            "seconds": _mean([cost.seconds for cost in each]),
            "retrievals": _mean([cost.lookups for cost in each]),
            "dollars_per_1000": None if dollars is None else 1000 * dollars,
        }


def _mean(amounts: Sequence[float | None]) -> float | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) / len(known) if len(known) == len(amounts) else None
