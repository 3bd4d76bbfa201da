"""The electronic band gap of a solid."""

import re
from collections.abc import Callable, Sequence

from claimground.facts.assertion import Assertion
from claimground.facts.finding import Finding, ambiguous
from claimground.facts.kind import Mentioned, with_plurals
from claimground.facts.kinds.measured import Measured, margins_under
from claimground.facts.measuring import frame_named
from claimground.facts.sources.source import MEASURED, Datum
from claimground.facts.tolerance import policy
from claimground.text.units import Unit, unit_of

_ADJECTIVES = "band energy optical electronic direct indirect fundamental".split()
_NAMES = ("bandgap", "bandgap energy", "band gap energy", *(f"{word} gap" for word in _ADJECTIVES))
_OTHERS = (
    "electron affinity,work function,binding energy,photon energy,band offset,activation energy"
)
_EV = unit_of("eV")
_ELECTRONIC = re.compile(r"e[Vv]\b|lectron.?volt|[Bb]and.?[Gg]ap|带隙")
_HIGHER_GAP = re.compile(r"(?<!in)direct(?! band.?gap (?:semi|material))[^.;]*$|γ|gamma")
_POINT = re.compile(r"point|\bat γ")


class BandGap(Measured):
    name = "band_gap"
    unit = "eV"
    cues = with_plurals(*_NAMES) | {"band gap energies": "", "带隙": ""}
    weak_cues = dict.fromkeys(["gap", "gaps", "eg", "e g", "e gap"], "")
    hints = ("semiconductor", "semiconductors", "insulator", *weak_cues)
    foreign = tuple(_OTHERS.split(","))
    other_meaning = (
        r"homo|superconduct|photonic|phonon|spin gap|split.off|underestimat\w+ (?:\w+ ){0,3}by"
    )

    def expects(self, mentioned: Mentioned) -> Callable[[Unit], bool] | None:
        """Most gaps are in wages or in knowledge."""
        return self.measures if any(map(_ELECTRONIC.search, mentioned.texts)) else None

    def units_meant(self, assertion: Assertion) -> Sequence[Unit]:
        return [assertion.unit or _EV]

    def select(self, assertion: Assertion, data: Sequence[Datum]) -> Sequence[Datum]:
        """PBE seldom overshoots, so a gap far below it, of no named phase, is of defects."""
        computed = [float(datum.value) for datum in data if datum.frame == "PBE"]
        floor = min(computed, default=0.0) - policy(self.name)["overshoot"]
        return [
            each
            for each in data
            if each.frame != MEASURED or each.phase or float(each.value) >= floor
        ]

    def margins(self, datum: Datum, value: float, pool: Sequence[Datum]) -> tuple[float, float]:
        is_collected = datum.frame == MEASURED and not datum.conditions
        if not is_collected:
            return super().margins(datum, value, pool)
        is_lone = sum(each.frame == MEASURED for each in pool) == 1
        return margins_under(policy(self.name, "lone" if is_lone else "collected"), value)

    def judge(self, assertion: Assertion) -> Finding | None:
        finding = super().judge(assertion) if assertion.quantity.value >= 0 else None
        if not (finding and finding.is_wrong and isinstance(finding.right, float)):
            return finding
        size = (assertion.unit or _EV).size / _EV.size
        stated, reference = assertion.quantity.value * size, finding.right * size
        limits = policy(self.name)
        widest = limits["opening_factor"] * reference + limits["opening"]
        may_be_measured = finding.held and frame_named(assertion) in (None, MEASURED)
        if (
            may_be_measured
            and reference / limits["opening_factor"] - limits["closing"] <= stated <= widest
        ):
            reason = "only a PBE gap is at hand, and measured gaps are often this far from it"
            return ambiguous(reason, finding.evidence)
        is_indirect = "indirect" in assertion.text.lower() or _POINT.search(assertion.sentence)
        if is_indirect and stated > reference and _HIGHER_GAP.search(assertion.lead(60)):
            return ambiguous("it may be a direct gap above the fundamental one", finding.evidence)
        return finding
