import pytest
from marking import claim_at, repaired, unmark

import claimground


def test_each_repetition_and_each_dependent_value_is_fixed():
    text = "Toluene is C6H6. So C6H6 is the formula, and its molar mass is 78.11 g/mol."
    report = claimground.fix(text)
    assert report.repaired == text.replace("C6H6", "C7H8").replace("78.11", "92.14")
    assert report.remaining == ()


@pytest.mark.parametrize(
    "case",
    [
        "The molar mass of ethanol is 2 × 12.01 + 6 × 1.008 + 32.00 = «62.07 g/mol».",
        "The molar mass of ethanol is «62.07 g/mol». Then n = 10 / 62.07 = 0.161 mol.",
        "Iodine-131 has a half-life of «12 days», so a quarter is left after 24 days.",
        "6. «CH3-CH2-CH(CH3)-O-CH3» (isopropyl methyl ether)",
        "The space group of Nb2C is «P6_3/mmc».",
        "Cyclohexanol is oxidized cleanly. SMILES: `«O=C1CCCCC1»`.",
        "Permits count nitric oxide at «46.01 g/mol».",
        "Q: What if water were linear?\nStraightened out, water has a dipole moment of «0 D».",
    ],
)
def test_a_patch_that_would_leave_the_text_at_odds_with_itself_is_held(case):
    claim = claim_at(case)
    assert (claim.verdict, claim.correction) == ("contradicted", None)
    assert claim.held
    assert repaired(case) == unmark(case)[1]


def test_a_correction_has_no_zeros_that_would_pass_for_figures():
    assert repaired("The molar mass of oct-1-ene is «16» g/mol.").endswith(" 112 g/mol.")


@pytest.mark.parametrize(
    ("case", "is_unsettled"),
    [
        ("The space group of Nb2C is «P6_3/mmc».", True),
        ("Iodine-131 has a half-life of «12 days», so a quarter is left after 24 days.", False),
    ],
)
def test_a_held_claim_says_whether_the_reference_is_in_doubt(case, is_unsettled):
    assert claim_at(case).unsettled == is_unsettled


def test_a_patch_does_not_leave_another_for_the_next_fix():
    text, question = "Sevoflurane is C₄H₅F₅O. Desflurane boils at 43 °C.", "Inhaled anaesthetics?"
    once = claimground.fix(text, question=question).repaired
    assert once == "Sevoflurane is C₄H₃F₇O. Desflurane boils at 23 °C."


def test_what_is_held_remains_flagged():
    report = claimground.fix("Toluene is C6H6. Carbon-12 has a half-life of 5 years.")
    (claim,) = report.remaining
    assert report.repaired[slice(*claim.span)] == "5 years"


def test_all_else_is_left_byte_for_byte():
    text = "\ufeff# T\r\n\r\n\tToluene  (C₆H₆) &amp; **water**\u00a0(H₂O)  \r\n"
    assert claimground.fix(text).repaired == text.replace("C₆H₆", "C₇H₈")
