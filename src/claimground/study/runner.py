"""Fill in the cells that a study lacks."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from claimground.errors import InputError, Unavailable
from claimground.llm.budget import Spent
from claimground.llm.cache import kept_by
from claimground.llm.calls import Cost
from claimground.strategies.calibration import Calibration
from claimground.study.cells import Cell, answered, cell_of, refuse_outages
from claimground.study.config import Arm
from claimground.study.design import Job, Study, count_cells
from claimground.study.journal import Journal
from claimground.study.registration import now, register
from claimground.study.results import dev_calibration, graded_cells
from claimground.study.store import Store, opened

_MOST_FAILURES = 8  # in a row, of one model, before it is given up


class Progress(NamedTuple):
    filled: int
    missing: int
    reasons: list[str]
    """For which cells are missing."""
    paid: Cost
    """By every run so far."""


def run_study(
    study: Study, *, amend: bool = False, advance: Callable[[], None] = lambda: None
) -> Progress:
    """Registers the study, or checks it against its registration, and then asks."""
    with opened(study.folder, to_write=True) as store:
        register(store, study.plan(), amend)
        run, jobs = _Run(study, store, advance), study.jobs(store.keys("cell"))
        run.fill(_only(jobs, lambda arm: not arm.is_gate))
        if not run.reasons:  # so the dev half is complete
            gated = list(_only(jobs, lambda arm: arm.is_gate))
            ready = set(filter(run.calibrate, {job.model for job in gated}))
            run.fill(job for job in gated if job.model in ready)
        filled = store.keys("cell")
    missing = count_cells(study.jobs(filled))
    return Progress(len(filled), missing, run.reasons, run.journal.budget.spent)


def _only(jobs: Iterable[Job], is_due: Callable[[Arm], bool]) -> Iterator[Job]:
    for job in jobs:
        if arms := list(filter(is_due, job.arms)):
            yield job._replace(arms=arms)


class _Run:
    def __init__(self, study: Study, store: Store, advance: Callable[[], None]) -> None:
        self._study, self._config, self._store, self._advance = study, study.config, store, advance
        self.journal = Journal(store, study.config.max_calls, study.config.max_cost)
        self.reasons: list[str] = []
        self._number, self._began, self._clock = len(store.keys("run")), now(), time.monotonic()
        self._failures = dict.fromkeys(study.models, 0)
        self._gates: dict[str, Calibration] = {}

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._clock

    def fill(self, jobs: Iterable[Job]) -> None:
        pool = ThreadPoolExecutor(self._config.concurrency)
        try:
            for future in as_completed([pool.submit(self._work, job) for job in jobs]):
                future.result()
        except BaseException:
            self.journal.closed.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)  # the calls under way are paid for, so wait for them

    def calibrate(self, model: str) -> bool:
        """A model's gate is fitted once, so that all its cells have the same one."""
        if not (stored := self._store.get("calibration", model)):
            cells = graded_cells(self._store)
            own = [cell for cell in cells if (cell.model, cell.strategy) == (model, "baseline")]
            try:
                stored = dev_calibration(own, "platt").to_json()
            except InputError as error:
                self.reasons.append(f"the gate of {model} was not run: on the dev half, {error}")
                return False
            self._store.put("calibration", model, stored)
        self._gates[model] = Calibration.from_json(stored, str(self._study.folder))
        return True

    def _work(self, job: Job) -> None:
        if self.journal.closed.is_set() or self._failures[job.model] >= _MOST_FAILURES:
            return
        if (minutes := self._config.max_minutes) and self._seconds > 60 * minutes:
            self.reasons.append(f"the cap on time, {minutes:g} minutes, is reached")
            return
        try:
            for arm in job.arms:
                cell = {"place": job.place(arm), **self._cell(job, arm)}
                self._store.put("cell", job.place(arm), cell)
                self._advance()
            self._failures[job.model] = 0
            self._store.put("run", self._number, {"began": self._began, "seconds": self._seconds})
        except Unavailable as failure:
            self.reasons.append(str(failure))
            self._failures[job.model] += 1
            if isinstance(failure, Spent):
                self.journal.closed.set()
        except BaseException:  # such as a full disk: what is paid for next could not be kept
            self.journal.closed.set()
            raise

    def _cell(self, job: Job, arm: Arm) -> Cell:
        study, model, question = self._study, self._study.models[job.model], job.question
        sharers = self._config.share_calls or arm.is_for_corpus or arm.label
        with kept_by(self.journal.keeper(job.model, question.id, job.replicate, sharers)):
            if arm.is_for_corpus:
                return study.desk.cell(question, model, arm)
            settings = {
                "system": self._config.system or None,
                "detector_model": study.judge,
                "calibration": self._gates[job.model] if arm.is_gate else None,
            }
            answer = answered(question, model, arm, study.verifier, settings)
        if answer.interrupted:  # its calls are stored, so the next run finishes it cheaply
            raise Unavailable(answer.interrupted)
        refuse_outages(claim for each in answer.rounds for claim in each.report.claims)
        return cell_of(answer, study.verifier)
