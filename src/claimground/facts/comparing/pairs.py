"""Find "A is heavier than B", and the "A" that answers "Which is heavier, A or B?"."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from claimground.facts.assertion import Subject
from claimground.facts.binding import words
from claimground.facts.binding.clause import Clause
from claimground.facts.binding.passage import Passage, Sentence
from claimground.facts.binding.question import Question
from claimground.facts.binding.stance import Stance, stance_of
from claimground.facts.binding.tokens import Token, Tokens
from claimground.facts.binding.topics import Topics
from claimground.facts.comparing.comparatives import (
    OPPOSITES,
    Comparative,
    comparatives_in,
    comparing_sentences,
)
from claimground.facts.comparing.ordering import Ordering
from claimground.facts.kind import Kind
from claimground.text.layout import Role
from claimground.text.plain import Span

_BETWEEN = words.LINKS - {",", ":", "than", *OPPOSITES}
_BEFORE_CLAUSE = frozenset(
    ". , : — so that therefore thus hence but while whereas because since".split()
)
_AFTER_RIVAL = words.FOLLOWERS - {"at", "in", "when", "if", "per"}
_NOUNS = words.STAND_INS | {"one", "phase", "polymorph", "form", "allotrope"}
_ENDS = (".", ",", ":", "—", "!")

Resolve = Callable[[Token], Subject]


def stated_pairs(answer: Passage, question: Question, resolve: Resolve) -> Iterator[Ordering]:
    for sentence in comparing_sentences(answer):
        for comparative in comparatives_in(sentence):
            topics = Topics(comparative.kind, resolve)
            if ordering := _stated(sentence, comparative, topics, question):
                yield ordering


def _stated(
    sentence: Sentence, comparative: Comparative, topics: Topics, question: Question
) -> Ordering | None:
    tokens, (kind, sign, first, last) = sentence.tokens, comparative
    own, after = _reach(tokens, first, tokens.before, kind), tokens.after(last)
    after += tokens.word(after) in _NOUNS
    after += 3 * (tokens.words(after, after + 2) == ["of", "the"])  # of the two
    if tokens.word(own) in _BEFORE_CLAUSE and tokens.word(after) == "is":
        own = after + 1  # "The heavier one is A."
        after = tokens.after(own)
    elif not _opens_clause(tokens, own, kind):
        return None
    if not tokens.at(own).fits(kind) or stance_of(sentence, own, Clause()) is not Stance.ASSERTED:
        return None
    subject = topics.named_at(tokens, own)
    if tokens.word(after) == "than":
        rival = _reach(tokens, after, tokens.after, kind)
        is_whole = tokens.at(rival).fits(kind) and tokens.word(tokens.after(rival)) in _AFTER_RIVAL
        others = [topics.named_at(tokens, rival)] if is_whole else []
    else:
        others = _others_asked(subject, kind, question) if tokens.word(after) in _ENDS else []
    is_implied = kind.name not in sentence.passage.awake
    if not others or not (span := _place(sentence, first)):
        return None
    if own > first:
        span = tokens[own].start, tokens[own].end
        return Ordering(kind, [subject, *others], sign, span, is_choice=True, is_implied=is_implied)
    word = sentence.passage.text[slice(*span)]
    opposite = OPPOSITES.get(word, "") if len(others) == 1 else ""
    return Ordering(kind, [subject, *others], sign, span, opposite=opposite, is_implied=is_implied)


def bare_choice(answer: Passage, question: Question, resolve: Resolve) -> Iterator[Ordering]:
    """A name that stands alone at the start or the end of the answer."""
    if not (question.is_short and "which" in question.passage.lowered):
        return
    asked = (
        each for found in comparing_sentences(question.passage) for each in comparatives_in(found)
    )
    for kind, sign, _, _ in islice(asked, 1):
        blocks = [block for block in answer.layout.all_blocks() if block.end > block.start]
        for block in (*blocks[-1:], *blocks[:1]):
            tokens = answer.sentences(block)[0].tokens
            head = Topics(kind, resolve).head(tokens)
            name = tokens.at(head)
            is_alone = tokens.word(tokens.after(head)) in _ENDS and tokens.word(head + 1) != ":"
            if not (name.subject and is_alone) or block.role is Role.CELL:
                continue
            if others := _others_asked(name.subject, kind, question):
                subjects, span = [name.subject, *others], (name.start, name.end)
                is_implied = kind.name not in answer.awake
                yield Ordering(kind, subjects, sign, span, is_choice=True, is_implied=is_implied)
                return


def _others_asked(chosen: Subject, kind: Kind, question: Question) -> list[Subject]:
    """The rest of the question's subjects, if this is one of them."""
    asked = question.subjects(kind)
    others = [each for each in asked if (each.key, each.phase) != (chosen.key, chosen.phase)]
    return others if len(others) == len(asked) - 1 else []


def _reach(tokens: Tokens, index: int, step: Callable[[int], int], kind: Kind) -> int:
    """The first token that way which is more than a link."""
    position = step(index)
    while (
        (word := tokens.word(position)) in _BETWEEN
        or word.endswith("ly")
        or tokens.at(position).cues(kind)
    ):
        position = step(position)
    return position


def _opens_clause(tokens: Tokens, index: int, kind: Kind) -> bool:
    position = tokens.before(index)
    position -= tokens.word(position) == "crystalline"  # the prefix of a phase
    is_owner = tokens.word(position) == "of" and tokens.at(position - 1).cues(kind)
    return is_owner or tokens.word(position) in _BEFORE_CLAUSE


def _place(sentence: Sentence, index: int) -> Span | None:
    """Where a plain word is, since its token does not say."""
    word = sentence.tokens.word(index)
    places = re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", sentence.lowered)
    found = next(islice(places, sentence.tokens.words(0, index).count(word), None), None)
    return found and (sentence.start + found.start(), sentence.start + found.end())
