"""SMILES: finding them in text, and comparing the structures that they draw."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

from claimground.facts.chemistry.formulas import Formula, parse
from claimground.facts.chemistry.writing import has_metal

MAX_LENGTH = 2000

_ATOM = r"(?:Cl|Br|[BCNOPSFIbcnops]|\[\d{0,3}[A-Za-z][a-z]?(?:@@?)?(?:H\d?)?(?:[+-]\d?|\+\+)?\])"
_SMILES = re.compile(
    rf"(?=[BCNOPSFIcnos\[])(?<![\w^@#\\/\]-])(?<!>>)(?<!\*)(?<!\*\))"
    rf"{_ATOM}(?:[-=#/\\.(]{{0,2}}{_ATOM}|[-=/\\]?(?:\d|%\d\d)|\))*+"
    r"(?![\w\[@]|-\w|>>|\(?\*)"
)
_TELLING = re.compile(
    r"[a-z]\d.*\d|c\dcc|[=#@]|[CNO]\d.*[CNO]\d|CC|\[.*\]\.|[CNOcn]\((?:[CNOF]l?|Br)\)|C\(I\)|BrCBr"
)


class Likeness(Enum):
    SAME = auto()
    CHARGE_DIFFERS = auto()
    STEREO_DIFFERS = auto()
    DIFFERENT = auto()


def find_smiles(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Spans shaped like a SMILES, each with whether it could hardly be anything else."""
    for found in _SMILES.finditer(text, start, end):
        written = found[0]
        while written.endswith(")") and written.count(")") > written.count("("):
            written = written[:-1]
        if len(written) <= MAX_LENGTH and (telling := _is_telling(written)) is not None:
            yield found.start(), found.start() + len(written), telling


@lru_cache(maxsize=4096)
def _is_telling(written: str) -> bool | None:
    """None for a word such as "on" or "Cons": aromatic atoms need a ring."""
    if re.search(r"[bcnops]", re.sub(r"\[.*?\]|Br", "", written)) and not re.search(r"\d", written):
        return None
    return bool(_TELLING.search(written)) and not re.fullmatch(r"(?:[A-Z][lr]?\d+)+", written)


@cache
def _rdkit() -> ModuleType:
    """Imported late: most answers hold no SMILES."""
    from rdkit import Chem, RDLogger

    RDLogger.DisableLog("rdApp.*")
    module: ModuleType = Chem
    return module


@lru_cache(maxsize=1024)
def _molecule(smiles: str) -> Any:
    return _rdkit().MolFromSmiles(smiles)


def fault_in(smiles: str) -> str | None:
    """Why RDKit refuses a SMILES, if it does."""
    if _molecule(smiles) is not None:
        return None
    raw = _rdkit().MolFromSmiles(smiles, sanitize=False)
    if raw is None:
        return "a ring or a branch is left open"
    problems = {problem.GetType() for problem in _rdkit().DetectChemistryProblems(raw)}
    if "AtomValenceException" in problems:
        return "an atom has too many bonds"
    return "its aromatic rings cannot be kekulized"


@lru_cache(maxsize=1024)
def formula_of(smiles: str) -> Formula | None:
    from rdkit.Chem.rdMolDescriptors import CalcMolFormula

    molecule = _molecule(smiles)
    if molecule is None or any(atom.GetIsotope() for atom in molecule.GetAtoms() if "[" in smiles):
        return None
    return parse(re.sub(r"([+-])(\d*)$", r"^\2\1", CalcMolFormula(molecule)))


@lru_cache(maxsize=1024)
def _layers(smiles: str) -> dict[str, str]:
    """The layers of the InChI, which is the same for most tautomers and ways to draw a salt."""
    formula, *layers = _rdkit().MolToInchi(_molecule(smiles)).split("/")[1:] or [smiles]
    return {"formula": formula, **{layer[0]: layer[1:] for layer in reversed(layers)}}


def compare(stated: str, reference: str) -> Likeness:
    """Both must be valid. Stereo counts only where both fix it."""
    ours, theirs = _layers(stated), _layers(reference)
    if any(ours.get(layer) != theirs.get(layer) for layer in ("formula", "c", "h")):
        return Likeness.SAME if _tautomers(stated, reference) else Likeness.DIFFERENT
    if any(ours.get(layer) != theirs.get(layer) for layer in "pq"):
        return Likeness.CHARGE_DIFFERS
    for layer in "bt":
        mine, other = _centres(ours, layer), _centres(theirs, layer)
        if any(other.get(centre, sense) != sense for centre, sense in mine.items()):
            same = _molecule(reference).HasSubstructMatch(_molecule(stated), useChirality=True)
            same = same or _molecule(stated).HasSubstructMatch(
                _molecule(reference), useChirality=True
            )
            return Likeness.SAME if same else Likeness.STEREO_DIFFERS
    return Likeness.SAME


def _centres(layers: dict[str, str], layer: str) -> dict[str, bool]:
    mirrored = layer == "t" and "1" in layers.get("m", "")
    centres = re.findall(r"([\d-]*\d)([+-])(?=[,;]|$)", layers.get(layer, ""))
    return {centre: (sense == "+") != mirrored for centre, sense in centres}


def _tautomers(first: str, second: str) -> bool:
    """Keto and enol forms, which InChI keeps apart."""
    if _layers(first)["formula"] != _layers(second)["formula"]:
        return False
    if _layers(first).get("c") != _layers(second).get("c"):
        return False
    from rdkit.Chem.MolStandardize.rdMolStandardize import TautomerEnumerator

    enumerator = TautomerEnumerator()
    enumerator.SetMaxTautomers(200)
    forms = (enumerator.Canonicalize(_molecule(smiles)) for smiles in (first, second))
    return len({_rdkit().MolToSmiles(form, isomericSmiles=False) for form in forms}) == 1


def is_ring_chain_isomer(first: str, second: str) -> bool:
    """Whether one is a sugar's open chain and the other a ring that it closes to."""
    from rdkit.Chem.rdChemReactions import ReactionFromSmarts

    opening = ReactionFromSmarts("[OX2H:1][C;R:2]@[O;R:3]>>([O:1]=[C:2].[O:3])")

    def opened(smiles: str) -> set[str]:
        products = [product for (product,) in opening.RunReactants((_molecule(smiles),))]
        flat = (
            _rdkit().MolToSmiles(form, isomericSmiles=False)
            for form in (_molecule(smiles), *products)
        )
        return {_rdkit().CanonSmiles(form) for form in flat if _molecule(form) is not None}

    return bool(opened(first) & opened(second))


def size_of(smiles: str) -> int:
    return len(re.findall(_ATOM, smiles))


def largest_fragment(smiles: str) -> str:
    return max(smiles.split("."), key=size_of)


def redraw(smiles: str, *, stereo: bool, aromatic: bool) -> str:
    molecule = _rdkit().Mol(_molecule(smiles))
    if not aromatic:
        _rdkit().Kekulize(molecule, clearAromaticFlags=True)
    return str(_rdkit().MolToSmiles(molecule, isomericSmiles=stereo, kekuleSmiles=not aromatic))


def is_salt_drawn_otherwise(first: str, second: str) -> bool:
    """Whether two SMILES have the same atoms, and a metal or no carbon to pin the bonds down."""
    ours, theirs = formula_of(first), formula_of(second)
    if not ours or not theirs or ours.counts != theirs.counts:
        return False
    return "C" not in ours.counts or (
        has_metal(ours.counts) and first.count(".") != second.count(".")
    )
