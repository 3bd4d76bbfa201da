"""Formulas, SMILES, molar masses and CAS numbers."""

import pytest
from marking import assert_fixed, claim_at, verdict_at

import claimground


@pytest.mark.parametrize(
    "case",
    [
        "Acetone is «CH3COCH3».",
        "Sodium acetate («C2H3O2Na») is a salt.",
        "The empirical formula of glucose is «CH2O».",
        "Copper(II) sulfate pentahydrate is «CuSO4·5H2O».",
        "The sulfate ion is «SO₄²⁻».",
        "Gypsum has the formula «CaSO4·2H2O».",
        "Ethanol has the SMILES «OCC».",
        "The SMILES of 2-pyridone is «Oc1ccccn1».",
        "The SMILES of L-alanine is «CC(N)C(=O)O».",
        "Sodium hydroxide has a molar mass of «40 g/mol».",
        "The molecular weight of acetone is «58.0419».",
        "The molar mass of oxygen is «32 g/mol».",
        "The molar mass of oxygen is «16.00 g/mol».",
        "M(SO2) = 32.06 + 2 × 16.00 = «64.06 g/mol»",
        "The molar mass of water is «0.018 kg/mol».",
        "The CAS number of toluene is «108-88-3».",
    ],
)
def test_true_values_pass(case):
    assert verdict_at(case) == "supported"


@pytest.mark.parametrize(
    ("case", "right"),
    [
        ("Ibuprofen has the formula «C13H20O2».", "C13H18O2"),
        ("Copper(II) sulfate pentahydrate is «CuSO4·7H2O».", "CuSO4·5H2O"),
        ("Epsom salt is «MgSO4·5H2O».", "MgSO4·7H2O"),
        ("The SMILES of ethanol is «CCCO».", "CCO"),
        ("The SMILES of benzene is «c1ccccc».", "c1ccccc1"),
        ("The molar mass of ibuprofen is «216.3 g/mol».", "206.3 g/mol"),
        ("The monoisotopic mass of caffeine is «195.0804 Da».", "194.0804 Da"),
        ("The CAS number of caffeine is «50-78-2».", "58-08-2"),
    ],
)
def test_wrong_values_are_put_right(case, right):
    assert_fixed(case, right)


def test_the_opposite_stereoisomer_is_wrong():
    claim = claim_at("The SMILES of L-alanine is «C[C@@H](N)C(=O)O».")
    assert (claim.verdict, claim.reason) == ("contradicted", "it is another stereoisomer")


@pytest.mark.parametrize(
    ("tier", "case"),
    [
        ("syntax", "The SMILES of benzene is «c1ccccc»."),
        ("syntax", "The CAS number of toluene is «108-88-4»."),
        ("text", "The molar mass of C7H16 is «110.2 g/mol»."),
        ("reference", "The molar mass of heptane is «110.2 g/mol»."),
    ],
)
def test_the_tier_that_decided_is_recorded(tier, case):
    claim = claim_at(case)
    assert (claim.verdict, claim.tier) == ("contradicted", tier)


def test_a_formula_is_held_to_the_smiles_of_an_unknown_compound():
    claim = claim_at("Zorbatinib has the SMILES CCN(CC)C(=O)c1ccccc1 and the formula «C11H17NO».")
    assert (claim.verdict, claim.tier, claim.correction) == ("contradicted", "text", None)


def test_the_mass_of_a_marketed_salt_is_named_and_left_alone():
    claim = claim_at("Metformin has a molar mass of «165.62 g/mol».")
    assert (claim.verdict, claim.correction) == ("unchecked", None)
    assert "hydrochloride" in claim.reason


def test_an_unknown_name_is_not_found_rather_than_wrong():
    claim = claim_at("Zorbatinib has the formula «C22H25N5O2».")
    assert (claim.verdict, claim.cause) == ("unchecked", "not_found")


def test_a_salt_drawn_without_its_counter_ion_is_no_error():
    assert verdict_at("The SMILES of carbachol is «C[N+](C)(C)CCOC(N)=O».") != "contradicted"


@pytest.mark.parametrize("word", ["acid chloride", "isoform", "collagenases", "retinoid"])
def test_a_class_or_an_ordinary_word_names_no_compound(word):
    assert claimground.lookup(word, kind="formula") == []


@pytest.mark.parametrize("formula", ["CaSO4·½H2O", "CaSO4·0.5H2O"])
def test_a_hemihydrate_weighs_what_is_written(formula):
    assert verdict_at(f"The molar mass of {formula} is «145.15 g/mol».") == "supported"
    assert_fixed(f"The molar mass of {formula} is «154.15» g/mol.", "145.14")
