"""The little that a kind of fact must say itself."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from claimground.claims import Evidence, Tier
from claimground.facts.assertion import Assertion, Grip, Inquiry, Subject, Symbol
from claimground.facts.finding import Finding
from claimground.text.numbers import Quantity
from claimground.text.plain import Plain
from claimground.text.units import Unit


class Mentioned(NamedTuple):
    """A first look at an answer and its question."""

    texts: tuple[str, str]
    subjects: set[Subject]
    """Those that are named by a kind's own phrases."""
    facets: set[str]


class Extent(NamedTuple):
    """Where a subject's value lies in one frame, for comparing it with another's."""

    low: float
    high: float
    evidence: Evidence
    tier: Tier = Tier.REFERENCE


def with_plurals(*phrases: str) -> dict[str, str]:
    """Cues for a property that has no facets."""
    return {phrase + ending: "" for phrase in phrases for ending in ("", "s")}


class Kind:
    """One sort of fact. Binding, stance, units and repair are shared, and not its concern.

    Phrases are lower case, with spaces for hyphens and underscores.
    """

    name: str
    about: frozenset[str]
    """The types of subject that it applies to."""
    cues: Mapping[str, str] = MappingProxyType({})
    """Phrases that name the property, each with the facet of it that is meant."""
    weak_cues: Mapping[str, str] = MappingProxyType({})
    """The same for everyday words, which count only beside other signs of this kind."""
    foreign: tuple[str, ...] = ()
    """Phrases that hold a cue and name some other property: "biological half life"."""
    hints: tuple[str, ...] = ()
    """Phrases which show that a text may hold this kind, without naming it."""
    subjects: Mapping[str, Subject] = MappingProxyType({})
    """Phrases that name subjects of its own."""
    implied_by: frozenset[str] = frozenset()
    """Types of subject whose name is the property too, as a constant's is."""
    comparatives: Mapping[str, int] = MappingProxyType({})
    """Words that compare by this property alone, each with 1 for more and -1 for less."""
    signed: bool = False
    """Whether its values are often negative, so that "larger" is unclear."""
    phased: bool = False
    """Whether the value depends on the phase, so that "liquid" or "α-" is part of the subject."""
    intrinsic: bool = False
    """Whether it is said of whole substances only, and seldom of a sample, a part or an unknown."""
    shared_by_forms: bool = False
    """Whether a substance's mixtures and derivatives have it too, and go by the same name."""
    varies_widely: bool = False
    """Whether everyday conditions, such as altitude or dilution, change it a great deal."""
    additive: bool = False
    """Whether a value is rightly found by adding up parts. Other results are an exercise's."""
    variables: frozenset[str] | None = frozenset()
    """Letters that stand for the property in an equation, in lower case. None for any."""
    names_subjects: bool = False
    """Whether its values can be subjects in turn, as formulas are. Such kinds are judged first."""
    numeric: bool = False
    """Whether a number with no unit beside it can be of this kind."""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    def measures(self, unit: Unit) -> bool:
        """Whether a number in this unit can be of this kind."""
        return False

    def size_of(self, unit: Unit | None) -> float:
        """The size of a unit that it `measures`, on one scale for all of them."""
        return unit.size if unit else 1.0

    def asks(self, subject: Subject, question: str) -> bool:
        """Whether a question that names this property and subject is really after this kind."""
        return True

    def evident(self, unit: Unit, text: str, start: int) -> bool:
        """Whether the number at `start` is of this kind even if no word says so."""
        return False

    def expects(self, mentioned: Mentioned) -> Callable[[Unit], bool] | None:
        """Which units to look at in a text that has its cues, or None if it cannot apply at all."""
        return self.measures

    def spot(self, text: str, cued: bool) -> Iterable[int]:
        """Where a text may hold symbols of this kind. Only those sentences are read."""
        return ()

    def find(self, text: str, start: int, end: int, cued: bool) -> Iterable[Symbol]:
        """The symbols of this kind in one sentence."""
        return ()

    def subject_for(self, symbol: str, quantity: Quantity) -> tuple[Subject, Grip] | None:
        """What `symbol = quantity` is about, where no name is given."""
        return None

    def usual_subject(self, facet: str) -> Subject | None:
        """Whose property is meant when nobody is named."""
        return None

    def judge(self, assertion: Assertion) -> Finding | None:
        """None means that this is no claim of this kind after all."""
        raise NotImplementedError

    def rewrite(self, plain: Plain, symbol: Symbol, right: str) -> str:
        """The right value, in the notation of a wrong symbol."""
        return right

    def checks_itself(self, symbol: Symbol) -> bool:
        """Whether a symbol can be found wrong with no subject at all."""
        return False

    def extents(self, inquiry: Inquiry) -> Mapping[str, Extent]:
        """By frame, on one scale. A kind that has none is never compared."""
        return {}

    def meanings(self, compared: Sequence[Inquiry]) -> Container[str]:
        """The kinds that its `comparatives` may mean, where nothing else names the property."""
        return [self.name]

    def records(self, inquiry: Inquiry) -> Iterable[Evidence]:
        """What the references hold, for `lookup`."""
        return ()
