"""Carry into a sentence what it leaves to its heading and to the sentence before."""

import re

from claimground.documents.figures.reading import stated_periods
from claimground.documents.periods import MONTH, YEAR, find_periods
from claimground.documents.statements.cues import is_conclusion

_PRONOUN = re.compile(r"(?:(It|They|He|She)|Its|Their|His|Her) (?!(?:is|was) \w+ (?:to|that)\b)")
_VERB = (
    r"(?:is|are|was|were|has|have|had|will|would|should|could|can|may|might|does|did|also|now|fell|nevertheless|nonetheless|thus|then|still|alone"
    r"|rose|grew|said|took|made|held|went|came|became|began|saw|won|sold|put|cut|led|ran|[a-z]{3,}ed"
    r"|[a-z]{3,}(?<![su])s(?= (?:the|an?|to|from|by|about|up|down|\d)))"
)
_SUBJECT = re.compile(rf"(?:(?:In|On|By|At|For) [^,]{{3,25}}, )?((?:[\w.&'+-]+ ){{1,6}}?){_VERB}\b")
_NO_SUBJECT = re.compile(
    r"(?:it|its|they|their|he|she|his|her|this|that|these|those|there|we|you|if|when|while|as|to"
    r"|after|before|with|in|on|at|by|for|\w+ing)\b|.*\b(?:that|which|who|the|an?|to|of|and)$",
    re.IGNORECASE,
)
_SAME_PERIOD = re.compile(r"\b(?:(?:in|during|for) )?(?:that|the same) (year|quarter|month)\b")
_LENGTHS = {"year": 12, "quarter": 3, "month": 1}
_GENERIC = re.compile(
    r"\b(?:summary|overview|introduction|background|conclusions?|key|notes?|answer|briefing|results?"
    r"|findings|highlights|details|analysis|outlook|outcome|elsewhere|steps|takeaways|why|how|what)\b",
    re.IGNORECASE,
)


def stand_alone(sentence: str, before: str, period: str, headings: list[str]) -> str:
    """`before` already stands alone. `period` is the last named. `headings` are innermost first."""
    sentence = _with_period(_with_subject(sentence, before), f"{period}. {before}")
    return _with_heading(sentence, headings)


def last_period(sentence: str) -> str:
    dated = [span for span, period in stated_periods(sentence, baselines=False) if period.year]
    return sentence[slice(*dated[-1])] if dated else ""


def _with_subject(sentence: str, before: str) -> str:
    """A pronoun stays unless the sentence before opens with a plain subject that fits it."""
    pronoun, found = _PRONOUN.match(sentence), _SUBJECT.match(before.rpartition(": ")[2])
    if not pronoun or not found or _NO_SUBJECT.match(subject := found[1].strip()):
        return sentence
    word = pronoun[0].strip()
    is_plural = bool(re.search(r"[^su']s$| and ", subject))
    is_name = all(part[0].isupper() for part in subject.split())
    if is_plural != word.startswith("The") or not (is_name or word in ("It", "They")):
        return sentence
    subject = re.sub(rf" (?:for|in) {YEAR}$", "", subject)
    ending = "" if pronoun[1] else "'" if subject.endswith("s") else "'s"
    return f"{subject[0].upper()}{subject[1:]}{ending} {sentence[pronoun.end() :]}"


def _with_period(sentence: str, before: str) -> str:
    def named(found: re.Match[str]) -> str:
        earlier = f"{before} {sentence[: found.start()]}"
        for span, period in reversed(find_periods(earlier)):
            if found[1] == "year" and period.year:
                return f"in {period.year}"
            if period.months[1] - period.months[0] + 1 == _LENGTHS[found[1]]:
                return f"in {earlier[slice(*span)]}"
        return found[0]

    return _SAME_PERIOD.sub(named, sentence).replace(" of in ", " of ")


def _with_heading(sentence: str, headings: list[str]) -> str:
    if re.search(r"\d", sentence) and not (find_periods(sentence) or is_conclusion(sentence)):
        for heading in headings:
            # A month in a heading is as often the date of a report as of what it reports.
            if len(periods := find_periods(heading)) == 1 and not re.search(MONTH, heading):
                sentence = f"{sentence.rstrip('.')} in {heading[slice(*periods[0][0])]}."
                break
    for heading in headings[:1]:
        subject = heading[: min((span[0] for span, _ in find_periods(heading)), default=None)]
        subject = re.sub(r"(?: (?:in|for)|^The)?[\s:(,–-]*$", "", subject)
        is_short = 0 < len(subject.split()) <= 3 and not _GENERIC.search(subject)
        if is_short and subject.lower() not in sentence.lower():
            return f"{subject}: {sentence}"
    return sentence
