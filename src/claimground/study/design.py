"""A config made ready to run: its questions, models and cells, and what is registered of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from claimground.api import Verifier
from claimground.errors import InputError
from claimground.study.cells import Place
from claimground.study.config import Arm, Config
from claimground.study.question_files import load
from claimground.study.questions import CORPUS_SET, Question
from claimground.study.registration import Plan, fingerprints

if TYPE_CHECKING:
    from claimground.study.briefings import Desk


class Job(NamedTuple):
    """The strategies on one question run in turn, so they share calls and a short run is fair."""

    model: str
    question: Question
    replicate: int
    arms: Sequence[Arm] = ()

    def place(self, arm: Arm) -> Place:
        return Place(self.model, arm.label, self.question.id, self.replicate)


def count_cells(jobs: Iterable[Job]) -> int:
    return sum(len(job.arms) for job in jobs)


class Study:
    def __init__(self, config: Config, folder: Path) -> None:
        """Bad settings and files fail here, before anything is written or paid."""
        self.config, self.folder = config, folder
        self._questions = load(config.questions)
        self._arms = {sort: config.arms(for_corpus=sort) for sort in (False, True)}
        self._briefings = [each for each in self._questions if not each.claims]
        if self._briefings and not (config.corpus or CORPUS_SET in config.questions):
            asked = self._briefings[0].question[:60]
            raise InputError(f"the question {asked!r} has no truth, and no corpus is given for it")
        is_gated = any(arm.is_gate for arm in config.strategies)
        if is_gated and "baseline" not in [arm.label for arm in config.strategies]:
            raise InputError("a threshold needs the baseline strategy, to calibrate on")
        self.models = {each.label: each.connect(config.concurrency) for each in config.models}
        self.judge = config.judge.connect(config.concurrency) if config.judge else None
        self.verifier = Verifier(live=config.live, compute=config.compute)

    @cached_property
    def desk(self) -> "Desk":
        from claimground.study.briefings import Desk

        return Desk(self.config.corpus, self.folder, self.judge)

    def jobs(self, filled: Iterable[Sequence[object]] = ()) -> list[Job]:
        """Those with cells still to fill. A gate is not tried on what it was calibrated on."""
        done, jobs = set(map(tuple, filled)), []
        asked, replicates = self._questions[: self.config.limit], range(self.config.replicates)
        for question, replicate, model in product(asked, replicates, self.models):
            job = Job(model, question, replicate + 1)
            arms = [
                arm
                for arm in self._arms[not question.claims]
                if job.place(arm) not in done and not (arm.is_gate and question.split == "dev")
            ]
            if arms:
                jobs.append(job._replace(arms=arms))
        return jobs

    def plan(self) -> Plan:
        config, jobs = self.config, self.jobs()
        design = config.model_dump(include={"system", "share_calls", "live", "compute"})
        design["judge"] = config.judge and config.judge.design
        hashes = fingerprints(self._questions, self.verifier)
        if self._briefings:
            hashes["corpus"], design["scorer"] = self.desk.fingerprint, self.desk.scorer
        used = {arm.label for job in jobs for arm in job.arms}
        arms = [*self._arms[False], *self._arms[True]]
        return Plan(
            title=config.title,
            questions=self._questions,
            models={each.label: each.design for each in config.models},
            strategies={arm.label: arm.model_dump() for arm in arms if arm.label in used},
            design=design,
            planned=count_cells(jobs),
            hashes=hashes,
        )
