"""Reading the shipped question sets and users' own, and the order in which they are asked."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from claimground.batch.readers import read_rows
from claimground.errors import InputError
from claimground.json_lines import parse_line
from claimground.study.grading.grades import fault_in
from claimground.study.groups import grouped
from claimground.study.questions import SETS, SHIPPED, Question, digest
from claimground.study.validation import validated


def load(names: Iterable[str]) -> list[Question]:
    """Shipped sets by name and files by path, in an order of which every start is balanced."""
    found: dict[str, Question] = {}
    for name in dict.fromkeys(names):
        path = _shipped(name) if name in SHIPPED else Path(name)
        if not (path.suffix or path.exists()):
            raise InputError(
                f"there is no question set or file named {name}; the sets are {', '.join(SHIPPED)}"
            )
        for content, _, place, _, fault, *_ in read_rows(path, ["question"]):
            fields, fault = parse_line(content) if isinstance(content, str) else (content, fault)
            if fault:
                raise InputError(f"{path}, {place}: {fault}")
            question = question_in(fields, f"{path}, {place}")
            if found.setdefault(question.id, question) != question:
                raise InputError(f"{path}, {place}: another question has the id {question.id}")
    return _balanced(found.values())


def question_in(fields: Mapping[str, Any], place: str) -> Question:
    question = validated(Question, fields, place)
    if fault := next(filter(None, map(fault_in, question.claims)), None):
        raise InputError(f"{place}: {fault}")
    return question


def _shipped(name: str) -> Path:
    path = SETS / f"{name}.jsonl"
    frozen = json.loads((SETS / "hashes.json").read_text("utf-8"))[name]
    if digest(path.read_text("utf-8")) != frozen:
        raise InputError(f"{path} has been changed since its truth was frozen")
    return path


def _balanced(questions: Iterable[Question]) -> list[Question]:
    shuffled = sorted(questions, key=lambda each: (each.kind, each.stratum, digest(each.id)))
    spread = []
    for turn, kind in enumerate(grouped(shuffled, lambda each: each.kind).values()):
        strata = list(grouped(kind, lambda each: each.stratum).values())
        start = turn % len(strata)  # or a short run would see only the first stratum
        spread.append(_interleaved(strata[start:] + strata[:start]))
    return _interleaved(spread)


def _interleaved(groups: list[list[Question]]) -> list[Question]:
    """One of each group, and then each in proportion to its size."""
    placed = [(at / len(group), each) for group in groups for at, each in enumerate(group)]
    return [each for _, each in sorted(placed, key=lambda pair: pair[0])]
