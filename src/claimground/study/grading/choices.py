"""Which option an answer picks."""

import re
from collections.abc import Sequence

from claimground.study.grading.prose import (
    CONCLUSION,
    FINAL,
    SENTENCE,
    Value,
    mentions,
    pattern,
)

_MORE = pattern(
    r"(?P<less>\b(?:less|least|not (?:the )?more) stable|\b(?:meta|un)stable"
    r"|\bhigher(?= (?:\w+ ){0,3}(?:energy|enthalpy))|\b(?:smaller|lighter)\b"
    r"|\blower\b(?! (?:\w+ ){0,3}(?:energy|enthalpy)))"
    r"|\b(?:stable|higher|highest|greater|larger|heavier|lower)\b"
)


def choice(text: str, options: Sequence[str]) -> Value | None:
    finals = list(FINAL.finditer(text))
    start = finals[-1].end() if finals else 0
    picks = [
        (bool(CONCLUSION.search(sentence[0])), pick)
        for sentence in SENTENCE.finditer(text, start)
        if (pick := _pick(sentence[0], options)) and not text.startswith("?", sentence.end())
    ]
    if picks:
        return Value(start, next((pick for is_last, pick in picks[::-1] if is_last), picks[0][1]))
    opening = SENTENCE.search(text, start)
    named = [each for each in options if opening and mentions(opening[0], [each])]
    is_terse = opening and (len(opening[0].split()) <= 6 or len(options) > 2)
    return Value(start, named[0]) if len(named) == 1 and is_terse else None


def _pick(sentence: str, options: Sequence[str]) -> str | None:
    """The option that a sentence calls the greater, or the more stable."""
    either = "|".join(map(re.escape, options))
    sentence = re.sub(rf"(?:{either}),? (?:or|and) (?:{either})", "", sentence, flags=re.IGNORECASE)
    named = sorted((start, each) for each in options for start in mentions(sentence, [each]))
    if not (named and (cue := _MORE.search(sentence))) or len(options) != 2:
        return None
    before = [each for start, each in named if start < cue.start()]
    is_object = not before and " than " in sentence[cue.end() : named[0][0]]
    subject = before[-1] if before else named[0][1]
    return options[options.index(subject) ^ bool(cue["less"]) ^ is_object]
