"""Solids by formula and phases by name. Each table is lines of a key and JSON, sorted by key."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from claimground.facts.chemistry.formulas import Counts, parse, reduced
from claimground.facts.pack import manifest
from claimground.facts.pack.files import document, filed_under, mapped

DATA = Path(__file__).parent / "materials_data"
INDEX = "index.json"
_USUAL_MOLECULES = frozenset("H2 N2 O2 F2 Cl2 Br2 I2 P4 S8".split())


class Value(NamedTuple):
    value: float
    conditions: str
    origin: str
    """What `origin` spells out."""


class Group(NamedTuple):
    number: int
    origin: str
    record: str = ""


class Phase(NamedTuple):
    """A polymorph. One that is known only from a database has no words, and may have no label."""

    label: str
    groups: tuple[Group, ...]
    """Best attested first. Empty for a glass."""
    height: float | None = None
    """Its PBE energy above the formula's lowest structure, in eV per atom."""
    words: tuple[str, ...] = ()
    """Its names, and the qualifiers that select it."""
    gaps: tuple[Value, ...] = ()
    computed_gaps: tuple[Value, ...] = ()
    enthalpies: tuple[Value, ...] = ()
    is_well_known: bool = False


class Solid(NamedTuple):
    """What is known of a composition. Energies are in eV per atom."""

    phases: tuple[Phase, ...] = ()
    """Observed, the common one first."""
    predicted: tuple[int, ...] = ()
    """The space groups of the lowest computed structures, if they are not among those observed."""
    energy: float | None = None
    computed_gaps: tuple[float, ...] = ()
    oqmd_energy: float | None = None
    recorrected_energy: float | None = None
    """`energy` with the anion corrections of 2020, where they change it."""
    enthalpy: float | None = None
    gaps: tuple[Value, ...] = ()
    """Measured on a phase that the source does not name."""


class Named(NamedTuple):
    """A mineral or a named phase. Without a formula, only its space groups are known."""

    formula: str
    phases: tuple[Phase, ...]


class Registered(NamedTuple):
    cas: str
    phase: str = ""
    """Set if the number is for one polymorph only."""


def unit_key(counts: Counts, charge: int = 0) -> str:
    """The key of a formula unit: its counts, in alphabetical order."""
    written = "".join(f"{symbol}{n if n > 1 else ''}" for symbol, n in sorted(counts.items()))
    return f"{written}{charge:+}" if charge else written


def formula_key(counts: Counts) -> str:
    """The key of a composition: its smallest whole counts. O3 and C60 are not O and C."""
    unit = unit_key(counts)
    return unit_key(reduced(counts)) if len(counts) > 1 or unit in _USUAL_MOLECULES else unit


@lru_cache(maxsize=4096)
def solid(key: str) -> Solid | None:
    if (row := _find("solids", key)) is None:
        return None
    found = Solid(*row)
    return found._replace(phases=tuple(map(_phase, found.phases)), gaps=_values(found.gaps))


@lru_cache(maxsize=4096)
def named(key: str) -> Named | None:
    row = _find("names", key)
    return None if row is None else Named(row[0], tuple(map(_phase, row[1])))


def registered(key: str) -> tuple[Registered, ...]:
    """CAS numbers for a name's key, a `unit_key` or a condensed formula, the usual one first."""
    return tuple(Registered(*row) for row in _find("registry", key) or ())


def tabulated_as(cas: str) -> str | None:
    """The `unit_key` of the substance that the handbook tables list under a CAS number."""
    found: str | None = _find("numbers", cas)
    return found


def compiled(kind: str, cas: str) -> tuple[Value, ...]:
    """Well-known values that the handbook tables lack or get wrong."""
    return _values(_find("molecules", f"{cas} {kind}") or ())


def has_name(key: str) -> bool:
    return key in _names()


def is_observed(formula: str) -> bool:
    """Whether a composition has a structure found by experiment."""
    parsed = parse(formula)
    found = solid(formula_key(parsed.counts)) if parsed and not parsed.charge else None
    return bool(found and found.phases)


def has_well_known_phase(symbols: Iterable[str]) -> bool:
    """Whether a compound of just these elements has one."""
    return " ".join(sorted(symbols)) in document(INDEX, DATA)["systems"]


def groups_of(word: str) -> tuple[int, ...]:
    """The space groups of a crystal system or a prototype."""
    return tuple(document(INDEX, DATA)["prototypes"].get(word, ()))


def origin(code: str) -> str:
    return str(document(INDEX, DATA)["origins"][code])


def content_hash() -> str:
    return manifest.content_hash(DATA)


def tables() -> tuple[manifest.Table, ...]:
    return manifest.tables(DATA)


def _find(table: str, key: str) -> Any:
    return filed_under(key, mapped(f"{table}.tsv", DATA))


def _phase(row: Any) -> Phase:
    found = Phase(*row)
    return found._replace(
        groups=tuple(Group(*group) for group in found.groups),
        words=tuple(found.words),
        gaps=_values(found.gaps),
        computed_gaps=_values(found.computed_gaps),
        enthalpies=_values(found.enthalpies),
    )


def _values(rows: Any) -> tuple[Value, ...]:
    return tuple(Value(*row) for row in rows)


@cache
def _names() -> frozenset[str]:
    """Every word of every text is tried, so bisection would be too slow."""
    return frozenset(document(INDEX, DATA)["names"])
