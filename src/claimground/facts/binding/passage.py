"""A text prepared for binding. Sentences are read only when something in them is wanted."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from operator import attrgetter, itemgetter
from typing import Any

from claimground.facts.assertion import Subject, Symbol
from claimground.facts.binding.tokens import Token, Tokens
from claimground.facts.catalogue import Catalogue, Phrase
from claimground.facts.subjects import phases
from claimground.facts.subjects.names import find_names
from claimground.facts.subjects.nuclides import find_nuclides
from claimground.text.layout import Block, Layout, split_sentences
from claimground.text.markup import reduce_markup
from claimground.text.numbers import (
    find_measurements,
    find_quantities,
    find_spelled_quantities,
    find_zeros,
)
from claimground.text.units import Unit

_WORD = re.compile(
    rf"('s\b|{phases.PREFIX}(?=\w|$)|free (?:acid|base)\b|(?:dft|gga|pbe)\+u\b|[ie]\.[eg]\b"
    rf"|[^\W_](?:[\w^∞°]+|[-'](?=[a-z]{{2}}|t\b))*+(?<![\^_])|[^\s_])"
    r"(?:\.(?:(?<=vs\.)|(?<=\bca\.)|(?<=approx\.)|(?<=\.[eg]\.)))?"
)
_OPTION = re.compile(
    r"(?:[Oo]ption|[Cc]andidate|[Mm]olecule|[Cc]ompound|[Cc]hoice) (?:([A-J])\b|\(([A-J])\))"
)
_OF_A_STRUCTURE = ("structure", "type", "-", "lattice", "prototype")
_LIKE_A_FORMULA = re.compile(r"[A-Z][a-z][A-Z]")  # GaP is no gap, and CaS no CAS
_SUBSCRIPT = re.compile(r"_(?![A-Z]+[a-z\d(])")  # unless it names the subject
_LONGEST_TITLE = 60  # characters
_LETTERED = re.compile(r"[A-J](?<=[ (][A-J])\b")
_MASS_NUMBER = re.compile(r"[\^–-](?:\d(?<=[a-zA-Z].\d)|\(?\d+m?\d?\)? ?[A-Z])")


class Sentence:
    __slots__ = ("_tokens", "block", "end", "lowered", "memo", "passage", "previous", "start")

    def __init__(
        self, passage: "Passage", block: Block, start: int, end: int, previous: "Sentence | None"
    ) -> None:
        self.passage = passage
        self.block = block
        self.start = start
        self.end = end
        self.previous = previous
        self.lowered = passage.lowered[start:end]
        self.memo: dict[tuple[str, str], Any] = {}
        """By question and kind. A header is asked the same thing for each of its cells."""
        self._tokens: Tokens | None = None

    @property
    def tokens(self) -> Tokens:
        if self._tokens is None:
            self._tokens = self.passage.tokenize(self.start, self.end)
        return self._tokens

    @property
    def words(self) -> frozenset[str]:
        return frozenset(map(attrgetter("word"), self.tokens))

    @property
    def is_title(self) -> bool:
        """Whether it is a heading that is run into its paragraph, in bold."""
        if self.previous or self.end == self.block.end or self.end - self.start > _LONGEST_TITLE:
            return False
        plain = self.passage.plain
        start, end = plain.bare_span(self.start, self.end)
        return plain.original.endswith("**", 0, start) and "**" in plain.original[end - 5 : end]

    def spelling(self, variable: Token, before: int) -> str:
        """A variable in its own letter case, which the token of a plain word does not keep."""
        start, end = variable.start, variable.end
        if variable.word:
            defined = re.compile(rf"(?<!\w){re.escape(variable.word)}(?= *[=≈≡])")
            places = defined.finditer(self.passage.lowered, self.start, before)
            start, end = max((place.span() for place in places), default=(0, 0))
        return self.passage.text[start:end]

    def phrases(self) -> list[Phrase]:
        return [found[2] for found in self.passage.phrases_in(self.start, self.end)]


class Passage:
    def __init__(self, original: str, catalogue: Catalogue) -> None:
        self.plain = reduce_markup(original)
        self.text = self.plain.text
        self.lowered = self.text.lower()
        self.catalogue = catalogue
        self.phrases = catalogue.find(self.lowered)
        self.awake: Mapping[str, Callable[[Unit], bool]] = {}
        """The kinds that this text or its counterpart names, with the units to expect of each."""
        self.option: Callable[[str], Subject | None] = lambda letter: None
        """What a lettered option of the question stands for."""
        self._said: dict[re.Pattern[str], bool] = {}
        self._sentences: dict[Block, list[Sentence]] = {}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.text)

    @cached_property
    def measurements(self) -> list[tuple[int, int, Unit]]:
        return find_measurements(self.text)

    @cached_property
    def compares(self) -> bool:
        return any(phrase.compares for *_, phrase in self.phrases)

    def says(self, pattern: re.Pattern[str]) -> bool:
        """Searched once, however many values ask."""
        if pattern not in self._said:
            self._said[pattern] = bool(pattern.search(self.text))
        return self._said[pattern]

    def phrases_in(self, start: int, end: int) -> list[tuple[int, int, Phrase]]:
        first = bisect_left(self.phrases, start, key=itemgetter(0))
        return self.phrases[first : bisect_left(self.phrases, end, first, key=itemgetter(0))]

    def sentences(self, block: Block) -> list[Sentence]:
        if (sentences := self._sentences.get(block)) is None:
            sentences = self._sentences[block] = []
            last = None
            for start, end in split_sentences(self.text, block.start, block.end):
                sentences.append(last := Sentence(self, block, start, end, last))
        return sentences

    def sentence_at(self, position: int) -> Sentence | None:
        if not (block := self.layout.block_at(position)):
            return None
        sentences = self.sentences(block)
        return sentences[bisect_left(sentences, position + 1, key=attrgetter("end"))]

    def tokenize(self, start: int, end: int) -> Tokens:
        tokens, lowered = Tokens(), self.lowered
        for mention in self._mentions(start, end):
            if mention.start >= start:
                tokens += _words_of(lowered[start : mention.start])
                tokens.append(mention)
                start = mention.end
        tokens += _words_of(lowered[start:end])
        if self.compares or not self.catalogue.phased.isdisjoint(self.awake):
            self._mark_phases(tokens)
        tokens.pair_brackets()
        return tokens

    def _mark_phases(self, tokens: Tokens) -> None:
        for index, token in enumerate(tokens):
            subject = token.subject
            if not subject or subject.type not in ("compound", "formula"):
                continue
            if _names_structure(tokens, index, subject):
                tokens[index] = _token_for("crystalline")
            elif phase := phases.phase_around(self.lowered, token.start, token.end):
                token.subject = subject._replace(phase=phase) if phase != subject.key else subject

    def _mentions(self, start: int, end: int) -> list[Token]:
        """All that is recognised, leftmost and longest first. A span goes to its first finder."""
        text, has_nuclides = self.text, "half_life" in self.awake
        found: dict[tuple[int, int], Token] = {}
        for begin, stop, phrase in self.phrases_in(start, end):
            is_part = stop - begin == 1 and _SUBSCRIPT.match(text, stop)  # μ_N
            if not (phrase.is_hint or is_part or _LIKE_A_FORMULA.fullmatch(text, begin, stop)):
                facets = None if phrase.subject else phrase.facets
                found[begin, -stop] = Token(begin, stop, "", phrase.subject, facets)
        for option in (
            _OPTION.finditer(text, start, end) if _LETTERED.search(text, start, end) else ()
        ):
            found[option.start(), -option.end()] = Token(
                *option.span(), "", self.option(option[1] or option[2])
            )
        if has_nuclides or _MASS_NUMBER.search(text, start, end):
            for begin, stop, subject in find_nuclides(text, start, end, has_nuclides):
                found[begin, -stop] = Token(begin, stop, "", subject)
        quantities = find_quantities(text, start, end)
        quantities += find_spelled_quantities(text, start, end) if has_nuclides else ()
        quantities += find_zeros(text, start, end) if "dipole_moment" in self.awake else ()
        for quantity in quantities:
            found.setdefault(
                (quantity.start, -quantity.end),
                Token(quantity.start, quantity.end, "", None, None, quantity),
            )
        for kind in self.catalogue.symbolic:
            for symbol in kind.find(text, start, end, kind.name in self.awake):
                _add_symbol(
                    found.setdefault((symbol.start, -symbol.end), Token(symbol.start, symbol.end)),
                    kind.name,
                    symbol,
                )
        for begin, stop, subject in find_names(text, start, end):
            token = found.setdefault((begin, -stop), Token(begin, stop))
            if token.facets is None and (not token.subject or (subject.known and token.symbols)):
                token.subject, token.symbols = subject, None
        return [found[span] for span in sorted(found)]


def _names_structure(tokens: Tokens, index: int, name: Subject) -> bool:
    """As in "wurtzite GaN", "diamond cubic silicon", "matlockite BiOBr" or "the rutile type"."""
    following = tokens.at(index + 1 + (tokens.word(index + 1) == "cubic"))
    if name.key in phases.PROTOTYPES:
        return bool(following.subject) or tokens.word(index + 1) in _OF_A_STRUCTURE
    return not name.known and name.key.endswith("ite") and bool(following.symbols)


def _add_symbol(token: Token, kind: str, symbol: Symbol) -> None:
    is_nuclide = token.subject is not None and token.subject.type == "nuclide"
    if (token.symbols or is_nuclide) and symbol.likely and not symbol.subject:
        token.subject, token.symbols = None, {kind: symbol}  # P3221 and P-31m are no phosphorus
    elif token.symbols:
        if symbol.subject and not any(other.likely for other in token.symbols.values()):
            token.subject = symbol.subject
        token.symbols[kind] = symbol
    elif token.facets is None and not token.subject:
        token.subject, token.symbols = symbol.subject, {kind: symbol}


@lru_cache(maxsize=16384)
def _words_of(stretch: str) -> tuple[Token, ...]:
    return tuple(map(_token_for, _WORD.findall(stretch)))


@lru_cache(maxsize=16384)
def _token_for(word: str) -> Token:
    """Plain words are shared, and so have a length but no place."""
    return Token(0, len(word), "crystalline" if len(word) > 1 and word.endswith("-") else word)
