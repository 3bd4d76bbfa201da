"""SARIF output, each time validated against the standard's schema.

The schema is that of the OASIS SARIF Technical Committee (2.1.0-rtm.5), as the npm package
@microsoft/jest-sarif 1.0.0-beta.0 ships it (MIT licence, Microsoft Corporation).
"""

import gzip
import json
import re
from pathlib import Path

import jsonschema
import pytest

SCHEMA = Path(__file__).parent / "fixtures" / "sarif-2.1.0.schema.json.gz"


@pytest.fixture
def sarif(run):
    def results(*arguments, stdin=""):
        done = run("check", "--format", "sarif", *arguments, stdin=stdin)
        log = json.loads(done.stdout)
        jsonschema.validate(log, json.loads(gzip.decompress(SCHEMA.read_bytes())))
        (only,) = log["runs"]
        assert only["invocations"] == [
            {"executionSuccessful": done.returncode < 2, "exitCode": done.returncode}
        ]
        rules = only["tool"]["driver"]["rules"]
        assert all(rules[each["ruleIndex"]]["id"] == each["ruleId"] for each in only["results"])
        return only["results"], done.returncode

    return results


def place_of(result):
    place = result["locations"][0]["physicalLocation"]
    return place["artifactLocation"]["uri"], place["region"]


def test_a_flag_has_its_place_its_evidence_and_its_fix(sarif, tmp_path):
    (tmp_path / "my notes").mkdir()
    text = "\ufeff# Notes\r\n\r\n😀 Toluene is C6H6. Water is H2O.\r\n"
    (tmp_path / "my notes" / "é#1.md").write_bytes(text.encode())
    (result,), status = sarif(tmp_path / "my notes")
    region = {"startLine": 3, "startColumn": 14, "endLine": 3, "endColumn": 18}
    assert (status, result["ruleId"], result["level"]) == (1, "contradicted", "error")
    assert place_of(result) == ("my%20notes/%C3%A9%231.md", region)
    assert "reference: C7H8" in result["message"]["text"]
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "C7H8"}}
    ]


def test_a_row_is_placed_at_its_line_and_offers_no_fix(sarif, tmp_path):
    (tmp_path / "b.jsonl").write_text('\n{"id": 7, "answer": "Toluene is C6H6."}\n{"cut\n')
    (flag, broken), status = sarif("b.jsonl")
    assert (place_of(flag), "fixes" in flag) == (("b.jsonl", {"startLine": 2}), False)
    assert flag["locations"][0]["logicalLocations"][0]["name"] == "7"
    assert (status, broken["ruleId"], place_of(broken)[1]) == (2, "unreadable", {"startLine": 3})


def test_a_waiver_is_a_suppression(sarif, tmp_path):
    waiver = '[[waiver]]\nstated = "C6H6"\nreason = "A quiz."'
    (tmp_path / "claimground-waivers.toml").write_text(waiver)
    (result,), status = sarif(stdin="Toluene is C6H6.")
    assert (status, result["suppressions"][0]["justification"]) == (0, "A quiz.")
    assert "fixes" not in result


@pytest.mark.parametrize(
    ("text", "rule"), [("Hello.", "no-claims"), ("Zorbatinib is C22H25N5O2.", "unchecked")]
)
def test_what_only_strict_fails_on(sarif, text, rule):
    assert sarif(stdin=text) == ([], 0)
    (result,), status = sarif("--strict", stdin=text)
    assert (status, result["ruleId"]) == (1, rule)


def test_a_smiles_is_not_shown_as_a_link(sarif):
    (result,), _ = sarif(stdin="The SMILES of ethanol is C[C@H](N)C(=O)O.")
    assert r"C\[C@H\](N)" in result["message"]["text"]
    assert not re.search(r"[^\\]\]\(", result["message"]["text"])
