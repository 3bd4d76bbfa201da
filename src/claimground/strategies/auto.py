"""The default strategy: patch where that is safe, and ask the model only where it is not."""

from collections.abc import Sequence
from dataclasses import replace

from claimground.claims import Claim, Report, Verdict
from claimground.llm.prompts import prompt
from claimground.strategies.answer import Round
from claimground.strategies.loop import Loop, bullets
from claimground.strategies.question import IDENTITIES, about, topic
from claimground.strategies.references import Fact, fault


def auto(loop: Loop) -> Round:
    if loop.passages:
        return loop.patch(loop.draft())
    wishes = loop.question.wishes
    is_supplied = len(wishes) == 1 and (loop.question.is_lookup or wishes[0].kind not in IDENTITIES)
    facts = loop.look_up() if is_supplied else None
    written = loop.draft([fact.sentence for fact in facts or ()], "facts_restated")
    if written.report.unanswered:
        facts = loop.look_up() if facts is None else facts
        written = _with_value(loop, written, facts)

    patched = loop.patch(written)
    for _ in range(loop.settings.rounds):
        faults = _beyond_patching(loop, written, patched)
        # A model that ignored the value in its prompt would ignore it again.
        if not faults or (facts and loop.question.is_lookup):
            break
        if not loop.may_regenerate(written.report):
            break
        revision = loop.correct(written, faults)
        if not revision or not _keeps_ground(loop, written.report, revision.report):
            break
        mended = loop.patch(revision)
        if len(_beyond_patching(loop, revision, mended)) >= len(faults):
            break
        written, patched = revision, mended
    return _with_references(loop, patched, _beyond_patching(loop, written, patched), facts)


def _with_value(loop: Loop, draft: Round, facts: Sequence[Fact]) -> Round:
    """Asks once for what the draft did not commit to."""
    missing = draft.report.unanswered
    wanted = " or ".join(topic(wish.kind, wish.subject) for wish in missing)
    known = bullets([fact.sentence for fact in facts if fact.wish in missing])
    request = prompt("commit", wanted=wanted, facts=known and f"\nReference values:\n{known}")
    reply = loop.revise(draft, request.strip(), "value")
    if not reply or not any(wish not in reply.report.unanswered for wish in missing):
        return draft
    if loop.question.is_lookup and not reply.report.unanswered:
        return reply
    return loop.write(replace(draft, step="value", text=f"{draft.text}\n\n{reply.text}"))


def _beyond_patching(loop: Loop, written: Round, patched: Round) -> list[Claim]:
    """The flags that bear on the question and that a patch does not settle."""
    question, left = loop.question, about(patched.report.flags)
    return [
        claim
        for claim in question.bearing(written.report)
        if claim.flagged
        and not claim.unsettled
        and (about([claim]) <= left or question.builds_on(claim, written.report))
    ]


def _keeps_ground(loop: Loop, old: Report, new: Report) -> bool:
    """A revision may not get rid of a flag by silence, nor spoil what was right."""

    def among(report: Report, *verdicts: Verdict) -> set[tuple[str, str]]:
        # A comparison is known by its subjects in the order written, which may rightly change.
        return {
            (kind, "" if kind == "comparison" else subject)
            for kind, subject in about(
                claim for claim in loop.question.bearing(report) if claim.verdict in verdicts
            )
        }

    right, wrong = among(new, Verdict.SUPPORTED), among(new, Verdict.CONTRADICTED)
    was_wrong = among(old, Verdict.CONTRADICTED)
    was_right = among(old, Verdict.SUPPORTED) - was_wrong
    return (
        was_wrong <= right | wrong
        and not was_right & wrong
        and len(new.unanswered) <= len(old.unanswered)
    )


def _with_references(
    loop: Loop, best: Round, faults: Sequence[Claim], facts: Sequence[Fact] | None
) -> Round:
    """Where the model would not give the reference value, the answer gives it in its place."""
    question = loop.question
    verdicts = {claim.verdict for claim in question.bearing(best.report)}
    is_confirmed = verdicts == {Verdict.SUPPORTED} and not (faults or best.report.unanswered)
    if question.wishes and (best.truncated or not is_confirmed):
        facts = loop.look_up() if facts is None else facts
        if question.is_lookup and len(facts) == len(question.wishes):
            return loop.write(Round("reference", _cited(facts), Report()))
        if missing := [fact for fact in facts if fact.wish in best.report.unanswered]:
            text = f"{best.text}\n\n{_cited(missing)}"
            best = loop.write(replace(best, step="reference", text=text))
    if not faults:
        return best
    if not about(faults) <= about(best.report.flags):
        loop.problems.append("a value was patched, and what was worked out from it was not")
    notes = " ".join(
        fault(claim) for claim in {about([each]).pop(): each for each in faults}.values()
    )
    text = f"{best.text}\n\nCorrection: {notes} What follows from that above has not been redone."
    # Not checked again: the note would make the wrong value look withdrawn, and so hide its flag.
    loop.rounds.append(replace(best, step="note", text=text))
    return loop.rounds[-1]


def _cited(facts: Sequence[Fact]) -> str:
    return "\n".join(f"{fact.sentence} (Source: {fact.source}.)" for fact in facts)
