"""`--output` as a table, and what is left after a kill, a full disk or a second writer."""

import csv
import datetime
import decimal
import json
import random
import signal
import subprocess
import sys

import pyarrow
import pyarrow.parquet
import pytest
from long_runs import have_ended, running, save_batch, saved_rows, until

from claimground.sheets import as_text_cell

ROWS = [
    {"Answer": "Toluene is C6H6.", "status": "new", "score": 1, "=sum": "=1+1", "mixed": 1},
    {
        "id": 7,
        "Answer": "- Toluene is C7H8.",
        "score": -2.5,
        "tags": ["é"],
        "mixed": {"a": "\ud83d"},
    },
    {"id": "z"},
]
COUNT = 3000
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


@pytest.fixture
def ragged(tmp_path):
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    return "b.jsonl"


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "- a", "＝1"])
def test_a_formula_stays_text(cell):
    assert as_text_cell(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-1.5", "+3", "-2,5", "-1e-9", "-5%", "a=b", "", -3, None])
def test_numbers_and_ordinary_text_are_left_alone(cell):
    assert as_text_cell(cell) == cell


def test_a_csv_file_has_the_rows_own_columns_and_the_results(run, tmp_path, ragged):
    assert run("fix", ragged, "--output", "out.csv").returncode == 2
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as lines:
        first, second, third = csv.DictReader(lines)
    assert list(first)[:7] == ["id", "Answer", "status", "score", "'=sum", "mixed", "tags"]
    assert (first["id"], first["status"], first["'=sum"]) == ("row-1", "new", "'=1+1")
    assert (first["contradicted"], first["repaired"]) == ("1", "Toluene is C7H8.")
    assert json.loads(first["report"])["claims"][0]["correction"] == "C7H8"
    assert (second["score"], second["tags"], second["trust"]) == ("-2.5", '["é"]', "1.0")
    assert second["repaired"] == "'- Toluene is C7H8."
    assert (third["claimground_status"], third["trust"]) == ("2", "")
    assert third["error"].startswith("line 3: the row has no answer")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["b.jsonl", "out.csv"]
    assert run("fix", ragged, "-f", "csv", stdin=b"").stdout == (tmp_path / "out.csv").read_bytes()


def test_a_parquet_file_has_typed_columns(run, tmp_path, ragged):
    run("check", ragged, "--output", "out.parquet")
    columns = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert columns["id"] == ["row-1", "7", "z"]
    assert (columns["score"], columns["tags"]) == ([1.0, -2.5, None], [None, ["é"], None])
    assert (columns["=sum"][0], columns["trust"]) == ("=1+1", [0.0, 1.0, None])
    assert columns["flags"][0].startswith("C6H6: ")


def test_the_columns_of_a_parquet_batch_come_through_exactly(run, tmp_path):
    cells = {
        "answer": "Toluene is C7H8.",
        "when": datetime.datetime(2024, 1, 2, tzinfo=datetime.UTC),
        "price": decimal.Decimal("1.10"),
        "blob": b"\xff",
        "nested": {"a": [1]},
    }
    table = pyarrow.Table.from_pylist([{**cells, "n": n} for n in range(2100)])
    pyarrow.parquet.write_table(table, tmp_path / "b.parquet", row_group_size=900)
    assert run("check", "b.parquet", "-o", "out.parquet").returncode == 0
    written = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names) == pyarrow.parquet.read_table(tmp_path / "b.parquet")
    assert written["id"].to_pylist() == [f"row-{n + 1}" for n in range(2100)]


@pytest.fixture
def batch(tmp_path):
    return save_batch(tmp_path / "b.jsonl", COUNT)


def numbers_in(target):
    return [json.loads(line)["extra"]["n"] for line in target.read_text().splitlines()]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_run_that_is_killed_goes_on_where_it_was(run, tmp_path, batch, name):
    target, chance = tmp_path / name, random.Random(name)
    whole = run("check", batch, "-o", target, "--workers", 1)
    expected = target.read_bytes()
    target.write_text("earlier")
    for workers in (2, 1):
        before = saved_rows(target)
        with running(tmp_path, "check", batch, "-o", target, "--workers", workers) as process:
            until(lambda least=before: saved_rows(target) > least)
            children = process.children()
            with pytest.raises(subprocess.TimeoutExpired):
                process.communicate(timeout=chance.uniform(0, 0.02))
        until(lambda gone=children: have_ended(gone))
        assert target.read_text() == "earlier"
        with (tmp_path / f"{name}.part" / "rows").open("a") as rows:
            rows.write('{"torn')
    kept = saved_rows(target)
    done = run("check", batch, "-o", target)
    assert done.stderr == f"claimground: resuming after {kept:,} rows\n{whole.stderr}"
    assert (done.returncode, target.read_bytes()) == (whole.returncode, expected)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["b.jsonl", name]


def interrupt(tmp_path, batch):
    target = tmp_path / "out.jsonl"
    with running(tmp_path, "check", batch, "-o", target, "--workers", 1):
        until(lambda: saved_rows(target))
    return target


def test_other_settings_or_input_start_over(run, tmp_path, batch):
    target = interrupt(tmp_path, batch)
    assert "starts over" in run("fix", batch, "-o", target).stderr
    assert all("repaired" in line for line in target.read_text().splitlines())
    interrupt(tmp_path, batch)
    batch.write_text(batch.read_text().replace('"n": 0', '"n": 9', 1))
    assert "starts over" in run("check", batch, "-o", target).stderr
    assert numbers_in(target) == [9, *range(1, COUNT)]


def test_progress_from_a_newer_release_is_refused_and_kept(run, tmp_path, batch):
    progress = tmp_path / "out.jsonl.part" / "progress.json"
    progress.parent.mkdir()
    progress.write_text('{"format": 2}')
    done = run("check", batch, "-o", "out.jsonl")
    assert (done.returncode, progress.exists()) == (2, True)
    assert "newer claimground" in done.stderr


def test_a_killed_worker_loses_no_row(tmp_path, batch):
    target = tmp_path / "out.jsonl"
    with running(tmp_path, "check", batch, "-o", target, "--workers", 2) as process:
        until(lambda: saved_rows(target))
        process.children()[0].kill()
        assert process.wait() == 1
    assert numbers_in(target) == list(range(COUNT))


@posix_only
def test_ctrl_c_is_quiet_and_leaves_no_worker(tmp_path, batch):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with running(tmp_path, "check", batch, "-o", "out.csv", "--workers", 2) as process:
        until(lambda: saved_rows(tmp_path / "out.csv"))
        workers = process.children()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == ("", 130)
    assert len(workers) == 2
    assert have_ended(workers)
    assert saved_rows(tmp_path / "out.csv")


def test_a_second_writer_is_refused(run, tmp_path, batch):
    target = tmp_path / "out.jsonl"
    with running(tmp_path, "check", batch, "-o", target, "--workers", 1) as first:
        until(lambda: saved_rows(target))
        first.suspend()
        second = run("fix", batch, "-o", target)
        first.resume()
        assert first.wait() == 1
    assert second.returncode == 2
    assert second.stderr.endswith("another run is writing it\n")
    assert numbers_in(target) == list(range(COUNT))


@posix_only
def test_a_disk_that_takes_no_more_loses_nothing(run, tmp_path, batch):
    target = tmp_path / "out.jsonl"
    limited = [
        "sh",
        "-c",
        'ulimit -f 600; exec "$@"',
        "-",
        sys.executable,
        "-B",
        "-m",
        "claimground",
    ]
    full = subprocess.run([*limited, "check", batch, "-o", target], capture_output=True, text=True)
    (line,) = full.stderr.splitlines()
    assert (full.returncode, target.exists()) == (2, False)
    assert line.startswith(f"claimground: cannot write {target}: file too large; it resumes")
    assert "resuming" in run("check", batch, "-o", target).stderr
    assert numbers_in(target) == list(range(COUNT))
