"""Units as people write them, read into a size and a dimension.

Pint takes longer to import than a whole check may run, and reads none of `J/mol·K`, `Js` or
`atoms per mole` as their writers mean them.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

Dimension = tuple[int, ...]  # powers of kg, m, s, A, K, mol, cd


class Unit(NamedTuple):
    size: float  # in SI base units
    dimension: Dimension
    zero: float = 0.0  # where its scale starts, as that of °C does at 273.15 K

    def convert(self, value: float, other: "Unit") -> float:
        if self == other:
            return value
        return (value * self.size + self.zero - other.zero) / other.size

    def times(self, other: "Unit", power: int = 1) -> "Unit":
        powers = zip(self.dimension, other.dimension, strict=True)
        return Unit(self.size * other.size**power, tuple(a + power * b for a, b in powers))


ONE = Unit(1.0, (0,) * 7)

# Symbols, names, size, definition. A `*` marks a unit that takes SI prefixes.
_DEFINITIONS = (
    ("*g gm", "gram gramme", 1e-3, "kg"),
    ("*Hz", "hertz", 1, "s^-1"),
    ("*N", "newton", 1, "kg m s^-2"),
    ("*J", "joule", 1, "N m"),
    ("*W", "watt", 1, "J/s"),
    ("*C", "coulomb", 1, "A s"),
    ("*V", "volt", 1, "J/C"),
    ("*Ω", "ohm", 1, "V/A"),
    ("*S", "siemens mho", 1, "A/V"),
    ("*F", "farad", 1, "C/V"),
    ("*Wb", "weber", 1, "V s"),
    ("*T", "tesla", 1, "Wb m^-2"),
    ("*H", "henry henries", 1, "Wb/A"),
    ("*Pa", "pascal", 1, "N m^-2"),
    ("*L *l", "litre liter", 1e-3, "m^3"),
    ("cc", "", 1e-6, "m^3"),
    ("*M", "molar", 1, "mol/L"),
    ("*Bq", "becquerel", 1, "s^-1"),
    ("*Ci", "curie", 3.7e10, "s^-1"),
    ("*Sv *Gy", "sievert", 1, "J/kg"),
    ("lm", "lumen", 1, "cd"),
    ("*eV ev", "electronvolt", 1.602176634e-19, "J"),
    ("*Da u amu", "dalton amu", 1.66053906892e-27, "kg"),
    ("E_h Ha", "hartree", 4.359744722206e-18, "J"),
    ("Ry", "", 2.179872361103e-18, "J"),
    ("", "erg", 1e-7, "J"),
    ("dyn", "dyne", 1e-5, "N"),
    ("*cal", "calorie", 4.184, "J"),
    ("*Wh", "", 3600, "J"),
    ("*Ah", "", 3600, "C"),
    ("cP", "centipoise", 1e-3, "Pa s"),
    ("Btu BTU", "", 1055.05585262, "J"),
    ("atm", "atmosphere", 101325, "Pa"),
    ("*bar", "", 1e5, "Pa"),
    ("mmHg", "torr", 101325 / 760, "Pa"),
    ("psi psia", "", 6894.757293168, "Pa"),
    ("G", "gauss", 1e-4, "T"),
    ("esu statC", "statcoulomb", 3.335640951982e-10, "C"),
    ("D", "debye", 3.335640951982e-30, "C m"),
    ("Å", "angstrom ångström", 1e-10, "m"),
    ("", "micron", 1e-6, "m"),
    ("b", "barn", 1e-28, "m^2"),
    ("μ_N μN", "nuclearmagneton", 5.0507837393e-27, "J/T"),
    ("μ_B μB", "bohrmagneton", 9.2740100657e-24, "J/T"),
    ("ft", "foot feet", 0.3048, "m"),
    ("", "inch inches", 0.0254, "m"),
    ("mi", "mile", 1609.344, "m"),
    ("mph", "", 0.44704, "m/s"),
    ("c", "", 299792458, "m/s"),
    ("lb lbs lbm", "pound", 0.45359237, "kg"),
    ("lbf", "", 4.4482216152605, "N"),
    ("lbmol lbmole", "", 453.59237, "mol"),
    ("°K", "", 1, "K"),
    ("°R", "", 5 / 9, "K"),
    ("", "sec", 1, "s"),
    ("", "min minute", 60, "s"),
    ("h", "hr hour", 3600, "s"),
    ("d", "day", 86400, "s"),
    ("wk", "week", 7, "d"),
    ("y a", "yr year annum", 365.2422, "d"),
    ("mo", "month", 1 / 12, "y"),
    ("", "decade", 10, "y"),
    ("", "century centuries", 100, "y"),
    ("ky kyr ka", "millennium millennia", 1e3, "y"),
    ("My Myr Ma", "", 1e6, "y"),
    ("Gy Gyr Ga", "", 1e9, "y"),
    # Nobody means a rate per millisecond, and no kind is measured in millikelvins.
    ("ms^-1", "", 1, "m/s"),
    ("mK", "", 1, "m K"),
)
_BASE = (
    ("kg", ""),
    ("*m", "metre meter"),
    ("*s", "second"),
    ("*A", "ampere amp"),
    ("K", "kelvin"),
    ("*mol", "mol mole"),
    ("cd", "candela"),
)
_PREFIXES = (
    *(("y", "yocto", -24), ("z", "zepto", -21), ("a", "atto", -18), ("f", "femto", -15)),
    *(("p", "pico", -12), ("n", "nano", -9), ("μ", "micro", -6), ("u", "micro", -6)),
    *(("m", "milli", -3), ("c", "centi", -2), ("d", "deci", -1), ("k", "kilo", 3)),
    *(("M", "mega", 6), ("G", "giga", 9), ("T", "tera", 12)),
)
_COUNTS = "atom molecule particle entity entities ion radian formulaunit f.u fu"
_ENGLISH = frozenset("as am us al ag aM aN aS aH aL dam".split())
# After a space these are more likely a word or an element than a further factor.
_WORDS = frozenset("a b c d h u y l M D G H S F".split())
_DENOMINATORS = frozenset("K s mol kg T Hz sr m °C °R °K kelvin mole".split())

_LONG_NAMES = (
    "second|[Cc]elsius|[Ff]ahrenheit|[Kk]elvin|met[er]|volt|magneton|unit|squared|cubed|joule"
    "|tesla|kilo|centi|deci|milli"
)
_FACTOR = re.compile(
    r"(?:(?P<lead>square|cubic) )?"
    r"(?P<name>(?i:electron[ -]volts?|atomic mass units?|formula units?|f\.u|lb[ -]mole?"
    r"|degrees? (?:celsius|fahrenheit|[cf]\b)|(?:nuclear|bohr) magnetons?)|E_h|μ_[NB]"
    r"|(?:° ?)?[A-Za-zμΩÅåö]+|%)"
    r"(?:\^(?P<bracket>\()?(?P<power>[-–+]?\d)(?(bracket)\))|(?P<bare>-[1-4]|[234])(?![\d.]*\w)"
    r"|(?![\d_'])"
    r"(?: (?P<word>squared|cubed))?)"
)
_JOINT = re.compile(
    r"(?P<over> ?/ ?| per )(?P<open>\(? ?)|(?P<dot> ?[·*×] ?|[.-](?=\w))| {1,3}|(?<=\d)"
)
_POWER_WORDS = {"squared": 2, "square": 2, "cubed": 3, "cubic": 3}
_PHRASES = {"electronvolt": "eV", "atomicmassunit": "u", "lbmol": "lbmol", "lbmole": "lbmol"}

# What may be a unit. Whether it is one is decided once for each such run of characters.
_POWER = r"(?:\^\(?[-–+]?\d\)?|-?\d(?!\.?\d))?"
UNIT_SHAPE = (
    rf"(?!a [a-z\d])(?:1(?=/[A-Za-z]))?[A-Za-zμΩÅå°%/(][A-Za-zμΩÅåö_]{{0,16}}+{_POWER}"
    rf"(?:(?:\)? ?[/·*×] ?\(? ?|[.-]| per | {{1,2}}(?=[A-Za-z°]{{1,4}}\b|{_LONG_NAMES})"
    r"|(?<=[\d°/(]))"
    rf"°?[A-Za-zμΩÅ]{{1,16}}+{_POWER}){{0,7}}+\)?+\w?"
)

_symbols: dict[str, Unit] = {}
_names: dict[str, Unit] = {}


@lru_cache(maxsize=8192)
def _named(name: str, power: int) -> Unit | None:
    if unit := _symbols.get(f"{name}^{power}"):
        return unit
    folded = name.lower().replace(" ", "").replace("-", "")
    unit = (
        _symbols.get(name.replace(" ", ""))
        or _names.get(folded)
        or _names.get(folded.removesuffix("s"))
        or _symbols.get(_PHRASES.get(folded.removesuffix("s"), ""))
    )
    if unit:
        return unit if power == 1 else ONE.times(unit, power)
    # Run together, as in `Js` and `gmol^-1`.
    for first in ("J", "N", "W", "C", "eV", "g", "kg", "erg", "L", "mol", "F", "H"):
        second = name.removeprefix(first)
        if second != name and second in ("s", "m", "K", "T", "mol", "atm", "kg", "A"):
            return _symbols[first].times(_symbols[second], power) if first in _symbols else None
    return None


def _factor(text: str, at: int) -> tuple[Unit, re.Match[str]] | None:
    if not (found := _FACTOR.match(text, at)):
        return None
    lead, name, _, power, bare, word = found.groups()
    exponent = _POWER_WORDS.get(word or lead) or int((power or bare or "1").replace("–", "-"))
    if bare and bare[0] != "-" and name not in ("m", "cm", "dm", "s", "kg", "c", "A", "ft", "Nm"):
        return None  # `N2` and `H2` are molecules
    unit = _named(name, exponent)
    return (unit, found) if unit else None


def read_unit(text: str, at: int) -> tuple[Unit, int] | None:
    """The longest unit that starts at `at`, and its end. All after a slash is the denominator."""
    if first := _factor(text, at):
        unit, end = first[0], first[1].end()
    elif text.startswith(("/", "per ", "1/"), at):
        unit, end = ONE, at + {"/": 0, "p": -1, "1": 1}[text[at]]
    elif text.startswith("(", at) and (inner := read_unit(text[at + 1 : at + 40].lstrip("("), 0)):
        unit, end = inner[0], at + 1 + inner[1]
        if not text.startswith(")/", end):
            return None
        end += 1
    else:
        return None
    sign, bracketed = 1, False
    for _ in range(8):
        joint = _JOINT.match(text, end)
        if not joint or not (following := _factor(text, joint.end())):
            break
        factor, found = following
        if joint["over"]:
            sign, bracketed = -1, "(" in joint["open"]
        elif not (bracketed or _continues(unit, sign, joint, found)):
            break
        raised = found["power"] or found["bare"] or ""
        unit = unit.times(factor, 1 if raised.startswith("-") and not joint["over"] else sign)
        end = found.end()
        if bracketed and text.startswith(")", end):
            end, bracketed = end + 1, False
    return (unit, end) if end > at + (unit is ONE and not first) else None


@lru_cache(maxsize=16384)
def unit_in_run(run: str) -> tuple[Unit, int] | None:
    """`read_unit` for a run of `UNIT_SHAPE` after a number. "5 a day" is no measurement."""
    return None if run[:2] in ("a ", "c ", "A ") or run[:3] == "a.m" else read_unit(run, 0)


def _continues(unit: Unit, sign: int, joint: re.Match[str], found: re.Match[str]) -> bool:
    if found["power"] or found["bare"] or joint[0].strip() in ("·", "*"):
        return True
    name = found["name"]
    if sign < 0:  # `J/mol K` goes on; `39.1 g/mol K` names potassium
        return name in _DENOMINATORS and unit.dimension != (1, 0, 0, 0, 0, -1, 0)
    is_duration = unit.dimension == (0, 0, 1, 0, 0, 0, 0)
    is_particle_mass = unit.dimension == (1, 0, 0, 0, 0, 0, 0) and unit.size < 1e-20
    return not (name in _WORDS or is_duration or is_particle_mass or _named(name, 1) == ONE)


@lru_cache(maxsize=1024)
def unit_of(text: str) -> Unit:
    """A unit that is known to be well written, such as one in a reference table."""
    if not text:
        return ONE
    if group := re.fullmatch(r"\((.+)\)\^(-?\d)", text):
        return ONE.times(unit_of(group[1]), int(group[2]))
    found = read_unit(text.replace(" ", "·"), 0)
    if not found or found[1] != len(text):
        raise ValueError(f"unknown unit: {text}")
    return found[0]


def _define(symbols: str, names: str, unit: Unit) -> None:
    for symbol in symbols.split():
        _symbols[symbol.lstrip("*")] = unit
    _names.update(dict.fromkeys(names.split(), unit))
    prefixed = [symbol[1:] for symbol in symbols.split() if symbol[0] == "*"]
    for letter, word, power in _PREFIXES if prefixed else ():
        scaled = Unit(unit.size * math.pow(10, power), unit.dimension)
        _names.update({word + name: scaled for name in names.split()})
        for symbol in prefixed:
            if letter + symbol not in _ENGLISH:
                _symbols.setdefault(letter + symbol, scaled)


for _axis, _written in enumerate(_BASE):
    _define(*_written, Unit(1.0, tuple(int(axis == _axis) for axis in range(7))))
_define("sr rad", _COUNTS, ONE)
_define("%", "percent", Unit(0.01, ONE.dimension))
_define(
    "°C ℃",
    "celsius degreecelsius degreescelsius degreesc",
    Unit(1.0, _symbols["K"].dimension, 273.15),
)
_define(
    "°F",
    "fahrenheit degreesfahrenheit degreesf",
    Unit(5 / 9, _symbols["K"].dimension, 459.67 * 5 / 9),
)
_define("ppm", "", Unit(1e-6, ONE.dimension))
for _symbol, _name, _size, _definition in _DEFINITIONS:
    _base = unit_of(_definition)
    _define(_symbol, _name, Unit(_size * _base.size, _base.dimension))
_symbols["erg"] = _names["erg"]
_named.cache_clear()
