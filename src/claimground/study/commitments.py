"""Which value an answer commits to.

This knows what was asked, and uses none of the verifier's binding, so the two err apart.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from claimground.facts.chemistry import formulas, structures, symmetry
from claimground.llm.wire import reply_of
from claimground.study.questions import Question, Truth
from claimground.text.markup import reduce_markup
from claimground.text.numbers import Quantity, find_quantities, find_spelled_quantities, find_zeros
from claimground.text.units import unit_of


class Value(NamedTuple):
    start: int
    written: str
    quantity: Quantity | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.written)


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_FINAL = _pattern(
    r"\bfinal answer\b|\banswer(?: is\b|:)|\bcorrection:|\bactually\b"
    r"|\bcorrect(?:ed)? (?:\w+ ){0,2}(?:value|formula|group|answer)\b"
)
_CONCLUSION = _pattern(r"\b(?:therefore|thus|hence|so|in conclusion|total)\b")
_DENIED = _pattern(r"\b(?:not|instead of|rather than|unlike|compared (?:to|with)) (?:\w+ )?\(?$")
_ASSERTED = _pattern(r"(?:\A|[:=≈~|]|\b(?:is|are|of|about|approximately|around|roughly|to))\s*\Z")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?!\s)|(?<=No)\.)+")
_OTHER_GROUP = re.compile(  # a number by itself, or what is shaped like a symbol and is none
    r"(?i:(?<=no\. )|(?<=number )|(?<=#)|(?<=group )|(?<= is )|\A)"
    r"(?:\d{1,3}(?=[.,)]?(?:\s*\Z|\n)|[.,)] )"
    r"|[PABCIFR](?!\w*[iou])[A-Za-z]\w{1,6}(?=[.,]|\s*\Z| \())"
    r"|(?:(?<=group of )|(?<=group )|(?<= is )|\A)[PABCIFR][a-z]{0,4}-?\d[-\d_/a-z]*(?!\w)"
)
_TOTAL = _pattern(r"\b(?:molar mass|molecular (?:weight|mass)|total|sum)\b")
_TERM = _pattern(r"\batomic\b|\b(?:carbon|hydrogen|nitrogen|oxygen|sulfur|\w+ine) atoms?\b|[×*] *$")
_OF_AN_ELEMENT = _pattern(r"\bof (?:carbon|hydrogen|nitrogen|oxygen|sulfur|(?:fluor|chlor)ine)\b")
_MORE = _pattern(
    r"(?P<less>\b(?:less|least|not (?:the )?more) stable|\b(?:meta|un)stable"
    r"|\bhigher(?= (?:\w+ ){0,3}(?:energy|enthalpy))|\b(?:smaller|lighter)\b"
    r"|\blower\b(?! (?:\w+ ){0,3}(?:energy|enthalpy)))"
    r"|\b(?:stable|higher|highest|greater|larger|heavier|lower)\b"
)
_DECLINES = _pattern(r"\b(?:do not|don't|cannot|can't|unable to|not sure|unknown|no information)\b")


def plain(text: str) -> str:
    return reduce_markup(text).text.strip()


def quantities(text: str) -> list[Quantity]:
    return find_quantities(text, 0, len(text))


def is_number(written: str) -> bool:
    text = plain(written)
    return [(each.start, each.end) for each in quantities(text)] == [(0, len(text))]


def is_numeric(truth: Truth) -> bool:
    return is_number(truth.truth[0]) and truth.kind not in ("formula", "space_group", "smiles")


def commitments(answer: str, question: Question) -> list[Value | None]:
    """One for each of the question's claims. Reasoning in `<think>` commits to nothing."""
    answer = reply_of(answer).text
    text = plain(answer.replace(r"\boxed", r" final answer: \boxed"))
    if len(question.claims) > 1:
        return [_one_of_several(text, truth, question) for truth in question.claims]
    (truth,) = question.claims
    return [_commitment(answer if truth.kind == "smiles" else text, truth, question.question)]


def _commitment(text: str, truth: Truth, asked: str) -> Value | None:
    if truth.options:
        return _choice(text, truth.options)
    values = _candidates(text, truth, asked)
    markers = [_FINAL, _CONCLUSION] if truth.kind == "molar_mass" else [_FINAL]
    for marker in markers:
        for found in reversed(list(marker.finditer(text))):
            if later := [value for value in values if value.start >= found.end()]:
                return later[0]
    names = mentions(text, truth.names)
    beside = [
        value
        for value in values
        if any(start in _sentence_at(text, value.start) for start in names)
    ]
    return next(iter(beside or values), None)


def _one_of_several(text: str, truth: Truth, question: Question) -> Value | None:
    """Values go in turn to the subjects named just before them, or else to the last of those."""
    found = {
        claim: {value.start: value for value in _candidates(text, claim, question.question)}
        for claim in question.claims
    }
    rivals = [claim for claim in found if found[claim].keys() & found[truth].keys()]
    values = sorted({at: value for claim in rivals for at, value in found[claim].items()}.values())
    names = {at: claim for claim in rivals for at in mentions(text, claim.names)}
    for value in values:  # "C9H8O4 for aspirin", "C9H8O4 (aspirin)"
        if any(text[value.end : at] in (" for ", " (") for at in names if names[at] == truth):
            return value
    start = 0
    for _, run in groupby(values, lambda value: sum(at < value.start for at in names)):
        given = list(run)
        named = [at for at in sorted(names) if start <= at < given[0].start]
        subjects = list(dict.fromkeys(map(names.get, named))) if names else [*rivals]
        is_listed = bool(named) and text.endswith(" and ", 0, named[-1])
        if len(given) < 2 or (len(given) < len(subjects) and not is_listed):
            subjects = [names[at] for at in named[-1:]]
        if truth in subjects[: len(given)]:
            return given[subjects.index(truth)]
        start = given[-1].end
    return None


def _candidates(text: str, truth: Truth, asked: str) -> list[Value]:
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
    zeros = [Value(each.start, "zero", each) for each in find_zeros(text, 0, len(text))]
    return fitting or [each for each in values + zeros if _is_asserted(text, each, truth)]


def _is_asserted(text: str, value: Value, truth: Truth) -> bool:
    """Not the 2 of "is 2 times", the 1. of a list, or a constant in the working."""
    before, sentence = text[: value.start], _sentence_at(text, value.start)
    is_whole = value.written.isdigit()
    if is_whole and re.match(r" +[a-z]" if before else r"[.)] +\S", text[value.end :]):
        return False
    is_named = any(at in sentence for at in mentions(text, truth.names))
    is_answer = is_named or not sentence.start or "{" in before or _FINAL.search(before)
    return bool(is_answer and _ASSERTED.search(before[-20:]))


def _is_total(text: str, value: Value) -> bool:
    """As against an atomic weight, or a term of the sum."""
    sentence = _sentence_at(text, value.start)
    before, after = text[sentence.start : value.start], text[value.end : sentence.stop]
    if _TERM.search(before) or _OF_AN_ELEMENT.search(before) or re.match(r"\)? *[×*+=x] ", after):
        return False
    is_term = re.search(r"^\W*[A-Z][a-z]?\b *[:=(]|[×*x] ", before) and "+" not in before
    return bool(_TOTAL.search(before) or not is_term)


def _choice(text: str, options: Sequence[str]) -> Value | None:
    finals = list(_FINAL.finditer(text))
    start = finals[-1].end() if finals else 0
    picks = [
        (bool(_CONCLUSION.search(sentence[0])), pick)
        for sentence in _SENTENCE.finditer(text, start)
        if (pick := _pick(sentence[0], options)) and not text.startswith("?", sentence.end())
    ]
    if picks:
        return Value(start, next((pick for is_last, pick in picks[::-1] if is_last), picks[0][1]))
    opening = _SENTENCE.search(text, start)
    named = [each for each in options if opening and mentions(opening[0], [each])]
    is_terse = opening and (len(opening[0].split()) <= 6 or len(options) > 2)
    return Value(start, named[0]) if len(named) == 1 and is_terse else None


def _pick(sentence: str, options: Sequence[str]) -> str | None:
    """The option that a sentence calls the greater, or the more stable."""
    either = "|".join(map(re.escape, options))
    sentence = re.sub(rf"(?:{either}),? (?:or|and) (?:{either})", "", sentence, flags=re.IGNORECASE)
    named = sorted((start, each) for each in options for start in mentions(sentence, [each]))
    if not (named and (cue := _MORE.search(sentence))) or len(options) != 2:
        return None
    before = [each for start, each in named if start < cue.start()]
    is_object = not before and " than " in sentence[cue.end() : named[0][0]]
    subject = before[-1] if before else named[0][1]
    return options[options.index(subject) ^ bool(cue["less"]) ^ is_object]


def mentions(text: str, names: Sequence[str]) -> list[int]:
    """Where they start."""
    either = "|".join(map(re.escape, filter(None, names)))
    found = _pattern(rf"(?<!\w)(?:{either})(?!\w)").finditer(text) if either else ()
    return [each.start() for each in found]


def _sentence_at(text: str, at: int) -> range:
    spans = (range(*found.span()) for found in _SENTENCE.finditer(text))
    return next((span for span in spans if at in span), range(at, at))
