"""From the trust score, and any detectors' signals, to the probability that an answer is right."""

import json
import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from claimground.errors import InputError
from claimground.extras import needing
from claimground.files import read_text
from claimground.strategies.answer import Signal

_FORMAT = 1
FEWEST_RUNS = 20
METHODS = ("platt", "isotonic")


class Run(NamedTuple):
    trust: float | None
    signals: Sequence[Signal]
    correct: bool


@dataclass(frozen=True, slots=True)
class Calibration:
    intercept: float
    weights: Mapping[str, float]
    means: Mapping[str, float]
    """Scores are weighed as departures from these, so a missing one counts for nothing."""
    curve: Sequence[tuple[float, float]] = ()
    """Isotonic scaling's points, from the logistic score to the probability."""

    def probability(self, trust: float | None, signals: Sequence[Signal] = ()) -> float | None:
        """None if there is nothing to go on."""
        scores = _scores(trust, signals)
        if not (known := scores.keys() & self.weights.keys()):
            return None
        logit = self.intercept + sum(
            self.weights[name] * (scores[name] - self.means[name]) for name in sorted(known)
        )
        score = (1 + math.tanh(logit / 2)) / 2
        if not self.curve:
            return score
        after = bisect_right(self.curve, score, key=lambda point: point[0])
        if after in (0, len(self.curve)):
            return self.curve[max(0, after - 1)][1]
        (left, low), (right, high) = self.curve[after - 1 : after + 1]
        return low + (high - low) * (score - left) / (right - left)

    @classmethod
    def fit(cls, runs: Iterable[Run], method: str = "platt") -> "Calibration":
        if method not in METHODS:
            raise InputError(f"unknown method {method!r}; they are {', '.join(METHODS)}")
        usable = [run for run in runs if _scores(run.trust, run.signals)]
        rows, labels = [_scores(*run[:2]) for run in usable], [run.correct for run in usable]
        if odd := [
            score for row in rows for score in row.values() if not 0 <= round(score, 6) <= 1
        ]:
            raise InputError(f"a run has a score of {odd[0]}; scores go from 0 to 1")
        if len(usable) < FEWEST_RUNS or len(set(labels)) < 2:
            raise InputError(
                f"calibration needs {FEWEST_RUNS} or more runs with a score, both right and "
                f"wrong; there are {sum(labels)} right and {len(labels) - sum(labels)} wrong"
            )
        with needing("study"):
            from sklearn.isotonic import IsotonicRegression
            from sklearn.linear_model import LogisticRegression
        names = sorted({name for row in rows for name in row})
        means = {name: fmean(row[name] for row in rows if name in row) for name in names}
        table = [[row.get(name, means[name]) - means[name] for name in names] for row in rows]
        logistic = LogisticRegression(C=100).fit(table, labels)
        curve: list[tuple[float, float]] = []
        if method == "isotonic":
            steps = IsotonicRegression().fit(logistic.predict_proba(table)[:, 1], labels)
            curve += zip(steps.X_thresholds_.tolist(), steps.y_thresholds_.tolist(), strict=True)
        weights = dict(zip(names, logistic.coef_[0].tolist(), strict=True))
        return cls(float(logistic.intercept_[0]), weights, means, curve)

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)}, indent=2)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Calibration":
        return cls.from_json(read_text(Path(path)).content, str(path))

    @classmethod
    def from_json(cls, content: str, path: str) -> "Calibration":
        from pydantic import TypeAdapter

        try:
            stored = json.loads(content)
            if not (is_newer := stored["format"] > _FORMAT):
                calibration = TypeAdapter(cls).validate_python(stored)
                if calibration.means.keys() == calibration.weights.keys():
                    return calibration
        except (KeyError, TypeError, ValueError):
            is_newer = False
        if is_newer:
            raise InputError(f"{path} was written by a newer claimground")
        raise InputError(f"{path} is not a calibration that `claimground calibrate` wrote")


def _scores(trust: float | None, signals: Sequence[Signal]) -> dict[str, float]:
    scores = {
        name: fmean(signal.score for signal in signals if signal.detector == name)
        for name in {signal.detector for signal in signals}
    }
    return scores if trust is None else {**scores, "trust": trust}
