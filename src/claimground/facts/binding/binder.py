"""Decide, for each value in an answer, its kind, its subject and how sure that is."""

from collections.abc import Iterator, Sequence

from claimground.facts.assertion import Grip, Symbol, Value
from claimground.facts.binding import words
from claimground.facts.binding.adoption import adopt
from claimground.facts.binding.arithmetic import is_operand
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Stop
from claimground.facts.binding.ledger import Ledger
from claimground.facts.binding.lists import is_unpaired, pair_off, values_listed_with
from claimground.facts.binding.passage import Passage, Sentence
from claimground.facts.binding.phrase import read_clause
from claimground.facts.binding.properties import unit_around
from claimground.facts.binding.property_finder import find_property
from claimground.facts.binding.question import Question
from claimground.facts.binding.stance import stance_of
from claimground.facts.binding.subject_finder import SubjectFinder
from claimground.facts.binding.tokens import Token
from claimground.facts.binding.topics import Topics
from claimground.facts.kind import Kind

_RESTATING = frozenset(["(", "=", "≈", "or", "i.e", "which", "that"])
_SAME = frozenset(["or", "equivalently", "equivalent", "same"])
_MOST_VALUES = 80  # a sentence with more is an array, and each value costs a walk along it
_MENTIONING = frozenset(["of", "the", "in", "with", "by", "a", "for"])


class Binder:
    def __init__(self, answer: Passage, question: Question) -> None:
        self.answer = answer
        self.question = question
        self.bound = Ledger()

    def bind(self, sentences: list[Sentence], kinds: Sequence[Kind]) -> list[Binding]:
        """Bind the values that are not bound yet, to whichever of `kinds` suits each best."""
        bindings = []
        has_numbers = any(kind.numeric for kind in kinds)
        for sentence in sentences:
            values = [
                (index, token) for index, token in enumerate(sentence.tokens) if token.is_value
            ]
            for index, token in values if len(values) <= _MOST_VALUES else ():
                if not (token.symbols or has_numbers) or token in self.bound:
                    continue
                readings = list(self._readings(token, kinds))
                if readings and not is_operand(sentence.tokens, index):
                    tried = (self._bind_as(*reading, sentence, index) for reading in readings)
                    if best := max(filter(None, tried), key=_strength, default=None):
                        self.bound[token] = best
                        bindings.append(best)
        for kind in dict.fromkeys(binding.kind for binding in bindings):
            adopt([binding for binding in bindings if binding.kind is kind], self.question)
        return bindings

    def _readings(self, token: Token, kinds: Sequence[Kind]) -> Iterator[tuple[Kind, Value]]:
        quantity, awake = token.quantity, self.answer.awake
        if token.symbols:
            yield from (
                (kind, token.symbols[kind.name]) for kind in kinds if kind.name in token.symbols
            )
        elif quantity and quantity.unit:
            for kind in self.answer.catalogue.measuring(quantity.unit):
                is_expected = kind.name in awake and awake[kind.name](quantity.unit)
                if is_expected or kind.evident(quantity.unit, self.answer.text, quantity.start):
                    yield kind, quantity
        elif quantity:
            yield from ((kind, quantity) for kind in kinds if kind.numeric and kind.name in awake)

    def _bind_as(self, kind: Kind, value: Value, sentence: Sentence, index: int) -> Binding | None:
        tokens = sentence.tokens
        stands_free = tokens.word(index + 1) in words.FOLLOWERS or tokens.at(index + 1).cues(kind)
        if not (stands_free or isinstance(value, Symbol) or value.unit):
            return None  # a count: "3 half-lives"
        clause = read_clause(tokens, index, kind)
        binding = Binding(kind, value, sentence, index, clause, stands_free)
        if _is_in_passing(binding) and not binding.checks_itself:
            return None
        listed = values_listed_with(binding)
        if not isinstance(value, Symbol):
            last = tokens[listed[-1]].quantity
            binding.unit = value.unit or (last.unit if last else None)
        if not (self._restate(binding) or self._settle(binding, listed)):
            return None
        if binding.clause.doubtful:
            binding.grip = Grip.LOOSE
        if binding.is_bare:
            binding.unit = unit_around(sentence, kind) or self.question.unit(kind)
        if binding.subject or binding.rivals or binding.facet is not None or binding.is_evident:
            binding.stance = stance_of(sentence, index, binding.clause)
        return binding

    def _settle(self, binding: Binding, listed: list[int]) -> bool:
        """Find the subject and the property. False if the value is not of this kind."""
        topics = Topics(binding.kind, self.bound.resolve)
        if not pair_off(binding, listed, topics, self.question):
            clause = binding.clause
            if clause.stop is Stop.PROPERTY and clause.cue < 0 and not clause.trailing:
                return False
            clause.doubtful |= is_unpaired(binding, listed)
            SubjectFinder(binding, topics, self.bound, self.question).find()
        return find_property(binding, self.bound, self.question) or binding.checks_itself

    def _restate(self, binding: Binding) -> bool:
        """Bind the second value of "8 days (192 hours)" or "C2H6O, or CH3CH2OH" like the first."""
        tokens, clause = binding.tokens, binding.clause
        at, links = clause.at, set(clause.links)
        while (word := tokens.word(at)) in _SAME or (
            at < clause.at and (word in words.LINKS or word == "(")
        ):
            links.add("or")
            at = tokens.before(at)
        first = self.bound.get(tokens.at(at))
        if not first or first.kind is not binding.kind or clause.cue >= 0 or clause.trailing:
            return False
        if not links & _RESTATING or binding.is_bare != first.is_bare or clause.names_frame:
            return False
        is_conversion = binding.unit != first.unit or bool(links & words.EQUALS)
        is_whole = tokens.word(binding.index + 1) in words.ENDINGS
        binding.facet, binding.subject, binding.restates = first.facet, first.subject, first
        binding.grip = first.grip if is_conversion and is_whole else Grip.LOOSE
        binding.rivals, binding.sources = first.rivals, first.sources
        return True


def _strength(binding: Binding) -> tuple[bool, ...]:
    value, has_facet = binding.value, binding.facet is not None
    is_likely = (
        value.likely if isinstance(value, Symbol) else binding.kind.signed == (value.value < 0)
    )
    return binding.clause.cue >= 0, has_facet, bool(binding.grip), is_likely


def _is_in_passing(binding: Binding) -> bool:
    """Whether nothing at all ties a formula or a bare number to what comes before it."""
    clause, value = binding.clause, binding.value
    if clause.subject >= 0 or clause.cue >= 0 or not (isinstance(value, Symbol) or not value.unit):
        return False
    if binding.is_telling:
        return False
    is_mentioned = not clause.links or clause.links[0] in _MENTIONING
    if clause.stop is Stop.PROPERTY or (clause.stop is Stop.WORD and is_mentioned):
        return binding.tokens.word(clause.at) != "or"
    return binding.token.is_letter and binding.is_symbol and len(binding.tokens) > 3
