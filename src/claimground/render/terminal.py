"""A report as a compiler would print it: the line, the value underlined, the reference."""

import os
import re
import textwrap
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from claimground.claims import (
    Cause,
    Claim,
    Evidence,
    Quote,
    Record,
    Report,
    StatementClaim,
    Verdict,
)

_COLOURS = {"red": "1;31", "yellow": "1;33", "green": "32", "blue": "1;34", "bold": "1"}
_CONTROL = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
)
_REACH = 60  # characters shown on each side of a value
_MOST_SOURCES = 4
_LONGEST_QUOTE = 400
_LONGEST_UNDERLINE = 60


def printable(text: str) -> str:
    """Users' text must not move the cursor or reorder the line."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def title_of(kind: str, subject: str | None) -> str:
    label = {"smiles": "SMILES", "half_life": "half-life"}.get(kind, kind.replace("_", " "))
    if kind == "constant" and subject:
        return printable(subject)
    return printable(f"{label} of {subject}") if subject else printable(label)


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]


def _cited(evidence: Iterable[Evidence]) -> list[str]:
    sources: dict[str, list[str]] = {}
    for item in evidence:
        sources.setdefault(item.value, []).append(f"{item.source}: {item.record}")
    return [printable(f"{value}  [{'; '.join(names)}]") for value, names in sources.items()]


def _is_quiet(claim: Claim) -> bool:
    if claim.waived is not None:
        return True
    if not isinstance(claim, StatementClaim):
        return claim.verdict is Verdict.SUPPORTED
    return not (
        claim.flagged or claim.disputed or claim.cause in (Cause.AMBIGUOUS, Cause.NOT_FOUND)
    )


def _quoted(quote: Quote, claim: Claim) -> str:
    label = "nearest" if claim.verdict in (Verdict.UNSUPPORTED, Verdict.UNCHECKED) else "source"
    words = textwrap.shorten(quote.quote, _LONGEST_QUOTE, placeholder=" …")
    place = ", ".join(
        filter(None, [quote.document.removeprefix(f"{Path.cwd()}{os.sep}"), quote.record])
    )
    return printable(f"{label}: “{words}”  [{place}]")


def evidence_lines(claim: Claim) -> list[str]:
    quotes = [each for each in claim.evidence if isinstance(each, Quote)]
    records = _cited(each for each in claim.evidence if each not in quotes)
    return [
        *(f"reference: {line}" for line in records[:_MOST_SOURCES]),
        *(_quoted(quote, claim) for quote in quotes[:_MOST_SOURCES]),
    ]


class Terminal:
    def __init__(self, *, colour: bool, verbose: bool = False) -> None:
        self.colour = colour
        self.verbose = verbose

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if self.colour else text

    def report(self, report: Report, text: str, name: str) -> Iterator[str]:
        """The lines for all that deserves a look. What passed is shown only if verbose."""
        name = printable(name)
        if report.error:
            yield f"{self.paint('error', 'red')}: {name}: {printable(report.error)}"
        starts = line_starts(text)
        unjudged = [
            claim
            for claim in report.claims
            if claim.kind == "statement" and claim.cause is Cause.UNAVAILABLE
        ]
        for reason, count in Counter(claim.reason for claim in unjudged).items():
            label = self.paint("unavailable", "yellow")
            yield f"{label}: {counted(count, 'statement')}: {printable(reason)}"
        for claim in report.claims:
            if self.verbose or not _is_quiet(claim):
                yield from self._claim(claim, text, name, starts, report.repaired is not None)
        for wish in report.unanswered:
            label = self.paint("unanswered", "yellow")
            yield f"{label}: {name} never gives the {title_of(wish.kind, wish.subject)}"
            yield ""

    def _claim(
        self, claim: Claim, text: str, name: str, starts: list[int], is_fixed: bool
    ) -> Iterator[str]:
        colour = (
            "red" if claim.flagged else "yellow" if claim.verdict is Verdict.UNCHECKED else "green"
        )
        start, end = claim.span
        number = bisect_right(starts, start)
        line_start, line_end = (
            starts[number - 1],
            starts[number] if number < len(starts) else len(text),
        )
        left, right = max(line_start, start - _REACH), min(line_end, end + _REACH)
        lead = "…" * (left > line_start) + printable(text[left:start])
        value = printable(text[start : min(end, line_end)])
        tail = printable(text[end:right]).rstrip() + "…" * bool(text[right:line_end][:9].strip())
        margin = " " * len(str(number))
        bar = self.paint(f"{margin} |", "blue")
        carets, reason = "^" * max(1, _width(value)), printable(claim.reason)
        if isinstance(claim, StatementClaim):
            carets = carets[:_LONGEST_UNDERLINE]
            reason += "" if claim.confidence is None else f" (confidence {claim.confidence:.2f})"
        underline = self.paint(f"{carets} {reason}", colour)

        title = self.paint(title_of(claim.kind, claim.subject), "bold")
        yield f"{self.paint(claim.verdict, colour)}: {title}"
        yield f"{margin}{self.paint('-->', 'blue')} {name}:{number}:{start - line_start + 1}"
        yield f"{self.paint(f'{number} |', 'blue')} {lead}{value}{tail}"
        yield f"{bar} {' ' * _width(lead)}{underline}"
        yield from (f"{margin} = {line}" for line in evidence_lines(claim))
        if claim.waived is not None:
            yield f"{margin} = waived: {printable(claim.waived)}"
        elif claim.correction is not None:
            correction = self.paint(printable(claim.correction), "green")
            yield f"{margin} = {'fixed' if is_fixed else 'fix'}: {correction}"
        elif claim.held:
            yield f"{margin} = not patched: {printable(claim.held)}"
        yield ""

    def records(self, records: list[Record]) -> Iterator[str]:
        grouped: dict[tuple[str, str], list[Evidence]] = {}
        for record in records:
            grouped.setdefault((record.kind, record.subject), []).append(record.evidence)
        for (kind, subject), evidence in grouped.items():
            yield self.paint(title_of(kind, subject), "bold")
            yield from (f"  {line}" for line in _cited(evidence))


class Tally:
    """The closing line, over one report or many. The `counts` of several tallies add up."""

    def __init__(self, noun: str = "") -> None:
        """`noun` is what each report is on, where there may be many."""
        self.noun = noun
        self.counts: Counter[str] = Counter()

    def add(self, report: Report) -> None:
        counts = self.counts
        counts["reports"] += 1
        counts["unexamined"] += report.unexamined
        counts["broken"] += bool(report.error)
        for claim in report.claims:
            counts[claim.verdict.value] += 1
            counts["waived"] += claim.waived is not None
            counts["fixed"] += report.repaired is not None and claim.correction is not None
        for prefix, part in (("all ", report), ("causal ", report.causal)):
            counts[prefix + "checked"] += len(part.checked)
            counts[prefix + "supported"] += part.supported
            counts[prefix + "half credits"] += round(2 * (part.trust or 0) * len(part.checked))

    def _trust(self, prefix: str) -> str:
        return f"{self.counts[prefix + 'half credits'] / 2 / self.counts[prefix + 'checked']:.2f}"

    def __str__(self) -> str:
        counts = self.counts
        verdicts = ", ".join(f"{counts[each]:,} {each}" for each in Verdict if counts[each])
        claims = counted(sum(counts[each] for each in Verdict), "claim")
        parts = [f"{claims}: {verdicts}" if verdicts else "no claims found"]
        if self.noun:
            parts.insert(0, counted(counts["reports"], self.noun))
        elif counts["all checked"]:
            parts.append(f"trust {self._trust('all ')}")
        if checked := counts["causal checked"]:
            share = f"{counts['causal supported']} supported of {checked}"
            parts.append(f"causal correctness {self._trust('causal ')} ({share})")
        parts += [f"{counts[each]:,} {each}" for each in ("waived", "fixed") if counts[each]]
        if unexamined := counts["unexamined"]:
            parts.append(
                f"{counted(unexamined, 'other quantity', 'other quantities')} not examined"
            )
        if counts["broken"]:
            parts.append(counted(counts["broken"], f"broken {self.noun}"))
        return "; ".join(parts)
