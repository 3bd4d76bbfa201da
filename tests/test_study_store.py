"""A study that is killed, starved of disk or started twice opens whole, and pays once."""

import json
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from chat_server import fault
from simulated_model import Simulated

from claimground import Calibration, InputError
from claimground.study.config import Config
from claimground.study.design import Study
from claimground.study.report import write_report
from claimground.study.runner import run_study
from claimground.study.store import opened

FIXTURES = Path(__file__).parent / "fixtures"
SETTINGS = {"strategies": ["baseline", "self-critique", "gated"], "limit": 12, "concurrency": 2}
# The runner alone: the command would load the libraries of the report at every start.
RUNNER = """import json, pathlib, sys
from claimground.study import config, design, runner
study = design.Study(config.Config.model_validate_json(sys.argv[1]), pathlib.Path(sys.argv[2]))
runner.run_study(study, amend=True)"""


def config(chat, **settings):
    model = {"name": "simulated", "base_url": chat.url, "retries": 0, "price": [1000, 0]}
    return Config.model_validate({"models": [model], **SETTINGS, **settings})


def finish(settings, folder, amend=True):
    progress = run_study(Study(settings, folder), amend=amend)
    return progress.reasons, progress.filled


def start(chat, folder, **options):
    command = [sys.executable, "-c", RUNNER, config(chat).model_dump_json(), folder]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def repeats(chat):
    return sum(count - 1 for count in Counter(map(json.dumps, chat.requests)).values())


def assert_whole(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with opened(folder) as store:
        assert all(cell["rounds"][0]["text"] for cell in store.bodies("cell"))
        return len(store.keys("call"))


def test_a_finished_study_pays_for_nothing_and_drafts_are_shared(chat, tmp_path):
    chat.play(Simulated())
    assert finish(config(chat), tmp_path) == ([], 36)
    paid = len(chat.requests)
    assert finish(config(chat), tmp_path) == ([], 36)
    assert 24 < paid == len(chat.requests) < 48 and not repeats(chat)


def test_a_killed_run_loses_only_the_calls_under_way(chat, tmp_path):
    model, chance, due = Simulated(), random.Random(0), threading.Event()

    def reply(request):
        if len(chat.requests) >= moment:
            due.set()
        return model(request)

    chat.play(reply)
    for _ in range(4):
        moment = len(chat.requests) + chance.randint(2, 6)
        due.clear()
        with start(chat, tmp_path) as process:
            assert due.wait(120)
            threading.Event().wait(chance.uniform(0, 0.02))
            process.kill()
        assert_whole(tmp_path)
    stored, before = assert_whole(tmp_path), len(chat.requests)
    assert finish(config(chat), tmp_path) == ([], 36)
    assert len(chat.requests) - before == assert_whole(tmp_path) - stored
    assert repeats(chat) <= 4 * SETTINGS["concurrency"]


def test_a_full_disk_stops_the_spending_and_loses_no_stored_call(chat, tmp_path):
    chat.play(Simulated())
    finish(config(chat, limit=2), tmp_path)
    room = (tmp_path / "study.sqlite").stat().st_size + 30_000
    cramped = start(
        chat, tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert "InputError: cannot use the study in" in cramped.communicate()[1]
    assert len(chat.requests) - assert_whole(tmp_path) <= 2 * SETTINGS["concurrency"]
    assert finish(config(chat), tmp_path) == ([], 36)
    assert repeats(chat) <= 2 * SETTINGS["concurrency"]


def test_a_second_writer_is_turned_away_and_a_reader_is_not(chat, tmp_path):
    model, begun, release = Simulated(), threading.Event(), threading.Event()
    chat.play(lambda request: (begun.set(), release.wait(120), model(request))[-1])
    with start(chat, tmp_path) as first:
        try:
            assert begun.wait(120)
            with pytest.raises(InputError, match="another run is writing"):
                finish(config(chat), tmp_path)
            assert_whole(tmp_path)
        finally:
            release.set()
    assert first.returncode == 0 and not repeats(chat)


def test_the_budget_is_for_the_whole_study(chat, tmp_path):
    chat.play(Simulated())
    capped = config(chat, max_cost=0.1, concurrency=1)  # each call costs $0.02
    for _ in range(2):
        assert finish(capped, tmp_path)[0] == ["the cap on cost, $0.1, is reached"]
        assert len(chat.requests) == 5
    assert finish(config(chat), tmp_path) == ([], 36) and not repeats(chat)


def test_a_failed_call_is_not_stored_as_an_answer_and_an_empty_reply_is(chat, tmp_path):
    chat.play("It is 5.", fault(500, "overloaded"))
    reasons, cells = finish(config(chat, concurrency=1), tmp_path)
    assert "overloaded" in reasons[0] and cells == 1 and len(chat.requests) < 12
    chat.play("")
    assert finish(config(chat), tmp_path) == ([], 36) and not repeats(chat)


def test_a_judge_that_stays_silent_does_not_block_its_cell(chat, tmp_path):
    model = Simulated()
    chat.play(lambda request: "" if "response_format" in request else model(request))
    assert finish(config(chat, strategies=["detectors"], limit=3), tmp_path) == ([], 3)


def test_a_changed_registration_is_refused_or_marked(chat, tmp_path):
    own, folder = tmp_path / "own.csv", tmp_path / "study"
    own.write_text("question,truth\nHow long is a metre?,100 cm\n")
    chat.play("100 cm")
    settings = {"questions": [str(own)], "strategies": ["gated"]}
    finish(config(chat, **settings), folder)
    for change in ({"system": "Be brief."}, {"strategies": [{"name": "gated", "rounds": 5}]}):
        with pytest.raises(InputError, match=r"other settings \((system|strategy gated)\)"):
            finish(config(chat, **settings | change), folder)
    own.write_text("question,truth\nHow long is a metre?,99 cm\n")
    with pytest.raises(InputError, match=r"other .*truth.*--amend"):
        finish(config(chat, **settings), folder, amend=False)
    finish(config(chat, **settings | {"strategies": ["baseline"]}), folder)
    page = write_report(folder).read_text("utf-8")
    assert "the truth changed" in page and "the strategy baseline was added" in page
    assert len(chat.requests) == 1


def test_the_first_format_opens_and_a_newer_one_is_refused(tmp_path):
    shutil.copytree(FIXTURES / "study-1", tmp_path, dirs_exist_ok=True)
    write_report(tmp_path)
    tables = json.loads((tmp_path / "tables.json").read_text())["tables"]
    assert [(row["strategy"], row["correct"]) for row in tables["outcomes"]] == [
        ("baseline", 1),
        ("gated", 2),
    ]
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    for to_write in (False, True):
        with pytest.raises(InputError, match="newer"), opened(tmp_path, to_write=to_write):
            pass


def test_the_first_calibration_format_opens_and_a_newer_one_is_refused(tmp_path):
    first = FIXTURES / "calibration-1.json"
    assert Calibration.load(first).probability(0.5) == pytest.approx(0.5)
    (tmp_path / "newer.json").write_text(first.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match="newer"):
        Calibration.load(tmp_path / "newer.json")


@pytest.mark.parametrize(("content", "message"), [(None, "no study"), (b"x" * 999, "not a data")])
def test_what_is_no_study_is_left_as_it_is(tmp_path, content, message):
    if content:
        (tmp_path / "study.sqlite").write_bytes(content)
    with pytest.raises(InputError, match=message):
        write_report(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * bool(content)
