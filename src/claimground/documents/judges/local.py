"""The judge that runs on the user's own machine."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from claimground.claims import Cause, Verdict
from claimground.documents.judges.directions import compares, opposes
from claimground.documents.judges.dossier import Dossier
from claimground.documents.judges.entailment import Entailment
from claimground.documents.judges.excerpts import Excerpt
from claimground.documents.judges.gaps import judge_gap
from claimground.documents.judges.judge import Case, Ruling, is_context
from claimground.documents.judges.rules import quotes, rule_on, with_dissent
from claimground.documents.judges.sightings import Standing, standings
from claimground.documents.judges.signals import Reading, read, signals, swaps_a_word

Weights = Mapping[str, Mapping[str, Mapping[str, float]]]
DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_load = cache(Entailment)


@dataclass(frozen=True, slots=True)
class Hearing:
    """A statement that no rule settles: its signals, and the ruling for each way they may tip."""

    mode: str
    """What sort of evidence and draft it has. Each sort has its own weights."""
    signals: dict[str, float]
    passed: Ruling
    contradicted: Ruling
    unsupported: Ruling

    def weigh(self, weights: Weights) -> Ruling:
        def chance(question: str) -> float:
            odds = sum(
                weights[self.mode][question].get(name, 0) * x for name, x in self.signals.items()
            )
            return (1 + math.tanh(odds / 2)) / 2

        flag = max(chance("flag"), 0.5 * _is_vetoed(self.signals))
        if flag < 0.5:
            return self.passed if self.passed.cause else replace(self.passed, confidence=1 - flag)
        ruling = self.contradicted if chance("contradiction") > 0.5 else self.unsupported
        return ruling if ruling.cause else replace(ruling, confidence=flag)


def _is_vetoed(signals: Mapping[str, float]) -> bool:
    """Shared words alone never pass a claim with a stray figure, name, date or direction."""
    faults = "figure_absent", "names_absent", "dates_absent", "opposes"
    is_doubted = signals["entails"] < 0 and any(signals[each] for each in faults)
    return is_doubted or bool(signals["figure_rivalled"] or signals["swaps"])


@cache
def fitted_weights() -> Weights:
    """Written by scripts/fit_judge.py."""
    return dict(json.loads((files(__package__) / "weights.json").read_text("utf-8")))


class LocalJudge:
    def __init__(self, model: str | None = None) -> None:
        self._model = _load(model or DEFAULT_MODEL)

    def judge(self, cases: Sequence[Case]) -> list[Ruling]:
        heard = map(self.hear, cases)
        return [
            each if isinstance(each, Ruling) else each.weigh(fitted_weights()) for each in heard
        ]

    def hear(self, case: Case) -> Ruling | Hearing:
        dossier = Dossier(case, self._model)
        if not dossier.excerpts:
            return Ruling(
                Verdict.UNCHECKED, "there is no text to judge it by", "local", cause=Cause.NOT_FOUND
            )
        if case.statement.gap:
            return judge_gap(dossier)
        found = standings(dossier)
        if ruling := rule_on(dossier, found):
            is_flag = ruling.verdict is Verdict.CONTRADICTED
            return ruling if is_flag else with_dissent(dossier, found, ruling)
        reading = read(dossier, found, self._model)
        return Hearing(
            _mode(case),
            signals(dossier, found, reading),
            _passed(dossier, found, reading),
            *_flagged(dossier, found, reading),
        )


def _mode(case: Case) -> str:
    """A sentence of a longer draft leaves much unsaid, so the model's doubt means less there."""
    if all(map(is_context, case.passages)):
        return "contexts"
    return "briefing" if case.statement.setting else "lone"


def _passed(dossier: Dossier, found: list[Standing], reading: Reading) -> Ruling:
    if reading.odds.entails < 0 and swaps_a_word(dossier, found):
        reason = "the source gives this figure under another name, which may be another thing"
        holders = quotes(*(each.holders[0].excerpt for each in found if each.is_held))
        return Ruling(Verdict.UNCHECKED, reason, "local", None, holders, Cause.AMBIGUOUS)
    is_stated = reading.odds.entails > 0 or (found and all(each.is_held for each in found))
    verdict = Verdict.SUPPORTED if is_stated else Verdict.INFERRED
    reason = "the source says so" if is_stated else "the source comes close to saying so"
    needed = reading.picked[:1]
    for each in reading.picked[1:]:
        before, after = (
            dossier.surroundings(*some, near=False) for some in (needed, [*needed, each])
        )
        is_holder = any(one.is_held and one.holders[0].excerpt is each for one in found)
        if is_holder or dossier.share(after - before) > 0.1:
            needed.append(each)
    return with_dissent(dossier, found, Ruling(verdict, reason, "local", quotes=quotes(*needed)))


def _takes_working(dossier: Dossier, found: list[Standing], nearest: Excerpt) -> bool:
    """It draws a conclusion from figures, compares the rows of a table, or takes a share of one."""
    claim = dossier.claim
    if dossier.statement.is_conclusion and (dossier.figures or dossier.periods or nearest.row):
        return True
    unheld = [each for each in found if not each.is_held]
    sources = [nearest, *(each.holders[0].excerpt for each in found if each.is_held)]
    if not any(each.row for each in sources) or (nearest.row and _is_rivalled(found, nearest)):
        return False
    shares = [
        claim.startswith(" of ", e.figure.span[1]) and e.figure.measure.what == "%" for e in unheld
    ]
    if unheld and all(shares):
        return True
    is_derived = all(each.figure.is_change or not each.figure.digits for each in unheld)
    is_covered = dossier.subject_share(dossier.surroundings(*sources)) >= 0.6
    return is_derived and is_covered and compares(claim)


def _is_rivalled(found: list[Standing], excerpt: Excerpt) -> bool:
    return any(e.excerpt is excerpt for each in found if not each.is_held for e in each.rivals)


def _flagged(dossier: Dossier, found: list[Standing], reading: Reading) -> tuple[Ruling, Ruling]:
    """As a contradiction and as unsupported. What names another thing contradicts nothing."""
    nearest = quotes(reading.picked[0])
    matches = dossier.surroundings(*reading.picked)
    names = dossier.missing_names(matches)
    absent = names + [dossier.claim[slice(*each.figure.span)] for each in found if not each.is_held]
    lack = f"; the nearest passage lacks {', '.join(absent[:4])}" if absent else ""
    unsupported = Ruling(Verdict.UNSUPPORTED, f"no source says this{lack}", "local", None, nearest)
    contradicted = Ruling(Verdict.CONTRADICTED, "the source says otherwise", "local", None, nearest)
    if not names and _takes_working(dossier, found, reading.picked[0]):
        reason = "a conclusion that takes more working than one step of arithmetic"
        unsupported = Ruling(Verdict.UNCHECKED, reason, "local", None, nearest, Cause.AMBIGUOUS)
        if reading.picked[0].row or reading.odds.contradicts < 1:
            return unsupported, unsupported
    first = reading.picked[0]
    is_rivalled = _is_rivalled(found, first)
    is_at_odds = is_rivalled or opposes(dossier.claim, first.text)
    # The model cannot read a row, and elsewhere it must lean towards a contradiction.
    is_silent = reading.odds.contradicts < (-0.75 if is_at_odds else 0.75)
    is_silent = is_silent and not (is_rivalled and first.row)
    is_elsewhere = names or is_silent or dossier.share(matches) < 0.35
    return unsupported if is_elsewhere else contradicted, unsupported
