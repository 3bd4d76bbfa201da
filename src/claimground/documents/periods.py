"""Years, quarters and months, as reports and their tables write them."""

import re
from typing import NamedTuple

from claimground.text.plain import Span

MONTHS = (
    "January February March April May June July August September October November December".split()
)
SHORT_MONTH = "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
MONTH = f"(?:{'|'.join(MONTHS)}|{SHORT_MONTH})"
YEAR = r"(?<![\d$€£.,])(?:1[89]|20)\d\d(?![\d%]|[.,]\d)"
_NOT_A_COUNT = r"(?! ?(?:[kMGT]W|Bcf|tons|tonnes|barrels|million|billion|people)\b)"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4, "last": 4}
_PERIOD = re.compile(
    rf"\b(?:(?P<n1>[1-4])(?P<k1>[QH]) ?(?P<y1>(?:20)?\d\d)\b"
    rf"|(?:(?P<y2>{YEAR})[ -]?)?(?P<k2>[QH])(?P<n2>[1-4])\b(?:(?: of)? (?P<y3>{YEAR}))?"
    rf"|(?!last \w+\b(?! of \d))(?P<ordinal>{'|'.join(_ORDINALS)})"
    rf"[ -](?P<k3>quarter|half)(?:(?: of)? (?P<y4>{YEAR}))?"
    rf"|(?:\d\d? )?(?!May [a-z]*be\b|(?:{SHORT_MONTH})\b(?!\.? \d))"
    rf"(?P<month>{MONTH})\b(?:\.(?= \d))?"
    r"(?: \d\d?(?:st|nd|rd|th)?\b(?![.,]?\d|%))?"
    rf"(?:(?:,| of)? (?P<y5>{YEAR}))?"
    rf"|(?:FY)?(?P<y6>{YEAR}){_NOT_A_COUNT}(?:[-–/](?P<until>(?:20|19)?\d\d)\b)?"
    rf"|(?P<relative>[Tt]his|[Nn]ext|[Ll]ast) year)"
)
_SHIFTS = {"last": -1, "this": 0, "next": 1}


class Period(NamedTuple):
    year: int | None
    months: tuple[int, int] = (1, 12)

    def agrees(self, other: "Period") -> bool:
        """They may be the same period: a year that is left unsaid can be any."""
        years = {self.year, other.year} - {None}
        return len(years) < 2 and self.months == other.months

    def closes(self, other: "Period") -> bool:
        """They end together, as a stock's March does with its first quarter."""
        return self.year == other.year and self.months[1] == other.months[1]

    def overlaps(self, other: "Period") -> bool:
        years = {self.year, other.year} - {None}
        first, last = max(self.months[0], other.months[0]), min(self.months[1], other.months[1])
        return len(years) < 2 and first <= last


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3].title()) + 1


def find_periods(text: str, date: str | None = None) -> list[tuple[Span, Period]]:
    """`date` is when the text was written, which says what "next year" is."""
    periods = []
    for found in _PERIOD.finditer(text):
        written = next((found[f"y{n}"] for n in range(1, 7) if found[f"y{n}"]), None)
        year = int(written) + 2000 * (len(written) == 2) if written else None
        months = (1, 12)
        if found["relative"]:
            year = int(date[:4]) + _SHIFTS[found["relative"].lower()] if date else None
        elif found["month"]:
            months = (month_number(found["month"]),) * 2
        elif kind := found["k1"] or found["k2"] or found["k3"]:
            count = int(found["n1"] or found["n2"] or _ORDINALS[found["ordinal"]])
            length = 3 if kind[0] in "Qq" else 6
            count = min(count, 12 // length)
            months = (count * length - length + 1, count * length)
        elif found["until"]:
            year = None  # a run of years, or a season across two
        periods.append((found.span(), Period(year, months)))
    return periods
