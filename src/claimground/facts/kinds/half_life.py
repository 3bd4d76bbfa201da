"""The half-life of a nuclide or an isomer."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from claimground.claims import Evidence, Tier
from claimground.facts.assertion import Assertion, Inquiry, Subject, Symbol
from claimground.facts.chemistry.nomenclature import element_named
from claimground.facts.finding import Finding, ambiguous, contradicted, not_found, supported
from claimground.facts.kind import Extent, Kind, Mentioned
from claimground.facts.overruling import against_user, user_records
from claimground.facts.pack import nuclides
from claimground.facts.pack.nuclides import Nuclide
from claimground.facts.sources.source import Datum
from claimground.facts.subjects import evaluations
from claimground.facts.subjects.evaluations import is_stable, standing, values_of
from claimground.facts.subjects.nuclides import may_name_nuclide, states_of
from claimground.facts.tolerance import Fit, Stated, describe_gap, policy
from claimground.text.numbers import Quantity
from claimground.text.units import Unit, unit_of

_SECOND = unit_of("s")
_NAMES = "half life,half lives,halflife,halflives,half lifes,half time,t1/2,t½".split(",")
_SYMBOLS = "t 1/2,t ½,t half,τ1/2,t (1/2),t (1)/(2),半衰期".split(",")
_VERBS = [
    "halves every",
    *(f"loses half {its} activity {per}" for its in ("its", "of its") for per in ("every", "in")),
]
_ELSEWHERE = """biological effective elimination plasma serum terminal environmental ecological soil
partial metabolic clearance apparent""".split()
_NOT_NUCLEAR = re.compile(
    rf"\b(?:(?:{'|'.join(_ELSEWHERE)})\W+(?:\w+\W+){{0,2}}(?:half|t\W*[1½]\S*)"
    r"|excret\w+|retention|residence|ioni[sz]ed|stripped|bare nucle\w+"
    r"|(?:in|leaves?) (?:the |this |that |an? )?(?:\w+ ){0,2}?"
    r"(?:body|blood|thyroid|bones?|liver|lungs?|humans|adults?|tissues?|patients?|soils?|fish))\b"
    r"|\((?:biological|effective)\)"
)
_NUCLEAR = re.compile(r"(?:physical|radioactive|radiological) half")
_ONE_BRANCH = re.compile(
    r"\b(?:for|against|towards?|via) (?:spontaneous fission|(?:double )+beta|alpha decay)"
    r"|neutrinoless|\bfor decay to\b"
)
_STABLE = re.compile(r"[sS]table\b(?![ -](?!and|but|with|so|while|because|whereas)[a-z])")
_QUALIFIES_STABLE = re.compile(r"\w(?<! is)(?<! are) ?$")
_ISOMER_WORDS = re.compile(r"isomer|metastable|excited")


class HalfLife(Kind):
    name = "half_life"
    about = frozenset(["nuclide", "compound"])
    label = "half-life"
    numeric = True
    cues = dict.fromkeys(_NAMES + _SYMBOLS + _VERBS, "")
    comparatives = {"longer lived": 1, "longest lived": 1, "shorter lived": -1}
    comparatives |= {"shortest lived": -1, "decays faster": -1, "decays slower": 1}
    foreign = (
        *(f"{adjective} {name}" for adjective in _ELSEWHERE for name in _NAMES),
        *(f"fission {name}" for name in _NAMES),
        *("mean life", "mean lifetime", "lifetime", "average life", "decay constant", "shelf life"),
    )
    hints = tuple("isotope isotopes radioisotope nuclide radionuclide radioactive decays".split())

    def measures(self, unit: Unit) -> bool:
        return unit.dimension == _SECOND.dimension

    def expects(self, mentioned: Mentioned) -> Callable[[Unit], bool] | None:
        return self.measures if any(map(may_name_nuclide, mentioned.texts)) else None

    def asks(self, subject: Subject, question: str) -> bool:
        return subject.type == "nuclide" and not _NOT_NUCLEAR.search(question)

    def spot(self, text: str, cued: bool) -> Iterator[int]:
        return (symbol.start for symbol in self.find(text, 0, len(text), cued))

    def find(self, text: str, start: int, end: int, cued: bool) -> Iterator[Symbol]:
        for found in _STABLE.finditer(text, start, end) if cued else ():
            if not _QUALIFIES_STABLE.search(text, max(0, found.start() - 2), found.start()):
                yield Symbol(*found.span(), found[0])

    def judge(self, assertion: Assertion) -> Finding | None:
        is_nuclear = _NUCLEAR.search(assertion.sentence)
        if _NOT_NUCLEAR.search(assertion.own_context) and not is_nuclear:
            return None
        is_number = isinstance(assertion.value, Quantity)
        if assertion.subject.type != "nuclide":
            return _of_element(assertion) if is_number else None
        if is_number and assertion.unit and (overruled := against_user(self, assertion)):
            return overruled
        nuclide, tier = _look_up(assertion)
        if not nuclide:
            return not_found(assertion.subject.name, "half-life")
        finding = _judge_number(assertion, nuclide) if is_number else _judge_stable(nuclide)
        if finding.is_wrong and _NOT_NUCLEAR.search(assertion.asked) and not is_nuclear:
            return ambiguous("it may be a biological or an effective half-life", finding.evidence)
        return finding._replace(tier=finding.tier and tier)

    def extents(self, inquiry: Inquiry) -> Mapping[str, Extent]:
        nuclide, tier = _look_up(inquiry)
        if not nuclide or not (lives := [math.inf] if is_stable(nuclide) else values_of(nuclide)):
            return {}
        margin = 1 + policy(self.name)["share"]
        return {"": Extent(min(lives) / margin, max(lives) * margin, _cite(nuclide)[0], tier)}

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        nuclide, tier = _look_up(inquiry)
        shipped = _cite(nuclide) if nuclide and tier is not Tier.USER else ()
        return [*user_records(self, inquiry), *shipped]


def _look_up(inquiry: Inquiry) -> tuple[Nuclide | None, Tier]:
    """The pack's nuclide, or another source's where the pack has no measurement."""
    if inquiry.subject.type != "nuclide":
        return None, Tier.REFERENCE
    nuclide, _ = states_of(inquiry.subject)
    if nuclide and evaluations.is_measured(nuclide):
        return nuclide, Tier.REFERENCE
    for data, tier in inquiry.values(HalfLife.name):
        symbol, mass_number, state = inquiry.subject.key.split("-")
        return Nuclide(symbol, int(mass_number), state, None, tuple(map(_evaluation, data))), tier
    is_estimated = nuclide and any(life.seconds for life in nuclide.half_lives)
    return nuclide if is_estimated else None, Tier.REFERENCE


def _evaluation(datum: Datum) -> nuclides.HalfLife:
    size, written = unit_of(datum.unit).size, f"{datum.value:g} {datum.unit}"
    seconds, uncertainty = float(datum.value) * size, datum.uncertainty * size
    return nuclides.HalfLife(datum.source, seconds, uncertainty, None, False, False, written)


def _label(nuclide: Nuclide) -> str:
    return f"{nuclide.symbol}-{nuclide.mass_number}{nuclide.state}"


def _cite(nuclide: Nuclide) -> tuple[Evidence, ...]:
    return tuple(Evidence(life.source, _label(nuclide), life.text) for life in nuclide.half_lives)


def _judge_number(assertion: Assertion, nuclide: Nuclide) -> Finding:
    evidence = _cite(nuclide)
    if not assertion.unit:
        return ambiguous("no unit is given", evidence)
    stated, size = Stated(assertion.quantity, assertion.text, HalfLife.name), assertion.unit.size
    fit, seconds = evaluations.fit(stated, nuclide, size), assertion.quantity.value * size
    if fit is Fit.AGREES:
        return supported("it matches a published evaluation", evidence)
    for other in _confusable_states(assertion, nuclide):
        if evaluations.fit(stated, other, size) is Fit.AGREES:
            if other.state and assertion.subject.key.endswith("-m"):
                return supported(f"it matches the isomer {_label(other)}", _cite(other))
            return ambiguous(f"this is the half-life of {_label(other)}", evidence + _cite(other))
    if fit is Fit.NEAR or (evaluations.is_within_band(seconds, nuclide) and not stated.bound):
        reason = "it is off, but by no more than evaluations of such a nuclide differ"
        return ambiguous(reason, evidence)
    if assertion.subject.key[-1].isdigit() and len(states_of(assertion.subject)[1]) > 2:
        return ambiguous("sources number this nucleus's isomers differently", evidence)
    if _ONE_BRANCH.search(assertion.context):
        return ambiguous("it may be the partial half-life of one decay mode", evidence)
    return _refute(seconds, nuclide, size)


def _confusable_states(assertion: Assertion, nuclide: Nuclide) -> list[Nuclide]:
    """Sources number isomers differently, and differ on which state is the lowest."""
    others = [other for other in states_of(assertion.subject)[1] if other is not nuclide]
    if nuclide.state:
        return [other for other in others if other.state]
    is_open = _ISOMER_WORDS.search(assertion.context) or standing(nuclide) != "well_known"
    return others if is_open else []


def _refute(seconds: float, nuclide: Nuclide, size: float) -> Finding:
    life = next(life for life in nuclide.half_lives if life.seconds or life.stable)
    evidence, lives = _cite(nuclide), values_of(nuclide)
    if not life.seconds:
        held = "a stable nuclide has no half-life to write in"
        return contradicted("the nuclide is stable", evidence, held=held)
    if life.limit:
        held = "the reference is only a limit"
        return contradicted("it is beyond the measured limit", evidence, held=held)
    is_disputed = max(lives) > 2 * min(lives) and standing(nuclide) != "well_known"
    finding = contradicted(
        describe_gap(seconds, life.seconds),
        evidence,
        right=life.seconds / size,
        known_to=(life.uncertainty or 0) / size,
    )
    why = "the evaluations disagree on the right value"
    return finding.doubting(why) if is_disputed else finding


def _judge_stable(nuclide: Nuclide) -> Finding:
    evidence = _cite(nuclide)
    if is_stable(nuclide):
        return supported("no decay has been observed", evidence)
    if min(values_of(nuclide), default=math.inf) > evaluations.AGE_OF_UNIVERSE:
        return ambiguous("it decays, but so slowly that it is often called stable", evidence)
    held = "the sentence would have to be rewritten"
    return contradicted("the nuclide is radioactive", evidence, held=held)


def _of_element(assertion: Assertion) -> Finding | None:
    """The half-life "of radon" means that of its longest-lived isotope, but need not."""
    element = element_named(assertion.subject.key)
    if not element or assertion.facet is None or not assertion.unit:
        return None
    masses = range(2 * element.number, 3 * element.number)
    isotopes = [found[0] for mass in masses if (found := nuclides.states(element.symbol, mass))]
    if not isotopes or any(map(is_stable, isotopes)):
        return None
    longest = max(isotopes, key=lambda isotope: max(values_of(isotope), default=0.0))
    stated = Stated(assertion.quantity, assertion.text, HalfLife.name)
    if evaluations.fit(stated, longest, assertion.unit.size) is Fit.AGREES:
        return supported(f"it matches the longest-lived isotope, {_label(longest)}", _cite(longest))
    return ambiguous("the text does not say which isotope is meant")
