"""Many processes give what one gives, and share what must hold for the whole run."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time

import psutil
import pytest
from chat_server import items
from loky import cpu_count
from long_runs import save_batch
from stand_in import StandIn

from claimground import InputError, Model, Unavailable, check_batch, fix_batch
from claimground.engines import ordered_map
from claimground.facts.sources.live.pubchem import PubChem


def test_order_is_kept_and_each_worker_is_made_once():
    def make_worker():
        maker = os.getpid(), os.urandom(8)
        print("a library may print")
        return lambda n: (time.sleep(n % 7 / 2000), n, maker)[1:]

    numbers, makers = zip(*ordered_map(make_worker, range(600), workers=2), strict=True)
    assert numbers == tuple(range(600))
    assert len(set(makers)) == len(dict(makers)) == 2
    assert os.getpid() not in dict(makers)


def test_an_endless_stream_is_read_only_a_little_ahead_and_leaves_no_process():
    before, source = psutil.Process().children(), itertools.count()
    results = ordered_map(lambda: abs, source, workers=2)
    assert list(itertools.islice(results, 20_000)) == list(range(20_000))
    results.close()
    assert next(source) < 25_000
    assert set(psutil.Process().children()) <= set(before)


def test_by_default_only_long_work_starts_processes():
    assert set(ordered_map(lambda: lambda _: os.getpid(), range(1000))) == {os.getpid()}
    slow = ordered_map(lambda: lambda _: time.sleep(0.4) or os.getpid(), itertools.count())
    assert cpu_count() == 1 or any(pid != os.getpid() for pid in itertools.islice(slow, 5))
    slow.close()


@pytest.mark.parametrize("workers", [None, 2])
def test_an_exception_comes_after_the_results_before_it(workers):
    for make_worker, source in [
        (lambda: lambda item: 60 // item, range(60, -60, -1)),
        (lambda: abs, (60 // each for each in range(60, -60, -1))),
    ]:
        results = []
        with pytest.raises(ZeroDivisionError):
            results.extend(ordered_map(make_worker, source, workers=workers))
        assert results == [60 // n for n in range(60, 0, -1)]


def test_an_item_that_kills_every_worker_costs_only_itself():
    def make_worker():
        return lambda n: os._exit(1) if n == 30 else n

    results = ordered_map(make_worker, range(50), workers=2, if_fatal=lambda n: -n)
    assert list(results) == [*range(30), -30, *range(31, 50)]
    with pytest.raises(Unavailable, match="keep dying"):
        list(ordered_map(make_worker, [30], workers=2))


def test_work_that_cannot_travel_stays_here_unless_workers_were_asked_for():
    lock = threading.Lock()

    def make_worker():
        return lambda n: time.sleep(0.35 * (n < 3)) or lock.locked()

    assert list(ordered_map(make_worker, range(50))) == [False] * 50
    with pytest.raises(InputError, match="use workers=1"):
        list(ordered_map(make_worker, range(50), workers=2))


def test_workers_share_the_cores_among_their_threads(monkeypatch):
    monkeypatch.delenv("CLAIMGROUND_THREADS", raising=False)
    (threads,) = ordered_map(lambda: os.getenv, ["CLAIMGROUND_THREADS"], workers=2)
    assert 1 <= int(threads) <= max(1, os.cpu_count() // 2)


@pytest.mark.parametrize(
    "arguments", [["check"], ["check", "-f", "html"], ["fix", "-f", "json", "--cite"]]
)
def test_output_and_status_are_those_of_one_worker(run, tmp_path, arguments):
    with save_batch(tmp_path / "b.jsonl", 200).open("a") as batch:
        batch.write("not JSON\n")
    one, two = (run(*arguments, "b.jsonl", "--workers", workers) for workers in (1, 2))
    assert (two.returncode, two.stdout, two.stderr) == (2, one.stdout, one.stderr)
    assert one.returncode == 2
    assert "Toluene" in one.stdout


def test_a_script_needs_no_main_guard():
    script = """
from claimground import fix_batch
print(*(report.repaired for report in fix_batch(["Toluene is C6H6."] * 2, workers=2)))"""
    done = subprocess.run([sys.executable], input=script, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Toluene is C7H8. Toluene is C7H8.\n", "")


def test_rows_from_python(tmp_path):
    rows = ["C6H6", {"ID": 7, "response": "C7H8", "tag": "x"}, None]
    first, second, third = check_batch(rows, question="What is the formula of toluene?")
    assert (first.id, first.trust) == ("row-1", 0.0)
    assert (second.id, second.trust, second.extra) == (7, 1.0, {"tag": "x"})
    assert third.error.startswith("row 3: the row has no answer")
    (report,) = fix_batch(save_batch(tmp_path / "b.jsonl", 1))
    assert report.repaired == "Toluene is C7H8."
    for wrong in ("Toluene is C6H6.", {"answer": "Toluene is C6H6."}):
        with pytest.raises(InputError, match="a batch is a list of rows"):
            check_batch(wrong)


STATEMENTS = [{"answer": f"Output rose {n}%.", "contexts": ["Output fell."]} for n in range(30)]
RULING = {"id": 1, "verdict": "unsupported", "quotes": [], "disagreeing": "", "reason": "absent"}


def test_the_cap_on_calls_and_the_cost_line_are_for_the_whole_run(run, tmp_path, chat):
    chat.play(items({**RULING, "confidence": 0.9}))
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, STATEMENTS)))
    options = ["--judge", "llm", *chat.options, "--max-calls", 9, "--workers", 2]
    done = run("check", "b.jsonl", "-f", "jsonl", *options)
    assert (done.returncode, len(done.stdout.splitlines()), len(chat.requests)) == (3, 30, 9)
    assert done.stderr.startswith("9 model calls; 180 tokens in")


def test_a_model_that_is_a_function_stays_in_the_callers_process():
    callers = []
    model = Model(lambda _: callers.append(os.getpid()) or items({**RULING, "confidence": 0.9}))
    reports = list(check_batch(STATEMENTS, judge="llm", model=model, workers=2))
    assert [claim.verdict for report in reports for claim in report.claims] == ["unsupported"] * 30
    assert (set(callers), model.cost.calls) == ({os.getpid()}, len(callers))


def test_workers_keep_to_one_pace_at_a_live_source(home, monkeypatch):
    names = [f"zorv{first}{second}tinib" for first in "aeio" for second in "lmn"]
    arrivals = []
    with StandIn() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        server.before_reply = lambda _: arrivals.append(time.monotonic())
        texts = [f"The formula of {name} is C13H11FN2O." for name in names]
        assert len(list(check_batch(texts, live=True, workers=3))) == len(arrivals) == 12
    # Delays only lengthen this, but for the first requests, which also open a connection.
    assert arrivals[-1] - arrivals[0] >= 8 * PubChem.interval
