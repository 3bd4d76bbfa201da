"""Which way a sentence says that something moves, and which way it says that a cause runs."""

import re

from claimground.documents.judges.terms import terms
from claimground.text.plain import Span

_NO_BOUND = r"(?! than (?:\W?\d|half|an? (?:third|quarter|fifth)))"
_OPPOSITES = [
    tuple(re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for words in pair)
    for pair in (
        (
            r"ris(?:e[sn]?|ing)|rose|increas\w+|gr[eo]w(?:s|n|ing)?|gain(?:s|ed)?|climb\w*|jump\w*"
            rf"|surg(?:e[sd]?|ing)|expand\w*|rais(?:e[sd]?|ing)|higher|more{_NO_BOUND}"
            r"|above|up(?! to)"
            r"|greater|larger|boost\w*|lift\w*|widen\w*|builds?|enhanc\w+|promot\w+"
            r"|elevat\w+|upward|dearer|costlier|pricier|recover\w*|rebound\w*|doubl(?:e[sd]|ing)"
            r"|tripl(?:e[sd]|ing)|strengthen\w*|swell\w*|soar\w*",
            r"f[ae]ll(?:s|en|ing)?|decreas\w+|declin\w+|drop\w*|slip\w*|slid(?:es?|ing)?|s[aiu]nks?"
            rf"|shr[aiu]nk\w*|contract(?:ed|ion)|reduc\w+|lower\w*|less{_NO_BOUND}"
            r"|fewer|below|down"
            r"|smaller|eas(?:e[sd]|ing)|trim\w*|narrow\w*|drain\w*|inhibit\w*|suppress\w*|impair\w*"
            r"|downward|dip(?:s|ped)?|cheaper|halv(?:e[sd]|ing)|weaken\w*|plung\w+|tumbl\w+|slump\w*",
        ),
        (r"warm\w*|mild\w*|hott\w+", r"cold\w*|cool\w*"),
        (r"highest|most|largest|maximum", r"lowest|least|smallest|minimum"),
        (r"before|earlier", r"after|later"),
        (r"imports?|importer", r"exports?|exporter"),
    )
]
# Words that lead up to a figure, and say nothing of what it measures.
_LEADING = re.compile(
    r"(?:averag|reach|total|amount|expect|forecast|estimat|project|assum|record|report|account"
    r"|remain|stay|edg|figur|level|region|sector|annual|slight|sharp|stead)\w*"
    r"|(?:stand|come|hit|put|get|make|hold|keep|see|run|pay|show|list|year|number|move|sit)s?"
    r"|stood|came|got|made|held|kept|saw|ran|paid|went|sat|earlier|later|ago|previous|prior|again|set|data|early|end|should|when|where",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:than|above|below|in a row|the (?:most|least|\w{3,}est)|as \w+ (?:[\w-]+ ){0,3}as"
    r"|twice|times|half|third|quarter of|fifth|all of|bulk of"
    r"|overt[ao]\w+|exceed\w*|outpac\w+|trail\w*)\b"
)
_NEGATION = re.compile(r"\b(?:not|no|never|neither|without|cannot|unable|lacks?|fail\w*)\b|n't\b")
_FORWARD = (
    r"(?:leads?|led|leading|contribut\w+) to|result\w* in|the reason(?: for)?"
    r"|(?:the )?(?:cause|reason|driver) (?:of|for)"
    r"|caus(?:e[sd]?|ing)|dr[io]ves?|trigger\w*|prompt(?:s|ed)|spur(?:s|red)|explains?|behind"
)
_BACKWARD = (
    r"because|(?:due|owing|thanks|in response|attribut\w+) to|(?:result|consequence) of"
    r"|(?:result|stem)\w* from|(?:caused|driven|prompted|triggered|explained) by|reflect(?:s|ing)"
)
_LINK = re.compile(rf"\b(?:(?P<backward>{_BACKWARD})|{_FORWARD})\b")


def direction(text: str) -> int:
    """1 for up, -1 for down, and 0 for both or neither."""
    return _side(text, _OPPOSITES[0])


def is_filler(word: str) -> bool:
    """A table can bear out a claim without this word."""
    return bool(_LEADING.fullmatch(word) or direction(word))


def lean(text: str, span: Span) -> int:
    """The direction of one figure: of the word after it, or else of the nearest before it."""
    before = re.sub(r"(?:more|less) than $", "", text[max(0, span[0] - 100) : span[0]])
    nearby = [text[slice(*span)], *text[span[1] :].split()[:1], *reversed(before.split()[-5:])]
    return next(filter(None, map(direction, nearby)), 0)


def opposes(claim: str, evidence: str) -> bool:
    """One says "rose" or "colder", and the other only the opposite."""
    return any(_side(claim, pair) * _side(evidence, pair) < 0 for pair in _OPPOSITES)


def compares(text: str) -> bool:
    return bool(_COMPARISON.search(text))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def reverses_cause(claim: str, evidence: str) -> bool:
    """The claim's cause is the evidence's effect, and its effect the cause."""
    ours, theirs = _cause_and_effect(claim), _cause_and_effect(evidence)
    if not ours or not theirs:
        return False
    straight = len(ours[0] & theirs[0]) + len(ours[1] & theirs[1])
    crossed = len(ours[0] & theirs[1]), len(ours[1] & theirs[0])
    return min(crossed) > 0 and sum(crossed) >= straight + 2


def _side(text: str, pair: tuple[re.Pattern[str], ...]) -> int:
    return bool(pair[0].search(text)) - bool(pair[1].search(text))


def _cause_and_effect(sentence: str) -> tuple[set[str], set[str]] | None:
    links = list(_LINK.finditer(sentence))
    if len(links) != 1:
        return None
    before, after = sentence[: links[0].start()], sentence[links[0].end() :]
    if not terms(before):  # "Because of A, B"
        after, _, before = after.partition(", ")
    sides = {term.stem for term in terms(before)}, {term.stem for term in terms(after)}
    return (sides[1], sides[0]) if links[0]["backward"] else sides
