"""How `ask` goes about it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from claimground.errors import InputError
from claimground.llm.model import Model
from claimground.strategies.calibration import Calibration

DETECTORS = ("consistency", "entropy", "judge", "stated", "stated-inline")


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    rounds: int = 2
    """The most times that the model is asked to correct itself."""
    samples: int = 8
    sampling_temperature: float = 0.7
    system: str | None = None
    correction: str | None = None
    """Other words for the request to correct, with `$faults` where the reference values go."""
    passages: int = 8
    oracle: Callable[[str], Sequence[str]] | None = None
    """From a question to the facts that `rag` puts before it, in place of a look-up."""
    detectors: Sequence[str] = ()
    detect_all: bool = False
    """Run the detectors on the claims that answer the question, whether checked or not."""
    detector_model: Model | None = None
    """Who the `judge` detector asks, if not the model that answered."""
    regenerate_uncertain: bool = False
    """Ask again on a detector's flag. With no reference to give, that tends to do harm."""
    calibration: Calibration | None = None
    threshold: float = 0.5
    """With a calibration, the model is asked again only below this probability."""

    def __post_init__(self) -> None:
        ranges = {
            "rounds": (0, 10),
            "samples": (2, 128),
            "sampling_temperature": (0, math.inf),
            "passages": (1, 100),
            "threshold": (0, 1),
        }
        for name, (low, high) in ranges.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise InputError(f"{name} must be from {low} to {high}, not {value}")
        if self.correction is not None and "$faults" not in self.correction:
            raise InputError("the wording of a correction must hold $faults")
        if unknown := [name for name in self.detectors if name not in DETECTORS]:
            raise InputError(f"unknown detector {unknown[0]!r}; they are {', '.join(DETECTORS)}")
