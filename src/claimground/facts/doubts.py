"""Why a value that differs from the reference may be no error, whatever its kind."""

import math
import re
from collections.abc import Iterable

from claimground.facts.assertion import Grip, Symbol
from claimground.facts.binding import words
from claimground.facts.binding.binding import Binding
from claimground.facts.binding.question import Question
from claimground.facts.binding.tokens import Token
from claimground.facts.judged import Judged
from claimground.facts.subjects.phases import PROTOTYPES

_UNKNOWN = re.compile(
    r"\b(?:of|for|[Cc]ompound|[Gg]as|[Ss]ubstance|[Ss]ample|[Ee]lement) [AXZ]\b"
    r"|(?<![\w/-])[AX](?: (?:is|has|and|weighs|boils|melts)\b|, [BY]\b| ?\+ \d?B\b)"
)
_ON_PURPOSE = re.compile(
    r"\b(?:and a lie|distractors?|shuffled|scrambled|mismatched|wrong answers|common mistakes?"
    r"|spot.the|(?:has|contains) one (?:error|mistake)|usual slip"
    r"|(?:deliberate|intentional|planted)(?:ly)? (?:\w+ )?(?:error|mistake|wrong|false))",
    re.IGNORECASE,
)
_ONE_COMMA = re.compile(r"[-–]?\d{1,3},\d{3}")
_FAR = 10  # times
_UNDERSTOOD = (
    words.LINKS | words.PRONOUNS | words.STAND_INS | words.GENERIC | words.NAME_LABELS
    | words.CLAUSE_OPENERS | words.FOLLOWERS | words.PREPOSITIONS | words.NEGATIONS
    | set("note tip parent what what's how give tell list show write please thanks".split())
)  # fmt: skip


def doubt_on_flag(entry: Judged, question: Question) -> str | None:
    """A reason to leave the value unchecked."""
    binding = entry.binding
    if _may_be_an_unknown(entry, question):
        return "the letter may stand for an unknown, not for the element"
    if _may_have_decimal_comma(entry):
        return "it is right if its comma is a decimal comma"
    if _may_name_a_structure(binding):
        return "the mineral's name may stand for its type of structure"
    if question.passage.says(_ON_PURPOSE) or binding.sentence.passage.says(_ON_PURPOSE):
        return "the text may be wrong on purpose, as a quiz is"
    return None


def doubt_on_patch(entry: Judged) -> str | None:
    """A reason to flag the value and leave it in place."""
    binding, right = entry.binding, entry.finding.right
    if binding.is_contested:
        return "it may be of something else that was just named"
    lead = binding.tokens[: binding.index]
    if binding.kind.shared_by_forms and _has_unread_words(lead):
        return "words before it may make it a mixture's or a derivative's"
    if isinstance(binding.value, Symbol) or not (isinstance(right, float) and right):
        return None
    is_far = not 1 / _FAR < abs(binding.value.value / right) < _FAR
    if is_far and binding.clause.subject < 0 and _has_unread_words(lead):
        return "it is so far off that it may be of something else"
    return None


def in_their_setting(judged: list[Judged], question: Question) -> list[Judged]:
    """A question on a pressure cooker or the Dead Sea sets conditions that no table holds.

    Any confirmed value shows that the answer speaks of plain substances after all. So does one
    that will be confirmed once it is patched, or a second `fix` would go further than the first.
    """
    if not question.is_short or any(entry.is_right for entry in judged):
        return judged
    if not any(entry.is_wrong for entry in judged) or not any(
        _has_unread_words(sentence.tokens) for sentence in question.sentences
    ):
        return judged
    doubted = [_in_setting(entry, question) for entry in judged]
    is_patched = any(entry.is_wrong and not entry.finding.held for entry in doubted)
    return judged if is_patched else doubted


def _in_setting(entry: Judged, question: Question) -> Judged:
    binding, request = entry.binding, question.request(entry.binding.kind)
    if not (entry.is_wrong and entry.subject):
        return entry
    why = "the question may set other conditions, or mean another form of it"
    is_asked = bool(request and entry.subject.key in (each.key for each in request.subjects))
    if binding.kind.varies_widely and (not is_asked or _has_unread_words(binding.tokens)):
        return entry.doubted(why)
    clause, is_worded = binding.clause, _has_unread_words(binding.tokens[: binding.index])
    if binding.is_symbol:
        is_unclear = is_worded and clause.subject < 0
    else:
        is_unclear = not is_asked and (is_worded or clause.subject < 0)
    return entry._replace(finding=entry.finding.doubting(why)) if is_unclear else entry


def _has_unread_words(tokens: Iterable[Token]) -> bool:
    return any(
        len(word) > 2 and word[0].isalpha() and word not in _UNDERSTOOD and not word.endswith("ly")
        for word in (token.word for token in tokens)
    )


def _may_be_an_unknown(entry: Judged, question: Question) -> bool:
    """Where there is a compound A, B is no boron. Nor is "impurity K" potassium."""
    binding = entry.binding
    if not entry.subject or len(entry.subject.name) > 1:
        return False
    head = next((at for at, token in enumerate(binding.tokens) if token.subject), 0)
    label = binding.tokens.word(head - 1)
    if label.isalpha() and label not in _UNDERSTOOD and binding.grip is not Grip.LOOSE:
        return True
    return binding.sentence.passage.says(_UNKNOWN) or question.passage.says(_UNKNOWN)


def _may_have_decimal_comma(entry: Judged) -> bool:
    value, right = entry.binding.value, entry.finding.right
    if isinstance(value, Symbol) or not (value.digits and isinstance(right, float)):
        return False
    is_open = _ONE_COMMA.fullmatch(entry.binding.sentence.passage.text, *value.digits)
    return bool(is_open) and math.isclose(value.value / 1000, right, rel_tol=0.02)


def _may_name_a_structure(binding: Binding) -> bool:
    """As in the note "PbTe. Rock salt, melting at 924 °C"."""
    sentence, subject = binding.sentence, binding.subject
    if not (subject and subject.key in PROTOTYPES and sentence.previous):
        return False
    is_note = sentence.tokens[0].subject == subject and words.VERBS.isdisjoint(sentence.words)
    return is_note and any(token.subject for token in sentence.previous.tokens)
