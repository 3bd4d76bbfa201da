"""From a text and its question to judged claims."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from claimground.claims import Claim, Unanswered
from claimground.facts import patching
from claimground.facts.binding.binder import Binder
from claimground.facts.binding.passage import Passage, Sentence
from claimground.facts.binding.question import Question
from claimground.facts.catalogue import Catalogue
from claimground.facts.comparing.verdicts import check_comparisons
from claimground.facts.doubts import in_their_setting
from claimground.facts.judge import Judge
from claimground.facts.judged import Judged
from claimground.facts.scouting import wake_kinds, worth_reading
from claimground.facts.sources.ladder import Climb


class Facts(NamedTuple):
    claims: tuple[Claim, ...]
    unexamined: int
    unanswered: tuple[Unanswered, ...]


def check_facts(text: str, question: str, catalogue: Catalogue, references: Climb) -> Facts:
    answer, asked = Passage(text, catalogue), Question(Passage(question, catalogue))
    answer.awake = asked.passage.awake = wake_kinds(answer, asked.passage)
    answer.option = asked.option
    binder, judge = Binder(answer, asked), Judge(answer, asked, references)
    judged = in_their_setting(_bind_and_judge(worth_reading(answer), binder, judge), asked)
    comparisons: list[Claim] = []
    if answer.awake or answer.compares or asked.passage.compares:
        comparisons += check_comparisons(answer, asked, binder.bound.resolve, judge.inquire)
    claims = [*patching.to_claims(answer, judged, comparisons), *comparisons]
    examined = {entry.binding.value.end for entry in judged}
    return Facts(
        tuple(sorted(claims, key=attrgetter("span"))),
        sum(end not in examined for _, end, _ in answer.measurements),
        () if comparisons else tuple(_unanswered(asked, judged)),
    )


def _bind_and_judge(sentences: list[Sentence], binder: Binder, judge: Judge) -> list[Judged]:
    if not sentences:
        return []
    kinds = binder.answer.catalogue.kinds
    # A formula that is accepted for a name then stands for it, so formulas are settled first.
    naming = binder.bind(sentences, [kind for kind in kinds if kind.names_subjects])
    judged = judge.run(naming)
    accepted = {entry.binding for entry in judged}
    for binding in naming:
        if binding not in accepted:
            del binder.bound[binding.token]  # it is no claim about a name, and stands for itself
    return judged + judge.run(
        binder.bind(sentences, [kind for kind in kinds if not kind.names_subjects])
    )


def _unanswered(question: Question, judged: list[Judged]) -> Iterator[Unanswered]:
    for kind in question.passage.catalogue.kinds:
        request = question.request(kind) if kind.name in question.passage.awake else None
        given = [
            entry.subject and entry.subject.key for entry in judged if entry.binding.kind is kind
        ]
        if request and len(given) < len(request.subjects):
            for subject in request.subjects:
                if subject.key not in given and kind.asks(subject, request.source.lowered):
                    yield Unanswered(kind.name, subject.name)
