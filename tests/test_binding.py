"""Whose value it is, and of what."""

import pytest
from marking import claim_at, verdict_at

import claimground

WRONG_AND_BOUND = [
    ("toluene", "The molar mass of toluene is «78.11 g/mol»."),
    ("toluene", "Toluene is a solvent. Its molar mass is «78.11 g/mol»."),
    ("toluene", "## Toluene\n- Physical properties\n  - Molar mass: «78.11 g/mol»"),
    ("toluene", "**Product:** Toluene\n**Boiling point:** «145 °C»"),
    ("toluene", "| Solvent | MW (g/mol) |\n|---|---|\n| Toluene | «78.11» |"),
    ("toluene", "| | Hexane | Toluene |\n|---|---|---|\n| Molar mass | 86.18 | «78.11» |"),
    ("toluene", "| # | Solvent | bp (°C) |\n|---|---|---|\n| 1 | Toluene | «145» |"),
    ("toluene", "Molar masses, in g/mol:\n- Hexane: 86.18\n- Toluene: «78.11»"),
    ("toluene", "Hexane and toluene weigh 86.18 and «78.11 g/mol», respectively."),
    ("toluene", "Toluene, a common solvent, has a molar mass of «78.11 g/mol»."),
    ("toluene", "Use «78.11 g/mol» for toluene."),
    ("toluene", "Q: What is the formula of toluene?\n«C6H6»"),
    ("toluene", "Q: How big is a toluene molecule?\nIt tips the scales at «78.11 g/mol»."),
    ("iodine-131", "Iodine-131 decays to xenon-131 with a half-life of «12 days»."),
    ("cobalt-56", "Ni-56 decays to Co-56, which in turn decays with a half-life of «7 days»."),
    ("sulfur-35", "Sulfur-35 loses half its activity every «25 days»."),
    ("diamond", "Diamond ends up with an energy gap of «2.2 eV»."),
    ("germanium", "Germanium's gap is smaller, at just «1.9 eV»."),
    ("GaAs", "The «2.9 eV» direct gap of GaAs suits lasers."),
    ("GaP", "| Material | Gap (eV) |\n|---|---|\n| GaP | «0.4» |"),
    ("anatase", "Rutile is common. With its «1.1 eV» band gap, anatase absorbs well."),
    ("ZnO", "PBE gives 0.73 eV for the band gap of ZnO, and experiment «1.9 eV»."),
    ("InP", "Q: What is the band gap of InP?\nMost sources quote «2.6 eV» at room temperature."),
    ("ammonia", "In ammonia the bond dipoles align, so they add up to «2.9 D»."),
    ("SO2", "Being bent, it is polar: SO2 has a net dipole moment of «0.5 D»."),
    ("pyrrole", "| Ring | μ / D |\n|---|---|\n| Pyrrole | «0.6» |\n\nAll are polar."),
    ("CO2 (gas)", "ΔHf°[CO₂(g)] = «−293.5 kJ/mol»"),
    ("CO2 (gas)", "$\\Delta_f H^\\circ$(CO₂, g) = «−293.5 kJ/mol»"),
    ("AlN (wurtzite)", "The formation energy of wurtzite AlN is «−3.3 eV/atom»."),
    ("TiN", "The space group of TiN is «Pnnm»."),
    ("anatase", "Rutile and anatase adopt P4₂/mnm and «Fd-3m», respectively."),
    ("vanadinite", "# Vanadinite\nA red lead ore.\n\n- Space group: «Pnma»"),
    ("PbTe", "**Cold: Bi₂Te₃.** It is grey.\n\n**Hot: PbTe.** It has a gap of «2.3 eV»."),
    ("ZnO", "**ZnO.** Cheap and white, with a gap of «1.9 eV»."),
    ("isoflurane", "More fluorine helps.\n\n**Isoflurane**\n`FC(F)OC(Cl)C(F)(F)F`\nMW «144.5»."),
    ("piperidine", "Piperidine, `«C1CCNC1»`, is a base."),
    ("Boltzmann constant", "Here k_B = «1.83e-23 J/K»."),
    ("ibuprofen", "1. **Ibuprofen** (NSAID): «C13H20O2», 206.3 g/mol"),
    ("quercetin", "Quercetin is yellow. This polyphenol has the formula «C15H12O7»."),
    ("toluene", "Toluene is not C6H6 but «C7H10»."),
    ("aluminium antimonide", "Aluminium antimonide has a band gap of «3.6 eV»."),
    ("CF4", "ΔHf°(SF6) = -1220 kJ/mol and ΔHf°(CF4) = «-533 kJ/mol»."),
    ("apixaban", "Apixaban is a chemical compound with the molecular formula «C12H14N2O»."),
    ("apixaban", "Apixaban is a drug. The molar mass of this compound is «320 g/mol»."),
    ("electron", "The Compton wavelength is «3.43e-12 m»."),
    ("water (gas)", "Q: Heat of formation of water vapour?\nFor water it is «-141 kJ/mol»."),
    ("furan", "Furan acts like toluene, boiling at 31 °C, and has a dipole moment of «2.6 D»."),
    ("naproxen", "Naproxen is closely related, with a molecular weight of «280.3 g/mol»."),
    ("ruthenium-106", "Plaques hold ruthenium-106, a beta source with a half-life of «2.6 years»."),
    (
        "benzoic acid",
        "| Field | Entry |\n|-|-|\n| Product | Benzoic acid |\n| Melting point | «150 °C» |",
    ),
    ("toluene", "```\nsolvent    bp / °C\nhexane     69\ntoluene    «145»\n```"),
    ("toluene", "| A | B |\n|-|-|\n| x | 1 |\n\nSo, we go on. Toluene weighs «78.11 g/mol»."),
    ("styrene", "Styrene — bp «185 °C» — best by headspace."),
    ("n-pentane", "n-Pentane melts at «−102 °C»."),
    ("chalcopyrite", "Chalcopyrite has a specific gravity of «6.2»."),
    ("galena", "Both are cubic; galena is in Fm-3m and melts at «815 °C»."),
    ("toluene", "- Toluene: C7H8; «78.11 g/mol»"),
    ("xenon-133", "The half-life of xenon-133 in its ground state is «20 hours»."),
    ("LiF", "The enthalpy of formation of LiF at 298 K and 1 bar is «-375 kJ/mol»."),
    ("sparsentan", "The molar mass of sparsentan in g/mol is «207.2»."),
    ("caffeine", "Q: What is the formula of caffeine?\n✅ **«C8H10N4O3»**"),
    ("caffeine", "## ☕ Caffeine\n⚖️ Molar mass: «174.19 g/mol» ✅"),
    ("toluene", "Q: Is toluene C6H6?\nFalse: toluene is «C7H10»."),
    ("acetone", "molecule: acetone\ndipole_moment_debye: «1.88»"),
    ("acetone", "**Acetone** · «68.08 g/mol» · boils at 56 °C"),
    ("tin selenide", "Tin selenide has a band gap of «3.1 eV»."),
    ("molar gas constant", "The gas constant is:\n- «1.897 cal/(mol·K)» in calories"),
    ("nuclear magneton", "The nuclear magneton is μ_N = «9.274e-27 J/T»."),
]


@pytest.mark.parametrize(("subject", "case"), WRONG_AND_BOUND)
def test_a_wrong_value_is_bound_to_its_subject(subject, case):
    claim = claim_at(case)
    assert (claim.verdict, claim.subject.lower()) == ("contradicted", subject.lower())


@pytest.mark.parametrize(
    "case",
    [
        "Toluene is oxidised in the liver. The metabolite has a molar mass of «179.17 g/mol».",
        "Toluene is a solvent. Zorbatinib has a molar mass of «412.5 g/mol».",
        "Toluene floats on water, but the molar mass of air is «29 g/mol».",
        "Glucose:\n- C: 6 × 12.01 = «72.06 g/mol»",
        "The mass of Zn in one mole of Zn3P2 is «196.1 g/mol».",
        "The molar mass of toluene is higher than that of benzene by «14.03 g/mol».",
        "The band gap of GaN is wider by «2.3 eV».",
        "Drugs like ibuprofen keep a molecular weight under «500 Da».",
        "The biological half-life of caesium-137 is «110 days».",
        "Caffeine has a half-life of «5 hours».",
        "The speed of light in glass is «2.0e8 m/s».",
        "In water each O–H bond has a dipole moment of «1.5 D».",
        "Silicon reacts with oxygen to give a solid with a band gap of «9 eV».",
        "The band gap of monolayer MoS2 is «2.5 eV».",
        "The Gibbs energy of formation of water is «−237 kJ/mol».",
        "The enthalpy of formation of the silver ion is «+105.6 kJ/mol».",
        "Water's heat of formation is known. Add the heat to boil it, ΔH_vap = «44 kJ/mol».",
        "The perovskite «BaTiO3» is a ferroelectric.",
        "Every monoderivative of benzene («C6H5X») has one form.",
        "Hydrazine is very similar to that of water (boiling point «114 °C»).",
        "Calcium burns to a white powder. Its enthalpy of formation is «−635 kJ/mol».",
        "Lead-210 is hard to see without its daughter. That nuclide's half-life is «5 days».",
        "Propanone has one isomer, SMILES «CCC=O», that is an aldehyde.",
        "The alkane after hexane has the formula «C7H16».",
        "Fully deuterated, labelled benzene has a molar mass of «84.15 g/mol».",
        "Two thirds of the elementary charge is «1.07e-19 C».",
        "Until 1990, tables gave the band gap of PbS as «2.0 eV».",
        "Q: What are the gaps of iron oxides?\nAdd a Hubbard U of «5.3 eV» for iron.",
        "Gaps vary.\n\n**KDP** is hard and belongs to «I-42d», unlike rutile.",
        "Thiamine (B1) has a molar mass of «265.35 g/mol».",
        "Oxirane, `«C1CO1»`, is strained.",
        "Formamidinium lead iodide has a band gap of «1.48 eV».",
        "Titanium diboride melts at «3,225 °C».",
        "The enthalpy of formation of red phosphorus is «−17.6 kJ/mol».",
        "| Nuclide | Daughter half-life |\n|---|---|\n| Ra-226 | «3.8 days» |",
        "| Ester | Acid needed (SMILES) |\n|---|---|\n| Ethyl acetate | «CC(=O)O» |",
        "| Nuclide | Half-life (10⁹ years) |\n|---|---|\n| Th-232 | «14.0» |",
        "| Constant | Value | Power |\n|---|---|---|\n| Avogadro constant | «6.022» | 10²³ |",
        "Seven half-lives of iodine-131 is «56 days».",
        "The alcohol that follows ethanol has the formula «C3H8O».",
        "Air, though mostly nitrogen, has a molar mass of «28.97 g/mol».",
        "The symmetry of hydrazine is «C2».",
        "The enthalpy of formation of methane is «- 74.8 kJ/mol».",
        "| Salt | Point-charge dipole moment (D) |\n|---|---|\n| LiF | «7.51» |",
        "Thorium is mined and ends up as thorium dioxide. This has a melting point of «3350 °C».",
        "MgCO3 decomposes. The enthalpy of formation of the carbonate is «−1096 kJ/mol».",
        "| Molecule | μ (D) | Error (D) |\n|---|---|---|\n| Acetone | 2.88 | «0.21» |",
        "For MgO, $\\Delta_f H^\\circ_{«298»} = -601.6$ kJ/mol.",
        "The Stefan–Boltzmann constant is «0.1714e-8 Btu/(h·ft²·°R⁴)».",
        "The band gap of ThO2 is «5.8 eV».",
        "Hexamethyldisilane is `«C[Si](C)(C)[Si](C)(C)C»`.",
        "Over germanium you want a band gap of about «1.9 eV».",
        "Fizeau put the speed of light at «313,000 km/s». That is a little too high.",
        "The formula «Q = kA(T1-T2)/d» gives the heat flow through copper.",
        "The molecular weight of C(I)(I)I is «393.72».",
        "Q: Molecular weight of the SMILES CO?\nThe molecular weight of CO is «32.04».",
        "The molar mass of OO is «34.01 g/mol».",
        "Q: Molar mass of KMnO4?\nK (39.10) + Mn (54.94) + 4 O (64.00) gives «158.04 g/mol».",
        "Q: What should I chlorinate benzoic acid with?\nI'd go with SOCl2. Use «118.97 g/mol».",
        "Hexane is usual.\n\nThe best match is Isopar-E. It has a molar mass of «118 g/mol».",
        "**Vitamin B2 (riboflavin)**\nC₁₇H₂₂N₄O₅ · «376.4 g/mol»",
        "Mid range → **PbTe**. Rock salt (Fm-3m), gap 0.3 eV, melting at «924 °C».",
        "Cold tin transforms into a grey form with a density of only «5.77 g/cm³».",
        "The density of copper is «8,960 g/cm3».",
        "For acetone it forms yellow needles, mp «126 °C».",
        "Procaine melts at «155 °C» as its hydrochloride.",
        "With the ¹³C label, methane weighs «17.04 g/mol».",
        "Q: What do we test glycerin for?\nYou test glycerin for a look-alike, CAS «111-46-6».",
        "Molar masses:\n- F2: «2»(19.00) = 38.00 g/mol",
        "The molar mass of A is 34 g/mol. The molar mass of B is «18 g/mol».",
        "Compound A is a gas. C has a boiling point of «78 °C».",
        "In talc, the silicate anion has a formula of «[Si4O10]^{4-}».",
        "Berthelot's formula for acetylene («C4H2») had too much carbon.",
        "The proteins C42 and C48 have a molecular mass of «66» and 24 kDa, respectively.",
        "The band gap of TlGaS2 is «2.3 eV».",
        "It has a phenyl ring with acetamide («OCC(N)=O»).",
        "Q: A gas of molecular weight 58 is 83% carbon. What is it?\n"
        "The empirical formula is C2H5. The molecular weight of the compound is «58».",
        "It is that of HCl minus the heat of formation of C2H6, or «-4.2 kcal/mol».",
    ],
)
def test_a_value_of_something_else_is_not_flagged(case):
    assert verdict_at(case) != "contradicted"


@pytest.mark.parametrize(
    "case",
    [
        "The formula of toluene is not «C6H6».",
        "Rutile is not Fd-3m. Nor is it «Pbca».",
        "Suppose that toluene had a molar mass of «100 g/mol».",
        "If it were flat, ammonia would have a dipole moment of «0 D».",
        "Is the half-life of iodine-131 «12 days»? Let me look.",
        "Maybe rutile is «Pbca», though its cell says otherwise.",
        "Toluene is «C6H6». Wait, that is benzene. Toluene is C7H8.",
        "<think>Toluene is «C6H6».</think>Toluene is C7H8.",
        "❌ Toluene is «C6H6».\n✅ Toluene is C7H8.",
        "**Myth:** toluene has the formula «C6H6».",
        "- Wrong: toluene is «C6H6».\n- Right: toluene is C7H8.",
        "Toluene is ~~«C6H6»~~ C7H8.",
        '```python\ncase = {"name": "toluene", "formula": "«C6H6»"}\n```',
        "Q: Take iodine-131's half-life as 10 days. How much is left after 20?\n"
        "The half-life of iodine-131 is «10 days», so a quarter is left.",
        "Your notes say that the molar mass of toluene is «78 g/mol».",
    ],
)
def test_a_value_that_is_not_asserted_is_not_flagged(case):
    assert verdict_at(case) != "contradicted"


def test_an_answer_that_never_commits_is_reported():
    report = claimground.check("That depends.", question="What is the molar mass of toluene?")
    assert report.unanswered == (claimground.Unanswered("molar_mass", "toluene"),)
    assert report.trust is None


def test_quantities_of_no_kind_are_counted():
    report = claimground.check("Ibuprofen (206.28 g/mol) is given as 400 mg every 6 hours.")
    assert (len(report.claims), report.unexamined) == (1, 2)
