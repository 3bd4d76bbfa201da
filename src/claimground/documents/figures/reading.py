"""Figures in a sentence or a table row, each with its measure and period."""

import re
from dataclasses import dataclass, replace
from itertools import count, pairwise

from claimground.documents.figures.measures import Measure, measure_of_label, read_measure
from claimground.documents.periods import Period, find_periods
from claimground.documents.statements.cues import editions
from claimground.text.numbers import Bound, Quantity, find_quantities
from claimground.text.plain import Edit, Plain, Span

_COUNTS = {
    word: value
    for words, step in (
        ("one two three four five six seven eight nine ten", 1),
        ("ten twenty thirty forty fifty sixty seventy eighty ninety", 10),
    )
    for word, value in zip(words.split(), count(step, step), strict=False)
}
_ONES, _TENS = "|".join(list(_COUNTS)[:10]), "|".join(list(_COUNTS)[10:])
_MULTIPLES = {"halv": "by ~50%", "doubl": "by ~100%", "tripl": "by ~200%", "twice": "~2 times"}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SPELLED = re.compile(
    rf"\b(?:(?P<count>an?|{_ONES})[ -](?P<part>{'|'.join(_PARTS)})s?(?![\w-])"
    r"(?= (?:of|more|less|higher|lower|in|between|to|by|from|since)\b|[.,;]|$)"
    r"|(?<!first )(?<!second )(?<!and a )(?P<half>half)(?= of\b| the\b))"
    r"(?P<point> of a percentage point)?"
    rf"|\b(?P<whole>(?:{_TENS})(?:-(?:{_ONES}))?\b(?!-)"
    rf"|(?:{_ONES})(?= (?:percent|[mb]illion|times)))"
    r"|\b(?P<multiple>halv|doubl|tripl)(?:ed|ing|es?(?= (?:in|by|to|from|between)\b|[.,]))\b"
    r"|\btwice(?= (?:as|the|what|that)\b)",
    re.IGNORECASE,
)
# The ends of a range are read one by one, since "from 5 to 7" is two values of two periods.
_PARTED = re.compile(
    r"(?: to | and |(?<=\d) ?[-–—] ?)(?=\d)|(?<=\d)(?:-(?=b/d)|(?=(?:[mbt]n|bps?|[kKBx])\b))"
)
_CHANGE_BEFORE = re.compile(
    r"\b(?:by|(?<!ma[dk]e )(?<!makes )up|down"
    r"|(?:rose|fell|grew|gain|drop|ris|fall|grow|increas|declin|decreas|climb|jump"
    r"|s[aiu]nk|slip|expand|shr[aiu]nk|add|widen|narrow|reduction)\w*(?: of)?)"
    r"(?: (?:about|around|roughly|nearly|almost|some|just|over|under|(?:more|less) than|close to"
    r"|an average of|a further|another|a little))* [$€£]?$"
)
_CHANGE_AFTER = re.compile(
    r"\)? (?:more|less|fewer|higher|lower|above|below|short|increase|decrease|decline|drop|rise"
    r"|gain|growth|reduction|jump|fall)\b"
)
_CLAUSE_JOINT = re.compile(r"[,;:] | (?:and|but|while|whereas|against|versus|compared) ")
_BASELINE = re.compile(r"\b(?:from|than|since|with|versus|vs\.?|against)(?: in| the)? $")
_OTHER_END = re.compile(
    r"\b(?:from (?:(?:about|around|roughly|nearly|just|over) )*|from [^,;]*\d[^,;]* in [\w ]+ to )$"
)
_NAME_BEFORE = re.compile(r"(?:[a-z,] [A-Z][a-z]+|The [A-Z][a-z]+|[A-Z][A-Z&][A-Z])[ -]$")
_HEDGED_TOLERANCE = 0.06  # but "about 104.3" is a way to say 104.5, and no way to say 100
_LONGEST_CELL = 400  # characters read for a cell's figure, or for its unit
_BOUND_REACH = 1.6  # "over 600" is a way to say 900, and no way to say 2,000


@dataclass(frozen=True, slots=True)
class Figure:
    span: Span
    """Its words, with currency and unit."""
    digits: Span | None
    number: float
    step: float
    """One unit in the last place written."""
    slack: float
    """How far off a value may be and still be written so."""
    measure: Measure
    period: Period | None = None
    bound: Bound = None
    is_hedged: bool = False
    is_change: bool = False
    noun: str = ""
    """The word after it, which says what a bare number counts."""
    label: str = ""
    """What sets it apart from the figures beside it: its clause, or its column's header."""

    @property
    def value(self) -> float:
        return self.number * self.measure.size / self.measure.per_size + self.measure.zero

    @property
    def precision(self) -> int:
        """Its significant digits, which say how unlikely a match by chance is."""
        return len(f"{abs(self.number):.9e}".partition("e")[0].replace(".", "").rstrip("0"))

    def admits(self, value: float) -> bool:
        """It is a fair way to write `value`. Signs are left to the words that give direction."""
        measure = self.measure
        return self._rounds((value - measure.zero) / measure.size * measure.per_size)

    def _rounds(self, number: float) -> bool:
        stated, actual = abs(self.number), abs(number)
        if self.bound == ">":
            return stated <= actual * (1 + 1e-9) <= stated * _BOUND_REACH
        if self.bound == "<":
            return stated / _BOUND_REACH <= actual * (1 - 1e-9) <= stated
        return abs(stated - actual) <= self.slack * (1 + 1e-6)

    def is_near(self, other: "Figure") -> bool:
        """They are of one magnitude."""
        return abs(self.value) / 5 <= abs(other.value) <= abs(self.value) * 5

    def may_share_period(self, other: "Figure") -> bool:
        return not (self.period and other.period) or self.period.overlaps(other.period)

    def restates(self, other: "Figure") -> bool:
        if not self.measure.may_be(other.measure):
            return False
        if Measure() in (self.measure, other.measure) and self._rounds(other.number):
            return True
        if self.measure.per != other.measure.per:  # "$2" for "$2 per gallon"
            return self._rounds(other.number * other.measure.size / self.measure.size)
        return self.admits(other.value)

    def excludes(self, other: "Figure") -> bool:
        """They cannot both be true, as "over 5" and "20" can, or "about 13" and "13.2"."""
        for first, second in ((self, other), (other, self))[: 2 - (self.bound == other.bound)]:
            if first.bound and (first.bound == ">") == (second.value > first.value):
                return False
        return not (self.restates(other) or other.restates(self))


def figures_in_prose(text: str, date: str | None = None) -> list[Figure]:
    periods = find_periods(text, date)
    plain = Plain(text, _edits(text, [span for span, _ in periods]))
    quantities = find_quantities(plain.text, 0, len(plain.text))
    figures = [_figure(plain, quantity) for quantity in quantities if quantity.digits]
    figures = [each for each in figures if not _is_label(text, each)]
    for at in reversed(range(len(figures) - 1)):
        near, far = figures[at : at + 2]
        joint = text[near.span[1] : far.span[0]]
        if near.measure == Measure() and re.fullmatch(r" to | and | ?[-–—] ?", joint):
            figures[at] = replace(near, measure=far.measure)
    for at, (near, far) in enumerate(pairwise(figures), 1):
        # "by 0.9 in 2024 and 1.3 in 2025"
        is_listed = re.fullmatch(r"(?: in \w+)?,? and ", text[near.span[1] : far.span[0]])
        if near.is_change and is_listed and near.measure == far.measure:
            figures[at] = replace(far, is_change=True)
    dated = stated_periods(text, date, baselines=False)
    return [
        replace(
            each, period=_period_of(each, figures, dated, text), label=_clause(text, each, figures)
        )
        for each in figures
    ]


def _clause(text: str, figure: Figure, figures: list[Figure]) -> str:
    """The words around it, as far as the next joint or the next figure of its kind."""
    start, end = figure.span
    alike = [each.span for each in figures if each.measure == figure.measure]
    first = max((stop for _, stop in alike if stop <= start), default=0)
    last = min((begin for begin, _ in alike if begin >= end), default=len(text))
    before, after = _CLAUSE_JOINT.split(text[first:start]), _CLAUSE_JOINT.split(text[end:last])
    is_shared = len(before) == 1 and first > 0, len(after) == 1 and last < len(text)
    return "" if any(is_shared) else f"{before[-1]} {after[0]}"


def stated_periods(
    text: str, date: str | None = None, *, baselines: bool = True
) -> list[tuple[Span, Period]]:
    """The periods that it speaks of, which the date of an edition is not."""
    named = {start for start, _ in editions(text)}
    return [
        (span, period)
        for span, period in find_periods(text, date)
        if span[0] not in named
        and (baselines or not _BASELINE.search(text, max(0, span[0] - 16), span[0]))
    ]


def figures_in_row(row: str, caption: str) -> list[Figure]:
    """A row is written `Label (unit) | 2024: 80 | 2025: 74`."""
    label, *cells = row.split(" | ")
    figures, at, label = [], len(label), label[-_LONGEST_CELL:]
    named = find_periods(label)
    for cell in cells:
        header, _, content = cell.rpartition(": ")
        header, content = header[-_LONGEST_CELL:], content[:_LONGEST_CELL]
        at += len(" | ") + len(cell)
        periods = find_periods(header) or named
        shared = measure_of_label([header, *reversed(re.split(" > |: ", label)), caption])
        for figure in figures_in_prose(content)[:1]:
            own = figure.measure
            is_told = shared.what and own.what in (None, shared.what) and own.size == 1
            figures.append(
                replace(
                    figure,
                    span=(at - len(cell), at),
                    digits=None,
                    measure=shared if is_told or own == Measure() else own,
                    period=periods[0][1] if periods else None,
                    label="" if find_periods(header) else header,
                    is_change=bool(re.search(r"change|growth", f"{label} {header}", re.I)),
                )
            )
    return figures


def _is_label(text: str, figure: Figure) -> bool:
    """The number in "the Lower 48" or "Boeing 737" measures nothing."""
    start, end = figure.span
    is_bare = figure.measure == Measure() and text[start:end].isdecimal()
    return is_bare and bool(_NAME_BEFORE.search(text, max(0, start - 24), start))


def _edits(text: str, periods: list[Span]) -> list[Edit]:
    edits = [(*span, "§") for span in periods]
    edits += [(*found.span(), _in_digits(found)) for found in _SPELLED.finditer(text)]
    edits += [
        (*found.span(), " " if text[found.end()].isalpha() else " ; ")
        for found in _PARTED.finditer(text)
    ]
    kept: list[Edit] = []
    for edit in sorted(edits):
        if not kept or edit[0] >= kept[-1][1]:
            kept.append(edit)
    return kept


def _in_digits(found: re.Match[str]) -> str:
    if found["whole"]:
        return str(sum(_COUNTS[word] for word in found["whole"].lower().split("-")))
    if not (found["part"] or found["half"]):
        return _MULTIPLES[(found["multiple"] or found[0]).lower()]
    share = (
        _COUNTS.get((found["count"] or "").lower(), 1) / _PARTS[(found["part"] or "half").lower()]
    )
    return f"{share:.2f}%" if found["point"] else f"~{share * 100:.1f}%"


def _figure(plain: Plain, quantity: Quantity) -> Figure:
    text = plain.text
    start, end = digits = quantity.digits or (quantity.start, quantity.end)
    currency = text[start - 1] if start and text[start - 1] in "$€£" else ""
    after = quantity.exponent[1] if quantity.exponent else end
    after += bool(currency and re.match(r" [kKB]\b", text[after : after + 3]))
    measure, stop = read_measure(text, after, currency)
    number, step = quantity.value / quantity.scale, quantity.step / quantity.scale
    lead = replace(quantity, start=start - len(currency))
    is_hedged = lead.hedged(text)
    rounded = min(quantity.round_step / quantity.scale, max(step, abs(number) / 10)) / 2
    written = plain.bare_span(*digits)
    is_spelled = plain.original[slice(*written)] != text[start:end]
    leeway = abs(number) * _HEDGED_TOLERANCE * is_hedged
    leeway = 2 * leeway if is_spelled else min(leeway, 3 * quantity.round_step / quantity.scale)
    noun = re.match(r"(?: new)? ([a-z]{3,})", text[stop : stop + 30])
    if step < 1 and text[end - 1] == "0":  # "$3.30" is a way to say $3.31
        leeway = max(leeway, min(5 * step, abs(number) / 100))
    return Figure(
        plain.bare_span(lead.start, stop),
        None if is_spelled else written,
        number,
        step,
        max(rounded, leeway),
        measure,
        bound=lead.bound(text),
        is_hedged=is_hedged,
        is_change=bool(
            _CHANGE_BEFORE.search(text[max(0, start - 50) : start].rstrip("~"))
            or _CHANGE_AFTER.match(text, stop)
        ),
        noun=noun[1] if noun else "",
    )


def _period_of(
    figure: Figure, figures: list[Figure], periods: list[tuple[Span, Period]], text: str
) -> Period | None:
    """The period that follows it at once, else the last before it, else the next."""
    start, end = figure.span
    limit = min((each.span[0] for each in figures if each.span[0] >= end), default=len(text))
    later = [(span, period) for span, period in periods if span[0] >= end]
    earlier = [period for span, period in periods if span[1] <= start]
    if later and later[0][0][0] < limit and not (earlier and "," in text[end : later[0][0][0]]):
        return later[0][1]
    if re.search(r"\b(?:year|month|quarter)s? (?:earlier|later|before|ago)", text[end:limit]):
        return None
    # In "from 5 to 7", the period of one end is not that of the other.
    if not figure.is_change and _OTHER_END.search(text, max(0, start - 80), start):
        return None
    return earlier[-1] if earlier else later[0][1] if later else None
