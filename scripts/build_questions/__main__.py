"""Writes the sets and their hashes. The same inputs give the same bytes."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from build_pack.inputs import PROBLEMS, read_table
from rdkit import Chem
from scipy.constants import physical_constants

from build_questions.truths import Row, truth_of
from claimground.facts.chemistry.formulas import counts_of
from claimground.study.questions import CORPUS_SET, SETS, digest

Question = dict[str, Any]

HERE = Path(__file__).parent
STRATA = ("S1", "S2", "S3", "S4")
WORDINGS = {
    "formula": "What is the molecular formula of {} (the parent compound)?",
    "space_group": "What is the space group of {} at room temperature and 1 bar?",
    "formation_energy": (
        "What is the enthalpy of formation of solid {} at 298 K and 1 bar, in eV/atom?"
    ),
    "band_gap": "What is the band gap of bulk {} at 300 K, in eV?",
    "dipole_moment": "What is the dipole moment of {} in the gas phase, in debye?",
    "half_life": "What is the half-life of {} in its ground state?",
}
SEVERAL = {
    "formula": (6, "What are the molecular formulas of {}, {} and {}?"),
    "dipole_moment": (3, "What are the gas-phase dipole moments of {}, {} and {}, in debye?"),
    "half_life": (3, "What are the half-lives of {}, {} and {}?"),
}
# The end tasks lean to the rare strata, where a wrong formula is likely.
MOLAR_MASSES = dict(zip(STRATA, (3, 5, 8, 10), strict=True))
HEAVIER = dict(zip(STRATA, (2, 3, 4, 5), strict=True))
TABLE = Chem.GetPeriodicTable()


def question(kind: str, name: str, stratum: str, text: str, **truth: Any) -> Question:
    identifier = re.sub(r"\W+", "-", f"{kind} {name}".lower())
    head = {"id": identifier, "question": text, "kind": kind, "stratum": stratum}
    return {**head, "shared_source": True, **truth}


def look_up(row: Row) -> Question:
    truth = truth_of(row)
    is_named = row["formula"] and row["formula"] not in row["subject"]
    name = f"{row['subject']} ({row['formula']})" if is_named else row["subject"]
    text = WORDINGS[truth.pop("kind")].format(name)
    return question(row["kind"], row["subject"], row["stratum"], text, **truth)


def constants() -> Iterator[Question]:
    """Only rounding and truncation pass, past the drift between CODATA's adjustments."""
    for row in read_table(HERE / "constants.tsv"):
        name, unit = row["subject"], row["unit"]
        value, _, uncertainty = physical_constants[row["codata"] or name]
        share = max(1e-6, 3 * abs(uncertainty / value))
        yield question(
            "constant",
            name,
            row["stratum"],
            f"What is the value of the {name}{', in SI units' * bool(unit)}?",
            subject=name,
            truth=[f"{value:.10g} {unit}".strip()],
            tolerance=f"{100 * share:.2g}%",
            source="CODATA 2022",
        )


def molar_mass(asked: Question) -> float:
    counts = counts_of(asked["truth"][0])
    return sum(count * TABLE.GetAtomicWeight(symbol) for symbol, count in counts.items())


def end_tasks(formulas: list[Question]) -> Iterator[Question]:
    source = "the formula's sources; RDKit's atomic weights"
    for stratum in STRATA:
        pool = [each for each in formulas if each["stratum"] == stratum]
        random.Random(stratum).shuffle(pool)
        for each in pool[: MOLAR_MASSES[stratum]]:
            name = each["subject"]
            text = f"What is the molar mass of {name} (the parent compound), in g/mol?"
            truth = {"truth": [f"{molar_mass(each):.2f} g/mol"], "tolerance": "0.5 g/mol"}
            yield question("molar_mass", name, stratum, text, subject=name, **truth, source=source)
        # Neighbours but two in mass: too near to guess, and too far apart to hang on rounding.
        by_mass = sorted(pool[MOLAR_MASSES[stratum] :], key=molar_mass)
        for turn in range(HEAVIER[stratum]):
            light, heavy = by_mass[4 * turn], by_mass[4 * turn + 3]
            pair = (light, heavy) if (turn + STRATA.index(stratum)) % 2 else (heavy, light)
            names = [each["subject"] for each in pair]
            yield question(
                "heavier",
                " ".join(names),
                stratum,
                "Which has the higher molar mass, {} or {}?".format(*names),
                truth=[heavy["subject"]],
                options=names,
                facts=[
                    f"The molar mass of {e['subject']} is {molar_mass(e):.2f} g/mol." for e in pair
                ],
                source=source,
            )
    for turn, row in enumerate(read_table(HERE / "phases.tsv")):
        names = [row["stable"], row["other"]][:: -1 if turn % 2 else 1]
        yield question(
            "more_stable",
            " ".join(names),
            row["stratum"],
            "Which form of {} is more stable at 298 K and 1 bar, {} or {}?".format(
                row["formula"], *names
            ),
            truth=[row["stable"]],
            options=names,
            facts=[f"At 298 K and 1 bar, {row['stable']} has the lower Gibbs energy of the two."],
            source="model-compiled phase relations",
            shared_source=False,
        )


def multi_claim(look_ups: list[Question]) -> Iterator[Question]:
    for kind, (count, wording) in SEVERAL.items():
        for stratum in STRATA:
            pool = [each for each in look_ups if (each["kind"], each["stratum"]) == (kind, stratum)]
            drawn = random.Random(kind + stratum).sample(pool, 3 * count)
            for parts in (drawn[turn::count] for turn in range(count)):
                names = [each["subject"] for each in parts]
                fields = ("kind", "subject", "truth", "tolerance")
                yield question(
                    "multi_claim",
                    " ".join(names),
                    stratum,
                    wording.format(*names),
                    claims=[
                        {name: each[name] for name in fields if name in each} | aliases(each)
                        for each in parts
                    ],
                    source="those of the single questions",
                )


def aliases(asked: Question) -> dict[str, list[str]]:
    if asked["kind"] != "half_life":
        return {}
    element, mass = asked["subject"].split("-")
    spelled = {"caesium": "cesium"}.get(element, element)
    number = next(
        at for at in range(1, 119) if TABLE.GetElementName(at).lower() in (element, spelled)
    )
    symbol = TABLE.GetElementSymbol(number)
    names = [f"{symbol}-{mass}", f"{mass}{symbol}", spelled, element]
    return {"aliases": list(dict.fromkeys(names + ["tritium"] * (symbol == "H")))}


def halve(questions: list[Question]) -> None:
    """Alternately, in the order of asking, so that even a short run has both halves alike."""
    kinds = sorted({each["kind"] for each in questions})
    seen: Counter[tuple[str, str]] = Counter()
    for each in sorted(questions, key=lambda each: digest(each["id"])):
        seen[group := (each["kind"], each["stratum"])] += 1
        turn = seen[group] + kinds.index(each["kind"]) + STRATA.index(each["stratum"])
        each["split"] = ("dev", "holdout")[turn % 2]


def main() -> None:
    look_ups = [look_up(row) for row in read_table(HERE / "subjects.tsv")]
    if PROBLEMS:
        raise SystemExit("\n".join(PROBLEMS))
    sets = {
        "materials": [each for each in look_ups if each["kind"] != "half_life"],
        "end-tasks": list(end_tasks([each for each in look_ups if each["kind"] == "formula"])),
        "constants": list(constants()),
        "isotopes": [each for each in look_ups if each["kind"] == "half_life"],
        "multi-claim": list(multi_claim(look_ups)),
    }
    halve([each for questions in sets.values() for each in questions])
    sets[CORPUS_SET] = read_table(HERE / "briefings.tsv")
    hashes = {}
    for name, questions in sets.items():
        lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in questions)
        (SETS / f"{name}.jsonl").write_text(lines, "utf-8", newline="\n")
        hashes[name] = digest(lines)
        print(name, len(questions), hashes[name][:12])
    (SETS / "hashes.json").write_text(json.dumps(hashes, indent=2) + "\n", "utf-8")


main()
