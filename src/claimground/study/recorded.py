"""Answers that were recorded elsewhere, filed as a study's cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import Field

from claimground.api import Verifier
from claimground.batch.readers import read_rows
from claimground.batch.rows import Row, field_name
from claimground.errors import InputError
from claimground.llm.calls import Cost
from claimground.strategies.answer import Answer, Round, Signal
from claimground.study.cells import Cell, Place, cell_of
from claimground.study.question_files import load, question_in
from claimground.study.questions import FACT_SETS, Question, wording
from claimground.study.registration import Plan, fingerprints, now
from claimground.study.store import opened
from claimground.study.validation import Fields, validated

_DESIGN = {"recorded": True}


class _About(Fields):
    model: str = "model"
    strategy: str = "baseline"
    replicate: int | None = None
    draft: str | None = None
    """What the strategy revised, if it did."""
    confidence: float | None = Field(default=None, ge=0, le=1)


def record(path: Path, sets: Sequence[str] | None, folder: Path) -> None:
    """The whole file is read before anything is written, and takes the place of an earlier one."""
    verifier = Verifier()
    rows = list(_matched(path, load(sets or FACT_SETS)))
    asked = list({question.id: question for _, question, _ in rows}.values())
    cells: dict[Place, Cell] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for row, question, about in rows:
        seen[unit := (about.model, about.strategy, question.id)] += 1
        place = Place(*unit, seen[unit] if about.replicate is None else about.replicate)
        if place in cells:
            raise InputError(
                f"{path}, {row.place}: an earlier row has the same model, strategy, question "
                "and replicate"
            )
        cells[place] = cell_of(_answer(row.answer, question, about, verifier), verifier)
    stated = {about.strategy for *_, about in rows if about.confidence is not None}
    plan = Plan(
        title=path.name,
        questions=asked,
        models={place.model: {} for place in cells},
        strategies={
            label: {"name": "recorded", "label": label, "detectors": ["stated"] * (label in stated)}
            for label in dict.fromkeys(place.strategy for place in cells)
        },
        design=_DESIGN,
        planned=len(cells),
        hashes=fingerprints(asked, verifier),
        registered=now(),
    )
    with opened(folder, to_write=True) as store:
        if (earlier := store.get("plan")) and earlier["design"] != _DESIGN:
            raise InputError(f"{folder} holds a study that was run: give --out a new folder")
        with store.starting_over():
            store.put("plan", "", plan.model_dump())
            for place, cell in cells.items():
                store.put("cell", place, {"place": place, **cell})


def _matched(path: Path, known: Sequence[Question]) -> Iterator[tuple[Row, Question, _About]]:
    """A row has its own truth, or names a known question by its id or its words."""
    by_name = {
        name: each for each in known for name in (each.id, wording(each.question)) if each.claims
    }
    own: dict[str, Question] = {}
    for row in (each.parsed() for each in read_rows(path)):
        if row.error:
            raise InputError(f"{path}, {row.error}")
        place = f"{path}, {row.place}"
        fields = {field_name(name): value for name, value in (row.extra or {}).items()}
        names = fields.get("question_id"), wording(row.question or ""), row.id
        question = next((by_name[str(name)] for name in names if str(name) in by_name), None)
        if fields.get("truth") not in (None, ""):
            question = question_in({**fields, "question": row.question}, place)
            if own.setdefault(question.id, question) != question:
                raise InputError(f"{place}: an earlier row gives this question another truth")
        if not question:
            raise InputError(
                f"{place}: the row has no truth, and its id and question are in no question set"
            )
        yield row, question, validated(_About, fields, place)


def _answer(text: str, question: Question, about: _About, verifier: Verifier) -> Answer:
    is_revised = about.draft not in (None, text.strip())
    versions = {"draft": about.draft or "", "revision": text} if is_revised else {"draft": text}
    rounds = tuple(
        Round(step, each, verifier.check(each, question=question.question))
        for step, each in versions.items()
    )
    chance = about.confidence
    signals = () if chance is None else (Signal("stated", (0, len(text)), chance, chance < 0.5),)
    report = rounds[-1].report
    return Answer(
        question.question, about.strategy, text, report, rounds, (), Cost(), signals=signals
    )
