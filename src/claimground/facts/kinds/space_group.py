"""The space group of a named phase, or of any polymorph of a bare formula."""

import re
from collections.abc import Iterable, Iterator, Sequence

from claimground.claims import Evidence, Tier
from claimground.facts.assertion import Assertion, Inquiry, Symbol
from claimground.facts.chemistry import symmetry
from claimground.facts.finding import Finding, ambiguous, contradicted, not_found, supported
from claimground.facts.kind import Kind, with_plurals
from claimground.facts.measuring import frame_named, frame_of
from claimground.facts.sources.source import MEASURED, Datum
from claimground.text.plain import Plain

_NAMES = (
    "space group",
    "spacegroup",
    "space group symbol",
    "space group number",
    "space group no.",
)
_CRYSTAL_TALK = """cubic triclinic monoclinic orthorhombic tetragonal trigonal rhombohedral
hexagonal isostructural crystallizes crystallises crystallize crystallise polymorph
polymorphs""".split()
# The commonest groups show what a text is about even if no word does.
_FAMILIAR = """p21/c p21/n c2/m c2/c p212121 pbca pnma pbnm cmcm p4mm p4/mmm p42/mnm i4/mmm i4/mcm
i41/amd p3121 p3221 p-3m1 r-3m r-3c r3c p63mc p63/m p6/mmm p63/mmc pa-3 f-43m pm-3m fm-3m fd-3m
im-3m ia-3 ia-3d""".split()
_TELLING = re.compile(
    r"[-/\u0304\u0305]|^[PCIFR][a-z\d]{3}(?<![a-z]{3})|^[PCF][bcdmn]{2}[a-n]|^I[bm][a-m][am]"
    r"|^R3[cm]|\d\)|. . ."
)
# C2 is a point group too, and P1 a pressure.
_SAID_OUTRIGHT = re.compile(r"space.?group|\bsg\b|空间群")
_UNUSUAL = re.compile(
    r"\b(?:high|low|under).(?:pressure|temperature)|\d ?[gm]pa\b"
    r"|\b(?:above|below) (?:about |~)?-?\d|transition|transforms"
    r"|doped|strain|monolayer|film|superstructure|supercell|magnetic space|disordered|average"
    r"|idealis?z?ed|subgroup|supergroup"
)


class SpaceGroup(Kind):
    name = "space_group"
    about = frozenset(["compound", "formula"])
    numeric = phased = intrinsic = True
    cues = with_plurals(*_NAMES) | {"空间群": ""}
    weak_cues = dict.fromkeys(["symmetry", "sg", "s.g."], "")
    hints = (*_CRYSTAL_TALK, *_FAMILIAR, "crystal structure")
    foreign = ("point group", "pearson symbol", "magnetic ordering", "lattice parameters")

    def spot(self, text: str, cued: bool) -> Iterator[int]:
        return (symbol.start for symbol in self.find(text, 0, len(text), cued))

    def find(self, text: str, start: int, end: int, cued: bool) -> Iterator[Symbol]:
        for begin, stop in symmetry.find_groups(text, start, end) if cued else ():
            yield Symbol(
                begin, stop, text[begin:stop], likely=bool(_TELLING.search(text[begin:stop]))
            )

    def checks_itself(self, symbol: Symbol) -> bool:
        group = symmetry.read_group(symbol.text)
        return group.stated_number not in (None, group.number) and symbol.likely

    def judge(self, assertion: Assertion) -> Finding | None:
        value, name = assertion.value, assertion.subject.name
        if isinstance(value, Symbol):
            _, number, beside = symmetry.read_group(value.text)
            if not (value.likely or _SAID_OUTRIGHT.search(assertion.context)):
                return None
        elif value.step == 1 and 1 <= value.value <= symmetry.GROUPS and value.upper is None:
            number, beside = int(value.value), None
        else:
            return None
        finding, pool = not_found(name, "crystal structure"), list[Datum]()
        for data, tier in assertion.values(self.name):
            pool += data
            finding = _compare(assertion, number, pool, tier)
            if tier is Tier.USER or (finding.tier and not (finding.is_wrong and tier is Tier.LIVE)):
                break
        if beside not in (None, number):
            reason = f"this symbol is No. {number}, not No. {beside}"
            meant = [
                each for each in (number, beside) if any(int(datum.value) == each for datum in pool)
            ]
            right = (str(meant[0]) if meant else finding.right) if assertion.grip else None
            return contradicted(reason, finding.evidence, Tier.SYNTAX, right)
        return (
            finding
            if isinstance(value, Symbol) or not finding.is_wrong
            else finding._replace(right=finding.right and float(finding.right), known_to=1.0)
        )

    def rewrite(self, plain: Plain, symbol: Symbol, right: str) -> str:
        group = symmetry.read_group(symbol.text)
        start, end = plain.span(symbol.start, symbol.end)
        at = symbol.start + symbol.text.index(group.symbol)
        first, last = plain.span(at, at + len(group.symbol))
        like = plain.original[first:last]
        edits = [
            (
                first - start,
                last - start,
                like if group.number == int(right) else symmetry.write_symbol(int(right), like),
            )
        ]
        if group.stated_number:
            offset = (symbol.text.rindex if at == symbol.start else symbol.text.index)(
                str(group.stated_number)
            )
            first, last = plain.bare_span(
                symbol.start + offset, symbol.start + offset + len(str(group.stated_number))
            )
            edits.append((first - start, last - start, right))
        return Plain(plain.original[start:end], sorted(edits)).text

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        return [_cite(datum) for data, _ in inquiry.values(self.name) for datum in data]


def _cite(datum: Datum) -> Evidence:
    symbol = symmetry.standard_symbol(int(datum.value)).replace(" ", "")
    return Evidence(
        datum.source, datum.record, f"{symbol}, No. {int(datum.value)} ({frame_of(datum)})"
    )


def _compare(assertion: Assertion, number: int, pool: Sequence[Datum], tier: Tier) -> Finding:
    evidence, is_observed = [_cite(datum) for datum in pool[:6]], pool[0].frame == MEASURED
    same = next((datum for datum in pool if symmetry.are_same(int(datum.value), number)), None)
    if same and same.frame == MEASURED:
        return supported(
            f"it is the group of {same.phase or 'an observed phase'}", [_cite(same)], tier
        )
    if same and is_observed and frame_named(assertion) in (None, MEASURED):
        return ambiguous("only a computed phase has this group", [_cite(same), *evidence[:3]])
    if same:
        return supported("it is the group of a computed phase", [_cite(same)], tier)
    if _UNUSUAL.search(assertion.sentence):
        return ambiguous("it may be a phase under other conditions", evidence)
    reason = (
        "the reference has another group" if len(pool) == 1 else "no phase on record has this group"
    )
    finding = contradicted(reason, evidence, tier, str(int(pool[0].value)))
    if not is_observed:
        return finding.doubting("only a computed structure is at hand")
    if not (pool[0].phase or pool[0].conditions) and len({datum.value for datum in pool}) > 1:
        return finding.doubting("several phases are on record, and none is known as the usual one")
    return finding
