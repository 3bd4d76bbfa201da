"""The energy or enthalpy of forming a substance from its elements."""

import re
from collections.abc import Sequence

from claimground.claims import Evidence
from claimground.facts.assertion import Assertion, Inquiry
from claimground.facts.chemistry.formulas import counts_of
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.finding import Finding, ambiguous
from claimground.facts.kinds.measured import Measured, margins_under
from claimground.facts.measuring import cite, frame_named
from claimground.facts.sources.source import MEASURED, Datum
from claimground.facts.subjects import substances
from claimground.facts.tolerance import policy
from claimground.text.units import Unit, unit_of

_EV, _PER_MOLE = unit_of("eV"), unit_of("kJ/mol")
_INDUSTRIAL = 1e5  # joules; kWh and GJ are never of a mole
_AVOGADRO = 6.02214076e23
_ENTHALPIES = ("enthalpy", "enthalpies", "heat", "heats")
_PROCESSES = """combustion reaction fusion vaporization vaporisation solution hydration sublimation
atomization""".split()
_OTHER_ENERGIES = "free energy,free energies,gibbs energy,gibbs energies,entropy".split(",")
_OTHERS = "energy above hull,energy above the hull,total energy,cohesive energy,lattice energy"
_PER_ATOM = re.compile(r"(?:/|per[ _]|mole? of |g-)atom")
_PER_UNIT = re.compile(r"formula unit|f\.u|/fu\b|molecule")
_PER_ELEMENT = re.compile(r"(?<=mol) (?:of )?[A-Z][a-z]?2?\b")
_TABLE_REACH = 1000  # characters back to a lead-in that gives the unit
_FLUID = ("gas", "liquid", "aqueous")


def _symbols(quantity: str, process: str) -> list[str]:
    """Each way to write ΔH°f: the process before the H, after it, or after the degree sign."""
    return [
        spelling
        for standard in ("", "°", "⦵", "^0", "^o", "^θ", "o")
        for mark in (process, f" {process}")
        for spelling in (
            f"δ{quantity}{standard}{mark}",
            f"δ{quantity}{mark}{standard}",
            f"δ{mark}{quantity}{standard}",
            f"δ{mark} {quantity}{standard}",
        )
    ]


class FormationEnergy(Measured):
    name = "formation_energy"
    unit = "eV"
    signed = True
    comparatives = dict.fromkeys(["more stable", "most stable", "more negative"], -1)
    comparatives |= dict.fromkeys(["less stable", "least stable", "less negative"], 1)
    cues = {
        **{f"{noun} of formation": "enthalpy" for noun in _ENTHALPIES},
        **{f"formation {noun}": "enthalpy" for noun in _ENTHALPIES},
        **dict.fromkeys(_symbols("h", "f"), "enthalpy"),
        **{f"{noun} of formation": "" for noun in ("energy", "energies")},
        **{f"formation {noun}": "" for noun in ("energy", "energies", "energy per atom")},
        **dict.fromkeys(["e form", "eform", "δe f", "δef", "生成焓"], ""),
    }
    weak_cues = dict.fromkeys(["e f", "ef"], "")
    hints = ("ev/atom",)
    foreign = (
        *(f"{energy} of formation" for energy in _OTHER_ENERGIES),
        *(f"{noun} of {process}" for noun in _ENTHALPIES for process in _PROCESSES),
        *_symbols("g", "f"),
        *_symbols("h", "c"),
        *("δh rxn", "δh°rxn", "δh° rxn"),
        *_OTHERS.split(","),
    )
    other_meaning = (
        r"vacanc|defect|relative to (?!.*(?:element|metal))|# +(?:of )?o2\b"
        r"|interstitial|antisite|surface|frenkel|schottky|gibbs(?!.*enthalp)"
        r"|from (?:the |its )?(?:\w+ )?oxides"
        r"|(?:per|/) ?(?:mole? (?:of )?)?(?:o2|oxygen|anion|cation|metal|gram|kg|cell)"
    )

    def measures(self, unit: Unit) -> bool:
        is_energy = unit.dimension == _EV.dimension and unit.size < _INDUSTRIAL
        return is_energy or unit.dimension == _PER_MOLE.dimension

    def units_meant(self, assertion: Assertion) -> Sequence[Unit]:
        """Each as the energy for one atom that a stated 1 comes to."""
        unit, atoms = assertion.unit, _atoms(assertion)
        written = assertion.text[assertion.value.start : assertion.value.end + 18].lower()
        places = (written, assertion.context, assertion.lead(_TABLE_REACH))
        basis = next(
            (each for each in places if _PER_ATOM.search(each) or _PER_UNIT.search(each)), ""
        )
        is_molar = unit is not None and (unit.dimension == _PER_MOLE.dimension or unit.size >= 1)
        if not unit:
            return (
                [_EV]
                if _PER_ATOM.search(basis)
                else [_EV, Unit(_PER_MOLE.size / _AVOGADRO / (atoms or 1), _EV.dimension)]
            )
        size = unit.size / _AVOGADRO if is_molar else unit.size
        if _PER_ATOM.search(written if is_molar else basis):
            shares = [1]
        elif is_molar or _PER_UNIT.search(basis):
            shares = [atoms]
        else:
            shares = [1, atoms]
        return [Unit(size / share, _EV.dimension) for share in shares if share]

    def meanings(self, compared: Sequence[Inquiry]) -> list[str]:
        """Of anything but polymorphs, "more stable" is mostly said of kinetics."""
        formulas = {each.material().formula for each in compared}
        is_solid = all(substances.names_phase(each.subject) for each in compared)
        return [self.name] if is_solid and len(formulas - {""}) <= 1 else []

    def cite(self, datum: Datum, inquiry: Inquiry) -> Evidence:
        per_atom = unit_of(datum.unit).convert(float(datum.value), _EV)
        per_mole = per_atom * _atoms(inquiry) * _EV.size * _AVOGADRO / _PER_MOLE.size
        return cite(datum, f"{per_atom:.4g} eV/atom" + f", {per_mole:.1f} kJ/mol" * bool(per_mole))

    def select(self, assertion: Assertion, data: Sequence[Datum]) -> Sequence[Datum]:
        """A computed crystal of ice or dry ice says nothing of the liquid or the gas."""
        measured = [datum for datum in data if datum.frame == MEASURED]
        is_fluid = bool(measured) and measured[0].conditions.startswith(_FLUID)
        return measured if is_fluid and frame_named(assertion) in (None, MEASURED) else data

    def margins(self, datum: Datum, value: float, pool: Sequence[Datum]) -> tuple[float, float]:
        tolerance, band = super().margins(datum, value, pool)
        limits = policy(self.name)
        is_molecular = (
            all(each.frame == MEASURED for each in pool) and abs(value) < limits["molecular"]
        )
        if is_molecular or datum.conditions.startswith(_FLUID):
            return margins_under(policy(self.name, "molecule"), value)
        is_alone = all(other.frame != MEASURED for other in pool)
        return tolerance, max(band, limits["computed_only_band"] * is_alone)

    def judge(self, assertion: Assertion) -> Finding | None:
        finding = super().judge(assertion)
        if finding and finding.is_wrong and _PER_ELEMENT.match(assertion.text, assertion.value.end):
            return ambiguous("it may be for a mole of one element", finding.evidence)
        if finding and finding.is_wrong and substances.is_element(assertion.subject):
            reason = "an element's is zero by definition, so this may be of an atom or an ion"
            return ambiguous(reason, finding.evidence)
        if finding and finding.is_wrong and self._is_total_energy(assertion):
            return ambiguous("it is so large that it may be a total energy", finding.evidence)
        # In eV an atom, a formation energy is a computed quantity unless it is said not to be.
        is_computed = (
            assertion.facet != "enthalpy"
            and frame_named(assertion) is None
            and bool(_PER_ATOM.search(assertion.lead(_TABLE_REACH) + assertion.context))
        )
        if finding and finding.held and is_computed:
            return finding._replace(held=None, unsettled=False)
        if finding and finding.is_wrong and len(self.units_meant(assertion)) > 1:
            return finding._replace(
                held="the text does not say whether it is for an atom or a formula unit"
            )
        return finding

    def _is_total_energy(self, assertion: Assertion) -> bool:
        sizes = [unit.size / _EV.size for unit in self.units_meant(assertion)]
        least = abs(assertion.quantity.value) * min(sizes, default=0.0)
        return assertion.unit == _EV and least > policy(self.name)["total_energy"]


def _atoms(inquiry: Inquiry) -> int:
    formula = inquiry.material().formula
    element = element_named(inquiry.subject.key)
    if element and not inquiry.companions:
        return 2 if substances.ALLOTROPES.get(element.symbol) == 2 else 1
    return sum(counts_of(formula).values()) if formula else 0
