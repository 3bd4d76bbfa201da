"""Dipole moments of small molecules, from GFN2-xTB and from DFT."""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from importlib import metadata
from importlib.util import find_spec
from typing import NamedTuple

from claimground.cache import Cache
from claimground.claims import Tier
from claimground.errors import InputError, Unavailable
from claimground.extras import how_to_install
from claimground.facts.sources.source import Datum, Material, Source

INSTALL = how_to_install("compute")

_WORKER = "claimground.facts.sources.computed.quantum"
_RECIPE = 1  # raise it when the worker's results change, to retire the cached ones
_SECONDS = 120.0
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_RUNNING = threading.Semaphore(max(1, (os.cpu_count() or 1) // 2))


class Method(NamedTuple):
    key: str
    frame: str
    packages: tuple[str, ...]
    """The last one gives the dipole."""
    organic_only: bool
    floor: float
    share: float

    def accepts(self, smiles: str) -> str | None:
        """The canonical SMILES, if the method can be trusted with the molecule."""
        from claimground.facts.sources.computed import shapes

        canonical = shapes.suitable(smiles)
        if canonical and self.organic_only and not shapes.is_plain_organic(canonical):
            return None
        return canonical

    def band(self, dipole: float) -> float:
        """How far a measured dipole may lie from a computed one, in debye."""
        return self.floor + self.share * dipole


# The bands come from benchmarks/computed_dipoles.py. DFT's holds each CCCBDB value tried, xTB's
# 19 in 20, which is enough: DFT takes each molecule that xTB takes, and has the last word.
XTB = Method("xtb", "GFN2-xTB", ("tblite",), organic_only=True, floor=0.3, share=0.15)
DFT = Method(
    "dft", "B3LYP/def2-TZVP", ("tblite", "pyscf"), organic_only=False, floor=0.4, share=0.1
)


class Dipoles(Source):
    tier = Tier.COMPUTED
    slow = True

    def __init__(self, method: Method) -> None:
        self.name = method.frame
        self._method = method
        self._seconds = _time_limit()
        self._cache = Cache("computed")

    def values(self, kind: str, material: Material) -> Sequence[Datum]:
        if kind != "dipole_moment" or not material.smiles or material.phase not in ("", "gas"):
            return ()
        smiles = self._method.accepts(material.smiles)
        if smiles is None:
            return ()
        program = self._program()
        key = json.dumps([_RECIPE, self.name, program, smiles])
        entry = self._cache.get(key)
        if entry and isinstance(entry.content, float | None):
            dipole = entry.content
        else:
            dipole = self._calculate(smiles)
            self._cache.put(key, dipole)
        if dipole is None:
            return ()
        band = round(self._method.band(dipole), 2)
        source = f"{self.name} ({program})"
        return (Datum(round(dipole, 2), "D", source, smiles, self.name, "gas", uncertainty=band),)

    def is_installed(self) -> bool:
        return all(map(find_spec, self._method.packages))

    def probe(self) -> str:
        program, dipole = self._program(), self._calculate("O")
        if dipole is None:
            raise Unavailable(f"{self.name} gave no dipole for water")
        return f"water has {dipole:.2f} D ({program})"

    def _program(self) -> str:
        if not self.is_installed():
            raise Unavailable(f"{self.name} is not installed: {INSTALL}")
        package = self._method.packages[-1]
        return f"{package} {metadata.version(package)}"

    def _calculate(self, smiles: str) -> float | None:
        # -P keeps files in the working folder from being imported.
        command = [sys.executable, "-P", "-m", _WORKER, self._method.key, smiles]
        try:
            with _RUNNING, tempfile.TemporaryDirectory(prefix="claimground-") as scratch:
                done = subprocess.run(
                    command,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=self._seconds,
                    env={**os.environ, **_ONE_THREAD, "PYSCF_TMPDIR": scratch},
                    check=True,
                )
            dipole: float | None = json.loads(done.stdout.splitlines()[-1])["dipole"]
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"{self.name} was stopped after {self._seconds:g} s (CLAIMGROUND_COMPUTE_SECONDS)"
            ) from None
        except subprocess.CalledProcessError as error:
            last = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Unavailable(
                f"{self.name} failed: {last or f'status {error.returncode}'}"
            ) from None
        except (OSError, LookupError, ValueError) as error:
            raise Unavailable(f"{self.name} failed: {error}") from None
        return dipole


def _time_limit() -> float:
    written = os.environ.get("CLAIMGROUND_COMPUTE_SECONDS") or _SECONDS
    try:
        seconds = float(written)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86400:
        raise InputError(
            f"CLAIMGROUND_COMPUTE_SECONDS must be above 0 and at most 86400: {written!r}"
        )
    return seconds
