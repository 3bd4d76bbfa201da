"""The values in an answer that are of the kind that was asked for."""

import re
from itertools import pairwise

from claimground.facts.chemistry import formulas, structures, symmetry
from claimground.study.grading.prose import (
    FINAL,
    Value,
    is_beside,
    is_number,
    pattern,
    plain,
    quantities,
    sentence_at,
)
from claimground.study.questions import Truth
from claimground.text.numbers import find_spelled_quantities, find_zeros
from claimground.text.units import unit_of

_DENIED = pattern(r"\b(?:not|instead of|rather than|unlike|compared (?:to|with)) (?:\w+ )?\(?$")
_ASSERTED = pattern(
    r"(?:\A|[:=≈~|]|\b(?:is|are|be|of|as|to|value|equals|about|approximately|around|roughly))\s*\Z"
)
_OTHER_GROUP = re.compile(  # a number by itself, or what is shaped like a symbol and is none
    r"(?i:(?<=no\. )|(?<=number )|(?<=#)|(?<=group )|(?<= is )|\A)"
    r"(?:\d{1,3}(?=[.,)]?(?:\s*\Z|\n)|[.,)] )"
    r"|[PABCIFR](?!\w*[iou])[A-Za-z]\w{1,6}(?=[.,]|\s*\Z| \())"
    r"|(?:(?<=group of )|(?<=group )|(?<= is )|\A)[PABCIFR][a-z]{0,4}-?\d[-\d_/a-z]*(?!\w)"
)
_PER_ATOM = pattern(r"eV.*atom")
_TOTAL = pattern(r"\b(?:molar mass|molecular (?:weight|mass)|total|sum)\b")
_TERM = pattern(r"\batomic\b|\b(?:carbon|hydrogen|nitrogen|oxygen|sulfur|\w+ine) atoms?\b|[×*] *$")
_OF_AN_ELEMENT = pattern(r"\bof (?:carbon|hydrogen|nitrogen|oxygen|sulfur|(?:fluor|chlor)ine)\b")
_DECLINES = pattern(r"\b(?:do not|don't|cannot|can't|unable to|not sure|unknown|no information)\b")


def is_numeric(truth: Truth) -> bool:
    return is_number(truth.truth[0]) and truth.kind not in ("formula", "space_group", "smiles")


def candidates(text: str, truth: Truth, asked: str) -> list[Value]:
    if truth.kind == "formula":
        values = _formulas(text, truth)
    elif truth.kind == "space_group":
        spans = list(symmetry.find_groups(text, 0, len(text)))
        spans = spans or [found.span() for found in _OTHER_GROUP.finditer(text)]
        values = [Value(start, text[start:end]) for start, end in spans]
    elif truth.kind == "smiles":
        found = structures.find_smiles(text, 0, len(text))
        values = [Value(s, text[s:e]) for s, e, is_sure in found if is_sure or e - s == len(text)]
    elif is_numeric(truth):
        values = _numbers(text, truth, asked)
    else:
        values = [Value(0, text)] * bool(text and not _DECLINES.search(text))
    return [value for value in values if not _DENIED.search(text[: value.start][-30:])]


def _formulas(text: str, truth: Truth) -> list[Value]:
    """Those of the truth's sort come first, or the H2O of a reaction would be the answer."""
    true = formulas.counts_of(plain(truth.truth[0]))
    alike: list[Value] = []
    others: list[Value] = []
    for start, end in formulas.find_formulas(text, 0, len(text)):
        written = text[start:end]
        if not (formula := formulas.parse(written)):
            continue
        is_acronym = written.isalpha() and written.isupper()
        if formula.counts == true or (len(formula.counts) > 1 and not is_acronym):
            is_alike = "C" not in true or {"C", "H"} <= formula.counts.keys()
            (alike if is_alike or formula.counts == true else others).append(Value(start, written))
    return alike or others


def _numbers(text: str, truth: Truth, asked: str) -> list[Value]:
    """Those in a fitting unit, or else any that stands where the value should."""
    given = {(each.value, each.unit) for each in quantities(plain(asked))}
    found = [*quantities(text), *find_spelled_quantities(text, 0, len(text))]
    found.sort(key=lambda each: each.start)
    for earlier, later in reversed(list(pairwise(found))):  # 0.83, 0.16 and 1.81 D
        if not earlier.unit and text[earlier.end : later.start] in (", ", " and ", ", and "):
            earlier.unit = later.unit
    values = [
        Value(each.start, text[each.start : each.end], each)
        for each in found
        if (each.value, each.unit) not in given and not each.bound(text)
    ]
    if truth.kind == "molar_mass":
        values = [value for value in values if _is_total(text, value)]
    units = [quantities(plain(each))[0].unit for each in (*truth.truth, *truth.computed)]
    dimensions = {unit.dimension for unit in units if unit}
    fitting = [
        value
        for value in values
        if (unit := value.quantity and value.quantity.unit)
        and (unit.dimension in dimensions or (truth.kind, unit) == ("molar_mass", unit_of("Da")))
    ]
    if truth.kind == "formation_energy":  # the eV of a whole formula unit may come first
        fitting = [value for value in fitting if _PER_ATOM.search(value.written)] or fitting
    zeros = [Value(each.start, "zero", each) for each in find_zeros(text, 0, len(text))]
    return fitting or [each for each in values + zeros if _is_asserted(text, each, truth)]


def _is_asserted(text: str, value: Value, truth: Truth) -> bool:
    """Not the 2 of "is 2 times", the 1. of a list, or a constant in the working."""
    before, sentence = text[: value.start], sentence_at(text, value.start)
    is_whole = value.written.isdigit()
    if is_whole and re.match(r" +[a-z]" if before else r"[.)] +\S", text[value.end :]):
        return False
    is_named = is_beside(text, value, truth.names)
    is_answer = is_named or not sentence.start or "{" in before or FINAL.search(before)
    return bool(is_answer and _ASSERTED.search(before[-20:]))


def _is_total(text: str, value: Value) -> bool:
    """As against an atomic weight, or a term of the sum."""
    sentence = sentence_at(text, value.start)
    before, after = text[sentence.start : value.start], text[value.end : sentence.stop]
    if _TERM.search(before) or _OF_AN_ELEMENT.search(before) or re.match(r"\)? *[×*+=x] ", after):
        return False
    is_term = (
        re.search(r"^\W*(?!M[rw]?\b)[A-Z][a-z]?\b *[:=(]|[×*x] ", before) and "+" not in before
    )
    return bool(_TOTAL.search(before) or not is_term)
