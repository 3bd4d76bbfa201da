"""The figures of the paper whose method this is, and a model whose rates are known."""

import json

import pytest
from simulated_model import Simulated

from claimground.study.config import Config
from claimground.study.design import Study
from claimground.study.results import Results
from claimground.study.runner import run_study
from claimground.study.statistics import (
    Rate,
    adjusted,
    best_threshold,
    clustered_interval,
    error_reduction,
    exact_mcnemar,
    reliability,
)
from claimground.study.store import opened
from claimground.study.tables import detection, mechanism, outcomes


def test_the_papers_figures():
    assert round(exact_mcnemar(5, 19), 4) == 0.0066
    assert round(0.22 - error_reduction(0.22, 0.82, 0.97), 3) == 0.045
    assert [round(end, 3) for end in Rate(134, 564).interval] == [0.204, 0.274]
    assert [round(end, 3) for end in Rate(407, 1692).interval] == [0.221, 0.261]
    assert f"{exact_mcnemar(0, 14):.1e}" == "1.2e-04"


def test_the_papers_end_task_result_survives_holm_and_not_bonferroni():
    reported = [7.3e-22, 2.3e-7, 1.1e-5, 1.2e-4, 7.3e-4, 1e-3, 6.6e-3, 0.016, 0.021, 0.045]
    family = [*reported, 0.29, 0.38, 1.0]
    survivors = [sum(p < 0.05 for p in adjusted(family, way)) for way in ("holm", "bonferroni")]
    assert survivors == [7, 6]


def test_nothing_to_measure_is_not_a_number():
    assert (Rate(0, 0).value, Rate(0, 0).interval, clustered_interval([[1]])) == (None, None, None)
    assert (exact_mcnemar(0, 0), adjusted([], "holm")) == (1, [])


def test_replicates_that_agree_do_not_narrow_the_bootstrap():
    single = [[turn % 4 == 0] for turn in range(200)]
    assert clustered_interval(single) == pytest.approx(Rate(50, 200).interval, abs=0.01)
    assert clustered_interval([each * 5 for each in single]) == clustered_interval(single)


def test_calibration_error_weighs_each_bin_by_its_size():
    fit = reliability([1.0] * 6 + [0.3] * 2, [True] * 3 + [False] * 5)
    assert fit.ece == pytest.approx((6 * 0.5 + 2 * 0.3) / 8)
    assert fit.brier == pytest.approx((3 + 2 * 0.09) / 8)
    assert best_threshold([0.1, 0.2, 0.6, 0.9], [False, False, True, True]) == 0.6


def studied(chat, folder, model, **settings):
    chat.play(model)
    served = {"name": "simulated", "base_url": chat.url}
    config = Config.model_validate({"models": [served], **settings})
    assert run_study(Study(config, folder)).missing == 0
    with opened(folder) as store:
        return Results(store)


def holds(rate, known):
    low, high = rate.interval
    return low <= known <= high and high - low < 0.2


def test_a_study_recovers_the_rates_of_a_simulated_model(chat, tmp_path):
    model = Simulated(e0=0.5, rp=0.7, hidden=0.25, silent=0.1)
    strategies = ["baseline", {"name": "gated", "rounds": 1}]
    settings = {"questions": ["materials"], "strategies": strategies, "share_calls": False}
    results = studied(chat, tmp_path, model, **settings)

    baseline, gated = outcomes.outcomes(results)
    assert holds(baseline["error_given_commitment"], 0.5)
    assert holds(baseline["extraction_rate"], 0.9)
    assert holds(baseline["itt_error"], 0.1 + 0.9 * 0.5)
    assert holds(gated["error_given_commitment"], 0.5 - error_reduction(0.5, 0.75, 0.7))
    (identity,) = mechanism.identity(results)
    assert holds(identity["rd"], 0.75) and holds(identity["rp"], 0.7)
    assert identity["phi"].hits == 0
    assert identity["delta_predicted"] == pytest.approx(identity["delta_observed"])
    (recall,) = mechanism.recall(results)
    assert holds(recall["offline_recall"], 0.75)
    assert recall["offline_recall"] != recall["in_loop_recall"]
    (test,) = outcomes.mcnemar(results)
    assert test["net"] == gated["correct"] - baseline["correct"] and test["p_holm"] < 1e-6


def test_a_unit_is_the_majority_of_its_replicates_and_harm_is_counted(chat, tmp_path):
    question = {"question": "What is the molecular formula of aspirin?", "kind": "formula"}
    (tmp_path / "own.jsonl").write_text(json.dumps({**question, "truth": "C9H8O4"}))
    right, wrong = "Aspirin is C9H8O4.", "Aspirin is C9H9O5."
    replies = iter([right, wrong, right, wrong, wrong, right])
    settings = {"strategies": ["baseline", "self-critique"], "replicates": 3, "concurrency": 1}
    own = [str(tmp_path / "own.jsonl")]
    results = studied(chat, tmp_path, lambda _: next(replies), questions=own, **settings)

    (test,) = outcomes.mcnemar(results)
    assert (test["units"], test["b"], test["c"]) == (1, 1, 0)
    (identity,) = mechanism.identity(results)
    assert [identity[name].value for name in ("rd", "rp", "phi", "rho")] == [1, 1, 1, 1]
    assert identity["delta_predicted"] == pytest.approx(-1 / 3)


def test_what_is_fitted_is_fitted_on_dev_and_scored_on_the_holdout(chat, tmp_path):
    gates = [{"name": "gated", "label": f"below {t}", "threshold": t} for t in (0, 0.5)]
    probe = {"name": "detectors", "samples": 4}
    settings = {"questions": ["isotopes"], "strategies": ["baseline", *gates, probe]}
    results = studied(chat, tmp_path, Simulated(e0=0.5), **settings)

    gated = [cell for cell in results.cells if cell.strategy != "baseline"]
    held = {cell.question.id for cell in results.controls if cell.question.split == "holdout"}
    assert {cell.question.id for cell in gated} == held and len(gated) == 2 * len(held)
    assert {cell.strategy for cell in gated if cell.is_revised} == {"below 0.5"}
    rows = {row["detector"]: row for row in detection.detectors(results)}
    assert list(rows) == ["verifier", "consistency", "entropy", "judge", "stated"]
    assert {row["answers"] for row in rows.values()} == {len(held)}
    assert rows["verifier"]["precision"].value == 1 and rows["judge"]["threshold"].startswith("≤")
    fits = {each.signal: each.fit for each in detection.curves(results)}
    assert list(fits) == ["raw trust", "platt", "isotonic", "stated"]
    assert fits["platt"].ece < 0.1 < 0.25 < fits["stated"].ece
