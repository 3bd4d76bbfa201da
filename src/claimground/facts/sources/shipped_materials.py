"""The solids of the reference pack."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from claimground.facts.chemistry.formulas import counts_of
from claimground.facts.chemistry.writing import conventional
from claimground.facts.pack import materials
from claimground.facts.pack.materials import Value
from claimground.facts.sources.polymorphs import FLUIDS, Selection, select
from claimground.facts.sources.source import MEASURED, Datum, Material, Source

_PBE = "PBE"
# Where a gap is given, these mean a family of compounds, or a crystal that its impurities colour.
_FAMILIES = frozenset("perovskite spinel chalcopyrite delafossite kesterite ruby emerald".split())


class ShippedMaterials(Source):
    name = "materials"

    def __init__(self) -> None:
        self.version = materials.content_hash()

    def values(self, kind: str, material: Material) -> Sequence[Datum]:
        is_solid = material.type in ("compound", "formula") and material.phase not in FLUIDS
        return _values(kind, material) if is_solid and kind in _READERS else ()


@lru_cache(maxsize=4096)
def _values(kind: str, material: Material) -> Sequence[Datum]:
    selection = select(material)
    is_family = material.key == "perovskite" or (kind == "band_gap" and material.key in _FAMILIES)
    if selection.charge or (is_family and kind != "space_group"):
        return ()
    record = conventional(counts_of(selection.formula)) if selection.formula else material.name
    return tuple(_READERS[kind](selection, record))


def _space_groups(selection: Selection, record: str) -> Iterator[Datum]:
    for phase in selection.phases:
        standing = "lowest in energy" if phase.height == 0 and not phase.label else ""
        for number, origin, entry in phase.groups:
            source, cited = materials.origin(origin), entry or record
            yield Datum(number, "", source, cited, MEASURED, standing, phase.label)
    if not selection.is_specific:
        for number in selection.solid.predicted:
            yield Datum(number, "", materials.origin("mp_structures"), record, _PBE)


def _band_gaps(selection: Selection, record: str) -> Iterator[Datum]:
    solid = selection.solid
    # A bare formula means a crystal, if it has one.
    crystals = [phase for phase in selection.phases if phase.groups]
    for phase in crystals if crystals and not selection.is_specific else selection.phases:
        yield from _data(phase.gaps, record, MEASURED, phase.label)
    if selection.is_usual:
        yield from _data(solid.gaps, record, MEASURED)
    for phase in selection.phases:
        yield from _data(phase.computed_gaps, record, _PBE, phase.label)
    is_told_apart = selection.is_specific and any(each.computed_gaps for each in selection.phases)
    if selection.is_usual and not is_told_apart:
        yield from _data((Value(gap, "", "mp") for gap in solid.computed_gaps), record, _PBE)


def _formation_energies(selection: Selection, record: str) -> Iterator[Datum]:
    solid = selection.solid
    for phase in selection.phases:
        yield from _data(phase.enthalpies, record, MEASURED, phase.label)
    if selection.is_usual and solid.enthalpy is not None:
        yield from _data([Value(solid.enthalpy, "solid, 298 K", "pymatgen")], record, MEASURED)
    heights = {"": 0.0}
    if selection.is_specific:
        heights = {each.label: each.height for each in selection.phases if each.height is not None}
    for label, height in heights.items():
        for energy, origin in ((solid.energy, "mp"), (solid.recorrected_energy, "mp_2020")):
            if energy is not None:
                value = Value(round(energy + height, 3), "0 K", origin)
                yield from _data([value], record, _PBE, label)
    if not selection.is_specific and solid.oqmd_energy is not None:
        yield from _data([Value(solid.oqmd_energy, "0 K", "oqmd")], record, _PBE)


def _data(values: Iterable[Value], record: str, frame: str, phase: str = "") -> Iterator[Datum]:
    for value, conditions, origin in values:
        yield Datum(value, "eV", materials.origin(origin), record, frame, conditions, phase)


_READERS = {
    "space_group": _space_groups,
    "band_gap": _band_gaps,
    "formation_energy": _formation_energies,
}
