"""The truth about each listed subject: published records that agree with its recalled value."""

import math
import re
from collections.abc import Callable
from typing import Any

from build_pack.inputs import problem
from build_pack.materials.gap_tables import measurements
from build_pack.materials.inputs import key_of

import claimground
from claimground import Evidence
from claimground.facts.chemistry.formulas import counts_of
from claimground.text.numbers import Quantity, find_quantities

Row = dict[str, str]
Found = tuple[dict[str, Any], list[str]]
"""The fields of a truth, and its sources."""

_KJ_PER_MOL_IN_EV = 96.48533
_GAP_TABLES = {"zhuo": "Zhuo et al. 2018", "strehlow": "Strehlow and Cook 1973"}


def formula_of(row: Row) -> str:
    return row["formula"] or re.split(r"[ -]", row["subject"])[-1]


def _records(row: Row) -> list[Evidence]:
    names = row["subject"], row["subject"].replace("-", " "), formula_of(row)
    found = (claimground.lookup(name, kind=row["kind"]) for name in names)
    records = [record.evidence for record in next(filter(None, found), [])]
    polytype = re.match(r"\d[HCT]-", row["subject"])
    own = [each for each in records if polytype and polytype[0][:2] in each.value.upper()]
    return own or records


def _first(text: str) -> Quantity:
    return find_quantities(text, 0, len(text))[0]


def _sources(records: list[Evidence]) -> list[str]:
    return [re.sub(r" \(.*", "", record.source) for record in records]


def _formula(row: Row) -> Found:
    records = _records(row)
    is_agreed = {record.value for record in records} == {row["recalled"]}
    return {"truth": [row["recalled"]]}, _sources(records) * is_agreed


def _space_group(row: Row) -> Found:
    records = [
        record
        for record in _records(row)
        if f"No. {row['recalled']} " in record.value and "model-compiled" not in record.source
    ]
    truth = [f"{record.value.partition(',')[0]} (No. {row['recalled']})" for record in records]
    return {"truth": truth[:1]}, _sources(records)


def _formation_energy(row: Row) -> Found:
    """Each value is given per atom and per mole, since an answer may use either."""
    atoms, records = sum(counts_of(formula_of(row)).values()), _records(row)
    measured = [record for record in records if "experiment, solid" in record.value]
    computed = [record for record in records if "PBE" in record.value]
    recalled = float(row["recalled"]) / _KJ_PER_MOL_IN_EV / atoms
    is_agreed = any(math.isclose(_first(r.value).value, recalled, rel_tol=0.01) for r in measured)

    def values(records: list[Evidence]) -> list[str]:
        energies = dict.fromkeys(round(_first(record.value).value, 3) for record in records)
        per_mole = (f"{each * atoms * _KJ_PER_MOL_IN_EV:.1f} kJ/mol" for each in energies)
        return [*(f"{each} eV/atom" for each in energies), *per_mole]

    share = max(0.05, 0.1 / abs(recalled))
    fields = {"truth": values(measured), "computed": values(computed), "tolerance": f"{share:.0%}"}
    return fields, _sources(measured + computed) * is_agreed


def _band_gap(row: Row) -> Found:
    """The computed gaps have no phase labels, so they count only where they agree."""
    recalled, records = float(row["recalled"]), _records(row)
    within = max(0.1, round(0.08 * recalled, 2))
    gaps = [_first(record.value).value for record in records if "300 K" in record.value]
    gaps = [gap for gap in gaps if abs(gap - recalled) <= 1.5 * within]
    published = measurements().get(key_of(formula_of(row)), [])
    tables = [_GAP_TABLES[gap.origin] for gap in published if abs(gap.value - recalled) <= within]
    computed = [record for record in records if "PBE" in record.value]
    sizes = [_first(record.value).value for record in computed]
    if (
        not sizes
        or max(sizes) - min(sizes) > 0.35
        or not 0.15 < min(sizes) <= max(sizes) < recalled
    ):
        computed, sizes = [], []
    fields = {
        "truth": [f"{gap:g} eV" for gap in dict.fromkeys(gaps)],
        "computed": [f"{size:.2f} eV" for size in sizes],
        "tolerance": f"{within:g} eV",
    }
    return fields, ["model-compiled", *tables, *_sources(computed)] * bool(gaps)


def _dipole_moment(row: Row) -> Found:
    recalled = float(row["recalled"])
    records = [
        record
        for record in _records(row)
        if abs(_first(record.value).value - recalled) < 0.05 and "model-" not in record.source
    ]
    truth = [f"{_first(record.value).value:.2f} D" for record in records[:1]]
    within = max(0.08, round(0.05 * recalled, 2))
    return {"truth": truth, "tolerance": f"{within:g} D"}, _sources(records[:1])


def _half_life(row: Row) -> Found:
    """Within 3%, or twice the evaluation's uncertainty."""
    records = [record for record in _records(row) if record.source.startswith(("NUBASE", "ENSDF"))]
    recalled, lives = _first(row["recalled"]), [_first(record.value) for record in records]
    unit = row["recalled"].split()[1]
    values = [life.unit.convert(life.value, recalled.unit) for life in lives]
    share = max(0.03, 2 * lives[0].uncertainty / lives[0].value)
    fields = {"truth": list(dict.fromkeys(f"{value:.5g} {unit}" for value in values))}
    is_agreed = math.isclose(values[0], recalled.value, rel_tol=share)
    return {**fields, "tolerance": f"{share:.0%}"}, _sources(records) * is_agreed


_FINDERS: dict[str, Callable[[Row], Found]] = {
    "formula": _formula,
    "space_group": _space_group,
    "formation_energy": _formation_energy,
    "band_gap": _band_gap,
    "dipole_moment": _dipole_moment,
    "half_life": _half_life,
}


def truth_of(row: Row) -> dict[str, Any]:
    fields, sources = _FINDERS[row["kind"]](row)
    if not sources:
        problem(f"no record confirms the {row['kind']} of {row['subject']}, {row['recalled']}")
    truth = {name: value for name, value in fields.items() if value}
    source = "; ".join(dict.fromkeys(sources))
    return {"kind": row["kind"], "subject": row["subject"], **truth, "source": source}
