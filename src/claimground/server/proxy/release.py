"""One answer on its way to the client: what is sent, and when."""

import json
from dataclasses import replace
from typing import Any, Literal

from claimground.claims import Cause, Change, Report
from claimground.render.changes import applied, changes_in
from claimground.server.faults import as_refusal
from claimground.server.proxy.pieces import Pieces
from claimground.server.service import Service, Task

Mode = Literal["annotate", "fix", "refuse"]

_FREE = 1200  # characters, up to which every piece is checked as it ends


class Release:
    """A piece is checked with all the text before it, and any that has already followed it."""

    def __init__(self, service: Service, mode: Mode, task: Task) -> None:
        """`task` is the check to make, less its text."""
        self._service, self._mode, self._task = service, mode, task
        self._changes: list[Change] = []
        self._released = 0
        self._checked = "", Report()
        self._is_stopped = False
        self.pieces = Pieces()
        self.report = Report()
        """On the piece that was last released and, after `finish`, on the whole answer."""
        self.is_refused = False

    @property
    def is_altered(self) -> bool:
        return self.is_refused or bool(self._changes)

    async def advance(self, cut: int) -> str:
        """What is unsent up to a piece's end. After a doubt, the rest waits for `finish`."""
        if self._is_stopped or not self._is_due(cut):
            return ""
        text, report = await self._covering(cut)
        span = range(self._released, cut)
        piece = Report(tuple(claim for claim in report.claims if claim.span[0] in span))
        self._is_stopped = bool(report.error or (self._mode == "refuse" and piece.flags))
        if self._is_stopped:
            return ""
        self.report = piece
        changes = [each for each in _repairs(report) if each.span[0] in span]
        return self._release(text[:cut], changes)

    async def finish(self) -> str:
        """The rest of the answer, or the notice that takes its place."""
        text, report = await self._covering(self.pieces.length)
        self.report = report
        changes = [each for each in _repairs(report) if each.span[0] >= self._released]
        self.is_refused = self._mode == "refuse" and bool(report.error or report.flags)
        rest = self._notice(text) if self.is_refused else self._release(text, changes)
        sent = applied(text, self._changes)
        if self._mode == "fix" and text and sent != report.repaired:
            remaining = (await self._check(sent, repairs=False)).flags
            self.report = replace(
                report, repaired=sent, remaining=remaining, changes=tuple(self._changes)
            )
        self._service.metrics.count_claims(report)
        self._service.metrics.answers.labels(self.outcome).inc()
        return rest

    @property
    def outcome(self) -> str:
        if self.is_refused:
            return "refused"
        if self.report.error:
            return "failed"
        if self.report.flags if self.report.remaining is None else self.report.remaining:
            return "flagged"
        return "fixed" if self._changes else "passed" if self.report.checked else "unchecked"

    @property
    def notice(self) -> str:
        """It names no value, since withholding those is the point."""
        flags = len(self.report.flags)
        why = f"{flags} of its claims failed the check" if flags else "it could not be checked"
        return f"claimground withheld {'the rest of ' * bool(self._released)}this answer: {why}."

    def to_dict(self) -> dict[str, Any]:
        original = {"original": self.pieces.text()} if self._changes else {}
        return {**self.report.to_dict(), "mode": self._mode, "outcome": self.outcome, **original}

    def _is_due(self, cut: int) -> bool:
        """Pieces grow with the text, which keeps the total work linear in its length."""
        new = cut - self._released
        if self._service.uses_documents(self._task):
            return new > self._released / 2
        read_again = self._released + len(self._task.question or "") / 4  # prose is quick
        return new > max(0, read_again - _FREE) / 8

    async def _covering(self, end: int) -> tuple[str, Report]:
        """A checked text that reaches `end`: the last one, or else all that is complete."""
        if len(self._checked[0]) < end:
            text = self.pieces.text()[: self.pieces.cut]
            self._checked = text, await self._check(text)
        return self._checked

    async def _check(self, text: str, *, repairs: bool = True) -> Report:
        task = self._task._replace(text=text, repairs=repairs and self._mode == "fix")
        try:
            report = await self._service.report(task)
        except Exception as error:
            return Report(error=f"the answer was not checked: {as_refusal(error)}")
        if missed := next((c for c in report.claims if c.cause is Cause.UNAVAILABLE), None):
            return replace(report, error=f"the answer was not fully checked: {missed.reason}")
        return report

    def _release(self, text: str, changes: list[Change]) -> str:
        start, self._released = self._released, len(text)
        piece = applied(text, changes, start)
        if changes and _is_json(text) and not _is_json(piece):
            return text  # a program can read a wrong value, but not broken JSON
        self._changes += changes
        return piece

    def _notice(self, text: str) -> str:
        return json.dumps({"refusal": self.notice}) if _is_json(text) else self.notice


def _repairs(report: Report) -> list[Change]:
    return [] if report.repaired is None else changes_in(report)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
