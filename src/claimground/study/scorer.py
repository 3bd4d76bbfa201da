"""The judge of briefings where no model is named for that.

A verifier that scored its own repairs would pass them all. This has another entailment model, and
none of the verifier's rules or weights.
"""

from collections.abc import Sequence
from functools import cache

from claimground.claims import Verdict
from claimground.documents.judges.judge import Case, Ruling
from claimground.documents.models import require
from claimground.documents.retrieval.words import keywords
from claimground.documents.sentences import sentences

MODEL = "cross-encoder/nli-deberta-v3-base"
_PREMISES = 4


class PlainEntailment:
    def __init__(self) -> None:
        require("numpy")
        from claimground.documents.judges.entailment import Entailment

        self._model = Entailment(MODEL)

    def judge(self, cases: Sequence[Case]) -> list[Ruling]:
        return [self._ruling(case) for case in cases]

    def _ruling(self, case: Case) -> Ruling:
        """Supported by one sentence, or inferred from the two nearest together."""
        claim = case.statement.text
        words = set(keywords(claim))
        premises = [each for passage in case.passages for each in _sentences(passage.text)]
        nearest = sorted(premises, key=lambda each: -len(words & each[1]))[:_PREMISES]
        rest = words - nearest[0][1] if nearest else set()
        second = max(premises, key=lambda each: len(rest & each[1]), default=None)
        trials = [(Verdict.SUPPORTED, text) for text, _ in nearest]
        trials += [(Verdict.INFERRED, f"{nearest[0][0]} {second[0]}")] if second else []
        for verdict, premise in trials:
            if self._model.odds(premise, claim).entails > 0:
                return Ruling(verdict, premise, MODEL)
        return Ruling(Verdict.UNSUPPORTED, "nothing in the pool entails it", MODEL)


@cache
def _sentences(text: str) -> list[tuple[str, set[str]]]:
    found = (text[start:end] for start, end in sentences(text, 0, len(text)))
    return [(each, set(keywords(each))) for each in found]
