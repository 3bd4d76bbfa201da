"""The subject of a value whose own clause names none."""

import re
from collections.abc import Callable
from typing import NamedTuple

from claimground.facts.assertion import Grip, Subject
from claimground.facts.binding import words
from claimground.facts.binding.continuity import brings_in_another, turns_away
from claimground.facts.binding.passage import Sentence
from claimground.facts.binding.phrase import is_class_noun
from claimground.facts.binding.surroundings import Relation, is_generic, surroundings
from claimground.facts.binding.tokens import Token, Tokens
from claimground.facts.kind import Kind
from claimground.facts.subjects.substances import is_element
from claimground.text.layout import Role

_OPENERS = (
    (words.LINKS - words.POSSESSION)
    | words.STAND_INS
    | {"technically", "chemically", "this", "name"}
)
_INTERJECTIONS = ("yes", "no", "sure", "okay", "ok", "great")
_OPENING_PHRASES = (
    words.PREPOSITIONS | words.FRONTED | {"although", "despite", "first", "once", "discovered"}
)
_CONTRASTS = ("whereas", "while", "but", ";")
_GOING_ON = ("in", "then", "itself", "decays")  # "B, which in turn decays ..."
_INTRODUCING = (":", "is", "called", "named", "as", "about", "consider", "be")
_NAMES_NEXT = re.compile(
    r"(?:this|the) (?:given )?(?:smiles|molecule|compound|structure|formula)\b"
)
_PHRASE_REACH = 12  # tokens
_NAMING_REACH = 320  # characters


class Topic(NamedTuple):
    subject: Subject
    grip: Grip
    source: Sentence | None = None
    is_diverted: bool = False
    """Its sentence ends on some other thing, which a pronoun may as well point at."""

    def loosened(self) -> "Topic":
        return self._replace(grip=Grip.LOOSE)


class Topics:
    """What sentences are about, as far as one kind is concerned."""

    def __init__(self, kind: Kind, resolve: Callable[[Token], Subject]) -> None:
        """`resolve` gives a token's subject: for a formula that was given for a name, the name."""
        self.kind = kind
        self.resolve = resolve

    def is_name(self, token: Token) -> bool:
        return token.fits(self.kind) and not token.symbols

    def known_in(self, tokens: list[Token]) -> list[Subject]:
        about, resolve = self.kind.about, self.resolve
        found = [
            resolve(token) for token in tokens if token.subject and token.subject.type in about
        ]
        return (
            list({subject.key: subject for subject in found if subject.known}.values())
            if found
            else []
        )

    def named_at(self, tokens: Tokens, index: int) -> Subject:
        """In "Brandname (imatinib)" or "the gas (CO2)" what is in brackets may say it better."""
        subject = self.resolve(tokens[index])
        alias = tokens.at(index + 2)
        is_aliased = tokens.word(index + 1) == "(" and tokens.word(index + 3) in (")", ",", ";")
        if not (is_aliased and alias.fits(self.kind)) or alias.is_letter:
            return subject
        other = self.resolve(alias)
        if not alias.symbols:
            return subject if subject.known else other
        # A formula that was not accepted for the name, as in "carbon (CO2)", is the real subject.
        is_code = other.key[1:].isdigit() and not is_element(subject)  # pyridoxine (B6)
        is_better = other.type == "formula" and subject.type == "compound" and not is_code
        return other if is_better else subject

    def head(self, tokens: Tokens, start: int = 0) -> int:
        """The index of the subject or pronoun that a sentence opens with, or -1."""
        position = tokens.after(start - 1)
        while position < len(tokens):
            token, following = tokens[position], tokens.after(position)
            if token.subject and token.fits(self.kind):
                if tokens.word(position - 1) in ("a", "an") and is_class_noun(tokens, position):
                    return -1
                if not token.subject.known and tokens.at(following).fits(self.kind):
                    return following
                return -1 if _is_adjective(tokens, following) else position
            if token.word in words.PRONOUNS and (token.word, tokens.word(following)) != (
                "this",
                "is",
            ):
                return position
            if not _may_open(token, tokens.word(following)):
                break
            position = following
        if start or tokens.word(0) not in _OPENING_PHRASES:
            return -1
        ahead = tokens.words(position, position + _PHRASE_REACH)  # "In adults, caffeine ..."
        return self.head(tokens, position + ahead.index(",") + 1) if "," in ahead else -1

    def head_before(self, tokens: Tokens, index: int) -> int:
        """The head of the clause that a token is in, or else of the sentence."""
        for position in range(index - 1, 0, -1):
            word = tokens.word(position)
            follows_comma = tokens.word(position - 1) == ","
            if word == "which" and tokens.word(position + 1) in _GOING_ON:
                antecedent = tokens.before(position - follows_comma)
                if self.is_name(tokens.at(antecedent)):
                    return antecedent
            if word in _CONTRASTS or (word == "and" and follows_comma):
                head = self.head(tokens, position + 1)
                if 0 <= head < index and self.is_name(tokens[head]):
                    return head
        return self.head(tokens)

    def opens_with_several(self, tokens: Tokens, head: int) -> bool:
        members = tokens.list_from(head, self.is_name) if head >= 0 else []
        return len(members) > 1 and "and" in tokens.words(head, members[-1])

    def around(self, sentence: Sentence, rivals: list[Subject]) -> tuple[Topic | None, bool]:
        """What the surroundings are about, and whether the way there was clear.

        Subjects that were passed on the way are added to `rivals`.
        """
        is_clear, is_obscured, is_under_another = True, False, False
        for source, relation in surroundings(sentence):
            is_in_row = relation in (Relation.LABEL, Relation.BESIDE)
            is_clear &= not (is_under_another if is_in_row else is_obscured)
            subject, named, keeps_topic = self._summary(source, relation)
            rivals += named
            if subject:
                is_close = is_in_row or (
                    relation is Relation.ABOVE and source.block is sentence.block.parent
                )
                grip = Grip.LOOSE if not is_clear else Grip.NAMED if is_close else Grip.INHERITED
                is_diverted = relation is Relation.EARLIER and brings_in_another(source.tokens)
                return Topic(subject, grip, source, is_diverted), is_clear
            if not is_clear and (rivals or relation is Relation.EARLIER):
                break  # there are guesses enough
            if relation is Relation.EARLIER:
                is_clear &= keeps_topic
            else:
                is_obscured |= not keeps_topic
                # The name beside the key "metabolite" is not the name of what is under it.
                is_under_another |= relation is Relation.ABOVE and not keeps_topic
        return None, is_clear and not is_obscured

    def _summary(
        self, source: Sentence, relation: Relation
    ) -> tuple[Subject | None, list[Subject], bool]:
        """What a sentence is about, all that it names, and whether it keeps to the topic."""
        if (key := (relation.name, self.kind.name)) not in source.memo:
            tokens = source.tokens
            named, head = self.known_in(tokens), self.head_before(tokens, len(tokens))
            if _has_only_letters(source):
                named, head = [], -1
            if relation is not Relation.EARLIER:
                keeps_topic = len(named) < 2 and is_generic(source)
            elif head < 0:
                keeps_topic = not turns_away(source)
            else:
                keeps_topic = not self.opens_with_several(tokens, head)
            subject = self._about(source, relation, head) if named or head >= 0 else None
            source.memo[key] = subject, named, keeps_topic
        summary: tuple[Subject | None, list[Subject], bool] = source.memo[key]
        return summary

    def _about(self, source: Sentence, relation: Relation, head: int) -> Subject | None:
        tokens = source.tokens
        if pointed_at := self.this_in(source):
            return pointed_at
        if head >= 0 and tokens[head].subject:
            return None if self.opens_with_several(tokens, head) else self.named_at(tokens, head)
        is_earlier = relation is Relation.EARLIER
        is_shifted = relation is not Relation.BESIDE and (words.SHIFTS - {"isomer"}) & source.words
        if (head >= 0 and is_earlier) or is_shifted:
            return None
        known = [
            i
            for i, token in enumerate(tokens)
            if token.fits(self.kind) and self.resolve(token).known
        ]
        outer = set(tokens.outer())
        places = [i for i in known if i in outer] or [i for i in known if not tokens[i].symbols]
        if len({self.resolve(tokens[index]).key for index in places}) != 1:
            return None
        subject, lead = self.named_at(tokens, places[0]), tokens.before(places[0])
        has_property = (
            tokens.word(lead) in ("of", "for") and tokens.at(tokens.before(lead)).facets is not None
        )
        is_introduced = has_property or tokens.word(lead) in _INTRODUCING
        # A compound is often named in passing; a nuclide or a constant seldom is.
        return (
            subject
            if not is_earlier or is_introduced or subject.type in ("nuclide", "constant")
            else None
        )

    def this_in(self, sentence: Sentence) -> Subject | None:
        """ "This has ..." points at the last thing that was named, not at the topic."""
        tokens = sentence.tokens
        if tokens.word(0) != "this" or tokens.word(1) != "has" or not sentence.previous:
            return None
        return next(reversed(self.known_in(sentence.previous.tokens)), None)

    def named_next(self, sentence: Sentence) -> Topic | None:
        """The name in "... with SMILES x. This SMILES represents ethanol."."""
        passage = sentence.passage
        if sum(self.kind.name in (token.symbols or ()) for token in sentence.tokens) > 1:
            return None
        for found in _NAMES_NEXT.finditer(
            passage.lowered, sentence.end, sentence.end + _NAMING_REACH
        ):
            if not (source := passage.sentence_at(found.start())):
                continue
            tokens = source.tokens
            start = (
                tokens.words(0, len(tokens)).index(":")
                if ":" in passage.lowered[source.start : found.start()] and ":" in source.words
                else 0
            )
            name = next((i for i in range(start, len(tokens)) if not _may_open(tokens[i], "")), -1)
            is_equated = tokens.word(name - 1) in ("is", "represents", "to", "describes", "as")
            if (
                is_equated
                and self.is_name(tokens.at(name))
                and tokens.word(name + 1) in words.FOLLOWERS
            ):
                # Further off, the talk may have moved on to a product or a part.
                grip = (
                    Grip.NAMED if found.start() - sentence.end < _NAMING_REACH / 4 else Grip.LOOSE
                )
                return Topic(self.resolve(tokens[name]), grip, source)
        return None


def _has_only_letters(source: Sentence) -> bool:
    """The D of the header "μ / D" is no deuterium, and an option's B alone on a line no boron."""
    tokens, role = source.tokens, source.block.role
    is_header = role is Role.LABEL and tokens.at(0).facets is not None
    is_option = role in (Role.PROSE, Role.HEADING) and len(tokens) == 1
    return (is_header or is_option) and all(each.is_letter for each in tokens if each.subject)


def _is_adjective(tokens: Tokens, following: int) -> bool:
    """Whether the name before this only describes it, as in "Barite muds have ..."."""
    noun, verb = tokens.word(following), tokens.at(following + 1)
    is_plain = noun in words.LINKS or noun in words.FOLLOWERS or noun in words.STAND_INS
    is_noun = noun.isalpha() and not (is_plain or noun.endswith("ly") or noun in words.ASPECTS)
    return noun in words.SHIFTS or (is_noun and verb.word in words.VERBS - words.COPULAS)


def _may_open(token: Token, following: str) -> bool:
    is_mark = len(token.word) == 1 and not token.word.isalnum()
    is_interjection = token.word in _INTERJECTIONS and following in (",", "!")
    return token.word in _OPENERS or token.facets is not None or is_mark or is_interjection
