"""The study's estimators and tests, from SciPy, statsmodels and scikit-learn."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import bootstrap
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, roc_curve
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

RESAMPLES = 10_000
BINS = 10


class Rate(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, trials: Iterable[bool]) -> "Rate":
        made = list(trials)
        return cls(sum(made), len(made))

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%."""
        if not self.total:
            return None
        low, high = proportion_confint(self.hits, self.total, method="wilson")
        return float(low), float(high)


def exact_mcnemar(b: int, c: int) -> float:
    """The two-sided p of so many discordant pairs each way."""
    return float(mcnemar([[0, b], [c, 0]], exact=True).pvalue)


def adjusted(p_values: Sequence[float], method: str) -> list[float]:
    return list(map(float, multipletests(p_values, method=method)[1])) if p_values else []


def clustered_interval(clusters: Sequence[Sequence[float]]) -> tuple[float, float] | None:
    """The 95% percentile interval of a mean, resampling whole clusters."""
    if len(clusters) < 2:
        return None

    def mean(sums: Any, sizes: Any, axis: int) -> Any:
        return sums.sum(axis) / sizes.sum(axis)

    data = np.array([sum(each) for each in clusters]), np.array([len(each) for each in clusters])
    low, high = bootstrap(
        data,
        mean,
        paired=True,
        n_resamples=RESAMPLES,
        batch=1000,
        method="percentile",
        random_state=np.random.default_rng(0),
    ).confidence_interval
    return float(low), float(high)


def error_reduction(e0: float, rd: float, rp: float, phi: float = 0, rho: float = 0) -> float:
    """Δ: the errors that are detected and repaired, less the right answers that are broken."""
    return e0 * rd * rp - (1 - e0) * phi * rho


class Reliability(NamedTuple):
    ece: float
    brier: float
    bins: list[tuple[float, float, int]]
    """Each filled bin's mean confidence, share correct and size."""


def reliability(confidences: Sequence[float], correct: Sequence[bool]) -> Reliability:
    shares, means = calibration_curve(correct, confidences, n_bins=BINS, pos_label=True)
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidences))
    sizes = sizes[sizes > 0]
    return Reliability(
        float(np.average(abs(shares - means), weights=sizes)),
        float(brier_score_loss(correct, confidences, pos_label=True)),
        list(zip(means.tolist(), shares.tolist(), sizes.tolist(), strict=True)),
    )


def best_threshold(doubts: Sequence[float], wrong: Sequence[bool]) -> float:
    """Flagging from here up gives the most recall beyond the false alarms (Youden's J)."""
    false_alarms, recall, thresholds = roc_curve(wrong, doubts, drop_intermediate=False)
    return float(thresholds[1 + np.argmax((recall - false_alarms)[1:])])
