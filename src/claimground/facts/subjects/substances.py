"""What a compound's name stands for, from the pack or from the parts of the name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from claimground.claims import Evidence
from claimground.facts.assertion import Subject
from claimground.facts.chemistry import structures
from claimground.facts.chemistry.formulas import Counts, combine, counts_of, reduced, waters_between
from claimground.facts.chemistry.nomenclature import ANIONS, MULTIPLIERS, element_named
from claimground.facts.chemistry.writing import conventional, hill, is_organic
from claimground.facts.pack import compounds, materials
from claimground.facts.pack.compounds import Compound
from claimground.facts.pack.elements import elements
from claimground.facts.sources.source import Material

_ADDUCTS = {"hydrate": ("H2O", "O"), "hydrochloride": ("HCl", "Cl"), "hcl": ("HCl", "Cl")}
_ADDUCTS["hydrobromide"] = ("HBr", "Br")
_ADDUCT = re.compile(rf"(.+) ({'|'.join(MULTIPLIERS)}|)({'|'.join(_ADDUCTS)})")
_ACIDS = {"phosphate": "H3PO4", "sulfate": "H2SO4", "mesylate": "CH4O3S", "tosylate": "C7H8O3S"}
_ACIDS |= {"besylate": "C6H6O3S", "maleate": "C4H4O4", "fumarate": "C4H4O4", "citrate": "C6H8O7"}
_ACIDS |= {"tartrate": "C4H6O6", "succinate": "C4H6O4", "malate": "C4H6O5", "oxalate": "C2H2O4"}
_UNRELIABLE = ("drug-named-entity-recognition", "Wikidata")
_SMALLEST_DRUG = 6  # carbon atoms
_STEREO_PREFIX = re.compile(r"(?:\((?:[rsez+-]|rs|\+/-)\)|[dln]|dl|cis|trans|rac)-(?=[a-z]{4})")
_FREE_FORM = re.compile(r"free (?:base|acid|form)|anhydrous|parent (?:drug|compound)|neutral")
_ONE_VALENCE = frozenset("H Li Na K Rb Cs Be Mg Ca Sr Ba Al Zn Cd Ag Sc Y La Zr Hf Si Bi".split())
_CONDENSING = ("silicate", "borate", "aluminate", "germanate")  # into rings, chains and sheets
# How many atoms a molecule of an element may have, besides one.
ALLOTROPES = {**dict.fromkeys(["H", "N", "O", "F", "Cl", "Br", "I", "At"], 2), "P": 4, "S": 8}


def is_element(subject: Subject) -> bool:
    """Or an ion of one, such as Cu^2+."""
    if subject.type == "formula":
        return subject.key.partition("^")[0].rstrip("+-") in elements()
    return bool(element_named(subject.key))


def names_phase(subject: Subject) -> bool:
    is_mineral = " " not in subject.key and materials.has_name(subject.key)
    return bool(subject.phase) or (is_mineral and not is_element(subject))


@lru_cache(maxsize=8192)
def resolve(key: str) -> tuple[Compound, ...]:
    if found := compounds.find(key):
        return found
    if prefix := _STEREO_PREFIX.match(key):
        # Such a prefix leaves the formula alone, and the stereochemistry unknown.
        return tuple(replace(bare, smiles=None) for bare in resolve(key[prefix.end() :]))
    if "-" in key and (spaced := compounds.find(re.sub(r"(?<=[a-z]{3})-(?=[a-z]{3})", " ", key))):
        return spaced
    if "yl" in key and not key.endswith("ate"):  # "methyl amine", "propylchloride"
        for spelling in (key.replace("yl ", "yl"), re.sub(r"yl(?=[a-z]+ide$)", "yl ", key)):
            if respelt := compounds.find(spelling):
                return respelt
    if (adduct := _ADDUCT.fullmatch(key)) and (adduct[2] or adduct[3] != "hydrate"):
        times = MULTIPLIERS.index(adduct[2] or "mono") + 1
        return tuple(
            _with_adduct(base, key, times, *_ADDUCTS[adduct[3]]) for base in resolve(adduct[1])
        )
    return _salts_of(*key.rpartition(" ")[::2])


def _salts_of(base: str, anion: str) -> tuple[Compound, ...]:
    """Such a name leaves the proportions open, so these can confirm and never refute."""
    bases = compounds.find(base) if anion in _ACIDS else ()
    counts = counts_of(bases[0].formula) if len(bases) == 1 else {}
    if "N" not in counts or counts.get("C", 0) < _SMALLEST_DRUG:
        return ()
    acid = counts_of(_ACIDS[anion])
    mixes = (combine(counts, acid), combine(counts, acid, 2), combine(acid, counts, 2))
    return tuple(
        replace(bases[0], name=f"{base} {anion}", formula=hill(mix), smiles=None, cas=None)
        for mix in mixes
    )


def _with_adduct(base: Compound, name: str, times: int, formula: str, smiles: str) -> Compound:
    counts = combine(counts_of(base.formula), counts_of(formula), times)
    structure = base.smiles and base.smiles + f".{smiles}" * times
    return replace(base, name=name, formula=hill(counts), smiles=structure, cas=None)


def leaves_valence_open(key: str) -> bool:
    """Whether a name is like "indium selenide", which is both InSe and In2Se3."""
    if key.removesuffix(" ion").removesuffix(" anion").rpartition(" ")[2] in _CONDENSING:
        return True
    first, _, anion = key.partition(" ")
    element = element_named(first)
    is_counted = anion.startswith((*MULTIPLIERS, "mon", "tetr", "pent", "sesqui", "per"))
    return bool(element and element.symbol not in _ONE_VALENCE and anion and not is_counted)


def observed_as(key: str, counts: Counts) -> Evidence | None:
    """For a name such as "caesium lead iodide", a phase with just those elements."""
    *first, last = key.split() or [""]
    if len(first) == 1 and not leaves_valence_open(key):
        return None
    stem = ANIONS.get(last)
    named = [element_named(word) for word in first]
    if (
        not (stem and named and all(named))
        or {stem, *(each.symbol for each in named if each)} != counts.keys()
    ):
        return None
    formula = hill(counts)
    return (
        Evidence("Crystallography Open Database", formula, conventional(counts))
        if materials.is_observed(formula)
        else None
    )


def other_substance_with(cas: str, material: Material) -> str | None:
    """The name of the unrelated compound that a CAS number is on record for."""
    other = compounds.by_cas(cas)
    if not other or not material.formula:
        return None
    ours, theirs = counts_of(material.formula), counts_of(other.formula)
    if other.smiles and material.smiles and "C" in ours:
        parents = map(structures.largest_fragment, (other.smiles, material.smiles))
        is_related = structures.compare(*parents) is not structures.Likeness.DIFFERENT
        is_related = is_related or (
            ours == theirs and structures.is_ring_chain_isomer(other.smiles, material.smiles)
        )
    else:
        is_related = ours.keys() - {"H", "O"} == theirs.keys() - {"H", "O"} and (
            reduced(ours) == reduced(theirs)
            or bool(waters_between(ours, theirs) or waters_between(theirs, ours))
        )
    return None if is_related else other.name


def marketed_forms(key: str, context: str) -> tuple[Compound, ...]:
    """Salts and hydrates that go by a bare name, unless the text says that it means none."""
    return () if _FREE_FORM.search(context) else compounds.salts(key)


def compositions(found: Iterable[Compound]) -> list[tuple[Counts, Compound]]:
    """One entry for each formula on record. More than one means that the sources disagree."""
    first = {compound.formula: compound for compound in reversed(tuple(found))}
    return [(counts_of(formula), compound) for formula, compound in reversed(first.items())]


def disagree(first: Counts, others: Iterable[Counts]) -> bool:
    """A hydrate's dry salt, or a mineral's formula at another size, is no second opinion."""
    return not all(
        waters_between(first, other) or (reduced(first) == reduced(other) and not is_organic(first))
        for other in others
    )


def rests_on_hearsay(evidence: Sequence[Evidence]) -> bool:
    """Whether its one source is of those that are wrong about one name in fifty."""
    return len(evidence) == 1 and any(source in evidence[0].source for source in _UNRELIABLE)


def cite(compound: Compound, value: str) -> tuple[Evidence, ...]:
    return tuple(Evidence(origin.source, origin.record, value) for origin in compound.origins)
