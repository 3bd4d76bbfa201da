"""What a study was fixed to before its first answer, and every change since."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from claimground.api import Verifier
from claimground.errors import InputError
from claimground.study.questions import Question, digest
from claimground.study.store import Store

_PACKAGE = Path(__file__).parent.parent
_AMENDABLE = ("truth", "references", "policy", "prompts", "code", "grader")


class Plan(BaseModel):
    title: str
    questions: list[Question]
    models: dict[str, dict[str, Any]]
    strategies: dict[str, dict[str, Any]]
    """By label, in the order listed."""
    design: dict[str, Any]
    planned: int
    """How many cells the latest run set out to have."""
    hashes: dict[str, str] = {}
    registered: str = ""
    amendments: list[str] = []


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")


def fingerprints(questions: Sequence[Question], verifier: Verifier) -> dict[str, str]:
    references = dict(verifier.check("").references)
    return {
        "questions": digest({q.id: [q.question, q.split, bool(q.claims)] for q in questions}),
        "truth": digest({q.id: q.model_dump(exclude={"question", "split"}) for q in questions}),
        "policy": digest(references.pop("tolerances")),
        "references": digest(references),
        "prompts": _of_files(_PACKAGE.glob("llm/prompts/*.txt")),
        "code": _of_files(_PACKAGE.rglob("*.py")),
        "grader": grader_hash(),
    }


def grader_hash() -> str:
    return _of_files(_PACKAGE.glob("study/grading/*.py"))


def _of_files(paths: Iterable[Path]) -> str:
    return digest(
        {path.relative_to(_PACKAGE).as_posix(): path.read_text("utf-8") for path in paths}
    )


def register(store: Store, plan: Plan, amend: bool) -> None:
    """A resumed study may grow. Any other change is refused, or with `amend` marked."""
    if not (store.keys("call") or store.keys("cell")):  # nothing has been seen, so nothing binds
        store.put("plan", "", plan.model_copy(update={"registered": now()}).model_dump())
        return
    old = Plan.model_validate(store.get("plan"))
    changed = _differing(old.hashes, plan.hashes) + _differing(old.design, plan.design)
    added = []
    for word, before, after in (
        ("model", old.models, plan.models),
        ("strategy", old.strategies, plan.strategies),
    ):
        changed += [f"{word} {label}" for label in _differing(before, after)]
        added += [f"{word} {label}" for label in after if label not in before]
    opening = f"the study in {store.folder} was registered with other"
    if fixed := [name for name in changed if name not in _AMENDABLE]:
        raise InputError(f"{opening} settings ({', '.join(fixed)}): give --out a new folder")
    if changed and not amend:
        raise InputError(
            f"{opening} {', '.join(changed)}: give --out a new folder, or go on with --amend, "
            "which the report will show"
        )
    when = f"{now()}, after {len(store.keys('cell')):,} cells"
    notes = [f"{when}: the {name} changed from {old.hashes[name][:12]}" for name in changed]
    notes += [f"{when}: the {name} was added" for name in added]
    merged = {
        "registered": old.registered,
        "amendments": old.amendments + notes,
        "models": old.models | plan.models,
        "strategies": old.strategies | plan.strategies,
    }
    store.put("plan", "", plan.model_copy(update=merged).model_dump())


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [name for name in new if name in old and digest(old[name]) != digest(new[name])]
