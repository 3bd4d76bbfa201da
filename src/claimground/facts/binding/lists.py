"""Lists of values: paired with lists of subjects, or only naming one thing after another."""

import re

from claimground.facts.assertion import Grip, Subject
from claimground.facts.binding import words
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Clause, Stop
from claimground.facts.binding.phrase import read_clause
from claimground.facts.binding.question import Question
from claimground.facts.binding.surroundings import surroundings
from claimground.facts.binding.tokens import Token, Tokens
from claimground.facts.binding.topics import Topics

_IN_ORDER = re.compile(r"respectively|in (?:that|the same|this) order")
_ONLY_MENTIONING = frozenset("a an of in at with has have → gives yields by".split())


def values_listed_with(binding: Binding) -> list[int]:
    """The indexes of the list of like values that this one is in."""
    kind = binding.kind

    def belongs(token: Token) -> bool:
        if binding.is_symbol:
            return kind.name in (token.symbols or ()) and not token.is_letter
        quantity = token.quantity
        # The units of two constants differ, and each is one that the kind measures.
        return bool(quantity and (not quantity.unit or kind.measures(quantity.unit)))

    found: dict[int, list[int]] = binding.sentence.memo.setdefault(("lists", kind.name), {})
    if binding.index not in found:
        members = binding.tokens.list_around(binding.index, belongs)
        found.update(dict.fromkeys(members, members))
    return found.get(binding.index, [binding.index])


def pair_off(binding: Binding, listed: list[int], topics: Topics, question: Question) -> bool:
    """Bind a value of "A and B are x and y, respectively"."""
    tokens, first, kind = binding.tokens, listed[0], binding.kind
    if len(listed) < 2 or binding.clause.trailing or read_clause(tokens, listed[-1], kind).trailing:
        return False
    clause = read_clause(tokens, first, kind)
    is_ordered = bool(_IN_ORDER.search(binding.sentence.lowered))
    members = _last_list(tokens, topics, len(listed), first)
    subjects: list[Subject]
    if members and (is_ordered or clause.subject == members[-1]):
        subjects = [topics.named_at(tokens, member) for member in members]
    elif "(" in clause.links and {"vs", "versus"}.intersection(tokens.words(first, listed[-1])):
        subjects = list(
            dict.fromkeys(topics.resolve(token) for token in tokens[:first] if token.fits(kind))
        )
        clause.stop = Stop.START
    elif clause.subject < 0 and (is_ordered or clause.stop is Stop.START):
        subjects = _list_around(binding, topics, len(listed)) or question.subjects(kind)
    else:
        return False
    if len(subjects) != len(listed):
        return False
    cues = [index for index in range(first) if tokens[index].facets is not None]
    own = [index for index in cues if tokens[index].cues(kind)]
    is_other_property = not own and (bool(cues) or clause.stop is Stop.WORD)
    last = members[-1] if members else -1
    binding.clause = Clause(
        cue=own[-1] if own else -1, subject=last, links=clause.links, doubtful=is_other_property
    )
    binding.subject, binding.grip = subjects[listed.index(binding.index)], Grip.NAMED
    return True


def is_unpaired(binding: Binding, listed: list[int]) -> bool:
    """Whether a value is one of several for a subject, with no way to tell which is whose."""
    tokens, clause = binding.tokens, binding.clause
    if len(listed) < 2 or clause.trailing:
        return False
    is_first = listed[0] == binding.index
    has_own_subject = read_clause(tokens, listed[1], binding.kind).trailing
    return not (is_first and (clause.links[:1] == ["("] or has_own_subject))


def _last_list(tokens: Tokens, topics: Topics, length: int, end: int) -> list[int]:
    """The last list of so many subjects before `end`."""
    found: list[int] = []
    reached = -1
    for index in tokens.outer():
        if reached < index < end and tokens[index].fits(topics.kind):
            members = [
                i for i in tokens.list_from(index, lambda token: token.fits(topics.kind)) if i < end
            ]
            reached = members[-1]
            found = members if len(members) == length else found
    return found


def _list_around(binding: Binding, topics: Topics, length: int) -> list[Subject]:
    for source, _ in surroundings(binding.sentence):
        if members := _last_list(source.tokens, topics, length, len(source.tokens)):
            return [topics.named_at(source.tokens, member) for member in members]
    return []


def is_one_of_many(binding: Binding) -> bool:
    """Whether "water, CO2 and salt" only lists things, or "is a C8 ..." only classes one."""
    tokens, clause = binding.tokens, binding.clause
    if clause.trailing:
        return False
    if not _ONLY_MENTIONING.isdisjoint(clause.links):
        return True
    if clause.links[:1] == ["("] or not words.COPULAS.isdisjoint(clause.links):
        return False
    following = tokens.after(binding.index)
    is_comma = tokens.word(following) == ","
    beyond = tokens.at(following + is_comma)
    if clause.links != [","]:
        return bool(beyond.symbols) if is_comma else beyond.word in ("and", "or")
    is_within_list = tokens.word(tokens.before(clause.subject)) == ","
    return (
        is_within_list
        or beyond.word in ("and", "or")
        or bool(beyond.symbols)
        or beyond.subject is not None
    )
