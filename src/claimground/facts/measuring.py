"""Judge a number against what sources hold, in the frame that its writer meant."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimground.claims import Evidence, Tier
from claimground.facts.assertion import Assertion
from claimground.facts.finding import Finding, ambiguous, contradicted, supported
from claimground.facts.sources.source import MEASURED, Datum
from claimground.facts.tolerance import Fit, Stated, describe_gap

COMPUTED = "computed"  # by some method that the text does not name
_FRAME = re.compile(
    r"\b(?:(?P<measured>experiment(?:s|al|ally)?|expt|measured|measurements?|calorimetr\w+"
    r"|observed|real|actual)"
    r"|(?P<method>pbe|gga|lda|pbesol|pbe0|hse(?:06)?|b3lyp|g0w0|gw|m?bj|tb-mbj|r\^?2scan|scan"
    r"|hybrid"
    r"|(?:dft|gga|pbe|lda) ?\+ ?u|hartree.fock|mp2|ccsd|tight.binding|xtb)"
    r"|dft|computed|calculated|theoretical|predicted|materials project|oqmd|first.principles)\b"
    r"(?! ?\+)"
)
_EARLIER_VALUE = re.compile(r"\d\.\d+ ?[a-z/]*(?: ?\([^()]*\))?")


class Reading(NamedTuple):
    """A datum in the unit that the text uses."""

    datum: Datum
    value: float
    tolerance: float
    band: float
    """Past the tolerance but within this, a value is neither confirmed nor contradicted."""
    evidence: Evidence

    @property
    def is_measured(self) -> bool:
        return self.datum.frame == MEASURED


def cite(datum: Datum, written: str = "") -> Evidence:
    """`written` is the value in the units that readers expect, if the source's are not those."""
    number = f"{datum.value:.6g}" if isinstance(datum.value, float) else datum.value
    spread = f" ± {datum.uncertainty:.2g}" if datum.uncertainty else ""
    written = written or f"{number}{spread} {datum.unit}".rstrip()
    return Evidence(datum.source, datum.record, f"{written} ({frame_of(datum)})")


def frame_of(datum: Datum) -> str:
    return ", ".join(filter(None, (datum.phase, datum.frame, datum.conditions)))


def frame_named(assertion: Assertion) -> str | None:
    """`MEASURED`, `COMPUTED` or a method: what the clause says, else the surroundings."""
    before, after = assertion.own_words
    since_last_value = _EARLIER_VALUE.split(before)[-1]
    after = _EARLIER_VALUE.split(after)[0]
    if after.lstrip()[:1] != "(" and _FRAME.search(since_last_value):
        after = ""
    for place in (after, since_last_value, before, *assertion.surroundings.split(" | ")):
        frames = {_frame(found) for found in _FRAME.finditer(place)}
        methods = frames - {MEASURED, COMPUTED}
        if frames:
            frames = frames - {COMPUTED} if methods else frames
            return frames.pop() if len(frames) == 1 else None
    return None


def _frame(found: re.Match[str]) -> str:
    method = (found["method"] or "").replace("^", "")
    return MEASURED if found["measured"] else {"gga": "pbe", "": COMPUTED}.get(method, method)


def judge_readings(
    stated: Stated, readings: Sequence[Reading], tier: Tier, frame: str | None = None
) -> Finding:
    """The first reading that is left, measured ones before computed, is the one to correct to."""
    readings = sorted(
        readings, key=lambda reading: reading.is_measured == (frame not in (None, MEASURED))
    )
    evidence = tuple(dict.fromkeys(reading.evidence for reading in readings))[:6]
    # "Calculated" is said of anything, so only experiment or a method shuts the other frames out.
    own = [
        reading
        for reading in readings
        if frame in (None, COMPUTED) or reading.datum.frame.lower().startswith(frame or "")
    ]
    agreeing = [
        reading for reading in own if stated.fit(reading.value, reading.tolerance) is Fit.AGREES
    ]
    if agreeing:
        best = min(agreeing, key=lambda reading: abs(reading.value - stated.quantity.value))
        return supported(
            f"it matches the reference ({frame_of(best.datum)})", [best.evidence], tier
        )
    if not own and frame != MEASURED:
        return ambiguous(f"the references have no value by {(frame or '').upper()}", evidence)
    if any(stated.fit(reading.value, reading.band) for reading in own or readings):
        reason = (
            "sources and methods differ by as much"
            if any(each.is_measured for each in own) or frame not in (None, MEASURED)
            else "only a computed value is at hand, and a measured one could be this far from it"
        )
        return ambiguous(reason, evidence)
    best = (own or readings)[0]
    held = None
    if tier is Tier.COMPUTED:
        best, held = own[-1] if own else best, "the reference is our own estimate"
    elif not best.is_measured and frame in (None, MEASURED):
        held = "only a computed value is at hand, and the text does not say that it gives one"
    elif best.is_measured and any(_is_at_odds(best, other) for other in own):
        held = "the sources disagree on the right value"
    reason = f"{describe_gap(stated.quantity.value, best.value)} ({frame_of(best.datum)})"
    finding = contradicted(reason, evidence, tier, best.value, known_to=_precision(best))
    return finding.doubting(held) if held else finding


def _is_at_odds(best: Reading, other: Reading) -> bool:
    is_alike = frame_of(best.datum) == frame_of(other.datum)
    return is_alike and abs(best.value - other.value) > best.band


def _precision(reading: Reading) -> float:
    """The last place that the source gives, in the stated unit."""
    written = float(reading.datum.value)
    digits = len(f"{written:.6g}".partition("e")[0].lstrip("-0.").replace(".", "").rstrip("0"))
    return abs(reading.value) * 10.0 ** -max(digits, 3)


def last_place(datum: Datum) -> float:
    """A source's 1.12 allows 1.124."""
    mantissa, _, power = f"{float(datum.value):.10g}".partition("e")
    place: float = 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))
    return place if "." in mantissa or power or abs(float(datum.value)) >= 10 else 0.0
