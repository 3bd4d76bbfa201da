"""Sums and equations: their terms are not claims, and their results are."""

from typing import NamedTuple

from claimground.facts.binding import words
from claimground.facts.binding.tokens import Tokens
from claimground.text.numbers import Quantity

_SIGNS = frozenset("+ × * / ÷ · x".split())
_MINUS = ("-", "–")
_BOUNDARIES = words.EQUALS | words.VERBS | {":", ",", ";", "with", "and", "where", "using"}


class Working(NamedTuple):
    start: int
    """The index of its first token."""
    has_numbers: bool = False
    """Whether it has measurements in it, not just the small factors of a definition."""
    is_sum: bool = True
    """Whether it only adds and multiplies, as one does to get a molar mass."""


def is_operand(tokens: Tokens, index: int) -> bool:
    """Whether a value is a term of a sum, a product or a reaction."""
    left, right = index - 1, tokens.after(index)
    if tokens.word(left) == "(" and tokens[left].partner == index + 1:
        if tokens[index].symbols:
            return False
        if tokens.word(index + 2) == "(" and tokens.word(left - 1) in words.EQUALS:
            return True
        if tokens.word(left - 1) == ")" and tokens.at(left - 2).quantity:
            return True
        if tokens.at(left - 1).subject:
            return False  # "HF (20 g/mol) + CH4 (16 g/mol)" does say what each weighs
        left, right = left - 1, tokens.after(index + 1)
    if _multiplies_bracket(tokens, index):
        return True
    if tokens.word(right) == "for" and tokens.at(right + 1).subject:
        right += 2
    if _is_sign(tokens, left) or _is_sign(tokens, right) or tokens.word(right) == "⇌":
        return True
    if tokens[index].symbols:
        return tokens.word(right) == "→" and tokens.at(right + 1).is_value
    if tokens.word(left) in _MINUS and tokens.at(tokens.before(left)).quantity:
        return True
    sign, next_word = tokens.word(right), tokens.word(right + 1)
    has_number = bool(tokens.at(right + 1 + (next_word == "(")).quantity)
    if sign in _MINUS:
        is_variable = len(next_word) < 3 and next_word.isalpha() and next_word not in words.LINKS
        return has_number or is_variable
    quantity = tokens[index].quantity
    is_difference = sign == "=" and quantity is not None and quantity.upper is not None
    return has_number and (sign == ":" or is_difference)


def _multiplies_bracket(tokens: Tokens, index: int) -> bool:
    """The 2 of "2(19.00) = 38.00", or the 298 of "ΔH_f,298(CO2) = -394"."""
    count, inside = tokens[index].quantity, tokens.at(index + 2).quantity
    if not count or count.unit or tokens.word(index + 1) != "(":
        return False
    is_attached = inside is not None and inside.start == count.end + 1
    return is_attached or (count.step == 1 and tokens.word(tokens.after(index)) in words.EQUALS)


def _is_sign(tokens: Tokens, index: int) -> bool:
    """A raised dot also parts the items of a line that has no equation."""
    if tokens.word(index) != "·":
        return tokens.word(index) in _SIGNS
    is_between_numbers = tokens.at(index - 1).quantity and tokens.at(index + 1).quantity
    return bool(is_between_numbers) or not words.EQUALS.isdisjoint(tokens.words(0, len(tokens)))


def working_before(tokens: Tokens, equals: int) -> Working | None:
    """The expression left of an equals sign, unless what stands there is a name or a phrase."""
    start = equals
    while start > 0 and not _ends_expression(tokens, start - 1, equals):
        start -= 1
    terms = tokens[start:equals]
    marks = {term.word for term in terms}
    if marks == {"x"}:
        return None  # the unknown, and no sign
    numbers = sum(bool(term.quantity) for term in terms)
    is_chained = tokens.word(start - 1) in words.EQUALS
    has_only_factors = all(_is_factor(term.quantity) for term in terms if term.quantity)
    if marks & words.OPERATORS or (numbers > 1 and "(" in marks):
        is_phrase = terms[0].facets is not None or any(len(mark) > 3 for mark in marks)
        if is_chained or not is_phrase:
            has_variables = any(mark[:1].isalpha() and mark != "x" for mark in marks)
            has_numbers = numbers > 1 and not (has_variables and has_only_factors)
            return Working(start, has_numbers, not marks & {"/", "÷", "ln", "-", "√"})
    is_symbolic = has_only_factors and 0 < len(terms) < 4 and not any(term.facets for term in terms)
    return Working(start) if is_chained and is_symbolic else None


def _is_factor(quantity: Quantity) -> bool:
    """A small whole number or a multiple of π, as in a definition."""
    return (quantity.step == 1 and quantity.value < 100) or quantity.digits is None


def _ends_expression(tokens: Tokens, index: int, equals: int) -> bool:
    token = tokens[index]
    opens_value = token.word == "of" and bool(tokens.at(index + 1).quantity)
    return token.word in _BOUNDARIES or opens_value or token.partner > equals
