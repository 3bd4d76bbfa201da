"""Chemical formulas in plain text, read into element counts."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from claimground.facts.pack.elements import elements

Counts = Mapping[str, int]
HYDROGEN_ISOTOPES = {"D": 2.014101778, "T": 3.016049281}

_GROUPS = {"Me": "CH3", "Et": "C2H5", "Ph": "C6H5", "Bu": "C4H9", "Bn": "C7H7", "Cp": "C5H5"}
_UNIT = r"(?:[A-Z][a-z]?\d{0,4}|[(\[](?=[(\[=]?[A-Z])|[)\]]\d{0,3}|[-=≡–](?=[A-Z(]))"
_DOT = r"(?: ?· ?|[.*](?=\d{0,2} ?H2O|HCl|HBr|[A-Z][a-z]?\d|\d{1,2}[A-Z][a-z]?[A-Z\d]))"
_CHARGE = r"\^\(?(?:\d?[+-]|[+-]\d)\)?|[+-]{1,3}(?:(?![\w(\[])|(?=\((?:aq|g)\)))"
_SUBSCRIPTED = r"(?<=[MWμρ]_)(?=[A-Z]+[a-z\d(])"  # M_CaCO3 and ρ_Cu, but not M_W or μ_B
_FORMULA = re.compile(
    rf"(?:(?<![\w^'@#\\/=≡])|{_SUBSCRIPTED})(?!(?<=\+)U\b)(?:(?<!-)|(?<=\b[αβγδεκθhcwtma]-)|(?<=\d[HCRT]-)"
    rf"|(?<=[ht]a-))(?<![\d)][.·])(?=[(\[]{{0,2}}[A-Z])(?P<body>{_UNIT}{{1,120}}"
    rf"(?:(?:{_DOT}(?:\d{{1,2}}(?:[./]\d)?|½)? ?| (?=\([A-Z]\w{{0,5}}\)\d))"
    rf"(?=[A-Z(]){_UNIT}{{1,60}}){{0,5}})"
    rf"(?P<charge>{_CHARGE})?"
)
_FIRST_SYMBOL = re.compile(
    r"[A-Z(\[](?:(?<!\w.)|(?<=[MWμρ]_.))(?:(?<=[A-Z])(?![a-z]{2})|(?<![A-Z])(?=[(\[]?[A-Z](?![a-z]{2})))"
)
_PIECE = re.compile(r"([A-Z][a-z]?|[)\]])(\d*)|([(\[])")
_BOND_OR_ACRONYM = re.compile(
    r"(?!H[-–](?:F|Cl|Br|I)$)[A-Z][a-z]?(?:[-–][A-Z][a-z]?)+|[CNSP][=≡](?<!N≡)[CNO]|(?=.*[DTUVWY])[A-Z]{3,}"
)
_COEFFICIENT = re.compile(r"\d+(?:[./]\d)?|½|")
_ENGLISH = frozenset("In As At No Be He Am Pa Ho La Re Es Mo Po Os Er Md Mt Ts Lv Ac".split())
_NOT_FORMULAS = frozenset("I II III IV VI SI US UK UV OK NB PS CI PC CNS ON OFF IS IN".split())
_NOT_FORMULAS |= {"IC50", "IC90", "CC50", "CI95"}


class Formula(NamedTuple):
    counts: Counts
    charge: int = 0
    parts: tuple[Counts, ...] = ()
    """Of a salt or hydrate written with dots, each part with its coefficient applied."""


@cache
def _symbols() -> frozenset[str]:
    return frozenset([*elements(), *HYDROGEN_ISOTOPES])


def find_formulas(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans of what is shaped like a formula. `parse` says whether it is one."""
    while first := _FIRST_SYMBOL.search(text, start, end):
        if not (found := _FORMULA.match(text, first.start(), end)):
            start = first.end()
            continue
        lead, length = _balanced(found["body"])
        begin = found.start() + lead
        stop = found.end() if lead + length == len(found["body"]) else begin + length
        if lead and not length:
            start = begin
            continue
        start = max(stop, found.start() + 1)
        # A placeholder, a polymer's n or a site's alternatives leave the counts open.
        if length and not _OPEN_ENDED.match(text, stop) and not _is_word(text, begin, stop):
            yield begin, stop


_OPEN_ENDED = re.compile(
    r"(?!'s\b)[\w'@#\\^]|[.-]\d|[-=≡][\w(]|\([A-Z][a-z]?\d?, ?[A-Z]|\)(?:_?[nx]\b|\d)| ?· ?[nx]"
)


@lru_cache(maxsize=8192)
def _balanced(body: str) -> tuple[int, int]:
    """Where the formula lies in `body`, less the brackets that belong to the sentence."""
    opened: list[int] = []
    end = len(body)
    for index, character in enumerate(body):
        if character in "([":
            opened.append(index)
        elif character in ")]":
            if not opened:
                end = index
                break
            if opened.pop() == 0 and index == len(body) - 1 and body[0] == "(":
                return 1, 0
    if opened:
        return (1, 0) if opened[0] == 0 else (0, opened[0])
    # M(SO2) is the molar mass of SO2.
    return (1, 0) if body.startswith("M(") else (0, end)


def _is_word(text: str, start: int, end: int) -> bool:
    written = text[start:end]
    if written not in _ENGLISH:
        return written in _NOT_FORMULAS or bool(_BOND_OR_ACRONYM.fullmatch(written))
    follower = r" ?[=:)|]" if written in ("In", "As", "At", "No") else r" ?[=:)|]|, [A-Z]| \d+\.\d"
    return not re.match(follower, text[end : end + 8])


@lru_cache(maxsize=8192)
def parse(written: str) -> Formula | None:
    charged = re.search(r"\^\(?([+-]?)(\d?)([+-]?)\)?$|([+-]+)$", written)
    charge = 0
    if charged:
        sign = charged[1] or charged[3] or charged[4] or ""
        charge = int(charged[2] or len(sign)) * (-1 if "-" in sign else 1)
        written = written[: charged.start()]
    parts: list[dict[str, float]] = []
    for part in re.split(r"[·*]|(?<![·*.]0)(?<!·\d)\.", written.replace(" ", "")):
        lead = _COEFFICIENT.match(part)
        assert lead
        top, _, bottom = lead[0].replace("½", "1/2").partition("/")
        counts = _count(part[lead.end() :])
        if not counts or bottom == "0":
            return None
        times = float(top or 1) / float(bottom or 1)
        parts.append({element: count * times for element, count in counts.items()})
    total: Counter[str] = Counter()
    # A hemihydrate is counted as two units with one water.
    scale = 1 if all(count == int(count) for part in parts for count in part.values()) else 2
    whole = tuple({element: round(n * scale) for element, n in part.items()} for part in parts)
    for counted in whole:
        total.update(counted)
    return (
        Formula(dict(total), charge, whole if len(whole) > 1 else ())
        if all(total.values())
        else None
    )


def _count(written: str) -> Counts | None:
    stack: list[Counter[str]] = [Counter()]
    if _PIECE.sub("", written).strip("-=≡–"):
        return None
    for name, digits, opener in _PIECE.findall(written):
        if opener:
            stack.append(Counter())
            continue
        inner: Counts | None
        if name in ")]":
            inner = stack.pop() if len(stack) > 1 else None
        else:
            inner = {name: 1} if name in _symbols() else _count(_GROUPS.get(name, "?"))
        if not inner or digits.startswith("0"):
            return None
        stack[-1].update({element: count * int(digits or 1) for element, count in inner.items()})
    return stack[0] if len(stack) == 1 else None


def counts_of(written: str) -> Counts:
    """The counts of a formula from a reference table."""
    formula = parse(written)
    if not formula:
        raise ValueError(f"not a formula: {written}")
    return formula.counts


def reduced(counts: Counts) -> Counts:
    divisor = math.gcd(*counts.values())
    return {element: count // divisor for element, count in counts.items()}


def combine(first: Counts, second: Counts, times: int = 1) -> Counts:
    """`first` plus `times` × `second`. Counts may be negative; none is zero."""
    sums = {name: first.get(name, 0) + times * second.get(name, 0) for name in {**first, **second}}
    return {element: count for element, count in sums.items() if count}


def waters_between(wet: Counts, dry: Counts) -> int:
    """How many H2O the first has beyond the second, or 0 if they differ otherwise."""
    extra = combine(wet, dry, -1)
    waters = extra.get("O", 0)
    return waters if waters > 0 and extra == {"H": 2 * waters, "O": waters} else 0


@lru_cache(maxsize=8192)
def could_be(start_of_word: str) -> bool:
    """A quick test: whether all the letters are element symbols, as those of `JSON` are not."""
    symbols = re.findall(r"[A-Z][a-z]*|[a-z]+", start_of_word.partition("(")[0])
    return all(symbol in _symbols() or symbol in _GROUPS for symbol in symbols[:2])
