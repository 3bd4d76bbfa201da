"""What the question asks for, and which values it supplies."""

import re
from functools import cached_property
from typing import NamedTuple

from claimground.facts.assertion import Subject, Symbol, Value
from claimground.facts.binding import words
from claimground.facts.binding.clause import AMBIENT
from claimground.facts.binding.passage import Passage, Sentence
from claimground.facts.binding.properties import Property, unit_in
from claimground.facts.binding.tokens import Tokens
from claimground.facts.kind import Kind
from claimground.text.numbers import find_quantities
from claimground.text.units import Unit

_SHORT = 240  # characters; a longer question is an exercise, and is about more than its one name
_ASKING = re.compile(
    r"\b(?:what|which is|calculate|find|determine|compute|give|estimate|write|provide|list|tell"
    r"|need|return|report)\b[^.?\n]*$"
)
_NOT_ASKING = re.compile(
    r"\b(?:how (?:many|much)|if|given|using|use|has|whose|percent\w*|ratio|times|difference"
    r"|assum\w+"
    r"|suppose|why|does|after|would|were)\b"
)
_GIVING = re.compile(r" ?(?:of|is|[=:])? ?")
_PROVISO = re.compile(r"if (?:there|you|possible)[a-z ]*, ")
_VERIFYING = re.compile(
    r"\b(?:correct|right|true|accurate|confirm|verify|check|which|isn't it)\b"
    r"|(?:^|[.?!] )(?:is|does|are) "
)
_WHOLE_OPTION = re.compile(r"^\(?([A-J])[.):] +(\S.{0,400})$", re.MULTILINE)
_OPTION_LINE = re.compile(r"(?:^|(?<= ))\(?([A-J])[.):] +(?=\S)", re.MULTILINE)


class Request(NamedTuple):
    facet: str
    subjects: list[Subject]
    source: Sentence


class Question:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self._options: dict[str, Subject | None] = {}
        self._subjects: dict[str, list[Subject]] = {}
        self._requests: dict[str, Request | None] = {}

    def request(self, kind: Kind) -> Request | None:
        """The question's wish for a value of this kind, if it has one."""
        if kind.name not in self._requests:
            self._requests[kind.name] = self._read_request(kind)
        return self._requests[kind.name]

    def short_request(self, kind: Kind) -> Request | None:
        """The `request`, if the question is short."""
        return self.request(kind) if self.is_short else None

    def _read_request(self, kind: Kind) -> Request | None:
        passage = self.passage
        for start, _, phrase in reversed(passage.phrases):
            implied = phrase.subject is not None and phrase.subject.type in kind.implied_by
            if not (implied or kind.name in phrase.facets):
                continue
            is_asked = self.is_short or _ASKING.search(passage.lowered, max(0, start - 70), start)
            if not is_asked or not (source := passage.sentence_at(start)):
                continue
            proviso = _PROVISO.match(passage.lowered, source.start, start)
            if _NOT_ASKING.search(
                passage.lowered, proviso.end() if proviso else source.start, start
            ):
                continue
            tokens = source.tokens
            index = next(
                (i for i, token in enumerate(tokens) if token.start == start and not token.word),
                None,
            )
            if index is None or (not self.is_short and _has_value(tokens, index)):
                continue
            facet = phrase.facets.get(kind.name, "")
            owners = [index] if implied else _owners(tokens, index, kind)
            subjects = [subject for i in owners if (subject := tokens[i].subject)]
            if implied or (not subjects and self.is_short and not _names_relative(tokens, index)):
                subjects = self.subjects(kind) or subjects
            elif not subjects and "its" in tokens.words(0, index):
                subjects = _asked_about_before(source, kind)
            return Request(facet, subjects, source)
        return None

    @property
    def is_short(self) -> bool:
        return len(self.passage.text) <= _SHORT

    @cached_property
    def sentences(self) -> list[Sentence]:
        passage = self.passage
        return [
            found for block in passage.layout.all_blocks() for found in passage.sentences(block)
        ]

    def subjects(self, kind: Kind) -> list[Subject]:
        """All that a short question names, in order. Names come before formulas for them."""
        if kind.name not in self._subjects:
            self._subjects[kind.name] = self._read_subjects(kind) if self.is_short else []
        return self._subjects[kind.name]

    def _read_subjects(self, kind: Kind) -> list[Subject]:
        fitting = [
            tokens[index]
            for tokens in (sentence.tokens for sentence in self.sentences)
            for index in tokens.outer()
            if tokens[index].fits(kind) and not _is_eponym(tokens, index)
        ]
        chosen = [token for token in fitting if not token.symbols] or [
            token for token in fitting if not token.is_letter
        ]
        return list(
            {
                (token.subject.key, token.subject.phase): token.subject
                for token in chosen
                if token.subject
            }.values()
        )

    def raises(self, kind: Kind) -> Property:
        """The property that a short question speaks of, though it may not ask for its value."""
        for start, _, phrase in self.passage.phrases if self.is_short else ():
            if kind.name in phrase.facets:
                return Property(phrase.facets[kind.name], True, self.passage.sentence_at(start))
        return Property(None, True)

    def is_about_relative(self) -> bool:
        return any(words.SHIFTS & sentence.words for sentence in self.sentences)

    def unit(self, kind: Kind) -> Unit | None:
        request = self.request(kind)
        sources = self.sentences if self.is_short else [request.source] if request else []
        return next(filter(None, (unit_in(source, kind) for source in sources)), None)

    @cached_property
    def _options_start(self) -> int:
        options = list(_OPTION_LINE.finditer(self.passage.text))
        return options[0].start() if len(options) > 1 else len(self.passage.text)

    def option(self, letter: str) -> Subject | None:
        """The subject of a lettered option that is nothing but a name or a structure."""
        if letter not in self._options:
            spans = [
                found.span(2)
                for found in _WHOLE_OPTION.finditer(self.passage.text)
                if found[1] == letter
            ]
            tokens = self.passage.tokenize(*spans[0]) if spans else []
            self._options[letter] = tokens[0].subject if len(tokens) == 1 else None
        return self._options[letter]

    @cached_property
    def has_data(self) -> bool:
        """Whether it gives measurements to work from, so that the result is the exercise's own."""
        units = [
            unit for start, _, unit in self.passage.measurements if start < self._options_start
        ]
        return sum(unit.dimension not in AMBIENT for unit in units) > 1

    def offers(self, value: Value) -> int:
        """Where the question has this value too, or -1."""
        text = self.passage.text
        if isinstance(value, Symbol):
            if value.text not in text:
                return -1
            at = text.index(value.text)
            edges = text[at - 1 : at] + text[at + len(value.text) : at + len(value.text) + 1]
            return -1 if re.search(r"[\w=#]", edges) else at
        return self._numbers.get(value.value, -1)

    @cached_property
    def _numbers(self) -> dict[float, int]:
        passage = self.passage
        cued = {
            link.end()
            for _, end, phrase in passage.phrases
            if phrase.facets and (link := _GIVING.match(passage.lowered, end))
        }
        return {
            each.value: each.start
            for each in reversed(find_quantities(passage.text, 0, len(passage.text)))
            if each.unit or each.exponent or each.start in cued
        }

    def puts_to_the_test(self, position: int) -> bool:
        """Whether the value there is an option or a guess, which the answer is free to reject."""
        return position >= self._options_start or (
            self.is_short and bool(_VERIFYING.search(self.passage.lowered))
        )


def _asked_about_before(source: Sentence, kind: Kind) -> list[Subject]:
    """The X of "What is X's colour? Give its space group too."."""
    earlier = source.previous
    if not earlier or "?" not in earlier.words:
        return []
    found = [token.subject for token in (*earlier.tokens, *source.tokens) if token.fits(kind)]
    return [found[0]] if len(found) == 1 and found[0] else []


def _is_eponym(tokens: Tokens, index: int) -> bool:
    """The unknown name in "Lipinski's rules" is no compound."""
    subject = tokens[index].subject
    is_proper = subject is not None and not subject.known and subject.name.istitle()
    return is_proper and tokens.word(index + 1) == "'s" and tokens.at(index + 2).facets is None


def _has_value(tokens: Tokens, cue: int) -> bool:
    """Whether an exercise gives this property, rather than asks for it."""
    return any(token.quantity and token.quantity.unit for token in tokens[cue : cue + 8])


def _names_relative(tokens: Tokens, cue: int) -> bool:
    return any(token.word in words.SHIFTS for token in tokens[cue : cue + 6])


def _owners(tokens: Tokens, cue: int, kind: Kind) -> list[int]:
    """The subjects in "the property of A and B" or "A's property"."""
    position = tokens.after(cue)
    while position < len(tokens):
        token = tokens[position]
        if token.fits(kind):
            run = tokens.list_from(position, lambda token: token.fits(kind))
            is_adjective = tokens.word(tokens.after(run[-1])) in words.SHIFTS
            return [] if is_adjective else run
        is_passed = (
            token.word in words.LINKS
            or token.word in words.STAND_INS
            or token.word in ("and", "stable", "low", "high")
        )
        if not (is_passed or (token.facets is not None and not token.cues(kind))):
            break
        position = tokens.after(position)
    position = tokens.before(cue - (tokens.word(cue - 1) == "'s"))
    others = sum(token.fits(kind) for token in tokens)
    return [position] if tokens.at(position).fits(kind) and others == 1 else []
