"""A compound's structure, written as SMILES."""

import re
from collections.abc import Iterable, Iterator

from claimground.claims import Evidence, Tier
from claimground.facts.assertion import Assertion, Grip, Inquiry, Subject, Symbol
from claimground.facts.chemistry import structures, writing
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.chemistry.structures import Likeness
from claimground.facts.finding import Finding, ambiguous, contradicted, not_found, supported
from claimground.facts.kind import Kind
from claimground.facts.pack.compounds import Compound
from claimground.facts.subjects import substances
from claimground.text.plain import Plain

_UNMISTAKABLE = re.compile(
    r"c\d[cn(]|\[C@|\(C\)=|C(?:#[CN]|CS|\(=[ON]\)?[NOC\[]|\((?:Cl?|Br|[FI])\)[BCFINO(=]|1[CO][CNO]|OC=|C[CO](?<=[CNO]...)|C[CO][CNO(=])"
)
_NAMES_STEREO = re.compile(r"(?:^|[ (,-])(?:\d*[rsez]|[dl]|cis|trans|[+-])[,)-]")
_NAMES_PART = re.compile(r"\b(?:fragment|ring|group|core|moiety|substituent|scaffold|part|step)\b")
_OPENS_JSON_STRING = re.compile(r'": ?"$|\[ ?"$')
_FRAGMENT_SHARE = 0.65


class Smiles(Kind):
    name = "smiles"
    about = frozenset(["compound"])
    names_subjects = True
    cues = dict.fromkeys(["smiles", "canonicalsmiles", "isomericsmiles", "line entry system"], "")

    def spot(self, text: str, cued: bool) -> Iterator[int]:
        if not cued:
            return (found.start() for found in _UNMISTAKABLE.finditer(text))
        spans = structures.find_smiles(text, 0, len(text))
        return (start for start, end, _ in spans if end - start > 1 or len(text) < 4)

    def find(self, text: str, start: int, end: int, cued: bool) -> Iterator[Symbol]:
        if cued or _UNMISTAKABLE.search(text, start, end):
            for begin, stop, is_telling in structures.find_smiles(text, start, end):
                written = text[begin:stop]
                if is_telling or (cued and written != "I"):
                    yield Symbol(
                        begin, stop, written, Subject("smiles", written, written), is_telling
                    )

    def judge(self, assertion: Assertion) -> Finding | None:
        stated = assertion.symbol.text
        if assertion.facet is None and not assertion.symbol.likely:
            return None
        compounds, tier = assertion.compounds()
        found = [compound for compound in compounds if compound.smiles]
        if (
            found
            and not assertion.grip
            and structures.size_of(stated) != structures.size_of(found[0].smiles or "")
        ):
            return None  # a guess is not worth a parse
        if (found or assertion.grip) and (fault := structures.fault_in(stated)):
            return _invalid(assertion, fault, found)
        if not found:
            return not_found(assertion.subject.name, "structure")
        likeness = {structures.compare(stated, each.smiles or ""): each for each in reversed(found)}
        if same := likeness.get(Likeness.SAME):
            return supported("it is the same structure", _cite(same), tier)
        if not assertion.grip or _is_fragment(assertion, found[0]):
            return None
        if doubt := _doubt(assertion, found, set(likeness)):
            return ambiguous(doubt, (item for compound in found for item in _cite(compound)))
        reason = (
            "it is another stereoisomer"
            if Likeness.STEREO_DIFFERS in likeness
            else _describe(stated, found[0])
        )
        return contradicted(reason, _cite(found[0]), tier, _drawn_alike(assertion, found[0]))

    def rewrite(self, plain: Plain, symbol: Symbol, right: str) -> str:
        start, end = plain.span(symbol.start, symbol.end)
        is_escaped = (
            _OPENS_JSON_STRING.search(plain.original[max(0, start - 4) : start])
            or "\\\\" in plain.original[start:end]
        )
        return right.replace("\\", "\\\\") if is_escaped else right

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        return [
            item
            for compound in inquiry.compounds()[0]
            if compound.smiles
            for item in _cite(compound)
        ]


def _cite(compound: Compound) -> tuple[Evidence, ...]:
    return substances.cite(compound, compound.smiles or "")


def _describe(stated: str, compound: Compound) -> str:
    drawn = structures.formula_of(stated)
    formula = writing.hill(drawn.counts) if drawn else "another compound"
    return (
        "it is an isomer"
        if formula == compound.formula
        else f"it draws {formula}, not {compound.formula}"
    )


def _drawn_alike(assertion: Assertion, compound: Compound) -> str:
    """The reference, with stereochemistry only if the writer or the name has any."""
    stated = assertion.symbol.text
    stereo = bool(re.search(r"[@/\\]", stated) or _NAMES_STEREO.search(assertion.subject.key))
    aromatic = "c" in stated or not re.search(r"\d=C|=C\d", stated)
    return structures.redraw(compound.smiles or "", stereo=stereo, aromatic=aromatic)


def _is_fragment(assertion: Assertion, compound: Compound) -> bool:
    """A walk-through shows pieces, and names a piece for the compound that it resembles."""
    small, large = sorted(map(structures.size_of, (assertion.symbol.text, compound.smiles or "")))
    speaks_of_part = _NAMES_PART.search(assertion.sentence)
    is_cued = "smiles" in assertion.sentence if speaks_of_part else assertion.facet is not None
    if not is_cued and _NAMES_PART.search(assertion.own_words[0]):
        return True
    return not (is_cued and assertion.grip is Grip.NAMED) and small < _FRAGMENT_SHARE * large


def _invalid(assertion: Assertion, fault: str, found: list[Compound]) -> Finding | None:
    is_offered = assertion.grip and assertion.facet is not None and assertion.symbol.likely
    if not is_offered or (found and _is_fragment(assertion, found[0])):
        return None
    right = _drawn_alike(assertion, found[0]) if len(found) == 1 else None
    return contradicted(
        f"this is not a valid SMILES: {fault}", _cite(found[0]) if right else (), Tier.SYNTAX, right
    )


def _doubt(assertion: Assertion, found: list[Compound], likeness: set[Likeness]) -> str | None:
    """Why a structure that differs from the reference may be no error."""
    stated, (_, name, key, *_) = assertion.symbol.text, assertion.subject
    reference, *others = (compound.smiles or "" for compound in found)
    if Likeness.CHARGE_DIFFERS in likeness:
        return f"this is {name} in another state of protonation"
    if element_named(key):
        return "an element has several forms"
    if any(structures.compare(reference, other) is Likeness.DIFFERENT for other in others):
        return f"the sources disagree on what {name} is"
    if Likeness.STEREO_DIFFERS in likeness:
        is_fixed = not others and (len(found[0].origins) > 1 or _NAMES_STEREO.search(key))
        return None if is_fixed else f"the sources do not settle which stereoisomer {name} is"
    parent = structures.largest_fragment(stated)
    parent = stated if structures.fault_in(parent) else parent
    if parent != stated and structures.compare(parent, reference) is not Likeness.DIFFERENT:
        return f"this is a salt or a solvate of {name}"
    core = structures.largest_fragment(reference)
    if (
        core != reference
        and not structures.fault_in(core)
        and structures.compare(parent, core) is not Likeness.DIFFERENT
    ):
        return f"this is {name} without its counter-ion or its water"
    if found[0].mineral or structures.is_salt_drawn_otherwise(stated, reference):
        return "the bonds of an inorganic compound can be drawn in several ways"
    if structures.is_ring_chain_isomer(stated, reference):
        return f"this is another ring or chain form of {name}"
    return None
