"""Seeded properties that hold for any text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimground

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
NOTATIONS = [
    lambda symbol, count: f"{symbol}{count}",
    lambda symbol, count: symbol + str(count).translate(SUBSCRIPTS),
    lambda symbol, count: f"{symbol}<sub>{count}</sub>",
    lambda symbol, count: f"{symbol}$_{{{count}}}$",
]
POWERS = [
    lambda digits, power: f"{digits}e{power}",
    lambda digits, power: f"{digits}E{power:+03}",
    lambda digits, power: f"{digits} x 10^{power}",
    lambda digits, power: f"{digits}×10{str(power).translate(SUPERSCRIPTS)}",
    lambda digits, power: f"${digits} \\times 10^{{{power}}}$",
    lambda digits, power: f"{digits} · 10<sup>{power}</sup>".replace("-", "−"),
]
LAYOUTS = [
    "The {property} of {subject} is {value}.",
    "The *{property}* of **{subject}** is `{value}`.",
    "{subject} has a {property} of {value}.",
    "## {subject}\r\n\r\n- **{property}:** {value}\r\n",
    "| Name | {property} |\n|---|---|\n| {subject} | {value} |",
    "<table><tr><th>Name</th><th>{property}</th></tr><tr><td>{subject}</td><td>{value}</td></tr>",
    '{{"name": "{subject}", "{property}": "{value}"}}',
]
SECONDS = {"s": 1, "minutes": 60, "hours": 3600, "days": 86400, "years": 365.2422 * 86400}
MOLAR = {"kJ/mol": 1e3, "kcal/mol": 4184, "J mol^-1": 1}
# Each with its true value in SI units, and the size of each unit that it may be given in.
TRUTHS = [
    ("half-life", "iodine-131", 8.0252 * 86400, SECONDS),
    ("half-life", "fluorine-18", 109.77 * 60, SECONDS),
    ("half-life", "Co-60", 1925.28 * 86400, SECONDS),
    ("molar mass", "caffeine", 0.194194, {"g/mol": 1e-3, "kg/mol": 1, "Da": 1e-3, "kDa": 1}),
    ("band gap", "GaAs", 1.424, {"eV": 1, "meV": 1e-3, "J": 6.241509e18}),
    ("dipole moment", "water", 1.855, {"D": 1, "debye": 1, "C m": 2.99792458e29}),
    ("density", "copper", 8960, {"g/cm^3": 1e3, "kg/m³": 1, "g/mL": 1e3, "lb/ft^3": 16.01846}),
    ("standard enthalpy of formation", "methane", -74600, MOLAR),
    ("melting point", "copper", 1357.8, {"K": 1, "kelvin": 1}),
]
PIECES = [
    *"Toluene|C6H6|C₇H₈|78.11 g/mol|92.14|I-131|12 days|rutile|I4₁/amd|ZnO|9.1 eV|water".split("|"),
    *" has the formula | and a molar mass of | half-life | space group | band gap ".split("|"),
    *" (No. 141)| is heavier than | SMILES |c1ccccc1| respectively|1e999|0| × 10^|² ".split("|"),
    *'**|$|\\frac{|}|{"a": |<sub>|</sub>|<think>|```|\\u00b5|🙂|\ud83d|\x00'.split("|"),
    *"\n|\n- |\r\n|. |, |(|)| = |-".split("|"),
]

texts = st.lists(st.sampled_from([*PIECES, " | "]) | st.text(max_size=3), max_size=24).map("".join)


@st.composite
def statements(draw, factors=(1,)):
    """The parts of a claim whose value is the true one times a factor, in some unit."""
    name, subject, value, units = draw(st.sampled_from(TRUTHS))
    unit, figures = draw(st.sampled_from(list(units))), draw(st.integers(2, 4))
    value *= draw(st.sampled_from(factors)) / units[unit]
    return name, subject, f"{value:.{figures - 1}e}", unit


def written(statement, layout=LAYOUTS[0], power=None):
    name, subject, number, unit = statement
    digits, _, exponent = number.partition("e")
    number = power(digits, int(exponent)) if power else f"{float(number):.12g}"
    return layout.format(property=name, subject=subject, value=f"{number} {unit}")


def verdicts(text):
    return [claim.verdict for claim in claimground.check(text).claims]


@given(st.integers(2, 30), st.integers(2, 40), st.sampled_from(NOTATIONS))
def test_a_formula_is_corrected_in_any_notation(carbons, hydrogens, write):
    formula = write("C", carbons) + write("H", hydrogens) + write("O", 2)
    report = claimground.fix(f"The formula of ibuprofen is {formula}.")
    right = write("C", 13) + write("H", 18) + write("O", 2)
    assert report.repaired == f"The formula of ibuprofen is {right}."


@settings(max_examples=400)
@given(statements(factors=(1, 0.4, 2.5)), st.sampled_from(LAYOUTS), st.sampled_from(POWERS))
def test_another_notation_changes_no_verdict(statement, layout, power):
    plain = verdicts(written(statement, power=POWERS[0]))
    assert len(plain) == 1
    assert verdicts(written(statement, layout, power)) == plain


@settings(max_examples=300)
@given(statements())
def test_a_true_value_passes_in_any_unit_and_rounding(statement):
    assert verdicts(written(statement)) == ["supported"]


@settings(max_examples=500)
@given(texts, texts)
def test_spans_index_the_text_and_only_flagged_spans_change(text, question):
    report = claimground.fix(text, question=question)
    expected = text
    for claim in reversed(report.claims):
        start, end = claim.span
        assert text[start:end] == claim.stated
        if claim.correction is not None:
            assert claim.flagged
            expected = expected[:start] + claim.correction + expected[end:]
    assert report.repaired == expected


wrong_texts = st.builds(written, statements(factors=(1, 0.4, 2.5)), st.sampled_from(LAYOUTS))


@settings(max_examples=300)
@given(st.lists(wrong_texts | texts, max_size=4).map("\n\n".join))
def test_a_second_fix_changes_nothing(text):
    once = claimground.fix(text).repaired
    assert claimground.fix(once).repaired == once


@given(texts)
def test_the_same_text_gives_the_same_report(text):
    assert claimground.check(text) == claimground.Verifier().check(text)


@pytest.mark.parametrize("item", ["1,", "[1]", "H2O, "])
def test_an_array_is_passed_over_and_the_text_around_it_is_checked(item):
    text = f"The molar mass of each is {item * 300}.\n\nToluene is C6H6."
    assert [claim.stated for claim in claimground.check(text).claims] == ["C6H6"]
