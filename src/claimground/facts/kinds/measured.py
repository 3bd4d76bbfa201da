"""The base of every kind that is a number in a table."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from claimground.claims import Evidence, Tier, Verdict
from claimground.facts.assertion import Assertion, Inquiry, Subject
from claimground.facts.finding import Finding, ambiguous, not_found
from claimground.facts.kind import Extent, Kind, Mentioned
from claimground.facts.measuring import (
    Reading,
    cite,
    frame_named,
    frame_of,
    judge_readings,
    last_place,
)
from claimground.facts.overruling import overrules
from claimground.facts.sources.source import MEASURED, Datum
from claimground.facts.tolerance import Stated, policy
from claimground.text.units import Unit, unit_of

# A sample that is not the plain bulk substance has values of its own.
_ALTERED = re.compile(
    r"\b(?:(?:mono|bi|few.|single.)layers?|nano\w+|quantum (?:dots?|wells?)"
    r"|thin.films?(?! (?:solar|photov|pv|trans))|\w*-?dop(?:ed|ing)"
    r"|strain(?:ed)?|alloy\w*|amorphous|[gm]pa|kbar|(?:high|under|reduced|elevated).pressure|impure"
    r"|dissolved|solutions?|mixtures?|azeotrope|eutectic|diameter|excited|triplet|[st]1 state)\b"
)
_TEMPERATURE = re.compile(r"[°℃]|(?i:deg|kelvin|celsius|fahrenheit|point|_[cfk]\b)|[\d (][CFK]\b")
# These say so from further off too: from the question, or the sentence before.
_OTHER_FORM = re.compile(
    r"\b(?:aerogels?|foams?|fib(?:re|er)s?|glass|solder|steel|cast iron|composites?|coating|muds?"
    r"|slurr\w+|dispersion in|emulsions?|suspensions?|paste|saline|brine|syrup|battery acid"
    r"|polymeri[sz]ed|derivati[sz]\w+|deuterated|planet|core|mantle|confinement|dots|nanocrystals?"
    r"|tablets?|rotovap|rotary evap\w+|\d+ ?(?:mbar|torr))\b"
)


class Measured(Kind):
    """A subclass gives its `name`, `cues` and `unit`. Its values come from the sources."""

    about = frozenset(["compound", "formula", "smiles"])
    numeric = phased = intrinsic = True
    unit: str = ""
    """The unit of its tolerances. Any unit of the same dimension is understood."""
    shown_in: str = ""
    """The unit to cite references in, if not their own."""
    other_meaning: str = r"(?!)"
    """A pattern for sentences and headers in which the cues name something else."""
    _altered = _ALTERED

    @cached_property
    def _own_unit(self) -> Unit:
        return unit_of(self.unit)

    @cached_property
    def _other_meaning(self) -> re.Pattern[str]:
        return re.compile(self.other_meaning)

    def measures(self, unit: Unit) -> bool:
        return unit.dimension == self._own_unit.dimension

    def asks(self, subject: Subject, question: str) -> bool:
        return not self._other_meaning.search(question)

    def units_meant(self, assertion: Assertion) -> Sequence[Unit]:
        """The units that the stated number may be in, the likeliest first."""
        return [assertion.unit] if assertion.unit else [] if self.unit else [self._own_unit]

    def margins(self, datum: Datum, value: float, pool: Sequence[Datum]) -> tuple[float, float]:
        """The tolerance and the band of a datum whose value, in the kind's unit, is `value`."""
        limits = self._policy(datum)
        is_extreme = value > limits["extreme"]
        return margins_under(policy(self.name, "beyond") if is_extreme else limits, value)

    def _policy(self, datum: Datum) -> Mapping[str, float]:
        return policy(self.name, MEASURED if datum.frame == MEASURED else "computed")

    def select(self, assertion: Assertion, data: Sequence[Datum]) -> Sequence[Datum]:
        """The data that bear on a claim."""
        return data

    def cite(self, datum: Datum, inquiry: Inquiry) -> Evidence:
        if not self.shown_in:
            return cite(datum)
        value = unit_of(datum.unit).convert(float(datum.value), unit_of(self.shown_in))
        return cite(datum, f"{round(value, 9):.5g} {self.shown_in}")

    def judge(self, assertion: Assertion) -> Finding | None:
        if self._other_meaning.search(assertion.own_context):
            return None
        finding, pool = (
            not_found(assertion.subject.name, self.label),
            list[Datum](),
        )
        for data, tier in assertion.values(self.name):
            if tier is Tier.COMPUTED and any(datum.frame == MEASURED for datum in pool):
                break
            pool += self.select(assertion, data)
            if pool:
                finding = self._compare(assertion, pool, tier)
                is_final = not finding.is_wrong or any(datum.frame == MEASURED for datum in pool)
                if tier is Tier.USER:
                    finding = self._beside_user(assertion, finding, pool)
                    break
                if finding.verdict is not Verdict.UNCHECKED and is_final:
                    break
        if finding.is_wrong:
            own = pool if finding.tier is Tier.USER else []
            covered = " ".join([assertion.subject.name, *map(frame_of, own)]).lower()
            signs = self._altered.findall(assertion.own_context)
            for sign in signs + _OTHER_FORM.findall(assertion.setting):
                if sign.replace(" ", "") not in covered.replace(" ", ""):
                    reason = f"the references are for the plain substance, not for {sign!r}"
                    return ambiguous(reason, finding.evidence)
        return finding

    def _beside_user(self, assertion: Assertion, finding: Finding, own: list[Datum]) -> Finding:
        """The user's rows overrule ours of their frame and phase, and leave the others standing."""
        if finding.verdict is Verdict.SUPPORTED:
            return finding
        is_computed = frame_named(assertion) not in (None, MEASURED)
        for data, tier in assertion.values(self.name, only=Tier.REFERENCE):
            left = [
                datum
                for datum in self.select(assertion, data)
                if not any(overrules(mine, datum, is_computed) for mine in own)
            ]
            if left:
                other = self._compare(assertion, left, tier)
                is_only_computed = all(mine.frame != MEASURED for mine in own)
                if other.verdict is Verdict.SUPPORTED or (is_only_computed and not is_computed):
                    return other
        return finding

    def _compare(self, assertion: Assertion, pool: Sequence[Datum], tier: Tier) -> Finding:
        stated, frame = (
            Stated(assertion.quantity, assertion.text, self.name),
            frame_named(assertion),
        )
        cited = [(datum, self.cite(datum, assertion)) for datum in pool]
        findings = []
        for unit in self.units_meant(assertion):
            readings = [
                Reading(datum, *self._read(datum, unit, pool, tier), evidence)
                for datum, evidence in cited
            ]
            findings.append(judge_readings(stated, readings, tier, frame))
        if not findings:
            return ambiguous("no unit is given", [evidence for _, evidence in cited[:3]])
        leniency = (Verdict.SUPPORTED, Verdict.UNCHECKED, Verdict.CONTRADICTED)
        return min(findings, key=lambda finding: leniency.index(finding.verdict))

    def _read(
        self, datum: Datum, unit: Unit, pool: Sequence[Datum], tier: Tier
    ) -> tuple[float, float, float]:
        """The value, its tolerance and its band, in `unit`."""
        own, theirs = self._own_unit, unit_of(datum.unit)
        value = theirs.convert(float(datum.value), own)
        tolerance, band = (0.0, 0.0) if tier is Tier.USER else self.margins(datum, value, pool)
        spread = datum.uncertainty * theirs.size / own.size * (2 if datum.frame == MEASURED else 1)
        scale = own.size / unit.size
        tolerance = max(tolerance, spread, last_place(datum) * theirs.size / own.size / 2) * scale
        return own.convert(value, unit), tolerance, max(band * scale, tolerance)

    def extents(self, inquiry: Inquiry) -> Mapping[str, Extent]:
        for data, tier in inquiry.values(self.name):
            found = {}
            for frame in dict.fromkeys(datum.frame for datum in data):
                first = next(datum for datum in data if datum.frame == frame)
                alike = [each for each in data if frame_of(each) == frame_of(first)]
                values = [
                    unit_of(each.unit).convert(float(each.value), self._own_unit) for each in alike
                ]
                margin = max(first.uncertainty, self._policy(first)["told_apart"] / 2)
                evidence = self.cite(first, inquiry)
                found[frame] = Extent(min(values) - margin, max(values) + margin, evidence, tier)
            return found
        return {}

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        return [
            self.cite(datum, inquiry) for data, _ in inquiry.values(self.name) for datum in data
        ]


class Transition(Measured):
    """A temperature at which a substance changes its state."""

    unit = "K"
    shown_in = "°C"
    phased = False
    shared_by_forms = varies_widely = True

    def expects(self, mentioned: Mentioned) -> Callable[[Unit], bool] | None:
        """With no temperature in sight, "bp" counts base pairs and "mp" opens a database key."""
        return self.measures if any(map(_TEMPERATURE.search, mentioned.texts)) else None

    def judge(self, assertion: Assertion) -> Finding | None:
        """A share of a temperature in °C means nothing, so the gap is told in degrees."""
        finding = super().judge(assertion)
        if not (finding and isinstance(finding.right, float)):
            return finding
        gap = assertion.quantity.value - finding.right
        frame = finding.reason[finding.reason.index(" (") :]
        return finding._replace(reason=f"{abs(gap):.0f}° too {'high' if gap > 0 else 'low'}{frame}")


def margins_under(limits: Mapping[str, float], value: float) -> tuple[float, float]:
    tolerance = max(limits["within"], limits["share"] * abs(value))
    return tolerance, max(limits["band"], limits["band_share"] * abs(value))
