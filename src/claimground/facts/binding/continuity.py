"""Whether a sentence still speaks of what it opened with, by the time that it gives a value."""

import re

from claimground.facts.binding import words
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.clause import Stop
from claimground.facts.binding.passage import Sentence
from claimground.facts.binding.tokens import Tokens
from claimground.facts.subjects.substances import is_element

_TURNS = words.CLAUSE_OPENERS - {"and", "as"}
_NO_NOUNS = words.LINKS | words.STAND_INS | {"this", "there"}
_DETERMINERS = frozenset(["a", "an", "its", "one"])
_NOUN_PHRASE = 5  # words
_INTRODUCES = re.compile(r"(?:The|An?|One|Another) .{0,80}? is (?:called )?(?:[A-Z]|\d[,-])")


def continues_head(binding: Binding, head: int) -> bool:
    """As in "X is a something with ..." or "X is a mineral, value"."""
    tokens, clause = binding.tokens, binding.clause
    if head < 0 or clause.stop is not Stop.WORD or clause.at < head:
        return False
    between = tokens.words(head + 1, clause.at + 1)
    if tokens.word(clause.at) in words.PARTS and "," not in clause.links:
        return False
    if tokens.word(head - 1) == "for" and between[:1] == ["it"]:
        return False  # "For acetone it forms needles"
    if tokens[head].subject:
        between = [word for word in between if word != "'s"]
    is_alias = tokens.word(head + 1) == "(" and tokens.word(head + 3) == ")"
    is_classed = (
        clause.links == [","]
        and between[:1] in (["is"], ["'s"])
        and between[1:2] in (["a"], ["an"])
    )
    rest = tokens[head + 1 + 3 * is_alias : clause.at + 1 - is_classed]  # "X is a lead oxide, PbO"
    names = [token.subject for token in rest if token.subject and token.subject.known]
    has_name, names_only_elements = bool(names), all(map(is_element, names))
    if binding.kind.intrinsic and names_only_elements and _names_nothing_new(binding, between):
        return not (names and is_element(tokens[head].subject or names[0]))
    has_object = not words.PREPOSITIONS.isdisjoint(between)
    if (clause.is_relative and has_object) or not _TURNS.isdisjoint(between):
        return False
    verb = next((index for index, word in enumerate(between) if word in words.VERBS), -1)
    is_copular = verb >= 0 and between[verb] in words.COPULAS
    if clause.cue < 0:
        return (
            is_copular
            and clause.links[-1:] in ([","], ["("], [":"])
            and not (has_object or has_name)
        )
    if (has_object or not is_copular) and not words.SHIFTS.isdisjoint(between[-2:]):
        return False
    if "(" in clause.links:
        return words.SHIFTS.isdisjoint(between) and not has_name
    is_described = is_copular and not words.ARTICLES.isdisjoint(between[verb + 1 : verb + 3])
    is_described |= is_copular and "with" in clause.links and not (has_object or has_name)
    is_doing = not words.OF_ITSELF.isdisjoint(between[: verb + 1] if is_copular else between)
    return is_described or is_doing or (verb < 0 and ("," in between or between[0] == "to"))


def turns_away(source: Sentence) -> bool:
    """As "The metabolite is ..." does, or a paragraph that opens on a name that is not known."""
    tokens = source.tokens
    if tokens.word(0) in ("a", "an") and words.VERBS.isdisjoint(source.words):
        return False  # a caption
    opens_on_noun = tokens.word(0).isalnum() and tokens.word(0) not in _NO_NOUNS
    is_new = not source.previous and opens_on_noun and tokens.word(tokens.after(0)) in ("is", "has")
    is_new |= bool(_INTRODUCES.match(source.passage.text, source.start, source.end)) and not any(
        token.subject or token.is_value for token in tokens
    )
    return is_new or not words.SHIFTS.isdisjoint(tokens.words(0, 6))


def brings_in_another(tokens: Tokens) -> bool:
    """As "X burns to a white powder" does, or "X comes from its parent". "X is a salt" does not."""
    said = tokens.words(0, len(tokens))
    for index, word in enumerate(said):
        if word in ("to", "into") and tokens.word(index + 1) in ("a", "an"):
            if not words.CHANGES.isdisjoint(tokens.words(index - 3, index)):
                return True
        elif (subject.key if (subject := tokens[index].subject) else word) in words.KIN:
            lead = said[max(0, index - _NOUN_PHRASE) : index]
            if words.COPULAS.isdisjoint(lead) and not _DETERMINERS.isdisjoint(lead):
                return True
    return False


def is_caption(binding: Binding) -> bool:
    """Whether it is in a fragment that describes a title: "Stable in acid, with a gap of ..."."""
    clause, sentence = binding.clause, binding.sentence
    lead = binding.tokens[: max(0, clause.at + 1)]
    is_first = (
        sentence.previous.is_title
        if sentence.previous
        else sentence.block.parent is sentence.block.previous
    )
    has_subject = any(token.subject or token.word in words.VERBS for token in lead)
    is_set_off = clause.links[-1:] == [","] and clause.stop is Stop.WORD
    is_of_kind = clause.cue >= 0 and "with" in clause.links
    is_plain = not has_subject and words.SHIFTS.isdisjoint(token.word for token in lead)
    return is_first and is_set_off and is_plain and is_of_kind


def _names_nothing_new(binding: Binding, between: list[str]) -> bool:
    """Whether these words bring in no other thing that could have the property."""
    clause = binding.clause
    if clause.cue < 0 and not binding.is_evident:
        return False
    if not (words.OTHER_THINGS.isdisjoint(between) and words.CHANGES.isdisjoint(between)):
        return False
    return not has_new_noun(between)


def has_new_noun(between: list[str]) -> bool:
    """Whether "a something" is brought in, other than to say what the subject is."""
    for index, word in enumerate(between):
        is_predicate = not words.COPULAS.isdisjoint(between[max(0, index - 2) : index])
        is_apposed = between[:index][-1:] == [","]
        is_new = word in ("a", "an") and not (is_predicate or is_apposed)
        if is_new and words.ASPECTS.isdisjoint(between[index : index + _NOUN_PHRASE]):
            return True
    return False
