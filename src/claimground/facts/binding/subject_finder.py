"""Find whose value it is: in its clause, else its sentence, its surroundings or the question."""

import re

from claimground.facts.assertion import Grip, Subject, Symbol
from claimground.facts.binding import words
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Stop
from claimground.facts.binding.continuity import (
    brings_in_another,
    continues_head,
    is_caption,
    turns_away,
)
from claimground.facts.binding.ledger import Ledger
from claimground.facts.binding.question import Question
from claimground.facts.binding.topics import Topic, Topics
from claimground.facts.subjects.names import parent_of
from claimground.facts.subjects.substances import is_element

_FREE_FORM = re.compile(r"\b(?:free (?:base|acid)|parent)\b")


class SubjectFinder:
    def __init__(self, binding: Binding, topics: Topics, bound: Ledger, question: Question) -> None:
        self.binding = binding
        self.topics = topics
        self.bound = bound
        self.question = question
        self.tokens, self.clause, self.kind = binding.tokens, binding.clause, binding.kind

    def find(self) -> None:
        """Set the binding's subject, grip and rivals."""
        binding, clause = self.binding, self.clause
        if topic := self._named() if clause.subject >= 0 else self._inherited():
            binding.subject, binding.grip = topic.subject, topic.grip
            binding.sources += [topic.source] if topic.source else []
            clause.doubtful |= topic.is_diverted or (
                (clause.subject < 0 or binding.is_symbol) and "becomes" in clause.links
            )
        if binding.grip is not Grip.NAMED or clause.doubtful:
            nearby = self.topics.known_in(self.tokens)
            is_at_hand = (
                topic and topic.grip and topic.subject in nearby and not is_element(topic.subject)
            )
            asked = [] if is_at_hand else self.question.subjects(self.kind)
            binding.rivals = nearby + binding.rivals + asked
        elif clause.subject > 0 and not 0 <= clause.cue < clause.subject:
            # "A decays to B (half-life ...)" may mean either, unless A has a value of its own.
            served = {each.subject for each in self.bound.before(binding) if each.kind is self.kind}
            earlier = self.topics.known_in(self.tokens[: clause.subject])
            binding.rivals = [rival for rival in earlier if rival not in served]

    def _named(self) -> Topic:
        subject = self.topics.named_at(self.tokens, self.clause.subject)
        owner = self.bound.get(self.tokens[self.clause.subject])
        if not (owner and owner.grip):
            return Topic(subject, Grip.NAMED)
        self.binding.sources += owner.sources
        return Topic(subject, owner.grip)

    def _inherited(self) -> Topic | None:
        binding, clause = self.binding, self.clause
        if in_other_frame := self._in_other_frame():
            return in_other_frame
        head = self.topics.head_before(self.tokens, binding.index)
        if self._is_in_working(head):
            head = -1
        is_open = self._is_open(head)
        has_predicate = clause.stop is Stop.WORD and bool(clause.links)
        topic = self._from_sentence(head, looks_around=is_open or clause.cue >= 0 or has_predicate)
        if topic and (not is_open or self._has_had_its_value(topic)):
            topic = topic.loosened()
        if clause.symbol and not isinstance(binding.value, Symbol):
            written = binding.sentence.spelling(clause.symbol, binding.value.start)
            implied = self.kind.subject_for(written, binding.value)
            if implied and not (topic and topic.grip and topic.subject == implied[0]):
                return Topic(*implied)
        if not topic and clause.cue >= 0:
            if binding.is_symbol:
                return self.topics.named_next(binding.sentence)
            if is_open and (usual := self.kind.usual_subject(binding.cued_facet)):
                return Topic(usual, Grip.NAMED)
        if topic and _FREE_FORM.search(binding.lead):
            return topic._replace(subject=parent_of(topic.subject))
        return topic

    def _in_other_frame(self) -> Topic | None:
        """The subject of the second value in "PBE gives 0.7 eV for ZnO, and experiment 3.4 eV"."""
        if not self.clause.names_frame or self.clause.stop is Stop.WORD:
            return None
        earlier = [each for each in self.bound.before(self.binding) if each.kind is self.kind]
        if len({each.subject for each in earlier}) != 1 or not earlier[0].subject:
            return None
        self.binding.sources += earlier[0].sources
        return Topic(earlier[0].subject, min(earlier[0].grip, Grip.INHERITED))

    def _is_in_working(self, index: int) -> bool:
        """The ħc of "G_F/(ħc)^3 = ..." is a factor, and not what the sentence is about."""
        is_equation = not words.EQUALS.isdisjoint(self.clause.links)
        return is_equation and self.clause.at < index < self.binding.index

    def _has_had_its_value(self, topic: Topic) -> bool:
        own = (self.kind, topic.subject, self.binding.facet)
        return self.clause.cue < 0 and any(
            (each.kind, each.subject, each.facet) == own for each in self.bound.before(self.binding)
        )

    def _is_open(self, head: int) -> bool:
        """Whether the clause leaves its subject to be understood, rather than has some other."""
        binding, tokens, clause = self.binding, self.tokens, self.clause
        if self._is_of_several(head):
            return False
        lead = tokens.words(0, binding.index)
        if self.kind.intrinsic and "into" in lead and not words.CHANGES.isdisjoint(lead):
            return False
        value = binding.value
        if not isinstance(value, Symbol) and value.bound(binding.sentence.passage.text):
            return clause.stop is Stop.PRONOUN  # "a weight under 500" is more a rule than a fact
        if clause.stop is Stop.START and not clause.links and clause.cue < 0:
            # A value that opens its sentence is being talked about, unless it is all there is.
            if tokens.word(clause.at) == "but":  # "not C6H6 but C7H8"
                return tokens.word(clause.at - 2) == "not" and tokens.at(clause.at - 1).is_value
            follower = tokens.word(tokens.after(binding.index))
            if tokens.word(clause.at) == ";" and tokens.at(clause.at - 1).symbols:
                return follower in words.ENDINGS  # "Toluene: C7H8; 92 g/mol"
            is_qualified = follower in ("in", "at") or (
                follower == "for" and (self.kind.implied_by or binding.is_symbol)
            )
            if is_qualified or (follower == "," and binding.is_symbol):
                return clause.at < 0 and not self._has_own_verb()
            return clause.at < 0 and follower in words.ENDINGS
        if clause.stop is Stop.VALUE:
            return clause.cue >= 0
        if clause.stop in (Stop.START, Stop.PRONOUN):
            return True
        return continues_head(binding, head) if head >= 0 else is_caption(binding)

    def _has_own_verb(self) -> bool:
        """Whether the value is its sentence's grammatical subject: "SnS2, a pigment, has ..."."""
        following = self.tokens.words(self.binding.index, len(self.tokens))
        verb = next((i for i, word in enumerate(following) if word in words.VERBS), 0)
        return bool(verb) and (not self.binding.is_symbol or following[verb - 1] == ",")

    def _is_of_several(self, head: int) -> bool:
        """After "In ammonia ...", though, "they" are its own bonds or atoms."""
        tokens = self.tokens
        is_set = tokens.at(head).subject and tokens.word(head - 1) in words.SETTINGS
        first = head if tokens.at(head).subject and tokens.word(head - 1) == ";" else 0
        lead = tokens.words(first, head if is_set else self.binding.index)
        return any(
            word in ("they", "their") or index < 2 or tokens.word(index + 1) in words.VERBS
            for index, word in enumerate(lead, first)
            if word in words.PLURAL_PRONOUNS
        )

    def _from_sentence(self, head: int, *, looks_around: bool) -> Topic | None:
        binding, tokens, topics = self.binding, self.tokens, self.topics
        earlier = next(self.bound.before(binding), None)
        is_shared = earlier and earlier.kind is not self.kind and earlier.index >= head - 1
        # In "A is like B (80 °C), and has ..." the verb goes back to A.
        is_resumed = tokens.at(head).subject and not words.VERBS.isdisjoint(self.clause.links)
        is_shared = is_shared and not (is_resumed and self.clause.stop is Stop.START)
        if earlier and is_shared and earlier.subject and earlier.subject.type in self.kind.about:
            binding.sources += earlier.sources
            return Topic(earlier.subject, earlier.grip)
        # "With its 3.2 eV gap, anatase ..." names the subject late.
        if tokens.at(head).subject and (head < binding.index or tokens.word(0) in words.FRONTED):
            grip = Grip.LOOSE if topics.opens_with_several(tokens, head) else Grip.INHERITED
            return Topic(topics.named_at(tokens, head), grip)
        topic = self._from_surroundings() if looks_around else None
        reach = self.clause.at + 1 if self._is_in_working(binding.index - 1) else binding.index
        named = topics.known_in(tokens[:reach]) if head < 0 else []
        if named and not (topic and topic.subject in named):
            is_sole = len(named) == 1 and named[0].type in ("nuclide", "constant")
            return Topic(named[-1], Grip.INHERITED if is_sole else Grip.LOOSE)
        if not topic or head >= 0:
            return topic
        is_shifted = not words.SHIFTS.isdisjoint(tokens.words(0, binding.index))
        is_other = self.clause.at > 1 and turns_away(binding.sentence)
        return topic.loosened() if is_shifted or is_other else topic

    def _names_other(self, asked: Subject) -> bool:
        """Whether the answer has named compounds of its own, and not the question's."""
        named = {rival.key for rival in self.binding.rivals if not is_element(rival)}
        return bool(named) and asked.key not in named

    def _from_surroundings(self) -> Topic | None:
        binding, kind, question = self.binding, self.kind, self.question
        sentence, previous = binding.sentence, binding.sentence.previous
        option = question.option(sentence.block.marker) if sentence.block.marker.isupper() else None
        if option and option.type in kind.about and not previous:
            return Topic(option, Grip.INHERITED)
        if pointed_at := self.topics.this_in(sentence):
            binding.rivals += self.topics.known_in(previous.tokens if previous else [])
            return Topic(pointed_at, Grip.INHERITED)
        topic, is_clear = self.topics.around(sentence, binding.rivals)
        if not topic and previous and brings_in_another(previous.tokens):
            self.clause.doubtful = True
        if (
            topic
            and previous
            and previous is not topic.source
            and self.topics.head(previous.tokens) < 0
        ):
            passed = self.topics.known_in(previous.tokens)
            binding.is_contested = any(
                each.key != topic.subject.key and not is_element(each) for each in passed
            )
        if topic and previous and binding.is_symbol and self.clause.stop is Stop.START:
            binding.is_contested |= not words.CHANGES.isdisjoint(previous.words)
        request = question.request(kind)
        asked = request.subjects if request else question.subjects(kind)
        if topic:
            if request and asked == [topic.subject]:
                binding.sources.append(request.source)
            # Once a constant has been given, a later value is a result.
            is_constant = topic.subject.type in kind.implied_by
            is_spent = is_constant and topic.source and any(self.bound.among(topic.source.tokens))
            return topic.loosened() if is_spent else topic
        if len(asked) != 1:
            return None
        (subject,) = asked
        if not request:
            is_clear = is_clear and not (question.is_about_relative() or self._names_other(subject))
            return Topic(subject, Grip.INHERITED if is_clear else Grip.LOOSE, question.sentences[0])
        has_rival = any(
            rival.key != subject.key and rival.type == subject.type for rival in binding.rivals
        )
        grip = Grip.LOOSE if not is_clear else Grip.INHERITED if has_rival else Grip.NAMED
        return Topic(subject, grip, request.source)
