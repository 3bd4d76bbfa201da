"""What a kind is asked to judge."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from claimground.claims import Tier, Verdict
from claimground.facts.chemistry import formulas, writing
from claimground.facts.chemistry.nomenclature import binary_solid
from claimground.facts.finding import Finding
from claimground.facts.pack.compounds import Compound
from claimground.facts.sources.ladder import Climb
from claimground.facts.sources.source import Datum, Material
from claimground.text.numbers import Quantity
from claimground.text.units import Unit

_TURN = re.compile(r";|\b(?:while|whereas|but|versus|vs|against|compared)\b")
_NEXT_POINT = re.compile(rf"{_TURN.pattern}|, | (?:and|which|so|making) ")


class Subject(NamedTuple):
    type: str
    """`compound`, `formula`, `smiles`, `nuclide`, or a type of a kind's own."""
    name: str
    key: str
    known: bool = True
    """False for what reads as a name but is in no table at hand."""
    phase: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.phase})" if self.phase else self.name


class Symbol(NamedTuple):
    """A value that is not a number: a formula, a SMILES, a space group."""

    start: int
    end: int
    text: str
    subject: Subject | None = None
    """What it names when other values are said of it."""
    likely: bool = True
    """Whether its form alone tells its kind. `CO` could as well be a SMILES or a word."""


Value = Quantity | Symbol


class Grip(IntEnum):
    """How surely a value belongs to its subject."""

    LOOSE = 0  # a guess: enough to confirm a value, never to contradict it
    INHERITED = 1  # from a pronoun, a heading or an earlier sentence
    NAMED = 2  # in the same clause or row, or it is what the question asked about


@dataclass(slots=True)
class Inquiry:
    """A subject, and the way to the references on it."""

    subject: Subject
    references: Climb
    grip: Grip = Grip.NAMED
    companions: Mapping[str, tuple[Value, Finding]] = field(default_factory=dict)
    """By kind, what else the text says of the subject. Holds only kinds that are judged earlier."""

    def compounds(self) -> tuple[Sequence[Compound], Tier]:
        if self.subject.type != "compound" or not self.subject.name:
            return (), Tier.REFERENCE
        return self.references.compounds(self.subject.name, sure=bool(self.grip))

    def values(self, kind: str, only: Tier | None = None) -> Iterator[tuple[Sequence[Datum], Tier]]:
        """What each rung of the ladder holds, cheapest first."""
        if self.subject.name and self.references.has(only):
            yield from self.references.values(
                kind, self.material(), sure=bool(self.grip), only=only
            )

    def stated(self, kind: str, *verdicts: Verdict) -> str | None:
        """The symbol that the text gives the subject, if it had one of these verdicts."""
        value, finding = self.companions.get(kind, (None, None))
        return (
            value.text
            if isinstance(value, Symbol) and finding and finding.verdict in verdicts
            else None
        )

    def material(self) -> Material:
        type_, name, key, _, phase = self.subject
        if type_ == "formula":
            return Material(name, key, type_, _hill(key), phase)
        if type_ != "compound":
            return Material(name, key, type_, smiles=key if type_ == "smiles" else "")
        found, _ = self.compounds()
        # "Indium selenide (InSe)" says which selenide is meant.
        written = _hill(self.stated("formula", Verdict.SUPPORTED, Verdict.UNCHECKED) or "")
        found = [compound for compound in found if not written or compound.formula == written]
        if len({compound.formula for compound in found}) != 1:
            return Material(name, key, type_, written or _hill(binary_solid(key)), phase)
        first = found[0]
        # The best attested of several isomers is too weak a guess to compute from.
        is_sure = len(first.origins) > 1 or len({each.smiles for each in found} - {None}) == 1
        smiles = first.smiles if is_sure else ""
        return Material(name, key, type_, first.formula, phase, smiles or "", first.cas or "")


def _hill(written: str) -> str:
    formula = formulas.parse(written) if written else None
    return writing.hill(formula.counts) if formula else ""


@dataclass(slots=True, kw_only=True)
class Assertion(Inquiry):
    """A value that a text gives for one property of one subject."""

    value: Value
    text: str
    """The whole plain text, which the value's offsets index."""
    sentence: str
    """In lower case."""
    sentence_start: int
    surroundings: str
    """In lower case, the headers, headings and questions that it was bound through."""
    facet: str | None
    """What the kind's `cues` map the property's words to. None if no words name the property."""
    asked: str = ""
    """In lower case, the question if it is short."""
    earlier: str = ""
    """In lower case, the sentence before, if its paragraph has one."""
    unit: Unit | None = None
    worked: bool = False
    """Whether it is the result of arithmetic that the text shows."""

    @property
    def quantity(self) -> Quantity:
        assert isinstance(self.value, Quantity)
        return self.value

    @property
    def symbol(self) -> Symbol:
        assert isinstance(self.value, Symbol)
        return self.value

    @property
    def context(self) -> str:
        return f"{self.sentence} | {self.surroundings}"

    @property
    def setting(self) -> str:
        """All that is near enough to say which form of the subject is meant."""
        return f"{self.asked} | {self.earlier} | {self.context}"

    @property
    def own_words(self) -> tuple[str, str]:
        """What stands before the value and after it, as far as the sentence speaks of it."""
        at = self.value.start - self.sentence_start
        after = self.sentence[self.value.end - self.sentence_start :]
        return _TURN.split(self.sentence[:at])[-1], _NEXT_POINT.split(after)[0]

    @property
    def own_context(self) -> str:
        return " # ".join(self.own_words) + f" | {self.surroundings}"

    def lead(self, reach: int) -> str:
        """So many characters before the value, in lower case."""
        return self.text[max(0, self.value.start - reach) : self.value.start].lower()

    def tail(self, reach: int) -> str:
        return self.text[self.value.end : self.value.end + reach].lower()
