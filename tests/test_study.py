"""The `study` commands."""

import csv
import json
import re
import tomllib
from pathlib import Path

import pytest
from chat_server import data_in, items
from simulated_model import Simulated

from claimground import InputError
from claimground.documents.checker import StatementChecker
from claimground.documents.evidence import Gatherer
from claimground.documents.judges.local import DEFAULT_MODEL
from claimground.study import scorer
from claimground.study.config import read_config
from claimground.study.design import Study
from claimground.study.estimate import estimate
from claimground.study.recorded import record
from claimground.study.report import write_report
from claimground.study.runner import run_study
from claimground.study.store import opened

EXAMPLES = Path(__file__).parent.parent / "examples"


def tables_in(folder):
    return json.loads((folder / "tables.json").read_text())["tables"]


def test_one_command_runs_a_study_with_no_config(chat, run, tmp_path):
    chat.play(Simulated(e0=0.6))
    options = ["--model", "second", "--strategies", "baseline,gated", "--limit", 20]
    result = run("study", "run", "--out", "out", *chat.options, *options)
    assert (result.returncode, result.stdout.strip()) == (0, str(Path("out/report.html")))
    assert result.stderr.startswith("80 cells to fill")
    tables = tables_in(tmp_path / "out")
    assert [row["model"] for row in tables["mcnemar"]] == ["scripted", "second", "pooled"]
    assert all(row["net"] > 0 for row in tables["mcnemar"])
    with (tmp_path / "out/tables/outcomes.csv").open(encoding="utf-8-sig") as stream:
        errors = [float(row["itt_error"]) for row in csv.DictReader(stream)]
    assert errors == [row["itt_error"] for row in tables["outcomes"]]

    page = (tmp_path / "out/report.html").read_bytes()
    assert page.count(b'<img src="data:image/svg') == 5
    assert not re.search(rb'(?:src|href)="(?!data:|#)', page) and b"Shared sources" in page
    (tmp_path / "out/report.html").unlink()
    assert run("study", "report", "out").returncode == 0
    assert (tmp_path / "out/report.html").read_bytes() == page


def test_a_run_that_is_cut_short_reports_what_it_has(chat, run, tmp_path):
    chat.play(Simulated())
    result = run("study", "run", "--out", "out", *chat.options, "--limit", 5, "--max-calls", 20)
    assert result.returncode == 3 and "cap on model calls" in result.stderr
    assert len(chat.requests) == 20
    assert "Incomplete" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("reply", "limit"), [("", 2), ("No idea.", 1), ("It is C6H6, or 50 eV.", 12)]
)
def test_a_model_that_always_says_the_same_still_gets_a_report(chat, tmp_path, reply, limit):
    chat.play(reply)
    options = {"models": ["$\\frac$ 模型"], "base_url": chat.url, "limit": limit}
    assert run_study(Study(read_config(None, options), tmp_path)).missing == 0
    assert "nan" not in re.sub(r'"data:[^"]*"', "", write_report(tmp_path).read_text("utf-8"))
    assert {row["itt_error"] for row in tables_in(tmp_path)["outcomes"][:-1]} == {1}


def test_a_config_lists_one_strategy_under_several_settings(chat, tmp_path):
    (tmp_path / "own.csv").write_text(
        "question,kind,subject,truth\nWhat is the formula of aspirin?,formula,aspirin,C9H8O4\n"
    )
    (tmp_path / "study.toml").write_text(f"""
        questions = ["own.csv"]
        models = [{{name = "m", base_url = "{chat.url}", price = [1, 2]}}]
        strategies = [
            {{name = "gated", rounds = 1}},
            {{name = "gated", label = "curt", rounds = 1, correction = "No. $faults"}},
            "rag-oracle",
        ]""")
    chat.play("It is C9H10O5.")
    study = Study(read_config(tmp_path / "study.toml", {}), tmp_path / "out")
    assert re.match(
        r"3 cells to fill: about 3 calls .* about \$0.00", estimate(study.config, study.jobs())
    )
    run_study(study)
    assert chat.prompts[2] == "No. - The molecular formula of aspirin is C9H8O4, not C9H10O5."
    assert "- The molecular formula of aspirin is C9H8O4." in chat.prompts[3]
    write_report(tmp_path / "out")
    costs = [
        (r["calls"], r["retrievals"], r["tokens_out"]) for r in tables_in(tmp_path / "out")["costs"]
    ]
    assert costs == [(2, 1, 20), (2, 1, 20), (1, 1, 10)] and len(chat.requests) == 4


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("study*.toml")), ids=lambda path: path.name)
def test_the_examples_are_valid(path):
    assert len(read_config(path, {}).models) == len(tomllib.loads(path.read_text())["models"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("replicates = ", "not valid TOML"),
        ("replicas = 3", "replicas: there is no such setting"),
        ("replicates = 0", "replicates: Input should be greater than or equal to 1"),
        ("strategies = ['gate']", "unknown strategy 'gate'"),
        ("strategies = ['gated', 'gated']", "gated is listed twice"),
        ("strategies = [{name = 'gated', correction = 'No.'}]", r"must hold \$faults"),
        ("strategies = [{name = 'gated', threshold = 0.5}]", "needs the baseline"),
        ("questions = ['material']", "no question set or file named .*material"),
        ("models = [{name = 'm', key_variable = 'NO_SUCH_KEY'}]", "NO_SUCH_KEY.* is not set"),
    ],
)
def test_a_bad_config_is_refused_before_anything_is_paid(chat, tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Study(
            read_config(tmp_path / "study.toml", {"models": ["m"], "base_url": chat.url}), tmp_path
        )


def test_recorded_answers_are_graded_against_the_truth_and_stay_text(run, tmp_path):
    hostile = "=HYPERLINK(1) <script>alert(1)</script> It is C9H8O4."
    rows = [
        {"id": "formula-aspirin", "answer": "It is C9H9O4.", "confidence": 0.9},
        {"id": "formula-aspirin", "answer": hostile, "strategy": "<b>mine", "draft": "C9H9O4"},
        # The truth decides, although the verifier flags this.
        {"question": "Formula of urea?", "kind": "formula", "truth": "C2H6", "answer": "C2H6"},
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert run("study", "grade", "answers.jsonl", "--out", "out").returncode == 0
    tables = tables_in(tmp_path / "out")
    assert [(row["correct"], row["wrong"]) for row in tables["outcomes"]] == [(1, 1), (1, 0)]
    assert tables["flags"][0]["correct_answers_flagged"] == 1
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>mine" not in page
    with (tmp_path / "out/tables/repaired.csv").open(encoding="utf-8-sig") as stream:
        assert [row["answer"] for row in csv.DictReader(stream)] == [f"'{hostile}"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("id,answer\nnobody,C6H6", "line 2: the row has no truth"),
        ("id,replicate,answer\nformula-urea,1,a\nformula-urea,1,b", "line 3: an earlier row"),
        ("id,confidence,answer\nformula-urea,90,a", "line 2: confidence"),
        ("question,truth,answer\nq,1,a\nq,2,a", "line 3: .* another truth"),
    ],
)
def test_bad_recorded_answers_leave_the_earlier_ones(tmp_path, rows, message):
    path = tmp_path / "answers.csv"
    path.write_text("id,answer\nformula-urea,CH4N2O\nformula-urea,CH4\n")
    record(path, None, tmp_path / "out")
    path.write_text(rows)
    with pytest.raises(InputError, match=message):
        record(path, None, tmp_path / "out")
    with opened(tmp_path / "out") as store:
        assert [place[3] for place in store.keys("cell")] == [1, 2]


TRUE = "Coal plants ran more because they replaced part of the lost hydropower."
INVENTED = "A strike by dockers caused the closure of three ports."


def briefing_writer(request):
    if "response_format" not in request:
        return f"{TRUE} {INVENTED}" if "passages" in request["messages"][0]["content"] else INVENTED
    if request["model"] == "writer":
        return items({"replacement": ""})
    verdicts = [
        {"id": claim["id"], "quotes": ["they replaced part of the lost hydropower"] * is_true}
        | {"verdict": "supported" if is_true else "unsupported"}
        | {"disagreeing": "", "reason": "", "confidence": 1}
        for claim in data_in(request)["claims"]
        for is_true in ["hydropower" in claim["claim"]]
    ]
    return items(*verdicts)


def test_briefings_share_their_draft_and_are_scored_by_another_judge(chat, tmp_path):
    (tmp_path / "study.toml").write_text(f"""
        questions = ["briefings"]
        limit = 1
        models = [{{name = "writer", base_url = "{chat.url}"}}]
        judge = {{name = "judge", base_url = "{chat.url}"}}""")
    chat.play(briefing_writer)
    for _ in range(2):
        study = Study(read_config(tmp_path / "study.toml", {}), tmp_path / "out")
        assert run_study(study, amend=True).reasons == []
    with opened(tmp_path / "out") as store:
        cells = {cell["place"][1]: cell for cell in store.bodies("cell")}
    deleted, repaired = cells["delete-only"], cells["verify-repair"]
    assert deleted["draft"] == repaired["draft"] == cells["graph"]["answer"]
    assert [claim["text"] for claim in deleted["verification"]] == [TRUE, INVENTED]
    assert [claim["text"] for claim in repaired["verification"]] == [TRUE, INVENTED]
    assert "scored by <b>judge</b>" in write_report(tmp_path / "out").read_text("utf-8")
    rows = tables_in(tmp_path / "out")["briefings"]
    assert [row["causal_correctness"] for row in rows] == [0, 0.5, 0.5, 1, 1]
    assert [row["supported_claims"] for row in rows] == [0, 1, 1, 1, 1]


def test_the_default_scorer_needs_the_pool_to_entail_a_claim(monkeypatch):
    monkeypatch.setattr(scorer, "MODEL", DEFAULT_MODEL)  # which the other tests download anyway
    pool = ["Output rose. Coal plants ran more, as they made up for a part of the lost hydropower."]
    checker = StatementChecker(Gatherer(), scorer.PlainEntailment())
    claims = checker.check(f"{TRUE} {INVENTED}", "", pool)
    assert [claim.verdict for claim in claims] == ["supported", "unsupported"]
