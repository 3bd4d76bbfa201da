"""Repair statements with no model: patch the certain figures, and mark what else is flagged."""

import json
import re
import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from claimground.claims import Change, Claim, Evidence, Report, StatementClaim, Verdict
from claimground.repair.patch import patch
from claimground.text.plain import Edit, Plain

# What would end the mark, or break a table or a JSON string around it.
_UNSAFE = str.maketrans({"[": "(", "]": ")", "|": "/", '"': "'", "\\": "/", "<": "‹"})
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_BULLET = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])?[ \t]*")


def repair_briefing(
    text: str,
    check: Callable[[str], Report],
    *,
    delete: bool = False,
    cite: bool = False,
    rewrite: Callable[[str, Report, list[Change]], tuple[Report, list[Change]]] | None = None,
) -> Report:
    """`delete` removes each flagged statement instead, whatever the evidence says of it."""

    def check_facts_to_patch(draft: str) -> Report:
        report = check(draft)
        claims = (
            replace(c, correction=None) if c.kind == "statement" else c for c in report.claims
        )
        return replace(report, claims=tuple(claims))

    report = patch(text, check_facts_to_patch if delete else check)
    corrections = [_corrected(each) for each in report.flags if each.correction is not None]
    if rewrite and not delete:
        report, corrections = rewrite(text, report, corrections)
    patched = Plain(text, [(*each.span, each.after) for each in corrections])
    again = check(patched.text)
    changes = removals(patched.text, again) if delete else []
    changes += _marks(patched.text, again, cite, delete)
    changes = sorted(_keeping_json(patched.text, changes), key=lambda each: each.span)
    edits = [(*each.span, each.after) for each in changes]
    trail = [_in_original(patched, each) for each in changes]
    removed = [range(*each.span) for each in trail if each.action == "removed"]
    trail += [each for each in corrections if not any(each.span[0] in span for span in removed)]
    return replace(
        report,
        repaired=Plain(patched.text, edits).text,
        remaining=tuple(filter(None, (_moved(each, edits) for each in again.flags))),
        changes=tuple(sorted(trail, key=lambda each: each.span)),
    )


def _corrected(claim: Claim) -> Change:
    """Narrowed to the words that differ."""
    old, new = (
        re.findall(r"\d+(?:[.,]\d+)*|\w+|.", each or "", re.DOTALL)
        for each in (claim.stated, claim.correction)
    )
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start = claim.span[0] + len("".join(old[:head]))
    before, after = ("".join(each[head : len(each) - tail]) for each in (old, new))
    return Change((start, start + len(before)), before, after, "corrected", claim.reason)


def _shared(old: list[str], new: list[str]) -> int:
    """How many words both open with."""
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def removals(text: str, report: Report) -> list[Change]:
    changes: list[Change] = []
    for claim in report.flags:
        if claim.kind == "statement":
            start, end = claim.span
            while text.startswith((" ", ";"), end):
                end += 1
            if changes and changes[-1].span[1] >= start:
                start = changes.pop().span[0]
            line = text.rfind("\n", 0, start) + 1
            closer = re.compile(r"\r?\n|\Z").match(text, end)
            if closer and _BULLET.fullmatch(text, line, start):
                start, end = line, closer.end()
            changes.append(Change((start, end), text[start:end], "", "removed", claim.reason))
    return changes


def _keeping_json(text: str, changes: list[Change]) -> list[Change]:
    """In a draft that is JSON, only the inside of a string can take a mark or lose words."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return changes
    edges = [edge for found in _JSON_STRING.finditer(text) for edge in found.span(1)]

    def is_in_a_string(change: Change) -> bool:
        at = bisect_left(edges, change.span[1])
        return at % 2 == 1 and edges[at - 1] <= change.span[0]

    return list(filter(is_in_a_string, changes))


def _marks(text: str, report: Report, cite: bool, delete: bool) -> Iterator[Change]:
    for claim in report.claims:
        is_kept = not (delete and claim.flagged)
        if isinstance(claim, StatementClaim) and is_kept and claim.waived is None:
            action, note = _note(claim, cite)
            mark, end = f" [{note.translate(_UNSAFE)}]", claim.span[1]
            if note and not text.startswith(mark, end):
                yield Change((end, end), "", mark, action, claim.reason)


def _note(claim: StatementClaim, cite: bool) -> tuple[str, str]:
    quotes = "; ".join(map(_quoted, claim.evidence[: 2 if claim.disputed or claim.gap else 1]))
    places = "; ".join(dict.fromkeys(map(_place, claim.evidence)))
    if claim.disputed:
        return "marked", f"sources differ: {quotes}"
    if claim.verdict is Verdict.UNSUPPORTED:
        return "marked", "not found in the sources"
    if claim.flagged:
        if claim.evidence and " | " in claim.evidence[0].value and not claim.gap:
            quotes = f"{claim.reason}; {quotes}"  # a row alone does not say which cell is meant
        return (
            ("filled", f"the sources do say: {quotes}")
            if claim.gap
            else ("marked", f"disputed: {quotes}")
        )
    if cite and places and claim.verdict is not Verdict.UNCHECKED:
        is_inferred = claim.verdict is Verdict.INFERRED
        return "cited", f"inferred from: {places}" if is_inferred else f"source: {places}"
    return "", ""


def _quoted(evidence: Evidence) -> str:
    words = textwrap.shorten(evidence.value.strip("| "), 420, placeholder=" …")
    return f"“{words}” ({_place(evidence)})"


def _place(evidence: Evidence) -> str:
    """A draft is passed on, so it names the file and not the folders above it."""
    path = PurePath(evidence.source)
    page = re.match(r"page [^,]+", evidence.record)
    name = " ".join((path.name if path.is_absolute() else evidence.source).split())
    return f"{name}, {page[0]}" if page else name


def _in_original(patched: Plain, change: Change) -> Change:
    start, end = change.span
    span = (
        patched.bare_span(start, end) if end > start else (patched.bare_span(end - 1, end)[1],) * 2
    )
    return replace(change, span=span, before=patched.original[slice(*span)])


def _moved(claim: Claim, edits: list[Edit]) -> Claim | None:
    """The claim where it stands after the edits, or None if they removed it."""
    start, end = claim.span
    if any(first <= start < last for first, last, _ in edits):
        return None
    shift = sum(len(new) - (last - first) for first, last, new in edits if last <= start)
    return replace(claim, span=(start + shift, end + shift))
