"""What a figure counts: money, shares and the units of trade, beside the physical ones."""

import re
from typing import NamedTuple

from claimground.text.units import Dimension, unit_in_run, unit_of

What = str | Dimension
_ENERGY = unit_of("J").dimension
_BTU, _KWH = unit_of("Btu").size, unit_of("kWh").size
_TRADE: dict[str, tuple[What, float]] = {
    r"(?i:percent(?:age)? points?|pp|%|per ?cent(?:age)?)": ("%", 1),
    r"times|[x×]": ("times", 1),
    r"(?i:index)": ("index", 1),
    r"basis points?|bps?": ("%", 0.01),
    r"\$|(?i:dollars?)|USD": ("$", 1),
    r"(?i:cents?)|¢": ("$", 0.01),
    r"€|euros?|EUR": ("€", 1),
    r"£|GBP": ("£", 1),
    r"(?i:barrels?)|bbl|b(?=pd)|b": ("barrel", 1),
    r"kb": ("barrel", 1e3),
    r"MMbbl|MMb|mb": ("barrel", 1e6),
    r"(?i:gallons?)|gal": ("barrel", 1 / 42),
    r"(?i:cubic f[eo]+t)": ("cubic foot", 1),
    **{f"{mark}cf": ("cubic foot", 1e3**n) for n, mark in enumerate(["M", "MM", "[Bb]", "T"], 1)},
    r"(?:short )?tons?": ("ton", 1),
    r"MMst": ("ton", 1e6),
    r"metric tons?|tonnes?": ("tonne", 1),
    r"Mt|MMmt": ("tonne", 1e6),
    r"Gt": ("tonne", 1e9),
    r"British thermal units?": (_ENERGY, _BTU),
    r"MMBtu": (_ENERGY, 1e6 * _BTU),
    r"BkWh": (_ENERGY, 1e9 * _KWH),
    **{
        f"(?i:{prefix}watt[ -]?hours?)": (_ENERGY, _KWH * 1e3**n)
        for n, prefix in enumerate(["kilo", "mega", "giga", "tera"])
    },
}
_TRADE_UNIT = re.compile("(?:" + "|".join(f"({name})" for name in _TRADE) + r")(?:(?!\w)|(?=pd))")
_WORD = re.compile(r"[A-Za-zμ°]{2,}|(?:[gmLKWV](?!\.\w)|(?<=[/p])[dhs])(?![\w'])")
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "quadrillion": 1e15}
_SCALES |= {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_SCALE = re.compile(r"[ -]?(thousand|[mb]illion|trillion|quadrillion|[mbt]n)s?\b(?: of)?", re.I)
_MONEY_SCALE = re.compile(r"([kmb])\b", re.IGNORECASE)
_PER = re.compile(r"(?: \(\w+\))?(?: ?/ ?| per | an? (?=day|barrel|gallon))|(?=pd\b)p")


class Measure(NamedTuple):
    what: What | None = None
    per: What | None = None
    size: float = 1.0
    """Of `what`, with any "million"."""
    per_size: float = 1.0
    zero: float = 0.0
    """Where a scale of temperature starts."""

    def may_be(self, other: "Measure") -> bool:
        """What either leaves unsaid is no difference, except that a share always says so."""
        pairs = (self.what, other.what), (self.per, other.per)
        return (self.what == "%") == (other.what == "%") and all(
            None in pair or pair[0] == pair[1] for pair in pairs
        )


def read_measure(text: str, at: int, currency: str = "") -> tuple[Measure, int]:
    """The measure written at `at`, and where it ends. `currency` stood before the number."""
    size = 1.0
    if scale := _SCALE.match(text, at) or (currency and _MONEY_SCALE.match(text, at)):
        size, at = _SCALES[scale[1].lower()], scale.end()
    measure = Measure(currency or None)
    if not currency and (unit := _unit(text, at + text.startswith((" ", "-"), at))):
        measure, at = unit
    measure = measure._replace(size=size * measure.size)
    if measure.what and (joint := _PER.match(text, at)):
        scale = _SCALE.match(text, joint.end())
        if unit := _unit(text, scale.end() + 1 if scale else joint.end()):
            per, at = unit
            per_size = per.size * (_SCALES[scale[1].lower()] if scale else 1)
            measure = measure._replace(per=per.what, per_size=per_size)
    return measure, at


def measure_of_label(labels: list[str]) -> Measure:
    """The unit that a table gives in brackets or as a label, in the first label to have one."""
    for label in labels:
        for note in [*reversed(re.findall(r"\(([^()]{1,120})\)", label)), label]:
            currency = note[0] if re.match(r"[$€£](?!/)", note) else ""
            measure, end = read_measure(note, len(currency), currency)
            is_footnote = len(note) == 1 and note.isalpha()
            is_unit = note is not label or end == len(label) or measure.what == "%"
            if measure != Measure() and is_unit and not is_footnote:
                return measure
    return Measure()


def _unit(text: str, at: int) -> tuple[Measure, int] | None:
    if found := _TRADE_UNIT.match(text, at):
        what, size = list(_TRADE.values())[(found.lastindex or 1) - 1]
        return Measure(what, size=size), found.end()
    word = _WORD.match(text, at)
    read = unit_in_run(word[0]) if word else None
    if word and read and read[1] == len(word[0]):
        return Measure(read[0].dimension, size=read[0].size, zero=read[0].zero), word.end()
    return None
