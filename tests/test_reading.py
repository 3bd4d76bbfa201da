"""How a value is written changes neither its verdict nor the look of its correction."""

import pytest
from marking import assert_fixed, claim_at, verdict_at

FORMULAS = [
    ("C8H9N4O2", "C8H10N4O2"),
    ("C₈H₉N₄O₂", "C₈H₁₀N₄O₂"),
    ("C<sub>8</sub>H<sub>9</sub>N<sub>4</sub>O<sub>2</sub>", None),
    ("$C_{8}H_{9}N_{4}O_{2}$", "$C_{8}H_{10}N_{4}O_{2}$"),
    ("$\\mathrm{C_8H_9N_4O_2}$", "$\\mathrm{C_8H_{10}N_4O_2}$"),
    ("$\\ce{C8H9N4O2}$", "$\\ce{C8H10N4O2}$"),
    ("**C8H9N4O2**", "**C8H10N4O2**"),
    ("`C8H9N4O2`", "`C8H10N4O2`"),
    ("C~8~H~9~N~4~O~2~", "C~8~H~10~N~4~O~2~"),
]


@pytest.mark.parametrize(("wrong", "right"), FORMULAS)
def test_a_formula_is_corrected_in_its_own_notation(wrong, right):
    assert_fixed(f"Caffeine has the formula «{wrong}».", right or wrong.replace("9", "10"))


@pytest.mark.parametrize(
    "value",
    [
        "6.022e23 mol^-1",
        "6.022E+23 /mol",
        "6.022 x 10^23 per mole",
        "6.022×10²³ mol⁻¹",
        "6.022 * 10**23 1/mol",
        "$6.022 \\times 10^{23}\\,\\mathrm{mol^{-1}}$",
        "6.022 × 10<sup>23</sup> mol<sup>−1</sup>",
        "6.022\u2009140\u200976 × 10^(23) mol-1",
        "602.2 sextillion per mole",
        "about 6 × 10^23 particles per mole",
    ],
)
def test_every_spelling_of_a_number_is_read(value):
    assert verdict_at(f"The Avogadro constant is «{value}».") == "supported"


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        ("4.5 billion years", "supported"),
        ("4,468,000,000 years", "supported"),
        ("(4.47 ± 0.02) × 10⁹ y", "supported"),
        ("4.468(6) Gyr", "supported"),
        ("4–5 billion years", "supported"),
        ("over 4 billion years", "supported"),
        ("1.41e17 s", "supported"),
        ("4.5 million years", "contradicted"),
        ("1–2 billion years", "contradicted"),
    ],
)
def test_scales_uncertainties_ranges_and_bounds(value, verdict):
    assert verdict_at(f"Uranium-238 has a half-life of «{value}».") == verdict


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("6.262e-34 J s", "6.626e-34 J s"),
        ("6.63 × 10⁻³² J·s", "6.63 × 10⁻³⁴ J·s"),
        ("$6.26 \\times 10^{-34}$ J s", "$6.63 \\times 10^{-34}$ J s"),
        ("4.5e-15 eV s", "4.1e-15 eV s"),
    ],
)
def test_a_number_is_corrected_in_its_own_unit_and_precision(wrong, right):
    assert_fixed(f"The Planck constant is «{wrong}».", right)


def test_a_multiple_of_pi_is_read():
    assert verdict_at("The permeability of free space is «4π × 10⁻⁷ H/m».") == "supported"


@pytest.mark.parametrize(
    "case",
    [
        '{"name": "ethanol", "molar_mass_g_per_mol": «64.07»}',
        '```json\n[{"compound": "ethanol", "mw": {"value": «64.07», "unit": "g/mol"}}]\n```',
        '```python\n{"name": "ethanol", "molar_mass": «64.07», "cell": (4, 90, 120)}\n```',
        "ethanol:\n  molecular_weight: «64.07»  # g/mol",
        "name,molar mass\nethanol,«64.07»",
        "<table><tr><th>Name</th><th>MW</th></tr><tr><td>Ethanol</td><td>«64.07»</td></tr></table>",
    ],
)
def test_structured_replies(case):
    assert_fixed(case, "46.07")


def test_a_span_indexes_the_original_text():
    claim = claim_at("🙂 **Note** &mdash; $\\ce{H2O}$ weighs «28.02 g/mol».")
    assert (claim.stated, claim.correction) == ("28.02 g/mol", "18.02 g/mol")


@pytest.mark.parametrize(
    ("case", "right"),
    [
        (r"$\Delta H_f^\circ(\mathrm{CaO}) = «-435»\ \mathrm{kJ/mol}$", "-635"),
        (r"$\Delta H^\circ_{f,\,298}(\mathrm{CO_2}) = «-293.5»$ kJ/mol", "-393.5"),
        (r"$\Delta_\mathrm{f} H^\ominus(\ce{CO2(g)}) = \pu{«-293.5» kJ mol-1}$", "-393.5"),
        (r"$M_{\mathrm{CaCO_3}} = «110.09»\ \mathrm{g/mol}$", "100.09"),
        (r"$\mu_{\text{H}_2\text{O}} = «2.85» \text{ D}$", "1.85"),
        (r"$\rho_{\text{Cu}} = «6.96»\ \text{g/cm}^3$", "8.96"),
        (r"For $^{14}\text{C}$, $t_{\frac{1}{2}} = «7530»$ years.", "5700"),
        (r"Copper has $T_m = «785»\,^\circ\text{C}$.", "1085"),
        (r"The density of copper is \SI{«6.96»}{\gram\per\cubic\centi\metre}.", "8.96"),
        ("The density of copper is «6.96» grams per cubic centimeter.", "8.96"),
        ("Nitrogen boils at «minus 156» degrees Celsius.", "-196"),
        ("The band gap of diamond cubic silicon is «5.47» eV.", "1.12"),
    ],
)
def test_symbols_and_units_are_read_as_typeset_or_spoken(case, right):
    assert_fixed(case, right)


def test_an_uncertainty_may_stand_between_a_number_and_its_unit():
    assert verdict_at("The half-life of U-238 is «4.47e9 ± 6e6 y».") == "supported"
