"""Each strategy of `ask`, over HTTP, with a scripted model and the real verifier."""

import asyncio
import json

import pytest
from chat_server import choice, completion, cut_off, fault, items

from claimground import InputError, Verdict
from claimground.errors import Unavailable
from claimground.strategies.answer import Signal
from claimground.strategies.asking import STRATEGIES, aask, ask
from claimground.strategies.calibration import Calibration, Run

FORMULA = "What is the molecular formula of caffeine?"
RIGHT, WRONG = "Caffeine is C8H10N4O2.", "Caffeine is C9H12N4O2."
HALF_LIFE = "What is the half-life of Co-60?"
DECAY = "How much of a Co-60 source is left after 10.5 years?"
WRONG_DECAY = "The half-life of Co-60 is 3.5 years, so 12.5% is left."
RIGHT_DECAY = "The half-life of Co-60 is 5.27 years, so 25% is left."
UNKNOWN = "What is the molecular formula of zorvatinib?"


def steps(answer):
    return [each.step for each in answer.rounds]


def lasts(years):
    return f"The half-life of Co-60 is {years} years."


def test_baseline_checks_and_changes_nothing(chat):
    answer = ask(FORMULA, chat.play(WRONG), strategy="baseline", system="Be brief.")
    assert (answer.text, answer.report.trust, answer.cost.lookups) == (WRONG, 0, 0)
    assert [each["content"] for each in chat.requests[0]["messages"]] == ["Be brief.", FORMULA]


def test_self_critique_gives_no_reference(chat):
    answer = ask(FORMULA, chat.play(WRONG, "Caffeine is C7H8N4O2."), strategy="self-critique")
    assert answer.text == "Caffeine is C7H8N4O2."
    assert "C8H10N4O2" not in json.dumps(chat.requests)


def test_cove_answers_its_questions_without_the_draft(chat):
    plan = "Here you are:\n1. How many carbons has caffeine?\n- **How many hydrogens?**"
    answer = ask(FORMULA, chat.play(WRONG, plan, "8", "10", RIGHT, concurrency=1), strategy="cove")
    assert [request["messages"] for request in chat.requests[2:4]] == [
        [{"role": "user", "content": "How many carbons has caffeine?"}],
        [{"role": "user", "content": "How many hydrogens?"}],
    ]
    assert "Q: How many hydrogens?\nA: 10" in chat.prompts[4]
    assert (answer.text, answer.cost.calls) == (RIGHT, 5)


@pytest.mark.parametrize("strategy", ["rag", "rag-constrained"])
def test_rag_puts_facts_first(chat, strategy):
    answer = ask(FORMULA, chat.play(RIGHT), strategy=strategy)
    assert chat.prompts[0].index("C8H10N4O2") < chat.prompts[0].index(FORMULA)
    assert ("must state the value" in chat.prompts[0]) == (strategy == "rag-constrained")
    assert (answer.cost.calls, answer.cost.lookups) == (1, 1)
    ask(FORMULA, chat.play(RIGHT), strategy=strategy, oracle=lambda _: ["It costs $5."])
    assert "- It costs $5." in chat.prompts[0]
    assert "C8H10N4O2" not in chat.prompts[0]


def test_gated_asks_again_only_on_a_flag(chat):
    assert ask(FORMULA, chat.play(RIGHT), strategy="gated").cost.calls == 1
    answer = ask(FORMULA, chat.play(WRONG, RIGHT), strategy="gated")
    assert "C8H10N4O2" in chat.prompts[1]
    assert (answer.text, steps(answer), answer.cost.lookups) == (RIGHT, ["draft", "correction"], 1)


def test_gated_is_bounded(chat):
    answer = ask(HALF_LIFE, chat.play(*map(lasts, range(20, 30))), strategy="gated", rounds=3)
    assert (answer.text, answer.cost.calls) == (lasts(23), 4)


def test_gated_covers_a_derived_answer(chat):
    model = chat.play("Aspirin is heavier than caffeine.", "Caffeine is heavier than aspirin.")
    answer = ask("Which is heavier, caffeine or aspirin?", model, strategy="gated")
    assert "194.19" in chat.prompts[1]
    assert answer.report.trust == 1


def test_rerank_takes_the_best_of_eight(chat):
    samples = [lasts(12), "It is a long time.", *[lasts(9)] * 5, lasts(5.27)]
    answer = ask(HALF_LIFE, chat.play(samples), strategy="rerank")
    assert (chat.requests[0]["n"], chat.requests[0]["temperature"]) == (8, 0.7)
    assert (answer.text, len(answer.rounds)) == (lasts(5.27), 8)


@pytest.mark.parametrize(
    "rival", ["I do not know.", RIGHT, choice(f"{lasts(5.27)} It is used", "length")]
)
def test_silence_a_true_aside_and_a_cut_off_sample_cannot_win(chat, rival):
    reply = completion(choice(rival) if isinstance(rival, str) else rival, choice(lasts(12)))
    assert ask(HALF_LIFE, chat.play(reply), strategy="rerank", samples=2).text == lasts(12)


def test_composite_gates_identities_and_reranks_properties(chat):
    identity = ask(FORMULA, chat.play(WRONG, RIGHT), strategy="composite")
    value = ask(HALF_LIFE, chat.play([lasts(5.27)] * 8), strategy="composite")
    assert (steps(identity), set(steps(value))) == (["draft", "correction"], {"sample"})


@pytest.mark.parametrize("strategy", ["self-critique", "gated", "auto"])
@pytest.mark.parametrize("reply", [cut_off(RIGHT_DECAY), completion(choice(None))])
def test_a_truncated_reply_never_replaces_a_whole_one(chat, strategy, reply):
    answer = ask(DECAY, chat.play(WRONG_DECAY, reply), strategy=strategy)
    assert answer.text.startswith(WRONG_DECAY)
    assert answer.rounds[1].truncated


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_failure_after_the_draft_keeps_the_draft(chat, strategy):
    first = completion(*[choice(WRONG_DECAY)] * 8)
    answer = ask(DECAY, chat.play(first, fault(402, "no credit")), strategy=strategy)
    assert answer.text.startswith(WRONG_DECAY)
    assert ("no credit" in (answer.interrupted or "")) == (len(chat.requests) > 1)


def test_an_empty_draft_is_an_error_and_a_cut_one_a_problem(chat):
    with pytest.raises(Unavailable, match="raise --max-tokens"):
        ask(FORMULA, chat.play(cut_off("")))
    assert "did not finish" in ask(DECAY, chat.play(cut_off("It is"))).problems[0]


def test_auto_patches_with_no_second_call(chat):
    answer = ask(FORMULA, chat.play(f"**{WRONG}** It is a stimulant."))
    assert answer.text == f"**{RIGHT}** It is a stimulant."
    assert (steps(answer), answer.cost.calls, answer.report.trust) == (["draft", "patch"], 1, 1)


def test_auto_supplies_one_number_up_front(chat):
    answer = ask(HALF_LIFE, chat.play(lasts(5.27)))
    assert "5.2714" in chat.prompts[0]
    assert (answer.text, answer.cost.calls) == (lasts(5.27), 1)


@pytest.mark.parametrize(
    ("draft", "calls"),
    [("It is rather long.", 2), (WRONG_DECAY, 1), (cut_off(f"{lasts(5.27)} It is is is"), 1)],
)
def test_auto_answers_a_look_up_itself_if_the_model_ignores_the_value(chat, draft, calls):
    answer = ask(HALF_LIFE, chat.play(draft))
    assert answer.text.startswith("The half-life of cobalt-60 is 5.2714")
    assert (answer.cost.calls, answer.report.trust) == (calls, 1)


def test_auto_does_not_take_another_subjects_value_for_the_answer(chat):
    answer = ask(FORMULA, chat.play("The molecular formula of cafeeno is C10H16."))
    assert answer.text.startswith("The molecular formula of caffeine is C8H10N4O2.")


def test_auto_keeps_the_rest_of_an_answer_to_a_wider_question(chat):
    answer = ask("What is the half-life of Co-60, and why is it used?", chat.play("It sterilises."))
    assert answer.text.startswith("It sterilises.\n\nThe half-life of cobalt-60 is 5.2714")


@pytest.mark.parametrize("second", [RIGHT, WRONG, "I would rather not."])
def test_auto_asks_once_for_a_value_that_was_not_given(chat, second):
    answer = ask(FORMULA, chat.play("It is an alkaloid.", second))
    assert "C8H10N4O2" in answer.text
    assert (answer.cost.calls, answer.report.trust) == (2, 1)


@pytest.mark.parametrize("draft", [WRONG_DECAY, f"{lasts(3.5)}\n\nAnswer: 12.5%."])
def test_auto_asks_again_where_reasoning_rests_on_the_value(chat, draft):
    answer = ask(DECAY, chat.play(draft, RIGHT_DECAY))
    assert "5.2714" in chat.prompts[1]
    assert (answer.text, answer.cost.calls, answer.problems) == (RIGHT_DECAY, 2, ())


@pytest.mark.parametrize("revision", ["Some of it.", WRONG_DECAY.replace("3.5", "30")])
def test_auto_keeps_the_patch_over_a_revision_that_is_no_better(chat, revision):
    answer = ask(DECAY, chat.play(f"{WRONG_DECAY}\n\n{WRONG}", revision))
    note = "Correction: The half-life of cobalt-60 is 5.2714 y, not 3.5 years."
    assert answer.text.startswith(f"{WRONG_DECAY}\n\n{RIGHT}\n\n{note}")
    assert answer.cost.calls == 2
    assert [claim.span for claim in answer.report.flags] == [(26, 35)]


def test_auto_says_when_a_patch_leaves_a_result_behind(chat):
    answer = ask(DECAY, chat.play(f"{lasts(3.5)}\n\nAnswer: 12.5%."))
    assert lasts(5.3) in answer.text
    assert "worked out from it" in answer.problems[0]


@pytest.mark.parametrize("question", [FORMULA, "Why does caffeine keep people awake?"])
def test_a_flag_that_does_not_bear_on_the_question_costs_no_call(chat, question):
    answer = ask(question, chat.play(f"{RIGHT}\n\n{WRONG_DECAY}"))
    assert answer.report.flags
    assert answer.cost.calls == 1


def test_the_result_keeps_the_whole_trail(chat):
    trail = json.loads(json.dumps(ask(DECAY, chat.play(WRONG_DECAY, RIGHT_DECAY)).to_dict()))
    assert [each["text"] for each in trail["rounds"]] == [WRONG_DECAY, RIGHT_DECAY]
    assert trail["rounds"][0]["report"]["claims"][0]["verdict"] == "contradicted"
    assert [call["messages"] for call in trail["calls"]] == [r["messages"] for r in chat.requests]
    assert {call["model"] for call in trail["calls"]} == {"scripted-2027"}
    assert (trail["answer"], trail["cost"]["prompt_tokens"]) == (RIGHT_DECAY, 40)


def test_questions_asked_at_once_keep_their_own_accounts():
    async def model(messages):
        return WRONG

    async def both():
        return await asyncio.gather(aask(FORMULA, model), aask(FORMULA, model, strategy="gated"))

    assert [(each.text, each.cost.calls) for each in asyncio.run(both())] == [
        (RIGHT, 1),
        (WRONG, 2),
    ]


def zorvatinib(formula):
    return f"The molecular formula of zorvatinib is {formula}."


SCATTERED = [zorvatinib(f"C{carbons}H20N2O") for carbons in range(20, 28)]
REORDERED = [zorvatinib(each) for each in ("C20H20N2O", "C₂₀H₂₀N₂O", "C20H20ON2", "H20C20N2O")] * 2


@pytest.mark.parametrize(
    ("samples", "scores", "uncertain"),
    [(SCATTERED, [1 / 8, 1], True), (REORDERED, [0.5, 0], False)],
)
def test_sampling_detectors_mark_and_do_not_regenerate(chat, samples, scores, uncertain):
    answer = ask(UNKNOWN, chat.play(SCATTERED[0], samples), detectors=["consistency", "entropy"])
    assert [signal.score for signal in answer.signals] == pytest.approx(scores)
    (claim,) = answer.report.claims
    assert (claim.verdict, "uncertain" in claim.reason) == (Verdict.UNCHECKED, uncertain)
    assert (answer.text, answer.cost.calls) == (SCATTERED[0], 2)


def test_entropy_reads_numbers_by_size_and_detectors_skip_checked_claims(chat):
    samples = [f"The half-life of Co-60 is {each}." for each in ("5.3 years", "1925 days")] * 4
    assert ask(HALF_LIFE, chat.play(samples[0]), detectors=["entropy", "judge"]).cost.calls == 1
    answer = ask(HALF_LIFE, chat.play(samples[0], samples), detectors=["entropy"], detect_all=True)
    assert answer.signals[0].score == 0


@pytest.mark.parametrize(
    ("detector", "replies"),
    [
        ("judge", [SCATTERED[0], items({"id": 1, "probability": 0.2})]),
        ("stated", [SCATTERED[0], "Confidence: 20%"]),
        ("stated", [SCATTERED[0], "The probability that it is right is about 20%."]),
        ("stated-inline", [f"{SCATTERED[0]}\n\n**Confidence:** 0.2"]),
    ],
)
def test_opinions_and_stated_confidence(chat, detector, replies):
    answer = ask(UNKNOWN, chat.play(*replies), detectors=[detector])
    assert [(signal.score, signal.uncertain) for signal in answer.signals] == [(0.2, True)]
    assert answer.text == SCATTERED[0]


def test_regenerating_on_doubt_is_an_option(chat):
    model = chat.play(SCATTERED[0], SCATTERED, "I do not know.")
    answer = ask(UNKNOWN, model, detectors=["consistency"], regenerate_uncertain=True)
    assert answer.text == "I do not know."


def runs(rates):
    return [Run(trust, [], i < right) for trust, right in rates.items() for i in range(100)]


@pytest.mark.parametrize(
    ("method", "rates"), [("platt", {0: 20, 0.5: 50, 1: 80}), ("isotonic", {0: 10, 0.5: 85, 1: 90})]
)
def test_calibration_recovers_known_rates_through_its_file(tmp_path, method, rates):
    (path := tmp_path / "fit.json").write_text(Calibration.fit(runs(rates), method).to_json())
    fitted = Calibration.load(path)
    assert [100 * fitted.probability(trust) for trust in rates] == pytest.approx(
        list(rates.values()), abs=0.5
    )
    assert fitted.probability(None) is None
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match="newer"):
        Calibration.load(path)


@pytest.mark.parametrize("rates", [{}, {1: 100}, {float("nan"): 50}, {80: 50}])
def test_calibration_refuses_runs_that_cannot_be_fitted(rates):
    with pytest.raises(InputError):
        Calibration.fit(runs(rates))


def test_calibration_fuses_signals():
    def signals(score):
        return [Signal("entropy", (0, 1), score, False)]

    doubted = [Run(None, signals(run.trust), run.correct) for run in runs({0: 90, 1: 10})]
    fitted = Calibration.fit([*runs({0: 20, 1: 80}), *doubted])
    assert fitted.probability(None, signals(1)) == pytest.approx(0.1, abs=0.01)
    assert fitted.probability(1) == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize("strategy", ["gated", "auto"])
@pytest.mark.parametrize(("threshold", "calls", "probability"), [(0.5, 1, 0.7), (0.8, 2, 0.9)])
def test_the_gate_regenerates_only_under_its_threshold(
    chat, strategy, threshold, calls, probability
):
    gate = {"calibration": Calibration.fit(runs({0: 70, 1: 90})), "threshold": threshold}
    answer = ask(DECAY, chat.play(WRONG_DECAY, RIGHT_DECAY), strategy=strategy, **gate)
    assert (answer.cost.calls, answer.probability) == (calls, pytest.approx(probability, abs=0.01))


def test_the_command_prints_the_answer_and_keeps_the_trail_apart(chat, run):
    chat.play(WRONG)
    done = run("ask", FORMULA, *chat.options)
    assert (done.returncode, done.stdout) == (0, f"{RIGHT}\n")
    assert "contradicted: formula of Caffeine" in done.stderr
    assert "1 model call; 20 tokens in, 10 out; cost unknown" in done.stderr


def test_exit_statuses(chat, run):
    chat.play(WRONG)
    assert run("ask", "-", "--strategy", "baseline", *chat.options, stdin=FORMULA).returncode == 1
    chat.play(WRONG_DECAY)
    capped = run("ask", DECAY, "--max-calls", 1, *chat.options)
    assert (capped.returncode, capped.stdout.splitlines()[0]) == (3, WRONG_DECAY)
    chat.play(fault(401, "bad key"))
    refused = run("ask", FORMULA, *chat.options)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (3, "", 1)
    for options in ([], ["--model", "m"], [*chat.options, "--strategy", "best"]):
        done = run("ask", FORMULA, *options)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_labelled_runs_become_a_calibration(chat, run, tmp_path):
    rows = [
        {**ask(FORMULA, chat.play(text), strategy="baseline").to_dict(), "correct": text == RIGHT}
        for text in (RIGHT, WRONG)
    ]
    (tmp_path / "runs.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows * 10))
    assert run("calibrate", "runs.jsonl", "-o", "fit.json").returncode == 0
    done = run("ask", FORMULA, *chat.options, "--calibration", "fit.json", "-f", "json")
    assert json.loads(done.stdout)["probability"] > 0.9
    assert "line 1" in run("calibrate", "fit.json").stderr


def test_a_near_value_of_another_phase_is_not_supplied(chat):
    ask("What is the band gap of cubic BN at 300 K?", chat.play("?"), strategy="rag")
    assert "(c-BN, experiment, 300 K)" in chat.prompts[0]


@pytest.mark.parametrize(
    ("subject", "supplied"),
    [
        ("wurtzite ZnO", "No. 186"),
        ("cubic SrTiO3", "No. 221"),
        ("tenorite", "No. 15"),
        ("TiO2", ""),
    ],
)
def test_a_space_group_is_supplied_only_for_a_named_phase(chat, subject, supplied):
    ask(f"What is the space group of {subject}?", chat.play("?"), strategy="rag")
    assert supplied in chat.prompts[0] and ("No." in chat.prompts[0]) == bool(supplied)
