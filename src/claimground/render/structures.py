"""A wrong SMILES drawn beside the right one, with the atoms that differ picked out."""

from base64 import b64encode
from collections import Counter
from typing import Any, NamedTuple

from claimground.claims import Claim, Quote

_MOST_ATOMS = 150  # a larger structure is slow to lay out, and unreadable at this size
_SIZE = (300, 200)
_HIGHLIGHT = (1.0, 0.84, 0.55)


class Drawing(NamedTuple):
    caption: str
    smiles: str
    image: str | None
    """A data URL, or None for a SMILES that cannot be drawn."""


def drawings(claim: Claim) -> list[Drawing]:
    references = (each.value for each in claim.evidence if not isinstance(each, Quote))
    right = claim.correction or next(references, "")
    stated, reference = _molecule(claim.stated), _molecule(right)
    if reference is None:
        return [Drawing("As written", claim.stated, _image(stated, None))] if stated else []
    return [
        Drawing("As written", claim.stated, stated and _image(stated, reference)),
        Drawing("Reference", right, _image(reference, stated)),
    ]


def _molecule(smiles: str) -> Any:
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles) if smiles.isascii() else None
    return molecule if molecule and 0 < molecule.GetNumAtoms() <= _MOST_ATOMS else None


def _surroundings(molecule: Any) -> list[object]:
    return [
        (
            atom.GetSymbol(),
            atom.GetTotalNumHs(),
            atom.GetFormalCharge(),
            atom.GetPropsAsDict(True, True).get("_CIPCode"),
            *sorted((each.GetSymbol(), each.GetIsAromatic()) for each in atom.GetNeighbors()),
        )
        for atom in molecule.GetAtoms()
    ]


def _image(molecule: Any, other: Any) -> str:
    from rdkit.Chem.Draw import rdMolDraw2D

    own = _surroundings(molecule)
    surplus = Counter(own) - Counter(_surroundings(other) if other else own)
    canvas = rdMolDraw2D.MolDraw2DSVG(*_SIZE)
    canvas.drawOptions().setHighlightColour(_HIGHLIGHT)
    canvas.drawOptions().addStereoAnnotation = True
    differing = [at for at, each in enumerate(own) if each in surplus]
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule, highlightAtoms=differing)
    canvas.FinishDrawing()
    return "data:image/svg+xml;base64," + b64encode(canvas.GetDrawingText().encode()).decode()
