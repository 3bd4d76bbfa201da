"""When a document was issued, to the precision that it says."""

import re
from collections.abc import Iterable

from claimground.documents.periods import MONTH, month_number

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>0?[1-9]|[12]\d|3[01])"
_FORMS = [
    re.compile(rf"(?<![^\W_]){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])[-/]{_DAY}",
        rf"{_DAY}(?:st|nd|rd|th)? (?P<month>{MONTH})\.?,? {_YEAR}",
        rf"(?P<month>{MONTH})\.? {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
        rf"(?P<month>{MONTH})\.?,?[ _-]{_YEAR}",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])",
    )
]
_NUMERIC = re.compile(rf"(?<![\d.])(\d\d?)([./-])(\d\d?)\2{_YEAR}(?!\d)")
_LEAD_IN = re.compile(r"(?:(?:release |publication )?dated?|published|released|issued)?(?: on)?")


def _find(text: str) -> tuple[str, str] | None:
    """A date in ISO form, and the text around it."""
    for form in _FORMS:
        if found := form.search(text):
            month, day = found["month"].lower(), found.groupdict().get("day")
            number = int(month) if month.isdigit() else month_number(month)
            date = f"{found['year']}-{number:02}" + (f"-{int(day):02}" if day else "")
            return date, text.replace(found[0], "")
    if found := _NUMERIC.search(text):
        first, second = int(found[1]), int(found[3])
        if found[2] == "." or first > 12 or first == second:
            first, second = second, first
        elif second <= 12:  # 03/05/2024 is March to some and May to others
            return found["year"], text.replace(found[0], "")
        if 0 < first <= 12 and 0 < second <= 31:
            return f"{found['year']}-{first:02}-{second:02}", text.replace(found[0], "")
    return None


def date_in(text: str) -> str | None:
    if re.fullmatch(_YEAR, text.strip()):
        return text.strip()
    return found[0] if (found := _find(text)) else None


def dateline(lines: Iterable[str]) -> str | None:
    """The first line that is only a date. One inside a sentence is more likely an event's."""
    for line in lines:
        if (found := _find(line)) and _LEAD_IN.fullmatch(found[1].strip(" :.,()").lower()):
            return found[0]
    return None
