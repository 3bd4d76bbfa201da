import json
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import items

WRONG = "Toluene is C6H6.\n"
EXAMPLE = Path(__file__).parents[1] / "examples" / "answer.md"


def test_the_bundled_example_is_repaired(run):
    done = run("fix", EXAMPLE)
    assert done.returncode == 0
    assert all(right in done.stdout for right in ("C₃₀H₃₀F₂N₆O₃", "560.6 g/mol", "8.0 days"))


def test_a_flag_reads_like_a_diagnostic(run):
    done = run("check", "-", stdin="Hello.\n" + WRONG)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[0] == "contradicted: formula of Toluene"
    assert lines[1].endswith(":2:12")
    assert lines[3].index("^^^^ ") == lines[2].index("C6H6")
    assert "= reference: C7H8  [" in lines[4]


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        ("Toluene is C7H8.", ["--strict"], 0),
        ("Hello.", [], 0),
        ("Hello.", ["--strict"], 1),
        ("Zorbatinib is C22H25N5O2.", [], 0),
        ("Zorbatinib is C22H25N5O2.", ["--strict"], 1),
        ("C6H6", ["--question", "What is the formula of toluene?"], 1),
    ],
)
def test_exit_status(run, text, options, status):
    assert run("check", *options, stdin=text).returncode == status


def test_fix_fails_on_what_it_could_not_repair(run):
    assert run("fix", stdin="Carbon-12 has a half-life of 5 years.").returncode == 1


def test_fix_leaves_its_input_alone(run, tmp_path):
    (tmp_path / "in.md").write_text(WRONG)
    run("fix", "in.md", "--output", "out.md")
    assert (tmp_path / "in.md").read_text() == WRONG
    assert (tmp_path / "out.md").read_text() == "Toluene is C7H8.\n"


def test_fix_as_a_diff_with_sources_or_as_json(run):
    assert "-Toluene is C6H6.\n+Toluene is C7H8.\n" in run("fix", "--diff", stdin=WRONG).stdout
    assert "Sources of the corrections:\n- Toluene" in run("fix", "--cite", stdin=WRONG).stdout
    report = json.loads(run("fix", "--format", "json", stdin=WRONG).stdout)
    assert report["repaired"] == "Toluene is C7H8.\n"


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_control_codes_do_not_reach_the_terminal(run, tmp_path, form):
    codes = "\x1b[2J\x9b2J\u202e"
    rows = [{"id": codes, "answer": f"{codes} {WRONG}", codes: 1}, {"id": codes}]
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = run("check", "b.jsonl", "--format", form)
    assert "C6H6" in done.stdout
    assert not set("\x1b\x9b\u202e") & set(done.stdout + done.stderr)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "missing.md"], "missing.md"),
        (["check", "picture.png"], "picture.png"),
        (["check", "--colour"], "--colour"),
        (["check", "--format", "yaml"], "yaml"),
        (["lookup", "water", "--kind", "colour"], "colour"),
    ],
)
def test_bad_input_gets_one_line(run, tmp_path, arguments, cause):
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    done = run(*arguments)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in line


def test_lookup(run):
    assert "92.14" in run("lookup", "toluene").stdout
    assert run("lookup", "zorbatinib").returncode == 1


def test_refs_list_credits_every_table(run):
    tables = json.loads(run("refs", "list", "--format", "json").stdout)
    assert {"compounds", "nuclides", "constants"} < {table["name"] for table in tables}
    assert all(source["licence"] for table in tables for source in table["sources"])


def assert_keeps(new, old, path=""):
    """Fields may be added. Wording and references may change, but not a field's name or type."""
    assert type(new) is type(old), path
    if isinstance(old, dict):
        for name in old:
            assert_keeps(new[name], old[name], f"{path}.{name}")
    elif isinstance(old, list):
        assert len(new) >= len(old) or path.endswith("evidence"), path
        for pair in zip(new, old, strict=False):
            assert_keeps(*pair, path)
    elif (
        not path.endswith(("reason", "error", "source", "record", "confidence"))
        and ".references." not in path
    ):
        assert new == old, path


def test_the_report_keeps_the_form_of_schema_1(run, tmp_path, chat):
    kept = json.loads((Path(__file__).parent / "fixtures" / "report-1.json").read_text())
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, kept["rows"])))
    chat.play(items(kept["ruling"]))
    done = run("fix", "b.jsonl", "-f", "json", "--judge", "llm", *chat.options)
    assert_keeps(json.loads(done.stdout), kept["reports"])


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_reader_that_stops_early_is_not_taken_for_a_flag(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"answer": "Water is H2O."}\n' * 2000)
    command = [sys.executable, "-m", "claimground", "check", tmp_path / "rows.jsonl", "-f", "jsonl"]
    with subprocess.Popen([*command, "--workers", "1"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 141
