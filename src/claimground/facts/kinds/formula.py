"""A compound's formula, compared by element counts."""

import re
from collections.abc import Iterable, Iterator

from claimground.claims import Evidence, Tier, Verdict
from claimground.facts.assertion import Assertion, Grip, Inquiry, Subject, Symbol
from claimground.facts.chemistry import formulas, structures, writing
from claimground.facts.chemistry.formulas import Counts, combine, reduced, waters_between
from claimground.facts.chemistry.formulas import Formula as Parsed
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.chemistry.spotting import HILL, spot_formulas
from claimground.facts.finding import Finding, ambiguous, contradicted, not_found, supported
from claimground.facts.kind import Kind
from claimground.facts.pack.compounds import Compound
from claimground.facts.subjects import substances
from claimground.facts.subjects.names import ends_a_name
from claimground.facts.subjects.phases import PROTOTYPES
from claimground.text.notation import rewrite_subscripts
from claimground.text.plain import Plain

_NOUNS = ("formula", "formulas", "formulae")
_ADJECTIVES = ("", "molecular ", "molecular", "chemical ", "chemical", "structural ", "condensed ")
# C(CS)O, C(I)(I)I and ClCCl are SMILES, whose hydrogens are understood.
_SKELETON = re.compile(
    r"(?=.*C(?!l).*C(?!l)|.+\((?:Cl|Br|=?[CNOSFI])\)|.+=|(Cl|Br|[FI])C\1$)"
    r"(?:Cl|Br|\[[A-Z][a-z]?\]|[CNOSPFI()=]|1(?!\d))+"
)
_DRAWN = re.compile(r"H\d?[-–=≡]|\(CH3\)|CH\((?:OH|NH2)\)")  # with bonds or branches
_PLACEHOLDER = re.compile(r"[XRMLZAE](?![a-z])")  # C6H5X


class Formula(Kind):
    name = "formula"
    about = frozenset(["compound", "smiles"])
    names_subjects = True
    cues = {
        **{adjective + noun: "" for adjective in _ADJECTIVES for noun in _NOUNS},
        **{
            f"{adjective} {noun}": "empirical"
            for adjective in ("empirical", "simplest")
            for noun in _NOUNS
        },
        **dict.fromkeys(["formula unit", "the composition", "ideal composition", "分子式"], ""),
    }
    weak_cues = dict.fromkeys(["composition", "chemical composition", "mf"], "")
    foreign = ("general formula", "generic formula", "symmetry", "per formula unit")

    def spot(self, text: str, cued: bool) -> Iterator[int]:
        return spot_formulas(text, cued, ends_a_name)

    def find(self, text: str, start: int, end: int, cued: bool) -> Iterator[Symbol]:
        for begin, stop in formulas.find_formulas(text, start, end):
            written = text[begin:stop]
            if _SKELETON.fullmatch(written):
                continue
            if formulas.parse(written):
                is_likely = len(written) < 6 or not _is_acronym(written)
                yield Symbol(begin, stop, written, Subject("formula", written, written), is_likely)
            elif HILL.match(written) and not _PLACEHOLDER.search(written):
                yield Symbol(begin, stop, written)

    def judge(self, assertion: Assertion) -> Finding | None:
        stated = formulas.parse(assertion.symbol.text)
        found, tier = assertion.compounds()
        known = substances.compositions(found)
        if not stated:
            return _malformed(known) if assertion.grip else None
        for counts, compound in known:
            if _agrees(stated, counts, compound, assertion):
                return supported("the element counts match", _cite(compound), tier)
        if element := element_named(assertion.subject.key):
            # An element's name goes with any of its molecules, and loosely with its compounds.
            is_claim = set(stated.counts) == {element.symbol} and (
                assertion.grip or assertion.facet is not None
            )
            return (
                supported("it is a form of the element", _cite(found[0]))
                if is_claim and found
                else None
            )
        if assertion.grip and (
            observed := substances.observed_as(assertion.subject.key, stated.counts)
        ):
            return supported(
                "it has the elements that the name lists, and is an observed phase", [observed]
            )
        if not known and assertion.subject.key in PROTOTYPES:
            return None
        if not known:
            return _against_structure(assertion, stated)
        known.sort(key=lambda entry: entry[1].charge != stated.charge)
        counts, compound = known[0]
        is_meant = _is_meant_as_formula(assertion, stated.counts, counts)
        if not is_meant or _is_of_the_type(assertion, stated.counts, counts):
            return None
        if doubt := _doubt(assertion, stated, known):
            return ambiguous(doubt, (item for _, other in known for item in _cite(other)))
        is_reduced = (
            assertion.facet == "empirical"
            and sum(stated.counts.values()) < sum(counts.values()) / 2
        )
        right = Parsed(reduced(counts) if is_reduced else counts, compound.charge)
        finding = _differs(assertion.symbol, stated, right, _cite(compound), tier)
        if assertion.facet is None and _DRAWN.search(assertion.symbol.text):
            return finding.doubting("the structure is drawn, and it may be the name that is wrong")
        return finding

    def rewrite(self, plain: Plain, symbol: Symbol, right: str) -> str:
        like = plain.original[slice(*plain.span(symbol.start, symbol.end))]
        if like.isalpha() and re.search(r"[₀-₉]", plain.original):
            like += "₂"  # a formula with no counts shows no notation, so follow the text's
        return rewrite_subscripts(right, like)

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        known = substances.compositions(inquiry.compounds()[0])
        return [item for _, compound in known for item in _cite(compound)]


def _is_acronym(written: str) -> bool:
    return written.isalpha() and written.isupper()


def _cite(compound: Compound) -> tuple[Evidence, ...]:
    written = writing.conventional(formulas.counts_of(compound.formula))
    return substances.cite(compound, written + writing.charge(compound.charge))


def _agrees(stated: Parsed, counts: Counts, compound: Compound, assertion: Assertion) -> bool:
    if stated.counts == counts:
        return stated.charge in (0, compound.charge) or (not compound.charge and len(counts) == 1)
    if compound.charge and abs(stated.charge) == 1:
        # Without a superscript, the 2 of SO42- runs into the count.
        apart = formulas.parse(re.sub(r"(\d[+-])$", r"^\1", assertion.symbol.text))
        return bool(apart and (apart.counts, apart.charge) == (counts, compound.charge))
    if reduced(stated.counts) != reduced(counts):
        return False
    # Salts, minerals and networks have no molecule, so any whole multiple names the same thing.
    is_molecule = writing.is_organic(counts) and "." not in (compound.smiles or ".")
    is_cage = "H" not in counts and not {"P", "As", "Sb"}.isdisjoint(counts)
    is_network = compound.mineral or bool(stated.parts) or writing.has_metal(counts) or is_cage
    return assertion.facet == "empirical" or (is_network and not is_molecule and len(counts) > 1)


def _is_meant_as_formula(assertion: Assertion, stated: Counts, counts: Counts) -> bool:
    """A wrong formula is much like the right one. What is not may be an acronym or a neighbour."""
    shared = stated.keys() & counts.keys()
    lead = assertion.own_words[0]
    is_spelled_out = lead.startswith(assertion.subject.name.lower()) and "formula" in lead
    if assertion.facet is not None and (assertion.grip is Grip.NAMED or is_spelled_out):
        return bool(shared)
    small, large = sorted(sum(side.values()) - side.get("H", 0) for side in (stated, counts))
    is_alike = (
        len(shared) >= max(2, len(stated.keys() | counts.keys()) / 2) and large <= 2 * small + 1
    )
    is_same_family = "C" in shared or writing.is_organic(stated) == writing.is_organic(counts)
    return is_alike and is_same_family and not _is_acronym(assertion.symbol.text)


def _is_of_the_type(assertion: Assertion, stated: Counts, counts: Counts) -> bool:
    """BaTiO3 is a perovskite and LiFePO4 an olivine, though neither is the mineral."""
    return (
        assertion.subject.key in PROTOTYPES
        and stated.keys() != counts.keys()
        and (assertion.facet is None or sum(stated.values()) == sum(counts.values()))
    )


def _doubt(
    assertion: Assertion, stated: Parsed, known: list[tuple[Counts, Compound]]
) -> str | None:
    """Why a formula that differs from the reference may be no error."""
    (counts, compound), (_, name, key, *_) = known[0], assertion.subject
    for salt in substances.marketed_forms(key, assertion.context):
        if formulas.counts_of(salt.formula) == stated.counts:
            return f"this is the formula of {salt.name}, which is often meant by {name}"
    others = [other for other, entry in known[1:] if entry.charge == compound.charge]
    if substances.disagree(counts, others):
        return f"the sources disagree on what {name} is"
    if _differs_by_water(assertion, stated, counts, compound):
        return "it differs from the reference only by water of hydration"
    if counts in stated.parts[:1] and not waters_between(stated.counts, counts):
        return f"this is a salt or an adduct of {name}"
    if stated.charge != compound.charge and (stated.counts != counts or not compound.charge):
        return f"this may be an ion or a salt of {name}"
    if substances.leaves_valence_open(key) and stated.counts.keys() == counts.keys():
        return f"several compounds go by the name {name}"
    may_lack_hydrogen = compound.mineral or "hydrido" in key
    if may_lack_hydrogen and set(combine(stated.counts, counts, -1)) <= {"H"}:
        return "structure records of minerals and metal hydrides often leave out hydrogen"
    may_scale = (
        "empirical" in assertion.context
        or writing.has_metal(counts)
        or not writing.is_organic(counts)
    )
    if may_scale and stated.counts != counts and reduced(stated.counts) == reduced(counts):
        return "it has the right proportions, and may be an empirical formula or a dimer"
    return None


def _differs_by_water(
    assertion: Assertion, stated: Parsed, counts: Counts, compound: Compound
) -> bool:
    """A bare name is used for a hydrate and for the dry compound alike."""
    if "hydrate" in assertion.subject.key or "anhydrous" in assertion.context:
        return False
    is_hydrate = ".O." in f".{compound.smiles}."
    if stated.parts:
        return bool(waters_between(stated.counts, counts)) and not (
            is_hydrate or (compound.mineral and "H" in counts)
        )
    return is_hydrate and not compound.mineral and bool(waters_between(counts, stated.counts))


def _against_structure(assertion: Assertion, stated: Parsed) -> Finding | None:
    subject, symbol = assertion.subject, assertion.symbol
    smiles = (
        subject.key if subject.type == "smiles" else assertion.stated("smiles", Verdict.UNCHECKED)
    )
    is_cued = assertion.facet is not None
    drawn = structures.formula_of(smiles) if smiles and (assertion.grip or is_cued) else None
    if not smiles or not drawn:
        is_substantial = not _is_acronym(symbol.text) and (len(stated.counts) > 1 or is_cued)
        return not_found(subject.name) if is_substantial else None
    evidence = (Evidence("the text's own SMILES", smiles, writing.hill(drawn.counts)),)
    if stated.counts in (
        drawn.counts,
        reduced(drawn.counts) if assertion.facet == "empirical" else None,
    ):
        return supported("the element counts match the SMILES", evidence, Tier.TEXT)
    if not is_cued or not _is_meant_as_formula(assertion, stated.counts, drawn.counts):
        return None
    finding = _differs(symbol, stated, drawn, evidence, Tier.TEXT)
    is_given = subject.type == "smiles"
    return finding if is_given else finding.doubting("the SMILES may be the one that is wrong")


def _malformed(known: list[tuple[Counts, Compound]]) -> Finding:
    right = writing.conventional(known[0][0]) if len(known) == 1 else None
    return contradicted(
        "this is not a well-formed formula", _cite(known[0][1]) if right else (), Tier.SYNTAX, right
    )


def _differs(
    symbol: Symbol, stated: Parsed, right: Parsed, evidence: Iterable[Evidence], tier: Tier
) -> Finding:
    differences = combine(right.counts, stated.counts, -1).items()
    gaps = [
        f"{abs(count)} {'more' if count > 0 else 'fewer'} {element}"
        for element, count in differences
    ]
    listed = " and ".join(filter(None, [", ".join(gaps[:-1]), *gaps[-1:]])) or "another charge"
    written = writing.write_like(right.counts, re.sub(r"\^.*|[+-]+$", "", symbol.text))
    written += writing.charge(right.charge) if stated.charge else ""
    return contradicted(
        f"the {'SMILES' if tier is Tier.TEXT else 'reference'} has {listed}",
        evidence,
        tier,
        written,
    )
