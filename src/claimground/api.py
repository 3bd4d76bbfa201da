"""The library's front door."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal

from claimground.claims import Record, Report
from claimground.errors import InputError
from claimground.repair.patch import patch
from claimground.verifier import Checker, listed


class Verifier(Checker):
    """Checks, repairs and looks up, with one configuration. Safe to share between threads."""

    def fix(
        self,
        text: str,
        *,
        question: str | None = None,
        contexts: Sequence[str] | None = None,
        cite: bool = False,
        repair: Literal["mend", "delete"] = "mend",
        review: Callable[[Report], Report] = lambda report: report,
    ) -> Report:
        """Check `text`, and return the report with `repaired` and `remaining` filled in.

        `cite` adds its source to each statement that passes. `delete` removes those that do not.
        With a model, flagged statements are rewritten and checked again. `review` sees each report
        that the repair works from, and may waive flags.
        """
        if repair not in ("mend", "delete"):
            raise InputError(f"unknown repair {repair!r}; it is mend or delete")

        def check(draft: str) -> Report:
            return review(self.check(draft, question=question, contexts=contexts))

        if not contexts and self._corpus is None:
            return patch(text, check)
        from claimground.repair.briefing import repair_briefing

        recheck, rewrite = cache(check), None
        if self.model:
            from claimground.repair.rewrite import Rewriter

            gather = partial(self._statements.gatherer.gather, contexts=listed(contexts))
            rewrite = Rewriter(self.model, gather, recheck)
        return repair_briefing(text, recheck, delete=repair == "delete", cite=cite, rewrite=rewrite)


@cache
def _default() -> Verifier:
    return Verifier()


def check(
    text: str, *, question: str | None = None, contexts: Sequence[str] | None = None
) -> Report:
    """Find the claims in `text` and judge each. `question` is what the text answers."""
    return _default().check(text, question=question, contexts=contexts)


def fix(text: str, *, question: str | None = None, contexts: Sequence[str] | None = None) -> Report:
    """Check `text`, and return the report with `repaired` and `remaining` filled in."""
    return _default().fix(text, question=question, contexts=contexts)


def lookup(subject: str, *, kind: str | None = None) -> list[Record]:
    """What the references hold on a compound, a nuclide or a constant."""
    return _default().lookup(subject, kind=kind)
