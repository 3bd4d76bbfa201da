"""Several files in one run, waivers, and the assertion for test suites."""

import json
from pathlib import Path

import pytest

from claimground import InputError
from claimground.batch.waivers import read_waivers
from claimground.testing import assert_grounded

RIGHT, WRONG = "Toluene is C7H8.\n", "Toluene is C6H6.\n"
ALSO_WRONG = "Iodine-131 has a half-life of 12.3 days.\n"
WAIVERS = "claimground-waivers.toml"


@pytest.fixture
def tree(tmp_path):
    def save(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")

    return save


def outcomes(done):
    reports = map(json.loads, done.stdout.splitlines())
    return [(Path(each["file"]).as_posix(), each["trust"]) for each in reports]


def test_a_folder_is_searched_for_texts_and_batches(run, tree):
    tree({"docs/b.MD": WRONG, "docs/a.txt": RIGHT, "docs/deep/rows.csv": f"answer\n{RIGHT}"})
    tree({"docs/.cache/x.md": WRONG, "docs/prices.csv": "a,b\n1,2\n", "docs/x.py": WRONG})
    done = run("check", "docs", "docs/a.txt", "-f", "jsonl")
    assert outcomes(done) == [("docs/a.txt", 1.0), ("docs/b.MD", 0.0), ("docs/deep/rows.csv", 1.0)]
    assert done.returncode == 1
    assert "passed over 2 files" in done.stderr
    text = run("check", "docs").stdout
    assert "b.MD:1:12" in text
    assert text.endswith("3 texts; 3 claims: 2 supported, 1 contradicted\n")


def test_a_file_that_cannot_be_read_does_not_stop_the_others(run, tree):
    tree({"a.md": WRONG, "empty.jsonl": ""})
    done = run("check", "missing.md", "empty.jsonl", "a.md", "-f", "jsonl")
    assert outcomes(done) == [("missing.md", None), ("empty.jsonl", None), ("a.md", 0.0)]
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "code"], "holds no text"),
        (["check", "a.md", "docs", "-o", "a.md"], "would replace a.md"),
        (["check", "docs", "-o", "docs/b.md"], "would replace docs"),
        (["check", "a.md", "-f", "json", "-o", "out.csv"], "cannot be saved as"),
        (["check", "a.md", "--waivers", "none.toml"], "none.toml"),
        (["lookup", "water", "-f", "sarif"], "sarif"),
    ],
)
def test_what_is_refused(run, tree, arguments, cause):
    tree({"a.md": RIGHT, "code/x.py": "", "docs/b.md": RIGHT, "docs/c.md": RIGHT})
    done = run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_suffix_chooses_the_format_but_not_for_a_repaired_text(run, tree, tmp_path):
    tree({"a.html": f"<p>{WRONG}</p>"})
    run("check", "a.html", "-o", "report.html")
    run("fix", "a.html", "-o", "fixed.html")
    assert (tmp_path / "report.html").read_text("utf-8").lower().startswith("<!doctype html>")
    assert (tmp_path / "fixed.html").read_text() == f"<p>{RIGHT}</p>"


def test_a_waived_flag_keeps_its_verdict_and_its_text(run, tree):
    tree({WAIVERS: '[[waiver]]\nfile = "[x]/*.md"\nstated = "C6H6"\nreason = "A quiz."'})
    tree({"[x]/a.md": WRONG, "[x]/b.md": WRONG + ALSO_WRONG, "other.md": WRONG})
    done = run("check", "./[x]/a.md", "-f", "json")
    (claim,) = json.loads(done.stdout)["claims"]
    assert (done.returncode, claim["verdict"], claim["waived"]) == (0, "contradicted", "A quiz.")
    assert run("check", "other.md").returncode == 1
    fixed = run("fix", "[x]/b.md", "--verbose")
    assert (fixed.returncode, fixed.stdout) == (0, WRONG + ALSO_WRONG.replace("12.3", "8.0"))
    assert "= waived: A quiz." in fixed.stderr
    assert "1 waived; 1 fixed" in fixed.stderr


def test_a_waiver_for_one_row_and_subject(run, tree):
    waiver = '[[waiver]]\nid = 2\nsubject = "toluene"\nstated = "C6H6"\nreason = "A quiz."'
    tree({"w.toml": waiver, "b.csv": f"id,answer\n1,{WRONG}2,{WRONG}2,Phenol is C6H6.\n"})
    done = run("check", "b.csv", "--waivers", "w.toml", "-f", "json", "--workers", 2)
    waived = [each["claims"][0]["waived"] for each in json.loads(done.stdout)]
    assert waived == [None, "A quiz.", None]


def test_a_waiver_file_of_version_1_is_still_read():
    (waiver,) = read_waivers(Path(__file__).parent / "fixtures" / "waivers-1.toml")
    assert (waiver.stated, waiver.id, waiver.kind) == ("C6H6", "row-2", "formula")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[[waiver]]\nstated = "C6H6"', "waiver 1: .* `reason`"),
        ('[[waiver]]\nstated = "C6H6"\nreason = " "', "`reason`"),
        ('[[waiver]]\nreason = "All of them."', "`stated`"),
        ('[[waiver]]\nstated = 1.50\nreason = "x"', "`stated` must be in quotes"),
        ('[[waiver]]\nstated = "C6H6"\nreason = "x"\nflie = "a.md"', "keys must be among"),
        ('[waiver]\nstated = "C6H6"', r"\[\[waiver\]\]"),
        ("version = 2", "newer claimground"),
        ("stated: x", "not valid TOML"),
    ],
)
def test_a_faulty_waiver_is_refused(tree, tmp_path, content, cause):
    tree({WAIVERS: content})
    with pytest.raises(InputError, match=cause):
        read_waivers(tmp_path / WAIVERS)


def test_the_assertion_passes_what_is_right_or_waived():
    assert assert_grounded("C7H8", question="What is the formula of toluene?").trust == 1
    assert assert_grounded(WRONG, waived={"C6H6": "A quiz."}).trust == 0
    assert assert_grounded("Hello.", at_least=0).trust is None


@pytest.mark.parametrize(
    ("text", "options", "shown"),
    [
        (WRONG, {}, "= fix: C7H8"),
        ("Hello.", {}, "no claims found; expected at least 1 checked"),
        (RIGHT, {"at_least": 2}, "expected at least 2"),
        (RIGHT + "Zorbatinib is C22H25N5O2.", {"strict": True}, "unchecked: formula of Zorbatinib"),
    ],
)
def test_the_assertion_says_why_it_fails(text, options, shown):
    with pytest.raises(AssertionError, match=shown):
        assert_grounded(text, **options)
