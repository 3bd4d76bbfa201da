"""Prometheus metrics. No label holds anything that a client wrote."""

from collections import Counter as Tally
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from claimground.claims import Report

if TYPE_CHECKING:
    from claimground.server.service import Lane

_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._requests = Counter(
            "claimground_requests", "Requests answered.", ["route", "status"], registry=own
        )
        self._seconds = Histogram(
            "claimground_request_seconds",
            "Time to the end of the reply.",
            ["route"],
            buckets=_SECONDS,
            registry=own,
        )
        self._claims = Counter("claimground_claims", "Claims judged.", ["verdict"], registry=own)
        self._jobs = Gauge("claimground_jobs", "Jobs running or waiting.", ["lane"], registry=own)
        self.answers = Counter(
            "claimground_answers", "Answers through the proxy.", ["outcome"], registry=own
        )

    def watch(self, lane: "Lane") -> None:
        self._jobs.labels(lane.name).set_function(lambda: lane.jobs)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_claims(self, report: Report) -> None:
        for verdict, number in Tally(claim.verdict for claim in report.claims).items():
            self._claims.labels(verdict.value).inc(number)
