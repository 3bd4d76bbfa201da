"""Which value an answer commits to."""

from itertools import groupby

from claimground.llm.wire import reply_of
from claimground.study.grading.candidates import candidates
from claimground.study.grading.choices import choice
from claimground.study.grading.prose import CONCLUSION, FINAL, Value, is_beside, mentions, plain
from claimground.study.questions import Question, Truth


def commitments(answer: str, question: Question) -> list[Value | None]:
    """One for each of the question's claims. Reasoning in `<think>` commits to nothing."""
    answer = reply_of(answer).text
    text = plain(answer.replace(r"\boxed", r" final answer: \boxed"))
    if len(question.claims) > 1:
        return [_one_of_several(text, truth, question) for truth in question.claims]
    (truth,) = question.claims
    return [_commitment(answer if truth.kind == "smiles" else text, truth, question.question)]


def _commitment(text: str, truth: Truth, asked: str) -> Value | None:
    if truth.options:
        return choice(text, truth.options)
    values = candidates(text, truth, asked)
    markers = [FINAL, CONCLUSION] if truth.kind == "molar_mass" else [FINAL]
    for marker in markers:
        for found in reversed(list(marker.finditer(text))):
            if later := [value for value in values if value.start >= found.end()]:
                return later[0]
    beside = (value for value in values if is_beside(text, value, truth.names))
    return next(beside, values[0] if values else None)


def _one_of_several(text: str, truth: Truth, question: Question) -> Value | None:
    """Values go in turn to the subjects named just before them, or else to the last of those."""
    found = {
        claim: {value.start: value for value in candidates(text, claim, question.question)}
        for claim in question.claims
    }
    rivals = [claim for claim in found if found[claim].keys() & found[truth].keys()]
    values = sorted({at: value for claim in rivals for at, value in found[claim].items()}.values())
    names = {at: claim for claim in rivals for at in mentions(text, claim.names)}
    for value in values:  # "C9H8O4 for aspirin", "C9H8O4 (aspirin)"
        if any(text[value.end : at] in (" for ", " (") for at in names if names[at] == truth):
            return value
    start = 0
    for _, run in groupby(values, lambda value: sum(at < value.start for at in names)):
        given = list(run)
        named = [at for at in sorted(names) if start <= at < given[0].start]
        subjects = list(dict.fromkeys(map(names.get, named))) if names else [*rivals]
        is_listed = bool(named) and text.endswith(" and ", 0, named[-1])
        if len(given) < 2 or (len(given) < len(subjects) and not is_listed):
            subjects = [names[at] for at in named[-1:]]
        if truth in subjects[: len(given)]:
            return given[subjects.index(truth)]
        start = given[-1].end
    return None
