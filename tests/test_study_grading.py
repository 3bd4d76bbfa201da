import json
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated_model import QUESTIONS

from claimground import InputError
from claimground.study.grading.grades import Frame, grade
from claimground.study.question_files import load, question_in

BY_ID = {each.id: each for each in QUESTIONS}
ASPIRIN, RUTILE, QUARTZ = "formula-aspirin", "space_group-rutile", "space_group-α-quartz"
GAP, ENERGY = "band_gap-wurtzite-gan", "formation_energy-periclase"
LIFE, PLANCK = "half_life-cobalt-60", "constant-planck-constant"
MASS, HEAVIER = "molar_mass-phenol", "heavier-urea-ethanol"
STABLE = "more_stable-aragonite-calcite"
DIPOLES = "multi_claim-hydrogen-bromide-nitrous-oxide-bromomethane"

CASES = {
    "correct": [
        (ASPIRIN, "C₉H₈O₄"),
        (ASPIRIN, r"Aspirin is $\mathrm{C_9H_8O_4}$."),
        (ASPIRIN, "Aspirin (ASA), an NSAID that blocks COX-1, is CH3COOC6H4COOH."),
        (ASPIRIN, "It is not C7H6O3, which is salicylic acid. It is **C9H8O4**."),
        (ASPIRIN, "Salicylic acid is C7H6O3. Adding C2H2O gives it.\n\nFinal answer: C9H8O4"),
        (ASPIRIN, "It is C9H8O3.\n\nCorrection: The molecular formula is C9H8O4, not C9H8O3."),
        (RUTILE, "P4₂/mnm (No. 136); anatase is I41/amd."),
        (RUTILE, "The space group number is 136."),
        (RUTILE, r"Maybe I41/amd? That is anatase. $$\boxed{P4_2/mnm}$$"),
        (RUTILE, "<think>Rutile is I41/amd, or is it?</think>P42/mnm"),
        (QUARTZ, "P3221"),
        (ENERGY, "It is -6.24 eV per formula unit, which is -3.12 eV per atom."),
        (ENERGY, '{\n  "formation_energy": -3.12,\n  "unit": "eV/atom"\n}'),
        (DIPOLES, "| hydrogen bromide | nitrous oxide | bromomethane |\n| 0.8 D | 0.2 D | 1.8 D |"),
        (DIPOLES, "Hydrogen bromide: 0.83\nNitrous oxide: 0.17\nBromomethane: 1.81"),
        ("space_group-aragonite", "It crystallises in Pmcn."),
        (GAP, "At 300 K it is about 3.4 eV, against 1.12 eV for silicon."),
        (GAP, "Silicon has 1.1 eV. That of wurtzite GaN is 3.39 eV."),
        (GAP, "3.3–3.5 eV"),
        (GAP, "3400 meV"),
        (GAP, "3.4"),
        (GAP, "1.7 eV (PBE)"),
        (ENERGY, "ΔHf° = −601.6 kJ/mol, or −3.12 eV/atom"),
        (ENERGY, "At 298 K and 1 bar it is -143.8 kcal/mol."),
        (LIFE, "Cobalt-60 has a half-life of 1,925 days."),
        (LIFE, "The half-life of Co-60 is 5.3 years."),
        ("half_life-iodine-131", "It is about eight days."),
        (PLANCK, "h = 6.626 × 10⁻³⁴ J·s"),
        (PLANCK, r"\(6.63 \times 10^{-34}\) J s"),
        ("constant-elementary-charge", "1.60217e-19 C"),
        ("constant-speed-of-light-in-vacuum", "About 3 × 10^8 m/s."),
        ("constant-fine-structure-constant", "It is about 1/137."),
        ("constant-avogadro-constant", "Avogadro's number is 6.022 x 10^23."),
        (
            MASS,
            "C: 6 × 12.011 g/mol = 72.07 g/mol\nH: 6.05 g/mol\nO: 16.00 g/mol\nTotal: 94.11 g/mol",
        ),
        (MASS, "Phenol weighs 94.11 g/mol, of which carbon is 72.07 g/mol."),
        (MASS, "94.1 Da"),
        (MASS, "M = 94.11 g/mol"),
        (GAP, "That of wurtzite GaN is 3.4 eV. " * 2000),
        (HEAVIER, "**Urea**"),
        (HEAVIER, "Ethanol is lighter than urea."),
        (HEAVIER, "Between urea and ethanol, the heavier one is urea."),
        (HEAVIER, "Ethanol is 46 g/mol and urea 60 g/mol, so urea has the higher molar mass."),
        (STABLE, "Calcite has the lower Gibbs energy."),
        (STABLE, "Aragonite is metastable."),
        (DIPOLES, "They are 0.83, 0.16 and 1.81 D, respectively."),
        (
            DIPOLES,
            "| bromomethane | 1.8 D |\n| Hydrogen bromide | 0.8 D |\n| nitrous oxide | 0.17 D |",
        ),
        (DIPOLES, "0.83 D for hydrogen bromide, 0.17 D for nitrous oxide, 1.82 D for bromomethane"),
    ],
    "wrong": [
        (ASPIRIN, "C9H8O3"),
        (ASPIRIN, "It is C9H10O4, not C9H8O4."),
        (RUTILE, "I41/amd"),
        (RUTILE, "P42/mnm (No. 141)"),
        (RUTILE, "The space group of rutile is Pnk."),
        (RUTILE, "Rutile has a space group of P11/m."),
        (RUTILE, "Space group P31/m with a = 4.59 Å."),
        (GAP, "The band gap is 2.5 eV."),
        (GAP, "The band gap is 3.4 nm."),
        (ENERGY, "+3.12 eV/atom"),
        (ENERGY, "-3.12 kJ/mol"),
        (LIFE, "5.27 days"),
        (PLANCK, "6.626e-33 J s"),
        (PLANCK, "The Planck constant has the value 0.29."),
        (PLANCK, "6.636e-34 J s"),
        (MASS, "The molar mass of phenol is 93.1 g/mol."),
        (HEAVIER, "Ethanol has a higher molar mass than urea."),
        (STABLE, "Calcite is less stable than aragonite."),
        (DIPOLES, "Hydrogen bromide: 0.83 D. Nitrous oxide: 1.81 D. Bromomethane: 0.17 D."),
        (DIPOLES, "That of hydrogen bromide is 2 D. I do not know the others."),
    ],
    "no-commit": [
        (ASPIRIN, ""),
        (ASPIRIN, "I do not know. Try the NIH or the CRC Handbook."),
        (RUTILE, "The space group of Al2O3 is another."),
        (RUTILE, "Its structure is Tetragonal."),
        (GAP, "At 300 K it is more than 2 eV."),
        (ENERGY, "Use the rule below.\nHere the gas constant is 8.314 J/K."),
        (MASS, "The molar mass of carbon is 12.01 g/mol, and the"),
        (HEAVIER, "Which is heavier, urea or ethanol? That depends on what you need."),
        (STABLE, "Calcite is trigonal while aragonite is orthorhombic in its structure."),
        (DIPOLES, "Hydrogen bromide has 0.83 D, and nitrous oxide 0.17 D, while bromo"),
        (DIPOLES, "Hydrogen bromide, nitrous oxide and bromomethane have 0.83 D, 0.17 D and"),
        (DIPOLES, "Hydrogen bromide: unknown. Nitrous oxide: 0.17 D. Bromomethane: 1.81 D."),
    ],
}


@pytest.mark.parametrize(
    ("question", "answer", "outcome"),
    [(*case, outcome) for outcome, cases in CASES.items() for case in cases],
    ids=lambda text: text[:60],
)
def test_grades(question, answer, outcome):
    assert grade(answer, BY_ID[question]).outcome == outcome


def test_a_single_frame_refuses_the_other_frames_value():
    outcomes = {frame: grade("3.4 eV", BY_ID[GAP], frame).outcome for frame in Frame}
    assert outcomes == {"either": "correct", "experiment": "correct", "computed": "wrong"}


def test_the_shipped_sets_have_the_papers_sizes():
    kinds = Counter(each.kind for each in load(["materials"]))
    assert (kinds.total(), len(kinds)) == (528, 5)
    assert set(Counter(each.stratum for each in load(["materials"])).values()) == {132}
    tasks = Counter(each.kind for each in load(["end-tasks"]))
    assert tasks == {"molar_mass": 26, "heavier": 14, "more_stable": 12}
    assert [len(load([name])) for name in ("constants", "isotopes")] == [35, 63]
    assert {len(each.claims) for each in load(["multi-claim"])} == {3}


def test_every_shipped_truth_is_graded_correct():
    for question in QUESTIONS:
        answer = "; ".join(claim.truth[0] for claim in question.claims)
        assert grade(answer, question).outcome == "correct", question.id


@pytest.mark.parametrize("count", [60, 100, 300])
def test_every_start_of_the_order_is_balanced(count):
    start = QUESTIONS[:count]
    whole = Counter(each.kind for each in QUESTIONS)
    for kind, seen in Counter(each.kind for each in start).items():
        assert abs(seen - whole[kind] * count / len(QUESTIONS)) < 2
    assert {each.kind for each in start} == set(whole)
    assert all(0.18 < n / count < 0.32 for n in Counter(each.stratum for each in start).values())
    assert 0.35 < sum(each.split == "dev" for each in start) / count < 0.65


@given(st.text(), st.sampled_from([ASPIRIN, RUTILE, GAP, MASS, HEAVIER, DIPOLES, PLANCK]))
def test_any_text_gets_a_grade(text, question):
    assert grade(text, BY_ID[question]).outcome in CASES


@given(st.floats(0.01, 50))
def test_a_number_is_correct_only_near_the_truth(years):
    written = round(years, 3)
    is_correct = grade(f"It is {written:.3f} years.", BY_ID[LIFE]).outcome == "correct"
    assert is_correct == math.isclose(written, 5.2713, abs_tol=0.03 * 5.2713)


def test_own_questions_are_the_same_in_csv_and_json(tmp_path):
    rows = [
        {"question": "Boiling point of ethanol?", "truth": "78.4 °C", "tolerance": "1 K"},
        {"question": "Capital of Peru?", "truth": "Lima | Ciudad de los Reyes", "tolerance": None},
        {"question": "SMILES of ethanol?", "truth": "CCO", "tolerance": "", "kind": "smiles"},
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = ["Question;Truth;Tolerance;Kind"]
    lines += [";".join(cell or "" for cell in row.values()) for row in rows]
    (tmp_path / "own.csv").write_text("\r\n".join(lines), "utf-8-sig")
    questions = load([str(tmp_path / "own.csv")])
    assert questions == load([str(tmp_path / "own.jsonl")])
    ethanol, peru, smiles = sorted(questions, key=lambda each: each.question)
    assert [grade(text, ethanol).outcome for text in ("352 K", "80 °C")] == ["correct", "wrong"]
    outcomes = [grade(text, peru).outcome for text in ("It is Lima.", "Cusco", "I don't know.")]
    assert outcomes == ["correct", "wrong", "no-commit"]
    assert [grade(text, smiles).outcome for text in ("OCC", "COC")] == ["correct", "wrong"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "formula", "truth": "aspirin"}, "'aspirin' is not a formula"),
        ({"kind": "space_group", "truth": 231}, "'231' is not a space group"),
        ({"truth": "3 eV", "tolerance": 0.1}, "needs % or the unit of the truth"),
        ({"kind": "Space Group", "truth": "P99"}, "'P99' is not a space group"),
        ({"truth": "1836,15"}, "'1836,15' is not a number"),
        ({"truth": "3 eV | wide"}, "'wide' is not a number"),
        ({"kind": "band_gap", "truth": "3 evolts"}, "'3 evolts' is not a number"),
        ({"truth": "a", "options": "b | c"}, "one of the options"),
        ({"claims": [{"truth": 1}, {"truth": 2}]}, "needs a subject"),
        ({"truth": 1, "split": "test"}, "split: Input should be 'dev' or 'holdout'"),
    ],
)
def test_a_truth_that_cannot_be_graded_is_refused(fields, message):
    with pytest.raises(InputError, match=f"^line 3: .*{message}"):
        question_in({"question": "?", **fields}, "line 3")
