"""Read the clause before a value, by walking left over the words that change nothing."""

from dataclasses import dataclass, field
from enum import Enum, auto

from claimground.facts.binding import words
from claimground.facts.binding.arithmetic import working_before
from claimground.facts.binding.tokens import Token, Tokens
from claimground.facts.kind import Kind
from claimground.text.units import read_unit, unit_of

AMBIENT = (unit_of("K").dimension, unit_of("Pa").dimension)
_ROOM = (298, 298.15)  # kelvins, as in ΔH_f,298
_FORMS = frozenset(["state", "form", "phase", "structure"])
_IN_UNITS = frozenset(["/", "·", "per", "kj", "da", "degrees", "°"])
_LONGEST_UNIT = 6  # tokens
_MOST_ADJECTIVES = 3


class Stop(Enum):
    """What the walk ended on."""

    START = auto()  # of the sentence, or of a clause in it
    SUBJECT = auto()
    PRONOUN = auto()
    VALUE = auto()
    PROPERTY = auto()  # some other one
    WORD = auto()


@dataclass(slots=True)
class Clause:
    """Positions are indexes of tokens, or -1."""

    stop: Stop = Stop.START
    at: int = -1
    """Where the walk ended."""
    cue: int = -1
    subject: int = -1
    links: list[str] = field(default_factory=list)
    """The words walked over, nearest first."""
    symbol: Token | None = None
    """The `k_B` of `k_B = ...`."""
    worked: bool = False
    """The value is the result of arithmetic on numbers."""
    doubtful: bool = False
    """The value may belong to something that the subject is only part of."""
    trailing: bool = False
    """The subject comes after the value."""

    @property
    def is_apposed(self) -> bool:
        """As in "ethanol (C2H6O)": no verb ties the value to the name."""
        return self.trailing or words.APPOSITION.issuperset(self.links)

    @property
    def names_frame(self) -> bool:
        """As in "experiment gives ..."."""
        return not words.FRAMES.isdisjoint(self.links)

    @property
    def is_relative(self) -> bool:
        return "which" in self.links or "whose" in self.links


def walk_left(tokens: Tokens, index: int, kind: Kind) -> Clause:
    walk = _Walk(tokens, kind)
    if tokens.at(index + 1).cues(kind):
        walk.clause.cue = index + 1  # "its 8-day half-life"
    position = index - 1
    while position >= 0:
        step = walk.step(position)
        if isinstance(step, Stop):
            walk.clause.stop, walk.clause.at = step, position
            break
        position = step - 1
    return walk.clause


class _Walk:
    """Each step returns the last index that it passed, or why it stopped."""

    def __init__(self, tokens: Tokens, kind: Kind) -> None:
        self.tokens = tokens
        self.kind = kind
        self.clause = Clause()

    def step(self, position: int) -> int | Stop:
        token = self.tokens[position]
        if token.facets is not None:
            return self._property(position)
        if self._is_option_letter(position):
            return position
        if token.fits(self.kind) and self.tokens.word(position - 1) == "this" and not token.symbols:
            return self._pronoun(position)  # "this polyphenol"
        if token.fits(self.kind):
            self.clause.subject = position
            return Stop.SUBJECT
        if token.is_value:
            return position if self._is_condition(position) else Stop.VALUE
        if 0 <= token.partner < position:
            return self._brackets(token.partner, position)
        return self._word(position, token.word)

    def _word(self, position: int, word: str) -> int | Stop:
        tokens, clause = self.tokens, self.clause
        if word == "its" and tokens.word(position - 1) == "in" and _FORMS & set(clause.links):
            return position  # "X in its ground state"
        if self._points_back(position):
            return self._pronoun(position)
        if word in (",", ";") and (resumed := self._aside(position)) >= 0:
            return resumed
        before = tokens.word(position - 1)
        if (
            word == "by"
            and before not in words.EXPRESSING
            and words.HEDGES.issuperset(clause.links)
        ):
            return Stop.PROPERTY  # "shorter by 2 days" is a difference
        if word in ("to", "by") and before in (",", "") and clause.links[-1:] != ["be"]:
            return Stop.WORD
        if word in words.LINKS or word in ("(", "[") or word.endswith("ly"):
            clause.links.append(word)
            return self._equation(position) if word in words.EQUALS else position
        if word in words.CLAUSE_OPENERS:
            joins_properties = word == "and" and clause.cue >= 0 and tokens.at(position - 1).facets
            follows_condition = before == "temperature" or self._is_condition(position - 1)
            joins_conditions = follows_condition and self._is_condition(position + 1)
            return position if joins_properties or joins_conditions else Stop.START
        if (asked_in := self._unit_phrase(position)) >= 0:
            return asked_in
        if (described := self._described(position)) >= 0:
            return described + 1
        ends_key = clause.links == [":"] and tokens.at(position - 1).cues(self.kind)
        is_unit = ends_key and read_unit(word, 0)  # dipole_moment_debye: 2.9
        return position if is_unit or is_variable(tokens, position) else Stop.WORD

    def _property(self, position: int) -> int | Stop:
        tokens, clause = self.tokens, self.clause
        if not tokens[position].cues(self.kind):
            is_joined = clause.cue >= 0 and tokens.word(position + 1) in ("and", ",")
            return position if is_joined else Stop.PROPERTY
        if clause.cue < 0:
            clause.cue = position
        # "has a remarkably long half-life"
        for earlier in range(position - 1, position - 2 - _MOST_ADJECTIVES, -1):
            word = tokens.word(earlier)
            if word in ("a", "an", "its"):
                return earlier + 1
            if not word[:1].isalpha() or word in words.NO_ADJECTIVES:
                break
        return position

    def _brackets(self, opener: int, closer: int) -> int | Stop:
        """Mostly an aside, but `M(SO2)` holds the subject and `mass (MW)` a cue."""
        tokens, clause = self.tokens, self.clause
        first = tokens[opener + 1]
        if first.cues(self.kind) and clause.cue < 0:
            clause.cue = opener + 1
        if not first.fits(self.kind) or first.is_letter:
            return opener
        following, outside = tokens.after(opener + 1), tokens.at(tokens.before(opener))
        has_state = tokens.word(following) == "," and following + 2 == closer  # ΔHf(CO2, g)
        is_alone = following == closer or (has_state and outside.cues(self.kind))
        if is_alone and not (outside.fits(self.kind) or _is_figure(outside)):
            is_function = not outside.word.isascii() or "_" in outside.word  # ΔH_vap(H2O)
            clause.doubtful |= is_function and self.kind.intrinsic
            clause.subject = opener + 1
            return Stop.SUBJECT
        return opener

    def _fits(self, token: Token) -> bool:
        return token.fits(self.kind) and not token.symbols

    def _equation(self, equals: int) -> int:
        tokens, clause = self.tokens, self.clause
        if working := working_before(tokens, equals):
            clause.worked |= working.has_numbers
            clause.doubtful |= working.has_numbers and not (working.is_sum and self.kind.additive)
            terms = tokens[working.start : equals]
            clause.doubtful |= not working.has_numbers and sum(map(self._fits, terms)) > 1
            return working.start
        last = tokens.at(equals - 1)
        is_short = bool(last.symbols) and not last.fits(self.kind) and last.end - last.start < 4
        if is_short or is_variable(tokens, equals - 1):
            clause.symbol = clause.symbol or last
            return equals - 1
        return equals

    def _pronoun(self, position: int) -> int | Stop:
        """In "for benzene it is ..." the subject stands right beside the pronoun."""
        tokens = self.tokens
        owner = tokens.before(position - (tokens.word(position - 1) == ","))
        if tokens.at(owner).fits(self.kind) and tokens.word(owner - 1) in ("for", "with"):
            return position
        if tokens.word(position - 2) in ("of", "for") and tokens.at(position - 3).cues(self.kind):
            self.clause.cue = position - 3  # "the molar mass of this compound"
        return Stop.PRONOUN

    def _aside(self, comma: int) -> int:
        """Where to go on after the aside of "X, a common solvent, has" or "X (an alias; value)"."""
        tokens = self.tokens
        last = tokens.before(comma)
        if (opener := tokens.opener_around(comma)) >= 0:
            is_named = tokens.at(last).fits(self.kind) and not tokens.at(opener - 1).fits(self.kind)
            is_own = is_named or tokens.at(last).facets is not None
            return -1 if is_own else opener + 1
        if tokens.word(comma) == ";" or tokens.word(comma + 1) not in words.PREDICATES:
            return -1
        is_described = tokens.word(1) == "," and tokens.word(2) in words.ARTICLES  # "X, a ..."
        is_object = is_described or tokens.word(last - 1) in words.PREPOSITIONS
        if tokens.at(last).fits(self.kind) and not is_object:
            return -1
        while last > 0 and tokens.word(last) != ";":
            if tokens.word(last) == "," and tokens.at(tokens.before(last)).fits(self.kind):
                return last
            if tokens[last].quantity and tokens.word(comma + 1) == "with":
                break
            last = tokens.before(last)
        return -1

    def _unit_phrase(self, last: int) -> int:
        """Where the "in g/mol" of "the mass of X in g/mol is" starts, or -1."""
        if not words.COPULAS & set(self.clause.links[-2:]):
            return -1
        for position in range(last, last - _LONGEST_UNIT, -1):
            word = self.tokens.word(position)
            if word == "in" and position < last:
                return position
            if not (word in _IN_UNITS or (word and read_unit(word, 0))):
                break
        return -1

    def _described(self, noun: int) -> int:
        """The X of "X, a beta source with a half-life of", or -1."""
        tokens, clause = self.tokens, self.clause
        if clause.cue < 0 or clause.links[-1:] != ["with"]:
            return -1
        for position in range(noun, noun - 2 - _MOST_ADJECTIVES, -1):
            word = tokens.word(position)
            if word in ("a", "an") and tokens.word(position - 1) == ",":
                name = tokens.before(position - 1)
                is_owned = tokens.word(name - 1) in ("of", "than", "and", "or", "unlike", "like")
                return name if tokens.at(name).fits(self.kind) and not is_owned else -1
            if not word[:1].isalpha() or word in words.NO_ADJECTIVES:
                break
        return -1

    def _points_back(self, position: int) -> bool:
        word = self.tokens.word(position)
        if word in words.STAND_INS and self.tokens.word(position - 1) in ("the", "this", "that"):
            return self.tokens.at(position + 1).facets is None
        return word in words.PRONOUNS

    def _is_option_letter(self, position: int) -> bool:
        """The C of "Answer: C, 44 g/mol"."""
        tokens = self.tokens
        is_marked = tokens[position].is_letter and tokens.word(position + 1) in (",", ")", ".", ":")
        return is_marked and "answer" in tokens.words(position - 3, position)

    def _is_condition(self, position: int) -> bool:
        """The temperature of "at 25 °C", or the year of "CODATA 2022"."""
        quantity = self.tokens.at(position).quantity
        if not quantity:
            return False
        if quantity.unit is None:
            return quantity.value in _ROOM or (quantity.step == 1 and 1950 < quantity.value < 2100)
        is_ambient = quantity.unit.dimension in AMBIENT
        return is_ambient and self.tokens.word(position - 1) in ("at", "and")


def _is_figure(token: Token) -> bool:
    return token.quantity is not None and token.quantity.value not in _ROOM


def is_variable(tokens: Tokens, index: int) -> bool:
    """Whether a word is a variable's name, such as M, k_B or λ."""
    word = tokens.word(index)
    if not word[:1].isalpha():
        return False
    is_latin_word = word.isascii() and word.isalpha()
    if tokens.word(index + 1) in words.EQUALS:
        return not is_latin_word or (len(word) < 3 and word not in ("it", "is", "be", "as", "to"))
    return word[1:2] == "_" or len(word) == 1 or (not word.isascii() and len(word) < 5)
