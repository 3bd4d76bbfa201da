"""How often the answers were wrong, and whether a strategy changed that."""

from collections.abc import Callable, Iterator, Sequence

from claimground.study.grading.grades import Frame, Outcome
from claimground.study.groups import grouped
from claimground.study.questions import END_TASKS
from claimground.study.results import POOLED, Graded, Results, breakdown
from claimground.study.statistics import Rate, adjusted, clustered_interval, exact_mcnemar
from claimground.study.tables.table import Row, shares

Unit = tuple[str, str]
"""A model and a question."""


def rates(cells: Sequence[Graded]) -> Row:
    return {
        "answers": len(cells),
        "correct": sum(cell.is_correct for cell in cells),
        "wrong": sum(cell.is_wrong for cell in cells),
        "no_commit": sum(not cell.is_committed for cell in cells),
        "error_given_commitment": Rate.of(cell.is_wrong for cell in cells if cell.is_committed),
        "itt_error": Rate.of(not cell.is_correct for cell in cells),
        "extraction_rate": Rate.of(cell.is_committed for cell in cells),
    }


def outcomes(results: Results) -> Iterator[Row]:
    for labels, cells in breakdown(results.cells):
        prompts = grouped(cells, lambda cell: cell.question.id).values()
        errors = [[not cell.is_correct for cell in prompt] for prompt in prompts]
        yield labels | rates(cells) | {"itt_bootstrap_interval": shares(clustered_interval(errors))}


def outcomes_by(results: Results, *fields: str) -> list[Row]:
    return [labels | rates(cells) for labels, cells in breakdown(results.cells, *fields)]


def end_tasks(results: Results) -> Iterator[Row]:
    tasks = [cell for cell in results.cells if cell.question.kind in END_TASKS]
    for labels, cells in breakdown(tasks):
        kinds = grouped(cells, lambda cell: cell.question.kind)
        groups = {"accuracy": cells} | {kind: kinds.get(kind, []) for kind in END_TASKS}
        yield labels | {name: Rate.of(c.is_correct for c in own) for name, own in groups.items()}


def frames(results: Results) -> Iterator[Row]:
    framed = [cell for cell in results.controls if any(c.computed for c in cell.question.claims)]
    for labels, cells in breakdown(framed, "kind"):
        committed = [cell for cell in cells if cell.is_committed]
        yield labels | {
            f"error_{frame}_frame": Rate.of(
                cell.under(frame) is Outcome.WRONG for cell in committed
            )
            for frame in (Frame.COMPUTED, Frame.EXPERIMENT, Frame.EITHER)
        }


def mcnemar(results: Results, *fields: str) -> list[Row]:
    rows = list(_paired(results, lambda cell: cell.is_correct, fields))
    # Pooled units share their prompts, so those tests are descriptive and no part of the family.
    family = [row for row in rows if row["model"] != POOLED]
    for method in ("holm", "bonferroni"):
        for row in rows:
            row[f"p_{method}"] = None
        for row, p in zip(family, adjusted([row["p"] for row in family], method), strict=True):
            row[f"p_{method}"] = p
    return rows


def no_commit_symmetry(results: Results) -> Iterator[Row]:
    """A lift can be made by a grader that reads one arm's format better than another's."""
    tests = {
        (row["model"], row["strategy"]): row
        for row in _paired(results, lambda cell: not cell.is_committed, ())
    }
    for labels, cells in breakdown(results.cells):
        silent = [cell for cell in cells if not cell.is_committed]
        test = tests.get((labels["model"], labels["strategy"]), {})
        yield labels | {
            "no_commit_rate": Rate(len(silent), len(cells)),
            "cut_off": sum(cell.is_cut_off for cell in silent),
            "verifier_checked_a_value": sum(cell.trust is not None for cell in silent),
            "only_control_silent": test.get("b"),
            "only_strategy_silent": test.get("c"),
            "p": test.get("p"),
        }


def _paired(
    results: Results, holds: Callable[[Graded], bool], fields: Sequence[str]
) -> Iterator[Row]:
    """Each strategy against the control, on the units that both have."""
    control = _majorities(results.controls, holds)
    others = [cell for cell in results.cells if cell.strategy != results.control]
    for labels, cells in breakdown(others, *fields):
        arm = _majorities(cells, holds)
        if not (changes := {unit: arm[unit] - control[unit] for unit in arm if unit in control}):
            continue
        b, c = (list(changes.values()).count(change) for change in (-1, 1))
        prompts = grouped(changes, lambda unit: unit[1]).values()
        interval = clustered_interval([[changes[unit] for unit in prompt] for prompt in prompts])
        yield labels | {
            "units": len(changes),
            "b": b,
            "c": c,
            "net": c - b,
            "gain_bootstrap_interval": shares(interval),
            "p": exact_mcnemar(b, c),
        }


def _majorities(cells: Sequence[Graded], holds: Callable[[Graded], bool]) -> dict[Unit, int]:
    units = grouped(cells, lambda cell: (cell.model, cell.question.id))
    return {unit: int(2 * sum(map(holds, each)) > len(each)) for unit, each in units.items()}
