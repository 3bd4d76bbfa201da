"""Whether a text stands behind a value, or only mentions it."""

import re
from enum import Enum, auto

from claimground.facts.binding import words
from claimground.facts.binding.clause import Clause, Stop
from claimground.facts.binding.passage import Sentence


class Stance(Enum):
    ASSERTED = auto()
    BORROWED = auto()  # assumed, given or attributed: it can be confirmed, but it is no error
    WITHHELD = auto()  # negated, hypothetical, questioned or taken back


_SUPPOSED = re.compile(
    r"\b(?:suppos(?:e|ing)|imagine|pretend|hypothetical(?:ly)?|what if|let's say|let us say"
    r"|for the sake of|fictional|fictitious|counterfactual"
    r"|in your (?:world|universe|story|novel))\b"
)
_CONDITION = re.compile(r"\b(?:if|whether|unless|were)\b(?![^,]*, )")
_CONSEQUENCE = re.compile(r"\b(?:would|'d)\b")
_DENIED = re.compile(
    r"\b(?:not (?:true|correct|right|the case) that|(?:don't|do not) (?:think|believe)"
    r"|no evidence that"
    r"|(?:wrong|incorrect|false|mistake|error) to|myth|misconception|(?:claim|statement|idea) that"
    r"|instead of|rather than|as opposed to)\b[^,;:]*$"
)
# A bare "Wrong:" may answer the user, and label an example only if a "Right:" follows.
_SHOWN_AS_WRONG = re.compile(
    r"[❌✗✘❎🚫]|(?:myth|misconception|common (?:mistake|error|misconception))(?: #?\d+)?:"
    r"|(?:wrong|incorrect|false|bad)(?: \w+)?:(?s:.){0,400}?\b(?:right|correct|true|good)(?: \w+)?:"
)
_BORROWED = re.compile(
    r"\b(?:assum\w+|given that|the given|(?:is|are|as|were) given"
    r"|according to (?!(?:the )?(?:codata|nist|iupac|pubchem|nubase|iaea|materials|latest|data"
    r"|lit))\w+"
    r"|(?:problem|question|exercise|notes?|textbook|book|table|source|student|label|sheet|you|they"
    r"|he|she)"
    r" (?:\w+ )?(?:says?|said|states?|stated|gives?|gave|specifie[sd]|lists?|listed|wrote|writes?"
    r"|quoted?|claim\w*"
    r"|mentioned|got|calculated|report(?:s|ed)|entered|used|had)|took|wrote|would (?:have|give)"
    r"|until \d{4}|1[5-9]\d0s"
    r"|historically|originally|seemed|(?<!is )(?<!as )(?<!that )(?:said|thought)|in the old"
    r"|(?:his|her|their) (?:result|value|figure|estimate|data)"
    r"|'s 1[5-9]\d\d)\b"
)
# These reach only as far as the next comma.
_SECOND_HAND = re.compile(
    r"\b(?:take|taking|set(?:ting)?|your|claim(?:ed|s)|thought|believed|proposed|estimated|gave"
    r"|was able"
    r"|initially|formerly|previously|once|earlier|older?|outdated|original|former"
    r"|mistaken(?:ly)?|erroneous(?:ly)?|incorrect(?:ly)?|wrong(?:ly)?|misquoted|mistyp\w+|typo|confused?"
    r"|wants?|optim(?:al|um)|(?:need|require)s? an?|maybe|perhaps|(?:might|could) be|apparent"
    r"|first (?:estimate|value|measurement)|predicted|in (?:his|her|their)"
    r"|(?<!since )1[5-9]\d\d(?= [a-z]{2}))\b[^,]*$"
)
_SOMEONES = re.compile(
    r"(?<!today)(?<!nist)(?<!pubchem)'s (?:\w+ )?(?:formula|value|estimate|figure|measurement)"
    r" (?:for|of) [a-z][^,;]*$"
)
_FIRST_TRY = re.compile(
    r"\b(?:i (?:first|initially|originally|almost|nearly|was about to|was going to)|at first"
    r"|my (?:first|initial|earlier|previous)|first (?:guess|attempt|try|pass|thought)|tempt\w+)\b"
)
_REJECTED = re.compile(
    r"[^.;]{0,40}?\b(?:(?:is|was|are|be|looks|seems|that's) (?:\w+ly )?"
    r"(?:wrong|incorrect|false|mistaken|a (?:\w+ )?(?:typo|mistake|error|misprint)|invalid"
    r"|too (?:high|low|large|small|long|short|big))"
    r"|(?:isn't|is not|can't be|cannot be|wasn't|doesn't (?:look|seem)|'s not) (?:quite )?"
    r"(?:right|correct|valid|true))\b"
    r"|\W{0,6}(?:no[,.!]|wait\b|sorry\b|oops\b|i mean\b|scratch that|✗|❌"
    r"|wrong\b|incorrect\b|false\b)"
)
_DISOWNED = re.compile(r"(?:that|this)(?:'s| is| was) [a-z ]{0,30}too (?:high|low|large|small)\b")
RETRACTION = re.compile(
    r"\b(?:wait|oops|hmm+|sorry|actually|correction|scratch that|my mistake|i mis\w+"
    r"|on second thought"
    r"|let me (?:re|double|check|try|correct|fix)\w*|let's (?:re|double|correct)\w*"
    r"|(?:not|isn't|can't be) (?:right|correct)"
    r"|recount\w*|recalculat\w+|apolog\w+|(?:does not|doesn't) match|that's wrong"
    r"|an? (?:error|mistake)|no[,.])"
)
_CLAUSE_BREAK = re.compile(r";| but |, so ")
_VALUE_ASKED = re.compile(r"[^.,;!]*(?:, \w+)?\?")
_NEGATION_REACH = 5


def stance_of(sentence: Sentence, index: int, clause: Clause) -> Stance:
    tokens, text = sentence.tokens, sentence.passage.lowered
    value = tokens[index]
    lead = text[sentence.start : value.start]
    is_nil = value.quantity is not None and not value.quantity.value  # "no dipole moment (0 D)"
    is_negated = _is_negated(sentence, clause) and not (is_nil and "(" in clause.links)
    if is_negated or (_DENIED.search(lead) and "(" not in clause.links):
        return Stance.WITHHELD
    if _SHOWN_AS_WRONG.match(text, sentence.start):
        return Stance.WITHHELD
    if _SUPPOSED.search(lead) or _FIRST_TRY.search(lead.rpartition(" but ")[2]):
        return Stance.WITHHELD
    if clause.subject >= 0 and _SOMEONES.search(lead):
        return Stance.BORROWED
    is_apposed = clause.links[:1] == ["("] and bool(value.symbols)
    if not is_apposed:
        if _VALUE_ASKED.match(text, value.end, sentence.end) or _is_rejected(
            text, value.end, sentence.end
        ):
            return Stance.WITHHELD
        if _DISOWNED.match(text, sentence.end):
            return Stance.BORROWED
        if _CONDITION.search(lead):
            return Stance.BORROWED if "were" not in sentence.words else Stance.WITHHELD
        if _CONSEQUENCE.search(lead) and sentence.words & {"if", "were", "otherwise", "without"}:
            return Stance.WITHHELD
        is_vague = clause.stop is Stop.PRONOUN and clause.cue < 0
        if is_vague and "would" in clause.links:
            return Stance.BORROWED
        clause_text = _CLAUSE_BREAK.split(lead)[-1]
        if _BORROWED.search(clause_text) or _SECOND_HAND.search(clause_text):
            return Stance.BORROWED
    return Stance.ASSERTED


def _is_rejected(text: str, start: int, sentence_end: int) -> bool:
    found = _REJECTED.match(text, start, sentence_end + 12)
    # In "is 8 days, so your 80 is wrong" it is another value that is rejected.
    return bool(found) and not re.search(r"\d|\b(?:so|your|option)\b", found[0] if found else "")


def _is_negated(sentence: Sentence, clause: Clause) -> bool:
    if clause.stop is Stop.PRONOUN:  # "Nor is it ..."
        return sentence.tokens.word(clause.at - 2) in ("nor", "neither")
    if clause.stop is not Stop.WORD or ":" in clause.links:
        return False
    reach = sentence.tokens[max(0, clause.at - _NEGATION_REACH) : clause.at + 1]
    for token in reversed(reach):
        if token.word in words.NEGATIONS:
            return True
        if token.word in (",", ";", ":", "but") or token.is_value:
            break
    return False
