"""An assertion for test suites. It needs no test framework."""

from collections.abc import Mapping, Sequence

from claimground import api
from claimground.batch.rows import Row
from claimground.batch.waivers import Waiver, waive
from claimground.claims import Report
from claimground.render.status import Status, status_of
from claimground.render.terminal import Tally, Terminal

__all__ = ["assert_grounded"]


def assert_grounded(
    text: str,
    *,
    question: str | None = None,
    contexts: Sequence[str] | None = None,
    at_least: int = 1,
    strict: bool = False,
    waived: Mapping[str, str] | None = None,
    verifier: api.Verifier | None = None,
) -> Report:
    """Fails where `claimground check` would, and if fewer than `at_least` claims were checked.

    `waived` maps a flagged value, as the text states it, to the reason for accepting it.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    report = (verifier.check if verifier else api.check)(text, question=question, contexts=contexts)
    report = waive([Waiver(*each) for each in (waived or {}).items()], Row(None), report)
    is_too_few = len(report.checked) < at_least
    if is_too_few or status_of(report, strict) is not Status.OK:
        tally = Tally()
        tally.add(report)
        wanted = f"; expected at least {at_least} checked" * is_too_few
        details = Terminal(colour=False).report(report, text, "text")
        raise AssertionError("\n".join([f"{tally}{wanted}", "", *details]).rstrip())
    return report
