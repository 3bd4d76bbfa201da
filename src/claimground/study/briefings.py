"""Questions to a corpus: three ways to draft, two to verify, and one scorer for them all."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from claimground.api import Verifier
from claimground.claims import Claim, StatementClaim
from claimground.documents.checker import StatementChecker
from claimground.documents.corpus import Corpus
from claimground.documents.evidence import Gatherer
from claimground.documents.judges.llm import LLMJudge
from claimground.errors import InputError
from claimground.llm.calls import Cost, recording
from claimground.llm.model import Model
from claimground.llm.prompts import prompt
from claimground.strategies.citations import numbered
from claimground.study.cells import Cell, refuse_outages
from claimground.study.config import Arm
from claimground.study.questions import SETS, Question
from claimground.study.scorer import MODEL, PlainEntailment

_POOL = 24  # passages from each of the two searches


class Desk:
    def __init__(self, location: str | None, folder: Path, judge: Model | None) -> None:
        """`location` is an indexed corpus, or documents, which are indexed into `folder`."""
        self._corpus = Corpus(location or SETS / "corpus")
        try:
            self._corpus.documents()
        except InputError:
            documents, self._corpus = self._corpus.location, Corpus(folder / "corpus")
            self._corpus.index(documents, prune=True)
        self.fingerprint = self._corpus.version()
        self.scorer = judge.name if judge else MODEL
        self._scorer = StatementChecker(Gatherer(), LLMJudge(judge) if judge else PlainEntailment())
        self._pool = cache(self._pool_for)

    def cell(self, question: Question, model: Model, arm: Arm) -> Cell:
        """The verifying arms send the graph arm's request, and so are given its draft."""
        asked, is_retrieved = question.question, arm.name != "no-retrieval"
        hits = self._corpus.search(asked, arm.passages, graph=arm.name != "vector")
        passages = [hit.passage for hit in hits] * is_retrieved
        request = prompt("passages", passages=numbered(passages), question=asked)
        with recording() as calls:
            draft = model.complete(request if is_retrieved else asked, purpose="draft").text
            report = None
            if arm.name == "delete-only":
                verifier = Verifier(corpus=self._corpus, evidence="targeted")
                report = verifier.fix(draft, question=asked, repair="delete")
            elif arm.name == "verify-repair":
                contexts = [passage.text for passage in passages]
                verifier = Verifier(corpus=self._corpus, model=model)
                report = verifier.fix(draft, question=asked, contexts=contexts)
        answer = report.repaired or "" if report else draft
        verified = _statements(report.claims if report else ())
        refuse_outages((report and report.remaining) or ())
        return {
            "answer": answer,
            "draft": draft,
            "sources": [passage.text for passage in passages],
            "verification": verified,
            "score": _statements(self._scorer.check(answer, asked, self._pool(question))),
            "calls": list(map(asdict, calls)),
            "cost": asdict(Cost(lookups=is_retrieved + len(verified)).plus(calls)),
        }

    def _pool_for(self, question: Question) -> Sequence[str]:
        """It depends on the question alone, so that no arm can bring its own evidence."""
        if question.pool:
            return question.pool
        searches = (self._corpus.search(question.question, _POOL, graph=g) for g in (True, False))
        return list(dict.fromkeys(hit.passage.text for hits in searches for hit in hits))


def _statements(claims: Sequence[Claim]) -> list[dict[str, Any]]:
    refuse_outages(claims)
    return [asdict(claim) for claim in claims if isinstance(claim, StatementClaim)]
