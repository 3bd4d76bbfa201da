"""Molar mass, computed from the reference formula."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from claimground.claims import Evidence, Tier, Verdict
from claimground.facts.assertion import Assertion, Grip, Inquiry
from claimground.facts.chemistry import formulas, structures, writing
from claimground.facts.chemistry.formulas import Counts
from claimground.facts.chemistry.masses import classroom_masses, has_standard_weight, mass_of
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.finding import Finding, ambiguous, contradicted, not_found, supported
from claimground.facts.kind import Extent, Kind, Mentioned
from claimground.facts.overruling import against_user
from claimground.facts.subjects import substances
from claimground.facts.subjects.nuclides import states_of
from claimground.facts.tolerance import Fit, Stated, describe_gap, policy
from claimground.text.units import Unit, unit_of

_PER_MOLE, _DALTON, _GRAM = unit_of("g/mol"), unit_of("Da"), unit_of("g")
_FAR = 5
_PROTEIN = 5000  # daltons
_LARGEST_SOLVENT = 7  # carbon atoms
_NOUNS = ("mass", "masses", "weight", "weights", "wt", "wt.")
_ADJECTIVES = (
    "molar,molecular,formula,atomic,mol,mol.,relative molecular,relative formula,relative atomic"
)
_OTHERS = (
    "equivalent,reduced,effective,apparent,combined,number average,weight average,empirical,residue"
)
_SHORT_FORMS = "mw,fw,m.w.,mws,molwt,molarmass,molecularweight,m r,分子量"
_HEADERS = ("m (g/mol)", "mass (g/mol)", "m (g mol^ 1)", "m / g mol^ 1")
_IN_GRAMS = re.compile(
    r"(?:weighs|mass of|weight of|is) (?:about |approximately )?[\d.]+ ?g(?:rams)?(?! ?[/\w·]| of)"
)
_GRAMS_OF_A_MOLE = re.compile(
    r"(?:(?<![\d.])\b(?:one|1|a|each) mole? of [^,;=]*? (?:weighs|has a mass of)"
    r"|(?:molar|molecular) (?:mass|weight) of(?: \S+ is)?) (?:about |approximately )?$"
)
_NOT_OF_THE_FORMULA = re.compile(
    r"m/z|\[m ?[+-]|\b(?:polymer|dimer|per repeat|equivalent|apparent)\b"
)
_BARE_ATOMS = re.compile(r"(?:Cl|Br|[CNOSPFI()=]){2,}")
_ISOTOPIC = re.compile(r"deuter|triti|\blabel(?:l?ed|,)|enriched|isotopolog|(?:\^|carbon-)1[3458]")
_DERIVED = re.compile(
    r"\b(?:derivati[sz]\w+|protected|fmoc|boc|(?:alk|sil|acet)ylated|residue (?:table|mass)"
    r"|repeat|unit cell|dispersion)\b"
)
_HALF_A_PART = re.compile(r"[·.*] ?\d?(?:½|\.5|/2)")


class _Basis(NamedTuple):
    counts: Counts
    sources: tuple[Evidence, ...] = ()
    tier: Tier = Tier.TEXT

    def cite(self, *, monoisotopic: bool = False) -> tuple[Evidence, ...]:
        formula, mass = (
            writing.conventional(self.counts),
            mass_of(self.counts, monoisotopic=monoisotopic),
        )
        value = f"{mass:.4f} Da, monoisotopic," if monoisotopic else f"{mass:.3f} g/mol"
        sources = self.sources or (Evidence("IUPAC standard atomic weights", formula, ""),)
        return tuple(
            Evidence(each.source, each.record, f"{value} for {formula}") for each in sources
        )


class MolarMass(Kind):
    name = "molar_mass"
    about = frozenset(["compound", "formula", "smiles", "nuclide"])
    numeric = additive = shared_by_forms = True
    variables = frozenset(["m", "m_w", "m_m"])
    comparatives = dict.fromkeys(["heavier", "heaviest", "more massive"], 1)
    comparatives |= dict.fromkeys(["lighter", "lightest", "less massive"], -1)
    cues = {
        **{f"{adjective} {noun}": "" for adjective in _ADJECTIVES.split(",") for noun in _NOUNS},
        **{
            f"{adjective} {noun}": "monoisotopic"
            for adjective in ("monoisotopic", "exact")
            for noun in _NOUNS
        },
        **dict.fromkeys([*_SHORT_FORMS.split(","), *_HEADERS], ""),
        **dict.fromkeys(["one mole of", "1 mole of", "1 mol of", "a mole of"], "loose"),
    }
    weak_cues = {**dict.fromkeys([*_NOUNS[:4], "average mass", "nominal mass"], "loose"), "mr": ""}
    foreign = (
        *(
            f"{other} {adjective}{noun}"
            for other in _OTHERS.split(",")
            for adjective in ("", "molar ", "molecular ", "formula ")
            for noun in ("mass", "weight")
        ),
        *("atomic mass number", "mass number", "atomic mass unit", "atomic mass units", "m/z"),
        *(f"in {one} mole of" for one in ("one", "1", "a")),
    )

    def measures(self, unit: Unit) -> bool:
        return _is_per_particle(unit) or unit == _GRAM

    def size_of(self, unit: Unit | None) -> float:
        """In g/mol."""
        if not unit or not _is_per_particle(unit):
            return 1.0
        return unit.size / (_DALTON if unit.dimension == _DALTON.dimension else _PER_MOLE).size

    def evident(self, unit: Unit, text: str, start: int) -> bool:
        return _is_per_particle(unit)

    def expects(self, mentioned: Mentioned) -> Callable[[Unit], bool]:
        return self.measures if _IN_GRAMS.search(mentioned.texts[0]) else _is_per_particle

    def judge(self, assertion: Assertion) -> Finding | None:
        if not _is_molar(assertion):
            return None
        if overruled := against_user(self, assertion):
            return overruled
        stated, size = (
            Stated(assertion.quantity, assertion.text, self.name),
            self.size_of(assertion.unit),
        )
        written = assertion.stated("formula", Verdict.SUPPORTED) or assertion.subject.name
        if _HALF_A_PART.search(written):
            size *= 2  # a hemihydrate's counts are those of two units
        if assertion.subject.type == "nuclide":
            return _of_nuclide(assertion, stated, size)
        if not (bases := _bases(assertion)):
            return not_found(assertion.subject.name, "formula")
        if drawn := _read_as_smiles(assertion, stated, size, bases[0]):
            return drawn
        fit, is_exact, basis = max(
            ((*_fit(stated, each.counts, size), each) for each in bases), key=lambda entry: entry[0]
        )
        if fit is Fit.AGREES:
            reason = f"it matches the {'monoisotopic' if is_exact else 'average'} mass"
            return supported(reason, basis.cite(monoisotopic=is_exact), basis.tier)
        is_exact, value = assertion.facet == "monoisotopic", assertion.quantity.value * size
        mass, evidence = (
            mass_of(basis.counts, monoisotopic=is_exact),
            basis.cite(monoisotopic=is_exact),
        )
        if len(basis.counts) == 1 and (assertion.worked or _is_multiple(value, mass, most=40)):
            return None  # one element's share of a sum
        if fit is Fit.NEAR:
            return ambiguous("it is a little off, as coarse atomic weights could make it", evidence)
        if doubt := _doubt_on_name(assertion, stated, size, bases) or _doubt_on_formula(
            assertion, value, basis.counts
        ):
            return ambiguous(doubt, evidence)
        is_open = len(bases) > 1 and not formulas.waters_between(basis.counts, bases[1].counts)
        held = "the formula can be taken at more than one size" if is_open else None
        known_to = (1e-5 if is_exact else 1e-3) / size
        return contradicted(
            describe_gap(value, mass),
            evidence,
            basis.tier,
            mass / size,
            known_to=known_to,
            held=held,
        )

    def meanings(self, compared: Sequence[Inquiry]) -> list[str]:
        """Of metals, minerals and solvents, "heavier" is as often said of density."""
        bases = [basis for each in compared for basis in _bases(each)]
        are_molecules = all(basis.counts.get("C", 0) > _LARGEST_SOLVENT for basis in bases)
        return [self.name] if are_molecules else [self.name, "density"]

    def extents(self, inquiry: Inquiry) -> Mapping[str, Extent]:
        if not (bases := _bases(inquiry)):
            return {}
        masses = [mass_of(basis.counts) for basis in bases]
        return {
            "": Extent(min(masses) - 0.01, max(masses) + 0.01, bases[0].cite()[0], bases[0].tier)
        }

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        return [
            basis.cite(monoisotopic=is_exact)[0]
            for basis in _bases(inquiry)
            for is_exact in (False, True)
        ]


def _is_per_particle(unit: Unit) -> bool:
    is_atomic = unit.dimension == _DALTON.dimension and 1e-27 < unit.size < 1e-20
    return is_atomic or unit.dimension == _PER_MOLE.dimension


def _is_molar(assertion: Assertion) -> bool:
    """Grams, or no unit at all, make a molar mass only where the words say so."""
    if assertion.unit == _GRAM:
        return bool(_GRAMS_OF_A_MOLE.search(assertion.lead(120)))
    return bool(assertion.unit) or assertion.facet not in ("loose", None)


def _bases(inquiry: Inquiry) -> list[_Basis]:
    """The formulas that the subject may have."""
    subject = inquiry.subject
    if subject.type in ("formula", "smiles"):
        formula = (formulas.parse if subject.type == "formula" else structures.formula_of)(
            subject.key
        )
        return [_Basis(formula.counts)] if formula else []
    found, tier = inquiry.compounds()
    bases = [
        _Basis(counts, substances.cite(compound, ""), tier)
        for counts, compound in substances.compositions(found)
    ]
    element = element_named(subject.key)
    if bases and element and (atoms := substances.ALLOTROPES.get(element.symbol)):
        bases.append(bases[0]._replace(counts={element.symbol: atoms}))
    if written := inquiry.stated("formula", Verdict.SUPPORTED):  # it says which form is meant
        counts = formulas.counts_of(written)
        same = [basis for basis in bases if basis.counts == counts]
        return (same if len(counts) > 1 else bases) if same else [*bases, _Basis(counts)]
    return bases


def _read_as_smiles(
    assertion: Assertion, stated: Stated, size: float, written: _Basis
) -> Finding | None:
    """`CO` is carbon monoxide as a formula, and methanol as a SMILES."""
    type_, _, key, *_ = assertion.subject
    if type_ != "formula" or not _BARE_ATOMS.fullmatch(key):
        return None
    if _fit(stated, written.counts, size)[0] is Fit.AGREES:
        return None
    drawn = structures.formula_of(key)
    if not drawn or _fit(stated, drawn.counts, size)[0] is not Fit.AGREES:
        return None
    reason, evidence = f"it is the mass of {key} read as a SMILES", _Basis(drawn.counts).cite()
    is_meant = "smiles" in assertion.context
    return supported(reason, evidence, Tier.TEXT) if is_meant else ambiguous(reason, evidence)


def _fit(stated: Stated, counts: Counts, size: float) -> tuple[Fit, bool]:
    """How well it fits, and whether it is the monoisotopic mass that does."""
    limits, average = policy(MolarMass.name), mass_of(counts)
    fit = stated.fit(average / size, average * limits["share"] / size)
    if fit is Fit.AGREES:
        return fit, False
    exact = mass_of(counts, monoisotopic=True)
    if stated.fit(exact / size, exact * limits["monoisotopic_share"] / size) is Fit.AGREES:
        return Fit.AGREES, True
    value, rounded = stated.quantity.value * size, classroom_masses(counts)
    if any(abs(value - mass) <= stated.quantity.step * size / 2 + 1e-9 for mass in rounded):
        return Fit.AGREES, False
    is_close = abs(value - average) <= limits["doubt"] or min(rounded) < value < max(rounded)
    return Fit.NEAR if is_close and not stated.bound else fit, False


def _is_multiple(larger: float, smaller: float, most: int) -> bool:
    times = larger / smaller if smaller > 0 else 0.0
    return 1.5 < times < most + 0.5 and abs(times - round(times)) < 0.012 * times


def _doubt_on_name(
    assertion: Assertion, stated: Stated, size: float, bases: list[_Basis]
) -> str | None:
    """Why the name may stand for another formula than the reference's."""
    type_, name, key, *_ = assertion.subject
    if type_ != "compound":
        return None
    for salt in (
        substances.marketed_forms(key, assertion.context)
        if stated.quantity.round_step * size <= 1
        else ()
    ):
        if _fit(stated, formulas.counts_of(salt.formula), size)[0] is Fit.AGREES:
            return f"this is the molar mass of {salt.name}, which is often meant by {name}"
    if written := assertion.stated("formula", Verdict.UNCHECKED):
        return f"it may belong to {written}, which could not be checked"
    first, *others = (basis.counts for basis in bases)
    if len(first) > 1 and substances.disagree(first, others):
        return f"the sources disagree on what {name} is"
    if substances.leaves_valence_open(key) and "formula" not in assertion.companions:
        return f"several compounds go by the name {name}"
    smaller, larger = sorted((mass_of(bases[0].counts), stated.quantity.value * size))
    if _is_multiple(larger, smaller, most=4) and any(
        compound.mineral for compound in assertion.compounds()[0]
    ):
        return "a mineral's formula unit can be taken at several sizes"
    return None


def _doubt_on_formula(assertion: Assertion, value: float, counts: Counts) -> str | None:
    """Why the mass may be of something other than the plain formula."""
    if not has_standard_weight(counts):
        return "the mass depends on which isotope is meant"
    if assertion.grip is not Grip.NAMED and not 1 / _FAR < value / mass_of(counts) < _FAR:
        return "it is so far off that it may be of something else"
    is_unit_slip = abs(assertion.quantity.value / mass_of(counts) - 1) < 0.01
    if value > max(_PROTEIN, _FAR * mass_of(counts)) and not is_unit_slip:
        return "it is the mass of a protein or a polymer, which may go by a name like this"
    if _ISOTOPIC.search(assertion.setting):
        return "it may be the mass of a labelled form"
    if _DERIVED.search(assertion.setting):
        return "it may be the mass of a derivative, a residue or a larger unit"
    if assertion.facet is None and _NOT_OF_THE_FORMULA.search(assertion.sentence):
        return "it may be the mass of an ion or of some larger unit"
    if len(counts) > 1:
        return None
    if assertion.grip is not Grip.NAMED or assertion.facet != "":
        return "it may be the element's share of a compound"
    is_near = abs(value - mass_of(counts)) < max(2.1, 0.04 * value)
    return (
        "it may be the mass of one isotope"
        if is_near and "isotop" in assertion.text.lower()
        else None
    )


def _of_nuclide(assertion: Assertion, stated: Stated, size: float) -> Finding | None:
    nuclide, _ = states_of(assertion.subject)
    if not nuclide or not nuclide.mass:
        return None
    evidence = (Evidence("NUBASE2020", assertion.subject.name, f"{nuclide.mass:.6f} u"),)
    if any(
        stated.fit(mass / size, mass * 2e-5 / size) is Fit.AGREES
        for mass in (nuclide.mass, nuclide.mass_number)
    ):
        return supported("it matches the atomic mass", evidence)
    return ambiguous("it is not the atom's mass, and may be the bare nucleus's", evidence)
