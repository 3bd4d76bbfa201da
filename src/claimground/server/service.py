"""The verifier for asynchronous callers, with slow work kept apart from quick work."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar

from claimground.api import Verifier
from claimground.claims import Report
from claimground.server.limits import MOST_CHARACTERS, Refusal
from claimground.server.metrics import Metrics

Result = TypeVar("Result")

_LONG = 20_000  # characters, which take about a tenth of a second
_LONGEST_QUERY = 10_000
_SAMPLE = """Aspirin is C9H8O4 (180.2 g/mol), with the SMILES CC(=O)Oc1ccccc1C(=O)OC.
Silicon has a band gap of 1.1 eV and the space group Fd-3m. Water has a dipole moment of 1.85 D.
The half-life of tritium is 12.3 years, and the speed of light is 299,792,458 m/s."""


class Task(NamedTuple):
    text: str
    question: str | None = None
    contexts: Sequence[str] | None = None
    repairs: bool = False

    def on(self, verifier: Verifier) -> Report:
        job = verifier.fix if self.repairs else verifier.check
        return job(self.text, question=self.question, contexts=self.contexts)


class Lane:
    """A few threads and a bounded queue. A job whose caller has gone is dropped from the queue."""

    def __init__(self, name: str, threads: int, room: int) -> None:
        self.name, self.jobs, self._room = name, 0, room
        self._threads = ThreadPoolExecutor(threads, name)

    async def run(self, job: Callable[[], Result]) -> Result:
        if self.jobs >= self._room:
            message = f"the server is busy with {self.jobs} {self.name} jobs; try again shortly"
            raise Refusal(503, message, {"Retry-After": "2"})
        self.jobs += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(job))
        finally:
            self.jobs -= 1


class Service:
    def __init__(self, verifier: Verifier) -> None:
        self.verifier = verifier
        self.quick, self.slow = Lane("quick", 4, 1024), Lane("slow", 2, 128)
        self.uploads = Lane("upload", 1, 4)  # the PDF reader is not safe on several threads
        self.metrics = Metrics()
        for lane in (self.quick, self.slow, self.uploads):
            self.metrics.watch(lane)

    def warm_up(self, *, with_corpus: bool) -> None:
        """Loads what the first request would wait for. It calls no language model."""
        uses_corpus = with_corpus and self.verifier.has_corpus and self.verifier.model is None
        (self.verifier if uses_corpus else self.verifier.with_corpus(None)).check(_SAMPLE)

    def uses_documents(self, task: Task) -> bool:
        return bool(task.contexts) or self.verifier.has_corpus

    async def report(self, task: Task) -> Report:
        require_short(task)
        is_slow = self.uses_documents(task) or len(task.text) + len(task.question or "") > _LONG
        return await (self.slow if is_slow else self.quick).run(lambda: task.on(self.verifier))

    async def search(self, query: str, k: int) -> dict[str, Any]:
        _require_within(_LONGEST_QUERY, query=query)
        hits = await self.quick.run(lambda: self.verifier.search(query, k))
        rows = [{**asdict(hit.passage), "score": hit.score, "why": hit.why} for hit in hits]
        return {"query": query, "hits": rows}

    async def lookup(self, subject: str, kind: str | None) -> dict[str, Any]:
        _require_within(_LONGEST_QUERY, subject=subject)
        records = await self.quick.run(lambda: self.verifier.lookup(subject, kind=kind))
        rows = [
            {"kind": each.kind, "subject": each.subject, **asdict(each.evidence)}
            for each in records
        ]
        return {"subject": subject, "records": rows}


def require_short(task: Task) -> None:
    contexts = "".join(task.contexts or ())
    _require_within(MOST_CHARACTERS, text=task.text, question=task.question or "", context=contexts)


def _require_within(limit: int, **texts: str) -> None:
    for name, text in texts.items():
        if len(text) > limit:
            raise Refusal(413, f"the {name} has {len(text):,} characters; the limit is {limit:,}")
