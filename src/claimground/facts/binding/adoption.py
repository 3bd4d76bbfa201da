"""Give the question's one subject a value that nothing else in the answer owns."""

from itertools import takewhile

from claimground.facts.assertion import Grip, Subject, Symbol
from claimground.facts.binding import words
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Stop
from claimground.facts.binding.continuity import has_new_noun
from claimground.facts.binding.question import Question
from claimground.facts.binding.stance import Stance
from claimground.facts.binding.surroundings import Relation, surroundings
from claimground.facts.subjects.substances import is_element

_NOT_THE_ANSWER = frozenset(["not", "metabolite", "salt", "parent"])
_SETTING_APART = frozenset(",(:—")


def adopt(bindings: list[Binding], question: Question) -> None:
    """The bindings are of one kind, in order."""
    kind = bindings[0].kind
    request = question.short_request(kind)
    asked = request.subjects if request else question.subjects(kind)
    if len(asked) != 1:
        return
    (subject,) = asked
    stated = [each for each in bindings if each.stance is not Stance.WITHHELD]
    if any(each.grip and each.subject and each.subject.key == subject.key for each in stated):
        return
    orphans = [each for each in stated if _is_orphan(each, subject)]
    if not orphans:
        return
    orphans = [each for each in orphans if each.clause.cue >= 0 or request] or orphans
    last = orphans[-1]
    is_sole = len({each.written for each in orphans if not each.restates}) == 1
    if request:
        is_closing = last.sentence.end >= len(last.sentence.passage.text.rstrip())
        is_plain = last.clause.cue >= 0 or last.is_evident or (is_closing and _ends_sentence(last))
        is_answer = last is stated[-1] and is_plain
        is_answer |= is_sole or "answer" in last.clause.links
    else:
        is_cued = not kind.names_subjects or any(token.cues(kind) for token in last.tokens)
        is_answer = is_sole and is_cued and not question.is_about_relative()
        is_answer &= _stays_on(last, subject, question)
    if is_answer:
        for each in orphans if is_sole else [last]:
            each.subject, each.grip = subject, Grip.INHERITED
            if request:
                each.facet = each.facet or request.facet
                each.sources.append(request.source)


def _ends_sentence(binding: Binding) -> bool:
    return binding.tokens.word(binding.index + 1) == "."


def _is_orphan(binding: Binding, subject: Subject) -> bool:
    clause, guess = binding.clause, binding.subject
    if (
        clause.subject >= 0
        or clause.doubtful
        or not _NOT_THE_ANSWER.isdisjoint(binding.sentence.words)
    ):
        return False
    if guess is not None and is_element(guess) and not is_element(subject):
        # An answer on a compound speaks of its elements in passing.
        is_free = not binding.grip or (binding.is_symbol and binding.grip is Grip.INHERITED)
    else:
        is_final = clause.stop is Stop.START or "answer" in clause.links
        is_free = not binding.grip and (is_final or not guess or guess.key == subject.key)
    has_unit = not (binding.is_symbol or binding.is_bare) and binding.facet is not None
    is_of_kind = clause.cue >= 0 or binding.is_evident or has_unit
    return is_free and is_of_kind and not _has_unnamed_owner(binding)


def _has_unnamed_owner(binding: Binding) -> bool:
    """In "the molar mass of air is ..." the walk stopped at an owner that is no compound."""
    tokens, clause = binding.tokens, binding.clause
    is_predicated = clause.cue < 0 and clause.links[-1:] in (["is"], ["of"])  # "the error is"
    is_owned = is_predicated or clause.is_relative or tokens.word(clause.at) in words.PARTS
    is_other = binding.kind.intrinsic and binding.has_strange_variable and clause.cue < 0
    if is_other or (clause.stop is Stop.WORD and is_owned):
        return True
    cues = [token for token in tokens[: binding.index] if token.facets is not None]
    if clause.cue >= 0 or not cues:
        return False
    is_set_apart = clause.stop is Stop.WORD and not _SETTING_APART.isdisjoint(clause.links)
    if binding.is_symbol:
        return "of" in tokens.words(tokens.index(cues[-1]), binding.index) and not is_set_apart
    return not (binding.kind.intrinsic and (is_set_apart or not cues[-1].facets))


def _stays_on(binding: Binding, subject: Subject, question: Question) -> bool:
    """Whether an answer that was not asked for this property has kept to the question's subject."""
    value, lead = binding.value, binding.tokens.words(0, binding.index)
    if not isinstance(value, Symbol) and value.bound(binding.sentence.passage.text):
        return False
    shifts = words.OTHER_THINGS if binding.kind.intrinsic else words.SHIFTS
    is_raised = question.raises(binding.kind).facet is not None
    beside = [token.subject for token in binding.tokens[: binding.index] if token.subject]
    earlier = takewhile(lambda each: each[1] is Relation.EARLIER, surroundings(binding.sentence))
    named = (token.subject for source, _ in earlier for token in source.tokens if token.subject)
    others = [
        rival
        for rival in (binding.subject, *(beside if is_raised else (*binding.rivals, *named)))
        if rival and rival.key != subject.key and not is_element(rival)
        if rival.type == "compound" or rival in (binding.subject, *beside, *binding.rivals)
    ]
    is_turned = not (shifts.isdisjoint(lead) and words.CHANGES.isdisjoint(lead))
    tokens, stop = binding.tokens, binding.clause.at + 1
    named_at = max((at for at in range(stop) if tokens[at].subject == subject), default=stop)
    is_turned |= has_new_noun(tokens.words(named_at, stop))
    return not (others or is_turned or binding.clause.worked)
