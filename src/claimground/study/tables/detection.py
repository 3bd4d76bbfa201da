"""Detectors and confidence. What is fitted is fitted on the dev half, and scored on the holdout."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from claimground.errors import InputError
from claimground.strategies.calibration import FEWEST_RUNS, METHODS
from claimground.strategies.settings import DETECTORS
from claimground.study.groups import grouped
from claimground.study.results import Graded, Results, by_model, dev_calibration
from claimground.study.statistics import Rate, Reliability, best_threshold, reliability
from claimground.study.tables.table import Row


class Curve(NamedTuple):
    model: str
    signal: str
    fit: Reliability


def _held_out(cells: Sequence[Graded]) -> list[Graded]:
    return [cell for cell in cells if cell.question.split == "holdout" and cell.is_committed]


def _read_by(results: Results, detector: str) -> list[Graded]:
    """The cells of the first strategy that ran it, for choice on an unguarded answer."""
    arms = sorted(results.arms.values(), key=lambda arm: not arm.only_detects)
    labels = [arm.label for arm in arms if detector in arm.detectors]
    return [cell for cell in results.everything if cell.strategy in labels[:1]]


def _doubt(cell: Graded, detector: str) -> float | None:
    """That of the most doubtful claim. Entropy rises with doubt, and the other scores fall."""
    scores = [each.score for each in cell.signals if each.detector == detector]
    return max((each if detector == "entropy" else -each for each in scores), default=None)


def detectors(results: Results, by_kind: bool = False) -> list[Row]:
    rows: list[Row] = []
    for detector in ("verifier", *DETECTORS):
        own = results.controls if detector == "verifier" else _read_by(results, detector)
        for model, cells in by_model(own).items():
            threshold, is_flagged = _rule(cells, detector)
            groups = grouped(_held_out(cells), lambda cell: cell.question.kind * by_kind)
            for kind, held in sorted(groups.items()):
                labels = {"model": model, "detector": detector} | ({"kind": kind} if kind else {})
                scores = {
                    "threshold": threshold,
                    "answers": len(held),
                    "precision": Rate.of(cell.is_wrong for cell in held if is_flagged(cell)),
                    "recall": Rate.of(is_flagged(cell) for cell in held if cell.is_wrong),
                    "false_alarms": Rate.of(is_flagged(cell) for cell in held if cell.is_correct),
                }
                rows.append(labels | scores)
    return [row for group in grouped(rows, lambda row: row["model"]).values() for row in group]


def _rule(cells: Sequence[Graded], detector: str) -> tuple[str, Callable[[Graded], bool]]:
    if detector == "verifier":
        return "none", lambda cell: bool(cell.flags)
    dev = [
        (doubt, cell.is_wrong)
        for cell in cells
        if cell.question.split == "dev"
        and cell.is_committed
        and (doubt := _doubt(cell, detector)) is not None
    ]
    if len(dev) < FEWEST_RUNS or len({is_wrong for _, is_wrong in dev}) < 2:
        return "default", lambda c: any(s.uncertain for s in c.signals if s.detector == detector)
    least = best_threshold(*zip(*dev, strict=True))
    return (
        f"{'≥' if detector == 'entropy' else '≤'} {abs(least):.2f}",
        lambda cell: (doubt := _doubt(cell, detector)) is not None and doubt >= least,
    )


def curves(results: Results) -> list[Curve]:
    found = []

    def add(model: str, signal: str, pairs: list[tuple[float | None, bool]]) -> None:
        if known := [(min(1.0, p), correct) for p, correct in pairs if p is not None]:
            found.append(Curve(model, signal, reliability(*zip(*known, strict=True))))

    for model, cells in by_model(results.controls).items():
        held = _held_out(cells)
        add(model, "raw trust", [(cell.trust, cell.is_correct) for cell in held])
        for method in METHODS:
            with suppress(InputError):  # too few dev answers, which the report says
                chance = dev_calibration(cells, method).probability
                add(model, method, [(chance(cell.trust), cell.is_correct) for cell in held])
    for detector in ("stated", "stated-inline"):
        for model, cells in by_model(_read_by(results, detector)).items():
            doubts = [(_doubt(cell, detector), cell.is_correct) for cell in _held_out(cells)]
            add(model, detector, [(doubt and -doubt, correct) for doubt, correct in doubts])
    return [each for group in grouped(found, lambda each: each.model).values() for each in group]


def calibration(found: Sequence[Curve]) -> Iterator[Row]:
    for model, signal, fit in found:
        answers = sum(size for *_, size in fit.bins)
        yield {
            "model": model,
            "signal": signal,
            "answers": answers,
            "ece": fit.ece,
            "brier": fit.brier,
        }


def reliability_bins(found: Sequence[Curve]) -> Iterator[Row]:
    for model, signal, fit in found:
        for confidence, share, size in fit.bins:
            point = {"confidence": confidence, "share_correct": share, "answers": size}
            yield {"model": model, "signal": signal} | point
