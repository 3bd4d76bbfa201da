"""The CAS numbers that a subject is tabulated under."""

import re

from claimground.facts.chemistry.formulas import counts_of
from claimground.facts.chemistry.writing import is_organic
from claimground.facts.pack import compounds, materials
from claimground.facts.pack.compounds import Compound
from claimground.facts.pack.materials import Registered
from claimground.facts.pack.names import name_key
from claimground.facts.sources.polymorphs import Selection
from claimground.facts.sources.source import Material
from claimground.facts.subjects.substances import resolve

_PREFIX = re.compile(r"(?:\(.+?\)|[a-z]{1,3}|trans)-")


def numbers_of(material: Material, selection: Selection, unit: str) -> tuple[Registered, ...]:
    """The usual one first, with those of every polymorph. None if isomers leave it open."""
    if material.type == "formula":
        is_element = len(counts_of(material.formula)) == 1
        written = () if is_element else materials.registered(material.key)
        return written or materials.registered(unit)
    records = [each for each in resolve(material.key) if each.formula == selection.formula]
    # "cis-" before a name that is on record gets the bare name's record, and so its number.
    is_borrowed = records and not compounds.find(material.key) and _PREFIX.match(material.key)
    if is_borrowed or len({each.cas for each in records if each.cas}) > 1:
        return materials.registered(material.key)
    for name in (material.key, *(name_key(each.name) for each in records[:1])):
        found = materials.registered(name)
        if found and all(materials.tabulated_as(each.cas) in (None, unit) for each in found):
            return found
    cas = material.cas or _by_synonym(records)
    own = (Registered(cas),) if cas and materials.tabulated_as(cas) in (None, unit) else ()
    alike = () if is_organic(counts_of(selection.formula)) else materials.registered(unit)
    if not own or any(each.cas == cas for each in alike):
        return alike or own
    # A number that is tabulated apart from its formula's usual ones is an isomer's.
    return own if materials.tabulated_as(cas) else (*alike, *own)


def _by_synonym(records: list[Compound]) -> str:
    """The record of "n-pentane" has no number, and that of the pentane which it names has."""
    if len(records) != 1 or not records[0].smiles:
        return ""
    same = (each for each in compounds.find(name_key(records[0].name)) if each.cas)
    return next((each.cas or "" for each in same if each.smiles == records[0].smiles), "")
