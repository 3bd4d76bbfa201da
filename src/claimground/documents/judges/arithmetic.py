"""Figures and trends that no source states, and that follow from two that one does."""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from claimground.documents.figures.reading import Figure
from claimground.documents.judges.directions import direction, lean
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.sightings import Sighting
from claimground.documents.periods import Period

# Among enough numbers some pair gives any result, so few are tried, and only as the words ask.
_MOST_EXCERPTS = 6
_REACH = 0.15
_SUM = re.compile(r"\b(?:together|combined|total(?:s|l?ed)?|in all|between them)\b", re.IGNORECASE)
_SHARE = re.compile(r"\b(?:share|accounts? for|accounted for|ma[dk]es? up)\b")
_COMPARED = re.compile(r"\b(?:than|above|below|since)\b")
_NET = re.compile(r"\b(?:net of|excluding|adjusted|remain(?:ing|der)|rest|gap|spread)\b")


class Working(NamedTuple):
    text: str
    excerpts: tuple[Excerpt, ...]


def work_out(dossier: Dossier, figure: Figure) -> Working | None:
    for first, second in combinations(_operands(dossier), 2):
        a, b = first.figure, second.figure
        is_one_series = first.excerpt is second.excerpt
        if a.measure[:2] != b.measure[:2] or not a.value or not b.value:
            continue
        is_two_named = not first.excerpt.row and {a.period, b.period} <= set(dossier.periods)
        if a.is_change != b.is_change or not (
            is_one_series or a.period == b.period or is_two_named
        ):
            continue
        if a.period and b.period and _length(a.period) != _length(b.period):
            continue
        is_later = a.period and b.period and _order(a.period) > _order(b.period)
        old, new = (second, first) if is_later else (first, second)
        if not _spans(dossier, figure, old.figure.period, new.figure.period):
            continue
        for name, value in _results(dossier, figure, old.figure, new.figure):
            if figure.admits(value):
                excerpts = tuple(dict.fromkeys([old.excerpt, new.excerpt]))
                return Working(f"the {name} {old.written} and {new.written}", excerpts)
    return None


def trend(dossier: Dossier, row: Excerpt) -> tuple[bool, str] | None:
    """Whether the row moves as a claim with no figure says it does, and the cells that show it."""
    claimed = direction(dossier.claim)
    periods = sorted({each for each in dossier.periods if each.year}, key=_order)
    if len(periods) == 1 and not _COMPARED.search(dossier.claim):
        periods.insert(0, _year_before(periods[0]))
    cells = [each for period in periods for each in row.figures if each.period == period]
    if not claimed or len(cells) != 2 or len(periods) != 2 or any(each.is_change for each in cells):
        return None
    if periods[0] == dossier.periods[0] and _COMPARED.search(dossier.claim):
        claimed = -claimed  # "higher in 2023 than in 2024"
    shown = " and ".join(row.written(each) for each in cells)
    return (cells[1].value - cells[0].value) * claimed > 0, shown


def way_to(row: Excerpt, cell: Figure) -> int:
    """1 if the cell is above all the earlier ones of its row, -1 if it is below them, else 0."""
    signs = {
        (cell.value > each.value) - (cell.value < each.value)
        for each in row.figures
        if cell.period and each.period and _order(each.period) < _order(cell.period)
    }
    return signs.pop() if len(signs) == 1 else 0


def _spans(dossier: Dossier, figure: Figure, old: Period | None, new: Period | None) -> bool:
    """A change in 2024 ends in 2024, and starts a year before unless the claim says when."""
    if not (figure.period and figure.period.year and old and old.year and new and new.year):
        return True
    is_started = old in (new, _year_before(new)) or _COMPARED.search(dossier.claim)
    is_ended = figure.period.overlaps(new) or (figure.period == old and old != new and is_started)
    return {old, new} <= set(dossier.periods) or bool(is_ended and is_started)


def _operands(dossier: Dossier) -> Iterator[Sighting]:
    periods = [*dossier.periods, *dossier.setting_periods]
    periods += [_year_before(each) for each in periods]
    best = max(dossier.relevance.values(), default=0)
    ranked = [(each, fit) for each, fit in dossier.relevance.items() if each.figures]
    for excerpt, fit in islice(ranked, _MOST_EXCERPTS):
        if fit >= best - _REACH:
            for each in excerpt.figures[:40]:
                if not (excerpt.row and each.period) or each.period in periods:
                    yield Sighting(excerpt, each, fit)


def _results(
    dossier: Dossier, figure: Figure, old: Figure, new: Figure
) -> Iterator[tuple[str, float]]:
    claim, is_alike = dossier.statement.text, figure.measure.may_be(old.measure)
    is_share = figure.measure.what == "%" != old.measure.what
    is_over_time = old.period and new.period and old.period != new.period
    is_turned = is_over_time and lean(dossier.claim, figure.span) * (new.value - old.value) < 0
    low, high = sorted((abs(old.value), abs(new.value)))
    if is_alike and not is_turned and (figure.is_change or _NET.search(claim)):
        yield "difference between", new.value - old.value
    if is_share and figure.is_change and not is_turned:
        yield "relative change between", 100 * (new.value / old.value - 1)
    is_part = _SHARE.search(claim) or dossier.claim.startswith(" of", figure.span[1])
    if is_share and not is_over_time and is_part:
        yield "ratio of", 100 * low / high
    if figure.measure.what == "times":
        yield "ratio of", high / low
    if is_alike and _SUM.search(claim):
        yield "sum of", old.value + new.value


def _order(period: Period) -> tuple[int, int]:
    return period.year or 0, period.months[0]


def _length(period: Period) -> int:
    return period.months[1] - period.months[0]


def _year_before(period: Period) -> Period:
    return period._replace(year=period.year and period.year - 1)
