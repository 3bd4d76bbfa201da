"""Fill in the cells that a study lacks."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from claimground.api import Verifier
from claimground.errors import InputError, Unavailable
from claimground.llm.budget import Spent
from claimground.llm.cache import kept_by
from claimground.strategies.calibration import Calibration
from claimground.study import question_files
from claimground.study.cells import Cell, Place, answered, cell_of
from claimground.study.config import Arm, Config
from claimground.study.journal import Journal
from claimground.study.questions import CORPUS_SET, Question
from claimground.study.registration import Plan, fingerprints, now, register
from claimground.study.store import Store

if TYPE_CHECKING:
    from claimground.study.briefings import Desk

_MOST_FAILURES = 8  # in a row, of one model, before it is given up


class Job(NamedTuple):
    """The strategies on one question run in turn, so they share calls and a short run is fair."""

    model: str
    question: Question
    replicate: int
    arms: Sequence[Arm]

    def place(self, arm: Arm) -> Place:
        return Place(self.model, arm.label, self.question.id, self.replicate)


class Study:
    def __init__(self, config: Config) -> None:
        """Bad settings and files fail here, before anything is written or paid."""
        self.config = config
        self._all_questions = question_files.load(config.questions)
        self.questions = self._all_questions[: config.limit]
        self._models = {each.label: each.connect(config.concurrency) for each in config.models}
        self._judge = config.judge.connect(config.concurrency) if config.judge else None
        self._verifier = Verifier(live=config.live, compute=config.compute)
        self._arms = {sort: config.arms(for_corpus=sort) for sort in (False, True)}
        self._briefings = [each for each in self._all_questions if not each.claims]
        if self._briefings and not (config.corpus or CORPUS_SET in config.questions):
            raise InputError(
                f"question {self._briefings[0].id} has no truth, and no corpus is given for it"
            )
        is_gated = any(arm.threshold is not None for arm in self._arms[False])
        if is_gated and "baseline" not in [arm.label for arm in self._arms[False]]:
            raise InputError("a threshold needs the baseline strategy, to calibrate on")

    def jobs(self, done: Sequence[Sequence[object]] = ()) -> list[Job]:
        """Those with cells still to fill. A gate is not tried on what it was calibrated on."""
        filled, jobs = set(map(tuple, done)), []
        for question in self.questions:
            for replicate in range(1, self.config.replicates + 1):
                for model in self._models:
                    job = Job(model, question, replicate, ())
                    arms = [
                        arm
                        for arm in self._arms[not question.claims]
                        if job.place(arm) not in filled
                        and (arm.threshold is None or question.split == "holdout")
                    ]
                    jobs += [job._replace(arms=arms)] * bool(arms)
        return jobs

    def register(self, store: Store, amend: bool = False) -> None:
        config, jobs = self.config, self.jobs()
        design = config.model_dump(include={"system", "share_calls", "live", "compute"})
        design["judge"] = config.judge and config.judge.design
        hashes = fingerprints(self._all_questions, self._verifier)
        self._store = store
        if self._briefings:
            hashes["corpus"] = self._desk.fingerprint
            design["scorer"] = self._desk.scorer
        labels = {arm.label for job in jobs for arm in job.arms}
        plan = Plan(
            title=config.title,
            questions=self._all_questions,
            models={each.label: each.design for each in config.models},
            strategies={
                arm.label: arm.model_dump()
                for arms in self._arms.values()
                for arm in arms
                if arm.label in labels
            },
            design=design,
            planned=sum(len(job.arms) for job in jobs),
            hashes=hashes,
        )
        register(store, plan, amend)

    @cached_property
    def _desk(self) -> "Desk":
        from claimground.study.briefings import Desk

        return Desk(self.config.corpus, self._store.folder, self._judge)

    def run(self, advance: Callable[[], None] = lambda: None) -> list[str]:
        """Call `register` first. Returns the reasons for which cells are still missing."""
        config, store = self.config, self._store
        self.journal = Journal(store, config.max_calls, config.max_cost)
        self._advance, self._started = advance, time.monotonic()
        self._failures = dict.fromkeys(self._models, 0)
        self._gates: dict[str, Calibration] = {}
        self._reasons: dict[str, None] = {}
        jobs = self.jobs(store.keys("cell"))
        self._run_all(_only(jobs, lambda arm: arm.threshold is None))
        gated = list(_only(jobs, lambda arm: arm.threshold is not None))
        if not self._reasons:
            for model in dict.fromkeys(job.model for job in gated):
                self._calibrate(model)
            self._run_all(job for job in gated if job.model in self._gates)
        return list(self._reasons)

    def _run_all(self, jobs: Iterator[Job]) -> None:
        number, began, clock = len(self._store.keys("run")), now(), time.monotonic()
        pool = ThreadPoolExecutor(self.config.concurrency)
        try:
            for future in as_completed([pool.submit(self._work, job) for job in jobs]):
                if future.result():
                    seconds = time.monotonic() - clock
                    self._store.put("run", number, {"began": began, "seconds": seconds})
        except BaseException:
            self.journal.closed.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)  # the calls under way are paid for, so wait for them

    def _work(self, job: Job) -> bool:
        """Whether it was begun."""
        minutes = self.config.max_minutes
        if minutes and time.monotonic() - self._started > 60 * minutes:
            self._reasons[f"the cap on time, {minutes:g} minutes, is reached"] = None
            return False
        if self.journal.closed.is_set() or self._failures[job.model] >= _MOST_FAILURES:
            return False
        for arm in job.arms:
            try:
                cell = self._cell(job, arm)
            except Unavailable as failure:
                self._reasons[str(failure)] = None
                self._failures[job.model] += 1
                if isinstance(failure, Spent):
                    self.journal.closed.set()
                return True
            self._store.put("cell", job.place(arm), {"place": job.place(arm), **cell})
            self._advance()
        self._failures[job.model] = 0
        return True

    def _cell(self, job: Job, arm: Arm) -> Cell:
        model, question = self._models[job.model], job.question
        is_shared = self.config.share_calls or arm.is_for_corpus
        with kept_by(
            self.journal.keeper(job.model, question.id, job.replicate, is_shared or arm.label)
        ):
            if arm.is_for_corpus:
                return self._desk.cell(question, model, arm)
            settings = {
                "system": self.config.system or None,
                "detector_model": self._judge,
                "calibration": None if arm.threshold is None else self._gates[job.model],
            }
            answer = answered(question, model, arm, self._verifier, settings)
        if answer.interrupted:  # its calls are stored, so the next run finishes it cheaply
            raise Unavailable(answer.interrupted)
        return cell_of(answer, self._verifier)

    def _calibrate(self, model: str) -> None:
        """Fitted once, so that all the gate's cells have the same one."""
        from claimground.study.results import dev_calibration, graded_cells

        if not (stored := self._store.get("calibration", model)):
            cells = graded_cells(self._store)
            own = [cell for cell in cells if (cell.model, cell.strategy) == (model, "baseline")]
            try:
                stored = dev_calibration(own, "platt").to_json()
            except InputError as error:
                self._reasons[f"the gate of {model} was not run: on the dev half, {error}"] = None
                return
            self._store.put("calibration", model, stored)
        self._gates[model] = Calibration.from_json(stored, str(self._store.folder))


def _only(jobs: Sequence[Job], is_due: Callable[[Arm], bool]) -> Iterator[Job]:
    for job in jobs:
        if arms := list(filter(is_due, job.arms)):
            yield job._replace(arms=arms)
