"""The density of a solid or a liquid near room temperature."""

import re
from collections.abc import Sequence

from claimground.facts.assertion import Assertion
from claimground.facts.kinds.measured import Measured
from claimground.text.units import Unit, unit_of

_OTHERS = """energy power charge current electron number bulk tap optical surface vapour vapor flux
carrier buoyant apparent relative green packing""".split()


class Density(Measured):
    name = "density"
    unit = "kg/m^3"
    shown_in = "g/cm^3"
    shared_by_forms = varies_widely = True
    comparatives = {"denser": 1, "densest": 1, "more dense": 1, "less dense": -1, "least dense": -1}
    cues = dict.fromkeys(["density", "densities", "mass density"], "")
    cues["specific gravity"] = "relative"
    weak_cues = {"ρ": ""}
    foreign = (
        *(f"{other} density" for other in _OTHERS),
        "density functional",
        "density of states",
        "solubility",
        "concentration",
    )
    hints = ("g/cm^3", "g/cm3", "g cm^ 3", "g/cc")
    other_meaning = (
        r"\b(?:gas|gaseous|vapou?r(?! pressure)|steam|stp|molten|supercritical|powder"
        r"|porous|foam|aerogel|concentrated)\b|\d ?%|g/l\b"
        r"|\bat -?(?:[5-9]\d|\d{3,}) ?°c|\bat (?:\w+ ){0,2}(?:boiling|melting)"
        r"|boiling water|melting ice"
    )

    def units_meant(self, assertion: Assertion) -> Sequence[Unit]:
        is_relative = assertion.facet == "relative" and not assertion.unit
        is_to_water = is_relative and not re.search(r"\bair\b", assertion.context)
        return [unit_of("g/cm^3")] if is_to_water else super().units_meant(assertion)

    def evident(self, unit: Unit, text: str, start: int) -> bool:
        """Grams in a millilitre are as often a concentration."""
        return "cm" in text[start : start + 14]
