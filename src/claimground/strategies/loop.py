"""The parts that every strategy is made of, for one question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from claimground.api import Verifier
from claimground.claims import Cause, Claim, Report
from claimground.documents.passage import Passage
from claimground.errors import Unavailable
from claimground.llm.calls import Message, Reply
from claimground.llm.model import Model
from claimground.llm.prompts import prompt
from claimground.strategies import references
from claimground.strategies.answer import Round, Signal
from claimground.strategies.citations import numbered
from claimground.strategies.question import Question
from claimground.strategies.settings import Settings

Result = TypeVar("Result")

_CONFIDENCE = re.compile(
    r"[\s*_]*\bconfidence[\s*_]*:[\s*_]*(\d{1,3}(?:\.\d+)?) ?(%?)[\s*_.]*\Z", re.IGNORECASE
)


class Loop:
    def __init__(
        self,
        question: str,
        model: Model,
        verifier: Verifier,
        settings: Settings,
        passages: Sequence[Passage] = (),
    ) -> None:
        self.model, self.verifier, self.settings = model, verifier, settings
        self.passages = passages
        self.question = Question(question, verifier.check("", question=question).unanswered)
        self.rounds: list[Round] = []
        self.problems: list[str] = []
        self.lookups = int(bool(passages))
        self.interrupted: str | None = None
        self._contexts = [passage.text for passage in passages] or None
        self._opening: list[Message] = []
        self._samples: list[Round] = []

    def draft(self, facts: Sequence[str] = (), template: str = "facts") -> Round:
        reply = self.model.complete(self._open(facts, template), purpose="draft")
        return self._first([reply], "draft")[0]

    def samples(self) -> list[Round]:
        """Drawn once, for reranking and the detectors alike."""
        if not self._samples:
            asked = self._opening or self._open((), "facts")
            self._samples = self._first(self.draw(asked), "sample")
        return self._samples

    def draw(self, asked: str | list[Message]) -> list[Reply]:
        count, temperature = self.settings.samples, self.settings.sampling_temperature
        return self.model.sample(asked, count, temperature=temperature, purpose="sample")

    def follow_up(self, last: Round, request: str, purpose: str) -> Reply | None:
        """The model's reply to a request that follows its answer."""
        messages = [
            *self._opening,
            Message(role="assistant", content=last.text),
            Message(role="user", content=request),
        ]
        return self.optional(lambda: self.model.complete(messages, purpose=purpose))

    def revise(self, last: Round, request: str, step: str) -> Round | None:
        """None unless the model wrote a whole new version."""
        reply = self.follow_up(last, request, step)
        revision = reply and self._read(reply, step)
        return revision if revision and not revision.truncated else None

    def correct(self, last: Round, flags: Sequence[Claim]) -> Round | None:
        """Gives the model the reference values, and asks again."""
        self.lookups += 1
        faults = bullets([references.fault(claim) for claim in flags])
        wording = self.settings.correction or prompt("correction", faults="$faults")
        return self.revise(last, wording.replace("$faults", faults), "correction")

    def patch(self, last: Round) -> Round:
        if not (last.report.flags or self.passages):  # sources that differ are marked too
            return last
        report = self.verifier.fix(last.text, question=self.question.text, contexts=self._contexts)
        if failed := next((each for each in report.flags if each.cause is Cause.UNAVAILABLE), None):
            self.interrupted = failed.held or failed.reason
        if report.repaired in (None, last.text):
            return last
        return self.write(replace(last, step="patch", text=report.repaired or "", report=report))

    def write(self, version: Round) -> Round:
        """Checks a version and adds it to the trail."""
        asked, changes = self.question.text, version.report.changes
        report = self.verifier.check(version.text, question=asked, contexts=self._contexts)
        self.rounds.append(replace(version, report=replace(report, changes=changes)))
        return self.rounds[-1]

    def look_up(self) -> list[references.Fact]:
        self.lookups += 1
        return self.optional(lambda: references.look_up(self.question, self.verifier)) or []

    def may_regenerate(self, report: Report, signals: Sequence[Signal] = ()) -> bool:
        """The do-no-harm gate."""
        calibration = self.settings.calibration
        probability = calibration.probability(report.trust, signals) if calibration else None
        return probability is None or probability < self.settings.threshold

    def optional(self, step: Callable[[], Result]) -> Result | None:
        """A failure after the draft must not lose the draft."""
        try:
            return step()
        except Unavailable as failure:
            self.interrupted = str(failure)
            return None

    def _open(self, facts: Sequence[str], template: str) -> list[Message]:
        asked = self.question.text
        if self.passages:
            asked = prompt("passages", passages=numbered(self.passages), question=asked)
        if facts:
            asked = prompt(template, facts=bullets(facts), question=asked)
        if "stated-inline" in self.settings.detectors:
            asked = prompt("confidence_inline", question=asked)
        system = [Message(role="system", content=self.settings.system or "")]
        self._opening = [*system * bool(self.settings.system), Message(role="user", content=asked)]
        return self._opening

    def _first(self, replies: list[Reply], step: str) -> list[Round]:
        if written := [self._read(reply, step) for reply in replies if reply.text]:
            return written
        raise self.model.silence(replies[0])

    def _read(self, reply: Reply, step: str) -> Round:
        text, confidence = reply.text, None
        if "stated-inline" in self.settings.detectors:
            text, confidence = split_confidence(text)
        return self.write(Round(step, text, Report(), not (reply.is_whole and text), confidence))


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in dict.fromkeys(lines))


def split_confidence(text: str) -> tuple[str, float | None]:
    """The text less its closing "Confidence: 70%", and that as a probability."""
    found = _CONFIDENCE.search(text, max(0, len(text) - 60))
    if not found or (number := float(found[1])) > 100:
        return text, None
    return text[: found.start()], number / 100 if found[2] or number > 1 else number
