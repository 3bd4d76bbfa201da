"""Reports as SARIF 2.1.0, which code-scanning services and editors read."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from claimground.batch.inputs import is_document
from claimground.batch.rows import Row
from claimground.claims import Cause, Claim, Report, Verdict
from claimground.render.status import Status
from claimground.render.terminal import evidence_lines, line_starts, printable, title_of

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    "contradicted": "The evidence contradicts a claim.",
    "unsupported": "The documents were searched, and do not hold a statement.",
    "unchecked": "A claim could not be checked. That does not make it false.",
    "unanswered": "The answer never gives what the question asks for.",
    "no-claims": "No claim was found, so nothing was checked.",
    "unreadable": "A file or a row could not be read, so it was not checked.",
}

Json = dict[str, Any]


def log(results: Iterable[str], status: Callable[[], Status]) -> Iterator[str]:
    """The whole file, in pieces. `status` is asked once the results have all come."""
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    driver = {"name": "claimground", "version": metadata.version("claimground"), "rules": rules}
    yield f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{\n'
    yield f'"tool": {json.dumps({"driver": driver})},\n'
    yield '"columnKind": "unicodeCodePoints", "newlineSequences": ["\\r\\n", "\\n", "\\r"],\n'
    yield '"results": ['
    for number, result in enumerate(results):
        yield f"{',' * bool(number)}\n{result}"
    invocation = {"executionSuccessful": status() <= Status.FLAGGED, "exitCode": status()}
    yield f'],\n"invocations": [{json.dumps(invocation)}]}}]}}\n'


def results(row: Row, report: Report, folder: Path, strict: bool) -> list[str]:
    """All that fails the run, and all that is waived. Paths under `folder` are relative."""
    place = _Place(row, folder)
    found = [
        _on_claim(claim, place)
        for claim in report.claims
        if claim.flagged
        or claim.cause is Cause.UNAVAILABLE
        or (strict and claim.verdict is Verdict.UNCHECKED)
    ]
    if report.error:
        found.append(_result("unreadable", [report.error], place))
    elif strict:
        for wish in report.unanswered:
            missing = f"The answer never gives the {title_of(wish.kind, wish.subject)}."
            found.append(_result("unanswered", [missing], place))
        if not report.claims:
            found.append(_result("no-claims", [_RULES["no-claims"]], place))
    return [json.dumps(each) for each in found]


class _Place:
    def __init__(self, row: Row, folder: Path) -> None:
        self.row, path = row, folder / row.file
        if path.is_relative_to(folder):
            self.file = {"uri": quote(path.relative_to(folder).as_posix(), errors="replace")}
        else:
            self.file = {"uri": path.as_uri()}
        self.has_lines = not (row.place or is_document(path))
        """Whether spans index the file itself."""
        self._starts = line_starts(row.answer) if self.has_lines else []

    def region(self, span: tuple[int, int] | None) -> Json:
        if not (span and self.has_lines):
            line = re.fullmatch(r"line (\d+)", self.row.place)
            return {"startLine": int(line[1]) if line else 1}
        region = {}
        for edge, offset in zip(("start", "end"), span, strict=True):
            line_number = bisect_right(self._starts, offset)
            region[f"{edge}Line"] = line_number
            region[f"{edge}Column"] = offset - self._starts[line_number - 1] + 1
        return region


def _result(
    rule: str, lines: list[str], place: _Place, span: tuple[int, int] | None = None
) -> Json:
    location: Json = {
        "physicalLocation": {"artifactLocation": place.file, "region": place.region(span)}
    }
    if place.row.place:
        location["logicalLocations"] = [{"name": str(place.row.id), "kind": "object"}]
    # A viewer reads [a](b) as a link, and a SMILES can have that shape.
    text = "\n".join(map(printable, lines))
    text = re.sub(r"[][\\]", r"\\\g<0>", text) if "](" in text else text
    return {
        "ruleId": rule,
        "ruleIndex": list(_RULES).index(rule),
        "level": "warning" if rule in ("unchecked", "unanswered", "no-claims") else "error",
        "message": {"text": text},
        "locations": [location],
    }


def _on_claim(claim: Claim, place: _Place) -> Json:
    lines = [f"{title_of(claim.kind, claim.subject)}: “{claim.stated}”: {claim.reason}"]
    lines += evidence_lines(claim)
    if claim.correction is not None:
        lines.append(f"fix: {claim.correction}")
    result = _result(claim.verdict, lines, place, claim.span)
    result["properties"] = {"kind": claim.kind, "subject": claim.subject, "span": claim.span}
    if claim.waived is not None:
        result["suppressions"] = [
            {"kind": "external", "status": "accepted", "justification": claim.waived}
        ]
    elif claim.correction is not None and place.has_lines:
        replacement = {
            "deletedRegion": place.region(claim.span),
            "insertedContent": {"text": claim.correction},
        }
        change = {"artifactLocation": place.file, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result
