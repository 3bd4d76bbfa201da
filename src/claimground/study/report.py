"""A study's folder in; report.html, tables.json and tables/*.csv out."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from claimground.errors import InputError
from claimground.files import writing
from claimground.llm.cache import unpacked
from claimground.llm.calls import Cost
from claimground.sheets import as_text_cell
from claimground.study import figures
from claimground.study.groups import grouped
from claimground.study.registration import grader_hash
from claimground.study.results import POOLED, Results
from claimground.study.statistics import Rate
from claimground.study.store import opened
from claimground.study.tables import detection, mechanism, outcomes, reading
from claimground.study.tables.table import Interval, Row, Share, flat

_FORMAT = 1
_DECIMALS = {"tokens_in": 0, "tokens_out": 0, "seconds": 1, "calls": 2, "retrievals": 2}


def write_report(folder: Path) -> Path:
    with opened(folder) as store:
        results = Results(store)
        calls = list(map(unpacked, store.bodies("call")))
        seconds = sum(run["seconds"] for run in store.bodies("run"))
    if not (filled := len(results.everything) + len(results.briefings)):
        raise InputError(f"the study in {folder} has no answers yet")
    tables = {name: list(rows) for name, rows in _tables(results).items()}
    plain = {name: flat(rows) for name, rows in tables.items()}
    registration = results.plan.model_dump(exclude={"questions"}) | {
        "filled": filled,
        "is_regraded": results.plan.hashes["grader"] != grader_hash(),
    }
    try:
        (folder / "tables").mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    for name, rows in plain.items():
        _write(folder / "tables" / f"{name}.csv", _csv(rows), "utf-8-sig")
    document = {"format": _FORMAT, "registration": registration, "tables": plain}
    _write(folder / "tables.json", json.dumps(document, indent=1))
    page = _environment().get_template("report.html")
    facts = {
        "study": registration,
        "control": results.control,
        "tables": tables,
        "pictures": _pictures(tables, results.control),
        "findings": list(_findings(tables, results)),
        "paid": Cost().plus(calls),
        "served_as": sorted({call.model for call in calls}),
        "minutes": seconds / 60,
        "corpus_questions": len({cell["place"][2] for cell in results.briefings}),
    }
    _write(folder / "report.html", page.render(facts))
    return folder / "report.html"


def _tables(results: Results) -> dict[str, Iterable[Row]]:
    curves = detection.curves(results)
    return {
        "outcomes": outcomes.outcomes(results),
        "by_kind": outcomes.outcomes_by(results, "kind"),
        "by_stratum": outcomes.outcomes_by(results, "stratum"),
        "by_kind_and_stratum": outcomes.outcomes_by(results, "kind", "stratum"),
        "by_split": outcomes.outcomes_by(results, "split"),
        "end_tasks": outcomes.end_tasks(results),
        "mcnemar": outcomes.mcnemar(results),
        "mcnemar_by_kind": outcomes.mcnemar(results, "kind"),
        "identity": mechanism.identity(results),
        "identity_by_kind": mechanism.identity(results, "kind"),
        "recall": mechanism.recall(results),
        "recall_by_kind": mechanism.recall(results, "kind"),
        "detectors": detection.detectors(results),
        "detectors_by_kind": detection.detectors(results, by_kind=True),
        "calibration": detection.calibration(curves),
        "reliability": detection.reliability_bins(curves),
        "frames": outcomes.frames(results),
        "tiers": mechanism.tiers(results),
        "retriever": mechanism.retriever(results),
        "flags": mechanism.flags(results),
        "flags_by_kind": mechanism.flags(results, "kind"),
        "costs": mechanism.costs(results),
        "briefings": reading.briefings(results),
        "briefing_claims": reading.briefing_claims(results),
        "no_commit_symmetry": outcomes.no_commit_symmetry(results),
        "repaired": reading.repaired(results),
        "sources": reading.sources(results),
        "answers": reading.answers(results),
    }


def _findings(tables: Mapping[str, Sequence[Row]], results: Results) -> Iterator[Row]:
    """For each model, the control beside the best strategy that has no oracle and no gate."""
    unfair = {label for label, arm in results.arms.items() if arm.oracle or arm.is_gate}
    tests = {
        (r["model"], r["strategy"]): r for r in tables["mcnemar"] if r["strategy"] not in unfair
    }
    for model, rows in grouped(tables["outcomes"], lambda row: row["model"]).items():
        unguarded = next((row for row in rows if row["strategy"] == results.control), None)
        if unguarded and model != POOLED:
            rivals = [row for row in rows if (model, row["strategy"]) in tests]
            best = min(rivals, key=lambda row: row["itt_error"].value, default=None)
            test = best and tests[model, best["strategy"]]
            yield {"control": unguarded, "best": best, "test": test}


def _pictures(tables: Mapping[str, Sequence[Row]], control: str) -> dict[str, str]:
    def count(table: str, column: str) -> int:
        return len({row[column] for row in tables[table]})

    calls = {(row["model"], row["strategy"]): row["calls"] for row in tables["costs"]}
    priced = [
        row | {"calls": calls[place]}
        for row in tables["outcomes"]
        if (place := (row["model"], row["strategy"])) in calls
    ]
    unguarded = [row for row in tables["by_kind_and_stratum"] if row["strategy"] == control]
    bars, squares = 0.7 + 0.34 * count("outcomes", "strategy"), 0.8 + 0.3 * count("by_kind", "kind")
    return {
        "outcomes": figures.picture(figures.outcome_bars, tables["outcomes"], bars),
        "errors": figures.picture(figures.error_map, unguarded, squares),
        "rarity": figures.picture(figures.rarity_lines, tables["by_stratum"], 3.2),
        "costs": figures.picture(figures.cost_points, priced, 3.2),
        "reliability": figures.picture(figures.reliability_curves, tables["reliability"], 3.6),
    }


def _csv(rows: Sequence[Row]) -> str:
    stream = StringIO()
    lines = [rows[0], *(row.values() for row in rows)] if rows else []
    csv.writer(stream).writerows(map(as_text_cell, line) for line in lines)
    return stream.getvalue()


def _write(path: Path, text: str, encoding: str = "utf-8") -> None:
    with writing(path) as stream:
        stream.write(text.encode(encoding, "backslashreplace"))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shown"] = _shown
    environment.tests["rate"] = lambda value: isinstance(value, Rate)
    return environment


def _shown(value: Any, column: str = "") -> str:
    match value:
        case None | Rate(total=0):
            return "–"
        case Rate():
            return _shown(Share(value.hits / value.total))
        case Interval():
            return f"{_shown(value.low)[:-1]} to {_shown(value.high)}"
        case Share():
            return f"{value:z.1%}"
        case float() if column.partition("_")[0] == "p":
            return f"{value:.2g}"
        case float():
            return f"{value:,.{_DECIMALS.get(column, 3)}f}"
        case int():
            return f"{value:,}"
    return str(value).replace("_", " ") if column == "kind" else str(value)
