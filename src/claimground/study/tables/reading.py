"""Tables to be read line by line: the answers, the repairs, the briefings and the sources."""

from collections import Counter
from collections.abc import Iterator

from claimground.study.cells import Cell, Place
from claimground.study.groups import grouped
from claimground.study.questions import digest
from claimground.study.results import Graded, Results
from claimground.study.statistics import Rate
from claimground.study.tables.table import Row


def _head(cell: Graded) -> Row:
    asked = cell.question
    return {
        "model": cell.model,
        "strategy": cell.strategy,
        "id": asked.id,
        "replicate": cell.replicate,
        "question": asked.question,
        "truth": " | ".join(claim.truth[0] for claim in asked.claims),
    }


def answers(results: Results) -> Iterator[Row]:
    for cell in results.cells:
        about = cell.question.model_dump(include={"kind", "stratum", "split"})
        graded = {"answer": cell.text, "read_as": cell.grade.read, "grade": cell.grade.outcome}
        yield _head(cell) | about | graded | {"trust": cell.trust}


def repaired(results: Results) -> Iterator[Row]:
    """Every grade that a revision changed. A draft that was misread would pose as a repair."""
    changed = [
        cell
        for cell in results.cells
        if cell.is_revised and cell.grade.outcome != cell.draft_grade.outcome
    ]
    for cell in sorted(changed, key=lambda cell: digest(cell.question.id)):
        yield _head(cell) | {
            "draft": cell.draft,
            "draft_read_as": cell.draft_grade.read,
            "draft_grade": cell.draft_grade.outcome,
            "answer": cell.text,
            "read_as": cell.grade.read,
            "grade": cell.grade.outcome,
            "genuine_or_misread": "",
        }


def sources(results: Results) -> Iterator[Row]:
    asked = {cell.question.id: cell.question for cell in results.everything}
    for kind, questions in sorted(grouped(asked.values(), lambda each: each.kind).items()):
        named = Counter(name for each in questions for name in each.source.split("; "))
        yield {
            "kind": kind,
            "questions": len(questions),
            "shared_with_the_references": sum(each.shared_source for each in questions),
            "truth_from": "; ".join(f"{name} ({count})" for name, count in named.most_common()),
        }


def briefings(results: Results) -> Iterator[Row]:
    arms = grouped(results.briefings, lambda cell: Place(*cell["place"])[:2])
    for (model, strategy), cells in arms.items():
        scored = [claim for cell in cells for claim in _checked(cell, "score")]
        causal = Counter(claim["verdict"] for claim in scored if claim["causal"])
        credit = causal["supported"] + causal["inferred"] / 2
        verified = [claim for cell in cells for claim in _checked(cell, "verification")]
        flagged = sum(claim["verdict"] in ("contradicted", "unsupported") for claim in verified)
        yield {
            "model": model,
            "strategy": strategy,
            "briefings": len(cells),
            "claims": len(scored),
            "supported_claims": sum(claim["verdict"] == "supported" for claim in scored),
            "causal_claims": causal.total(),
            "supported_causal_claims": causal["supported"],
            "causal_correctness": credit / causal.total() if causal else None,
            "not_scored": sum(len(cell["score"]) for cell in cells) - len(scored),
            "flagged_by_the_verifier": Rate(flagged, len(verified)),
        }


def briefing_claims(results: Results) -> Iterator[Row]:
    for cell in results.briefings:
        for claim in cell["score"]:
            judged = {name: claim[name] for name in ("text", "causal", "verdict", "reason")}
            yield Place(*cell["place"])._asdict() | judged


def _checked(cell: Cell, field: str) -> list[Row]:
    return [claim for claim in cell[field] if claim["verdict"] != "unchecked"]
