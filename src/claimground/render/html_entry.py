"""One text and its report, arranged for the templates."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from claimground.claims import Change, Claim, Evidence, Quote, Report, StatementClaim, Verdict
from claimground.render.changes import applied, changes_in
from claimground.render.html_text import Block, lay_out
from claimground.text.plain import Span

MOST_CHARACTERS = 300_000
MOST_CLAIMS = 2000
_LEAD_IN = 48


@dataclass
class Counts:
    """What a summary says, of one report or of many."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    kinds: dict[str, Counter[Verdict]] = field(default_factory=dict)
    texts: Counter[str] = field(default_factory=Counter)
    """How many texts are in each `Entry.state`."""
    unexamined: int = 0
    waived: int = 0
    disputed: int = 0

    def add(self, entry: "Entry") -> None:
        self.texts[entry.state] += 1
        self.unexamined += entry.report.unexamined
        for claim in entry.report.claims:
            self.verdicts[claim.verdict] += 1
            self.kinds.setdefault(claim.kind, Counter())[claim.verdict] += 1
            self.waived += claim.waived is not None
            self.disputed += isinstance(claim, StatementClaim) and claim.disputed

    @property
    def flagged(self) -> int:
        return self.verdicts[Verdict.CONTRADICTED] + self.verdicts[Verdict.UNSUPPORTED]

    @property
    def checked(self) -> int:
        return self.verdicts.total() - self.verdicts[Verdict.UNCHECKED]


@dataclass
class Entry:
    name: str
    text: str
    report: Report

    @property
    def state(self) -> str:
        if self.report.error:
            return "broken"
        if flags := self.report.flags:
            return "flagged" if any(each.waived is None for each in flags) else "waived"
        return "passed" if self.report.checked else "unchecked"

    @property
    def counts(self) -> Counts:
        counts = Counts()
        counts.add(self)
        return counts

    @cached_property
    def claims(self) -> list[Claim]:
        """Those that the page lists, in the order of the text. Flags are the last to be cut."""
        kept = sorted(self.report.claims, key=lambda claim: not claim.flagged)[:MOST_CLAIMS]
        return sorted(kept, key=lambda claim: (claim.span[0], -claim.span[1]))

    @cached_property
    def changes(self) -> list[Change]:
        return changes_in(self.report)

    @property
    def kept(self) -> list[str]:
        """The text before, between and after the changes."""
        edges = [0, *(edge for each in self.changes for edge in each.span), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def lead_in(self, change: Change) -> str:
        """The few words before a change, which tell a reader where it is."""
        start = change.span[0]
        line = self.text[max(0, start - _LEAD_IN) : start].rpartition("\n")[2]
        words = "…" + line.partition(" ")[2] if len(line) == _LEAD_IN else line.lstrip("|# ")
        return words.replace("**", "").replace("`", "")

    def marked(self) -> list[Block]:
        return _shown(self.text, [claim.span for claim in self.claims])

    def before(self) -> list[Block]:
        return _shown(self.text, [change.span for change in self.changes])

    def after(self) -> list[Block]:
        patched = applied(self.text, self.changes)
        repaired = patched if self.report.repaired is None else self.report.repaired
        spans, shift = [], 0
        for change in self.changes if repaired.startswith(patched) else ():
            start, end = change.span
            spans.append((start + shift, start + shift + len(change.after)))
            shift += len(change.after) - (end - start)
        return _shown(repaired, spans)


def _shown(text: str, spans: list[Span]) -> list[Block]:
    return lay_out(text[:MOST_CHARACTERS], spans)


def records_of(claim: Claim) -> dict[str, list[Evidence]]:
    """The references' records, by the value that they agree on."""
    records: dict[str, list[Evidence]] = {}
    for each in claim.evidence:
        if not isinstance(each, Quote):
            records.setdefault(each.value, []).append(each)
    return records


def file_of(quote: Quote) -> str:
    """The page is passed on, so it names the file and not the folders above it."""
    path = PurePath(quote.document)
    return path.name if path.is_absolute() else quote.document
