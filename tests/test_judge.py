"""The local judge, with its real models, on a draft's own contexts."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

import claimground
from claimground import InputError, Verifier
from claimground.documents.judges.entailment import Entailment
from claimground.documents.judges.local import DEFAULT_MODEL

PRICES = """| Price (dollars per ton) | 2023 | 2024 |
|---|---|---|
| Copper | 8,480 | 9,150 |
| Zinc | 2,650 | 2,410 |"""
OUTPUT = "| Output (million tons) | 2023 | 2024 |\n|---|---|---|\n| Steel | 40.0 | 50.0 |"
ARMS = """| Event (patients) | Placebo | Drug 10 mg | Drug 25 mg |
|---|---|---|---|
| Dizziness | 12 | 19 | 27 |
| Rash | 30 | 24 | 36 |"""
ACCOUNTS = """| € million | 2023 | 2024 | 2025 |
|---|---|---|---|
| Net profit | 171 | 188 | 163 |
| Net debt | 310 | 342 | 690 |"""
SALES = "Europe took 61% of sales, North America 24% and Asia 15%."
GROWTH = "Demand will grow by 0.9 million b/d in 2024 and 1.3 million b/d in 2025."
PASSES, FLAGS = ("supported", "inferred"), ("contradicted", "unsupported")


def judged(draft, *contexts):
    claims = claimground.check(draft, contexts=contexts).claims
    (claim,) = (each for each in claims if each.kind == "statement")
    assert all(any(each.quote in text for text in contexts) for each in claim.evidence)
    return claim


@pytest.mark.parametrize(
    ("draft", "context", "verdicts"),
    [
        (
            "The bridge was shut for repairs.",
            "Officials closed the bridge so that it could be repaired.",
            PASSES,
        ),
        (
            "The mayor resigned over a bribery scandal.",
            "The bridge was closed for repairs.",
            ["unsupported"],
        ),
        ("Exports fell in 2024.", "Exports rose sharply in 2024.", ["contradicted"]),
        ("Solar capacity reached 1.2 TW.", "Solar capacity reached 1,200 GW.", ["supported"]),
        ("Solar capacity reached 1.2 GW.", "Solar capacity reached 1,200 GW.", ["contradicted"]),
        (
            "Output was about 700,000 b/d.",
            "Output was 0.68 million barrels per day.",
            ["supported"],
        ),
        ("A quarter of homes have solar panels.", "25% of homes have solar panels.", ["supported"]),
        (
            "The rate fell by 0.75 percentage points.",
            "The rate fell by 75 basis points.",
            ["supported"],
        ),
        (
            "The U.S. forecast was cut by 50%.",
            "The global forecast was cut by 5%.",
            ["unsupported"],
        ),
        ("Sales in Peru rose by 9% in 2024.", "Sales in Chile rose by 9% in 2024.", FLAGS),
        ("Sales were $5 million in 2021.", "Sales were $7 million in 2024.", ["unsupported"]),
        (
            "Sales were $5 million in 2024.",
            "Sales were $5 million in 2023 and $7 million in 2024.",
            ["contradicted"],
        ),
        (
            "Stocks were 2% above the average.",
            "Stocks were 2% below the average.",
            ["contradicted"],
        ),
        ("Layoffs led to the strike.", "The strike led to layoffs.", ["contradicted"]),
        ("The copper price was $9,150 per ton in 2024.", PRICES, ["supported"]),
        ("The copper price was $8,480 per ton in 2024.", PRICES, ["contradicted"]),
        ("The copper price was $2,410 per ton in 2024.", PRICES, ["contradicted"]),
        ("The zinc price was lower in 2024 than in 2023.", PRICES, ["inferred"]),
        ("The zinc price was higher in 2024 than in 2023.", PRICES, ["contradicted"]),
        ("Steel output rose by 25% in 2024.", OUTPUT, ["inferred"]),
        ("Steel output rose by 10 million tons in 2024.", OUTPUT, ["inferred"]),
        ("Steel output fell by 25% in 2024.", OUTPUT, FLAGS),
        ("Steel output rose by 40% in 2024.", OUTPUT, FLAGS),
        ("Zinc got cheaper in 2024.", PRICES, ["inferred"]),
        ("The copper price reached $9,150 per ton in 2024, up from $8,480.", PRICES, ["supported"]),
        ("Copper has the highest price.", PRICES, [*PASSES, "unchecked"]),
        ("Dizziness affected 27 patients on 25 mg.", ARMS, ["supported"]),
        ("Thirty-six patients on 25 mg had a rash.", ARMS, ["supported"]),
        ("Dizziness affected 19 patients on 25 mg.", ARMS, ["contradicted"]),
        ("Net profit fell to €163 million in 2025.", ACCOUNTS, ["supported"]),
        ("Net profit rose to €163 million in 2025.", ACCOUNTS, ["contradicted"]),
        ("Net debt rose by €32 million in 2024.", ACCOUNTS, ["inferred"]),
        ("Net debt rose by €380 million in 2024.", ACCOUNTS, FLAGS),
        ("Net debt doubled in 2025.", ACCOUNTS, ["inferred"]),
        ("Net debt tripled in 2025.", ACCOUNTS, FLAGS),
        ("Rashes made up about 57% of events on 25 mg.", ARMS, [*PASSES, "unchecked"]),
        (
            "The price was $3.40 in the last quarter of 2025.",
            "| Dollars | Q4 2025 | 2025 |\n|---|---|---|\n| Price | 3.40 | 2.95 |",
            ["supported"],
        ),
        (
            "Borel lasted 3,400 cycles at 25 °C.",
            "| Test | Aster | Borel |\n|---|---|---|\n| Cycles at 25 °C | 1,150 | 3,400 |",
            ["supported"],
        ),
        ("Asia took 15% of sales.", SALES, ["supported"]),
        ("Asia took 24% of sales.", SALES, ["contradicted"]),
        ("Demand should average 104.3 million b/d in 2025.", GROWTH, ["unsupported"]),
        ("Demand was about 104.3 million b/d.", "Demand was 100.6 million b/d.", FLAGS),
        ("Gasoline cost $3.30 a gallon.", "Gasoline cost $3.31 per gallon.", ["supported"]),
        ("Incomes fell by more than a quarter.", "Incomes dropped by 27%.", PASSES),
        ("Treatments were halved.", "Treatments fell by a third.", ["contradicted"]),
        ("Solheim became CFO.", "Solheim became chief financial officer.", ["supported"]),
        ("Sales were $12 million in 2024.", "Revenue was $12 million in 2024.", ["supported"]),
        (
            "Profit was $12 million in 2024.",
            "Revenue was $12 million in 2024.",
            [*FLAGS, "unchecked"],
        ),
        ("Wind capacity grew by 13 GW in 2021.", "Solar capacity grew by 13 GW in 2021.", FLAGS),
        ("Nausea occurred in 12% of patients.", "Headache occurred in 12% of patients.", FLAGS),
        ("The report gives no price figures for zinc.", PRICES, ["contradicted"]),
        ("The report does not state the cost of the drug.", "The drug is a pill.", ["supported"]),
        (
            "The report does not forecast gross exports.",
            "We do not forecast gross exports.",
            ["supported", "unchecked"],
        ),
        ("The sources say nothing on zinc prices.", PRICES, ["contradicted"]),
        ("The sources say nothing on nickel prices.", PRICES, ["supported"]),
        (
            "The sources say nothing on hydrogen blending.",
            "Refineries buy hydrogen. Gasoline blending rose in May.",
            ["supported"],
        ),
    ],
)
def test_verdicts(draft, context, verdicts):
    assert judged(draft, context).verdict in verdicts


def test_the_graph_gives_the_odds_that_transformers_gives():
    """The long premise reaches the positions that the model groups by their logarithm."""
    odds = Entailment(DEFAULT_MODEL).odds
    long = "The bridge reopened in May. " + "Trees were planted along the streets. " * 40
    assert odds("Exports rose sharply in 2024.", "Exports fell.") == pytest.approx(
        (-8.51, 7.28), abs=0.4
    )
    assert odds(long, "The bridge is open again.") == pytest.approx((4.45, -6.82), abs=0.4)


def test_a_long_context_hides_nothing():
    filler = " ".join(f"Ward {number} planted trees along its streets." for number in range(300))
    claim = judged("The bridge reopened in May.", f"{filler} The bridge reopened in May. {filler}")
    assert (claim.verdict, claim.evidence[0].quote) == ("supported", "The bridge reopened in May.")


def test_an_unrelated_passage_changes_no_verdict():
    contexts = [PRICES, ACCOUNTS, SALES, "The strike began in May and led to layoffs."]
    draft = (
        "The zinc price fell in 2024. Copper cost $9,510 per ton in 2024. Asia took 15% of sales."
        " Net debt doubled in 2025. The layoffs followed a walkout. The mayor resigned in May."
        " Net profit was €188 million in 2025. The sources say nothing on nickel."
    )

    def verdicts(passages):
        claims = claimground.check(draft, contexts=passages).claims
        return [(each.verdict, each.confidence, each.correction) for each in claims]

    expected, draw = verdicts(contexts), random.Random(4)
    assert {"supported", "inferred", "contradicted", "unsupported"} <= {e[0] for e in expected}
    for _ in range(12):
        unrelated = " ".join(
            f"{draw.choice(['Violins', 'Orchids', 'Glaciers', 'Owls'])} in"
            f" {draw.choice(['Oslo', 'Quito', 'Hanoi'])} {draw.choice(['rose', 'fell', 'stood'])}"
            f" {draw.choice(['by 15%', 'to $9,510', 'to €188 million', 'sharply'])}"
            f" in {draw.randint(2023, 2025)}."
            for _ in range(draw.choice([1, 5, 80]))
        )
        at = draw.randint(0, len(contexts))
        assert verdicts([*contexts[:at], unrelated, *contexts[at:]]) == expected


def test_a_row_without_its_headers_disputes_no_figure():
    row = "Zinc price (dollars per ton) .......... 2,650 2,410 2,380"
    assert judged("The zinc price was $2,900 per ton in 2024.", row).correction is None


def test_sources_that_disagree_are_both_shown():
    sources = "Revenue was $12 million in 2024.", "Revenue was $15 million in 2024."
    for draft in (sources[0], "Revenue was $19 million in 2024."):
        claim = judged(draft, *sources)
        assert claim.disputed
        assert claim.correction is None
        assert {each.quote for each in claim.evidence} == set(sources)


@pytest.mark.parametrize(
    ("draft", "context", "repaired"),
    [
        (
            "Revenue was **$19 million** in 2024.",
            "Revenue was $12 million in 2024.",
            "Revenue was **$12 million** in 2024.",
        ),
        (
            "Solar capacity reached 1.5 GW in 2024.",
            "Solar capacity reached 1,200 MW in 2024.",
            "Solar capacity reached 1.2 GW in 2024.",
        ),
        (
            "The copper price was $9,510 per ton in 2024.",
            PRICES,
            "The copper price was $9,150 per ton in 2024.",
        ),
        (
            "Net profit came to €136 million in 2025.",
            ACCOUNTS,
            "Net profit came to €163 million in 2025.",
        ),
        (
            "Steel production climbs to 58.0 million tons in 2024.",
            OUTPUT,
            "Steel production climbs to 50.0 million tons in 2024.",
        ),
        (
            "The plant employs 450 people.",
            "The plant employs 520 people.",
            "The plant employs 520 people.",
        ),
    ],
)
def test_a_certain_figure_is_patched(draft, context, repaired):
    report = claimground.fix(draft, contexts=[context])
    assert (report.repaired, report.remaining) == (repaired, ())
    assert [each.action for each in report.changes] == ["corrected"]


@pytest.mark.parametrize(
    "context",
    [
        "Revenue was $12 million in 2023.",
        "Revenue was $12 million.",
        "Revenue was €12 million in 2024.",
        "Revenue in Chile was $12 million in 2024.",
        "Chile's revenue was $12 million in 2024.",
        "Net revenue was $12 million in 2024.",
        "Software revenue was $12 million in 2024.",
        "Revenue from software was $12 million in 2024.",
        "Profit was $12 million in 2024.",
        "Revenue rose by $12 million in 2024.",
        "Revenue was more than $12 million in 2024.",
        "Revenue was not $12 million in 2024.",
        "Revenue was $12 million in the first half of 2024.",
        "Revenue was $12 million to $14 million in 2024.",
    ],
)
def test_a_figure_of_another_scope_is_no_patch(context):
    draft = "Revenue was $19 million in 2024."
    assert claimground.fix(draft, contexts=[context]).repaired.startswith(draft)


@pytest.mark.parametrize(
    "draft",
    [
        "Net profit was €188 million in 2025.",  # the year may be what is wrong
        "Net profit was €164 million in 2025.",  # a loose rounding
        "Net profit was €136 million.",
        "Profit was €136 million in 2025.",
        "Net profit from salmon was €136 million in 2025.",
        "Net profit was €136 million in the first half of 2025.",
        "Net profit was €136 million higher than planned in 2025.",
        "Net profit before tax was €236 million in 2025.",
    ],
)
def test_a_cell_is_no_patch_where_there_is_doubt(draft):
    assert claimground.fix(draft, contexts=[ACCOUNTS]).repaired.startswith(draft)


@pytest.mark.parametrize("repair", ["mend", "delete"])
def test_a_waived_flag_is_left_alone(repair):
    def waive(report):
        claims = (replace(each, waived="known") for each in report.claims)
        return replace(report, claims=tuple(claims))

    draft = "Net profit was €136 million in 2025. The mayor resigned."
    report = Verifier().fix(draft, contexts=[ACCOUNTS], repair=repair, review=waive)
    assert [each.flagged for each in report.claims] == [True, True]
    assert (report.repaired, report.changes) == (draft, ())


@pytest.mark.parametrize("repair", ["mend", "delete"])
def test_a_draft_in_json_stays_json(repair):
    draft = json.dumps({"Bridges in 2024": 77, "Note": "The mayor resigned."})
    report = Verifier().fix(draft, contexts=["The ferry runs daily."], repair=repair)
    note = "The mayor resigned. [not found in the sources]" if repair == "mend" else ""
    assert json.loads(report.repaired) == {"Bridges in 2024": 77, "Note": note}
    assert report.remaining[0].stated == "77"


def test_what_cannot_be_patched_is_kept_and_marked_once():
    contexts = ["Exports rose sharply in 2024. Imports of grain were steady."]
    draft = "Exports fell in 2024. The mayor resigned.\r\nThe sources say nothing on grain imports."
    report = claimground.fix(draft, contexts=contexts)
    assert report.repaired == (
        "Exports fell in 2024. [disputed: “Exports rose sharply in 2024.” (context 1)]"
        " The mayor resigned. [not found in the sources]\r\nThe sources say nothing on grain"
        " imports. [the sources do say: “Imports of grain were steady.” (context 1)]"
    )
    assert [report.repaired[slice(*each.span)] for each in report.remaining] == [
        each.stated for each in report.claims
    ]
    assert claimground.fix(report.repaired, contexts=contexts).repaired == report.repaired


def test_the_trail_rebuilds_the_repair():
    draft = (
        "Revenue was $119 million in 2024. The mayor resigned. Steel output rose by 25% in 2024."
    )
    report = Verifier().fix(draft, contexts=["Revenue was $12 million in 2024.", OUTPUT], cite=True)
    rebuilt = draft
    for change in reversed(report.changes):
        start, end = change.span
        assert draft[start:end] == change.before
        rebuilt = rebuilt[:start] + change.after + rebuilt[end:]
    assert rebuilt == report.repaired
    assert report.repaired.endswith("[inferred from: context 2]")


def test_delete_removes_flagged_statements_and_their_bullets():
    draft = "- The bridge reopened in May.\n- The mayor resigned.\n"
    report = Verifier().fix(draft, contexts=["The bridge reopened in May."], repair="delete")
    assert (report.repaired, report.remaining) == ("- The bridge reopened in May.\n", ())


def test_a_document_that_disagrees_with_a_reference_stops_the_patch():
    draft = "The half-life of cobalt-60 is 7.3 years."
    report = claimground.fix(draft, contexts=[draft])
    fact = next(each for each in report.claims if each.kind == "half_life")
    assert (fact.verdict, fact.correction) == ("contradicted", None)
    assert fact.evidence[-1].quote == draft
    assert report.repaired.startswith(f"{draft} [sources differ:")


def test_causal_correctness_stands_beside_the_count():
    draft = "The strike led to layoffs. Floods caused the blackout. The strike began in May."
    report = claimground.check(
        draft, contexts=["The strike began in May. The strike led to layoffs."]
    )
    assert report.to_dict()["scores"] == {
        "supported": 2,
        "causal_claims": 2,
        "causal_supported": 1,
        "causal_correctness": 0.5,
    }


def test_blank_contexts_are_no_pass():
    assert judged("The bridge reopened.", " ").verdict == "unchecked"


@pytest.mark.parametrize(
    "settings",
    [{"judge": "oracle"}, {"judge": "llm"}, {"evidence": "targeted"}, {"corpus": "no such folder"}],
)
def test_bad_settings_are_refused_at_once(settings):
    with pytest.raises(InputError):
        Verifier(**settings)


def test_without_the_extra_facts_still_run(tmp_path):
    row = {"answer": "Aspirin is C9H8O4.", "contexts": ["Aspirin is a drug."]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    script = "import sys; sys.modules['onnxruntime'] = None; import claimground.__main__"
    command = [sys.executable, "-c", script, "check", tmp_path / "rows.jsonl", "--format", "jsonl"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    claims = {each["kind"]: each for each in json.loads(done.stdout)["claims"]}
    assert (done.returncode, claims["formula"]["verdict"]) == (3, "supported")
    assert claims["statement"]["verdict"] == "unchecked"
    assert "[documents]" in claims["statement"]["reason"]


def test_a_check_of_facts_loads_no_code_for_documents():
    script = (
        "import sys, claimground; claimground.fix('Aspirin is C9H8O5.');"
        "sys.exit(any(name.startswith('claimground.documents') for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
