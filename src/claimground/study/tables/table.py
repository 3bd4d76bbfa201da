"""A table, for people and for programs."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from claimground.study.statistics import Rate

Row = dict[str, Any]


class Share(float):
    """From 0 to 1, and shown as a percentage."""


class Interval(NamedTuple):
    low: float
    high: float


def shares(interval: tuple[float, float] | None) -> Interval | None:
    return interval and Interval(*map(Share, interval))


def flat(rows: Iterable[Mapping[str, Any]]) -> list[Row]:
    """A rate or an interval takes several columns, each of one plain number."""
    flattened: list[Row] = []
    for row in rows:
        flattened.append(cells := {})
        for name, value in row.items():
            if isinstance(value, Rate):
                low, high = value.interval or (None, None)
                parts = {"": value.value, "_low": low, "_high": high}
                parts |= {"_hits": value.hits, "_of": value.total}
            elif name.endswith("interval"):
                parts = dict(zip(("_low", "_high"), value or (None, None), strict=True))
            else:
                parts = {"": value}
            cells.update({name + suffix: part for suffix, part in parts.items()})
    return flattened
