"""Numbers with their units, and the precision with which they were stated."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from claimground.text.plain import Span
from claimground.text.units import UNIT_SHAPE, Unit, unit_in_run, unit_of

MAX_DIGITS = 40
_MAX_EXPONENT = 200

_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALES |= {"quadrillion": 15, "quintillion": 18, "sextillion": 21, "septillion": 24}
_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: value for value, word in enumerate(_SPELLED, 1)}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS, 2)}

_SCALE = rf"(?:[ -](?P<scale>{'|'.join(_SCALES)})\b)?"
_GAP = r"(?: {0,3}|-(?=[a-z]))"
_DIGITS = (
    r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+,\d+(?= ?[a-zA-Z×])"
    r"|(?:\d{1,3}(?: \d{3})+(?!\d)|\d+|(?=\.\d))"
    r"(?:\.(?:\d{3}(?: \d{3})*(?: \d{1,4}(?![\d.^]))?(?!\d)|\d+))?"
)
_NUMBER = re.compile(
    rf"(?:(?P<ten>10\^)|(?P<over>1 ?/ ?(?=\d{{3}}))?(?P<digits>{_DIGITS})(?:…|\.\.\.)?"
    r"(?: ?\((?P<last>\d{1,3})\)(?! ?[-+=]))?"
    r"(?: ?(?:±|\+/-|\+-) ?(?P<spread>\d+(?:\.\d+)?)(?:\)(?= ?[x×*·a-z]))?)?"
    r"(?P<pi> ?[×*·]? ?(?:π|pi\b))?"
    r"(?: {0,3}[x×X*·] {0,3}10(?: ?\^ ?|(?=[-–]\d))|[eE](?=[-+]?\d)|(?P<plain>)))"
    r"(?(plain)|(?P<bracket>[({] ?)?(?P<exponent>[-–+]? ?\d{1,3})(?!\d)(?(bracket) ?[)}]))"
    rf"{_SCALE}"
)
# A pattern that opens with one character is searched for far faster than `_NUMBER` would be.
_FIRST_DIGIT = re.compile(r"[\d.](?<![\w^].)(?:(?<=\d)(?<![\w^][.-]\d)|(?<![.)\]]\.)(?=\d)(?<=\.))")
_UNIT_AFTER = re.compile(rf"{_GAP}({UNIT_SHAPE})")
_MEASUREMENT = re.compile(
    rf"\d(?<![A-Za-z\d]\d)(?<![A-Za-z]-\d)[\d,.]*+(?:(?<=\.\d{{3}})(?: \d{{1,4}}\b)++)?"
    rf"(?: {{0,3}}[x×*·] {{0,3}}10\^\(?-?\d+|[eE][-+]?\d+)?+(?:\(\d+)?\)?{_SCALE}{_GAP}"
    rf"(?P<unit>{UNIT_SHAPE})"
)
_SPELLED_NUMBER = re.compile(
    rf"\b(?P<word>{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
    rf"(?:[ -](?P<ones>{'|'.join(_SPELLED[:9])}))?(?P<half> and a half)?{_SCALE}(?=[ -][a-z]{{3}})"
)
_ZERO = re.compile(r"zero(?<![\w-]zero)(?![\w-])")
_RANGE = re.compile(r"(?: ?[-–—] ?| to | and )(?=\d)")
_PLUS_MINUS = re.compile(r" ?(?:±|\+/-) ?")
_IN_A_NAME = re.compile(r"\w|-[A-Za-z(]")
_DECIMAL_COMMA = re.compile(r"\d+,(?:\d\d?|\d{4,})|0,\d+")
_HEDGE = re.compile(
    r"(?:[~≈]|\b(?:about|around|approx(?:imately|\.)?|roughly|nearly|almost|some|circa|ca\.|c\."
    r"|close to|near|order of|just (?:over|under)|(?:little|bit|slightly) (?:over|under"
    r"|(?:more|less) than))) *$"
)
_BOUND = re.compile(
    r"(?:(?P<below>[<≤]|\b(?:under|below|at most|(?:less|shorter|lower|smaller) than"
    r"|(?<!add )(?<!adds )(?<!adding )(?<!sum )(?<!sums )(?<!moment )up to"
    r"|no (?:more|longer) than))|(?<![-=])[>≥]|\b(?:over|above|at least|exceed(?:s|ing)?"
    r"|in excess of|(?:more|longer|greater|higher|larger) than)) *$"
)
_SIGNS_APART = (" is - ", "= - ", "≈ - ", " of - ", " are - ", ": - ")
_SIGNS_SPELLED = tuple(
    f" {lead} {sign} " for lead in ("is", "at", "of", "about") for sign in ("minus", "negative")
)
_DURATION = unit_of("s").dimension

Bound = Literal["<", ">"] | None


class _Figure(NamedTuple):
    """A number as written. Spans count from its first character."""

    value: float
    step: float
    round_step: float
    digits: Span | None
    exponent: Span | None = None
    scale: float = 1.0
    uncertainty: float = 0.0


@dataclass(slots=True)
class Quantity:
    start: int
    end: int
    unit: Unit | None
    value: float
    step: float
    """One unit in the last place written."""
    round_step: float
    """The same if trailing zeros only hold the place: 100 for 5700."""
    digits: Span | None
    """The mantissa, unless the number is written so that its digits cannot be swapped."""
    exponent: Span | None = None
    scale: float = 1.0
    """What a word such as "million" multiplies by."""
    uncertainty: float = 0.0
    upper: float | None = None
    """The far end of a range."""

    def hedged(self, text: str) -> bool:
        return _qualifiers(text[max(0, self.start - 22) : self.start])[0]

    def bound(self, text: str) -> Bound:
        return _qualifiers(text[max(0, self.start - 22) : self.start])[1]


@lru_cache(maxsize=4096)
def _qualifiers(lead: str) -> tuple[bool, Bound]:
    lead = lead.lower()
    if _HEDGE.search(lead):
        return True, None
    found = _BOUND.search(lead)
    return False, None if not found else "<" if found["below"] else ">"


def find_measurements(text: str) -> list[tuple[int, int, Unit]]:
    """Roughly where numbers with units are. Far quicker than reading them."""
    found = []
    for measurement in _MEASUREMENT.finditer(text):
        if read := unit_in_run(measurement["unit"]):
            found.append((measurement.start(), measurement.start("unit") + read[1], read[0]))
    return found


def find_quantities(text: str, start: int, end: int) -> list[Quantity]:
    """The numbers in plain text, in order, each with its unit if it has one."""
    found: list[Quantity] = []
    while first := _FIRST_DIGIT.search(text, start, end):
        number = _NUMBER.match(text, first.start(), end)
        quantity = _quantity(text, number, end) if number else None
        if not quantity:
            start = max(first.end(), number.end() if number else 0)
            continue
        quantity = _with_far_end(text, _with_spread(text, quantity, end), end)
        start = quantity.end
        if not (quantity.unit and found and _extends_duration(text, found[-1], quantity)):
            found.append(quantity)
    return found


def find_spelled_quantities(text: str, start: int, end: int) -> Iterator[Quantity]:
    """Quantities such as "eight days"."""
    for found in _SPELLED_NUMBER.finditer(text, start, end):
        unit, stop = _unit_after(text, found.end(), end)
        if unit:
            scale = 10.0 ** _SCALES.get(found["scale"], 0)
            count = _WORDS[found["word"]] + _WORDS.get(found["ones"], 0) + 0.5 * bool(found["half"])
            words = found.start(), max(found.end(part) for part in ("word", "ones", "half"))
            round_step = scale * (10 if count % 10 == 0 else 1)
            yield Quantity(
                found.start(), stop, unit, count * scale, scale, round_step, words, scale=scale
            )


def find_zeros(text: str, start: int, end: int) -> Iterator[Quantity]:
    """The word "zero", which needs no unit."""
    for found in _ZERO.finditer(text, start, end):
        yield Quantity(found.start(), found.end(), None, 0.0, 0.1, 0.1, None)


def _unit_after(text: str, at: int, end: int) -> tuple[Unit | None, int]:
    run = _UNIT_AFTER.match(text, at, end)
    read = unit_in_run(run[1]) if run else None
    return (read[0], run.start(1) + read[1]) if run and read else (None, at)


def _quantity(text: str, number: re.Match[str], limit: int) -> Quantity | None:
    figure, start = _figure(number[0]), number.start()
    unit, end = _unit_after(text, number.end(), limit)
    is_subscript = text.endswith((")", "°"), 0, start)
    if not figure or (not unit and (is_subscript or _IN_A_NAME.match(text, end))):
        return None  # 2-butanol, 60Co, ΔH°298
    value, step, round_step, digits, exponent, scale, uncertainty = figure
    digits = digits and (start + digits[0], start + digits[1])
    exponent = exponent and (start + exponent[0], start + exponent[1])
    is_set_apart = text.endswith(_SIGNS_APART, 0, start)
    if is_set_apart or (start and text[start - 1] in "-–+" and _is_sign(text, start - 1)):
        start -= 1 + is_set_apart
        value = value if text[start] == "+" else -value
        digits = digits and (start, digits[1])
    elif text.endswith(_SIGNS_SPELLED, 0, start):
        start, value = text.rindex(" ", 0, start - 1) + 1, -value
        digits = digits and (start, digits[1])
    if (
        uncertainty
        and number[0].count(")") > number[0].count("(")
        and text[start - 1 : start] == "("
    ):
        start -= 1
    return Quantity(start, end, unit, value, step, round_step, digits, exponent, scale, uncertainty)


def _is_sign(text: str, at: int) -> bool:
    before = text[max(0, at - 2) : at]
    return not (before[-1:].isalnum() or (text[at] == "+" and before.rstrip()[-1:].isdigit()))


@lru_cache(maxsize=16384)
def _figure(written: str) -> _Figure | None:
    number = _NUMBER.match(written + " m")  # a decimal comma is read only before a unit
    mantissa = (number["digits"] or "1") if number else ""
    power = _integer(number["exponent"]) if number and number["exponent"] else 0
    if not number or len(mantissa) > MAX_DIGITS or abs(power) > _MAX_EXPONENT:
        return None
    if _DECIMAL_COMMA.fullmatch(mantissa):
        mantissa = mantissa.replace(",", ".")
    whole, _, decimals = mantissa.replace(",", "").replace(" ", "").partition(".")
    scale = _SCALES.get(number["scale"], 0)
    power += scale
    value = float(f"{int(whole or 0)}.{decimals}0e{power}")
    step = 10.0 ** (power - len(decimals))
    round_step = step if decimals else step * 10 ** (len(whole) - len(whole.rstrip("0") or "0"))
    if number["ten"]:
        return _Figure(value, 4 * value, 4 * value, None, number.span("exponent"))  # a magnitude
    if number["pi"]:
        return _Figure(value * math.pi, value * 3e-8, value * 3e-8, None)
    if number["over"] and value:
        return _Figure(1 / value, step / value**2, round_step / value**2, None)
    uncertainty = (
        int(number["last"] or 0) * step
        + float((number["spread"] or "0")[:MAX_DIGITS]) * 10.0**power
    )
    exponent = number.span("exponent") if number["exponent"] else None
    return _Figure(
        value, step, round_step, number.span("digits"), exponent, 10.0**scale, uncertainty
    )


def _integer(written: str) -> int:
    return int(written.replace("–", "-").replace(" ", ""))


def _with_spread(text: str, value: Quantity, limit: int) -> Quantity:
    """Join "4.47e9 ± 6e6 y", whose unit comes only after the uncertainty."""
    sign = _PLUS_MINUS.match(text, value.end, limit) if value.exponent and not value.unit else None
    number = _NUMBER.match(text, sign.end(), limit) if sign else None
    if number and (spread := _quantity(text, number, limit)):
        value.end, value.unit, value.uncertainty = spread.end, spread.unit, spread.value
    return value


def _with_far_end(text: str, near: Quantity, limit: int) -> Quantity:
    """Make a range of "3-4 eV", "3 eV to 4 eV" or "between 2 and 3 million years"."""
    joint = _RANGE.match(text, near.end, limit)
    if not joint or (joint[0] == " and " and not text.endswith("between ", 0, near.start)):
        return near
    number = _NUMBER.match(text, joint.end(), limit)
    far = _quantity(text, number, limit) if number else None
    if not far or near.unit not in (None, far.unit):
        return near
    if not near.exponent and near.scale == 1:  # the near end borrows the far end's magnitude
        shared = far.scale * 10.0 ** (_integer(text[slice(*far.exponent)]) if far.exponent else 0)
        near.value *= shared
        near.step *= shared
        near.round_step *= shared
    near.end, near.unit, near.digits = far.end, far.unit, None
    near.upper = abs(far.value) if joint[0][0] != " " and near.value > 0 else far.value
    return near


def _extends_duration(text: str, whole: Quantity, part: Quantity) -> bool:
    """Fold the minutes of "1 h 50 min" into its hours."""
    if not (whole.unit and part.unit and whole.unit.dimension == part.unit.dimension == _DURATION):
        return False
    ratio = part.unit.size / whole.unit.size
    is_joined = text[whole.end : part.start] in (" ", " and ")
    if not is_joined or whole.step != 1 or ratio >= 1 or part.value * ratio >= 1:
        return False
    whole.value += part.value * ratio
    whole.step = whole.round_step = part.step * ratio
    whole.end, whole.digits = part.end, None
    return True
