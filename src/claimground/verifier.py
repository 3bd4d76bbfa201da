"""Text in, `Report` out."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from claimground.claims import Record, Report
from claimground.errors import InputError
from claimground.facts.checker import check_facts
from claimground.facts.kind import Kind
from claimground.facts.lookup import look_up
from claimground.facts.pack.manifest import content_hash
from claimground.facts.registry import assemble
from claimground.facts.sources.ladder import Climb
from claimground.facts.sources.source import Source
from claimground.facts.tolerance import policy_hash
from claimground.files import MAX_CHARACTERS
from claimground.text.markup import reduce_markup
from claimground.text.numbers import find_measurements
from claimground.text.plain import Plain

if TYPE_CHECKING:
    from claimground.documents.checker import StatementChecker
    from claimground.documents.corpus import Corpus
    from claimground.documents.judges.judge import Judge
    from claimground.documents.passage import Hit, Passage
    from claimground.llm.model import Function, Model

Result = TypeVar("Result")
_WHOLE_CORPUS = ("union", (), None, None)


class Checker:
    def __init__(
        self,
        *,
        live: bool = False,
        compute: bool = False,
        sources: Iterable[Source] = (),
        kinds: Iterable[Kind] = (),
        corpus: "Corpus | str | PathLike[str] | None" = None,
        judge: "Literal['local', 'llm', 'cascade'] | Judge" = "local",
        model: "Model | str | Function | None" = None,
        entailment_model: str | None = None,
        evidence: Literal["union", "targeted"] = "union",
        documents: Sequence[str] = (),
        since: str | None = None,
        until: str | None = None,
    ) -> None:
        """`live` sends the names that the local references cannot settle to public databases.

        `compute` calculates dipole moments as a last resort. `sources` and `kinds` are added to
        those that are built in, imported or installed.

        Statements are judged against a text's contexts and `corpus`, which `documents`, `since`
        and `until` narrow. `model` serves the `llm` and `cascade` judges, and rewrites in `fix`.
        """
        self._catalogue, self._ladder = assemble(kinds, sources, live=live, compute=compute)
        versions = {
            source.name: source.version for source in self._ladder.sources if source.version
        }
        self._references = {**versions, "pack": content_hash(), "tolerances": policy_hash()}
        if model is not None:
            from claimground.llm.model import as_model

            model = as_model(model)
        self.model = model
        self._corpus, self._judge = corpus, (judge, model, entailment_model)
        self._search: tuple[str, Sequence[str], str | None, str | None]
        self._search = evidence, documents, since, until
        if corpus is not None or judge != "local" or self._search != _WHOLE_CORPUS:
            self._statements.gatherer.try_out()  # so that a bad setting fails here, and once

    @property
    def basis(self) -> dict[str, str]:
        """What verdicts rest on, beside the settings. Where it is equal, so are the reports."""
        return {
            **self._references,
            "sources": ", ".join(source.name for source in self._ladder.sources),
            "kinds": ", ".join(kind.name for kind in self._catalogue.kinds),
        }

    @cached_property
    def _statements(self) -> "StatementChecker":
        from claimground.documents.checker import StatementChecker
        from claimground.documents.corpus import Corpus
        from claimground.documents.evidence import Gatherer
        from claimground.documents.judges.choice import choose

        corpus = Corpus(self._corpus) if isinstance(self._corpus, str | PathLike) else self._corpus
        return StatementChecker(Gatherer(corpus, *self._search), *choose(*self._judge))

    def check(
        self, text: str, *, question: str | None = None, contexts: Sequence[str] | None = None
    ) -> Report:
        """Find the claims in `text` and judge each. `question` is what the text answers."""
        for name, given in (("text", text), ("question", question or "")):
            if not isinstance(given, str):
                raise InputError(f"the {name} must be a string, not {type(given).__name__}")
            if len(given) > MAX_CHARACTERS:
                raise InputError(
                    f"the {name} has {len(given):,} characters; the limit is {MAX_CHARACTERS:,}"
                )
        facts = self._climb(
            lambda references: check_facts(text, question or "", self._catalogue, references)
        )
        claims, unexamined = tuple(facts.claims), facts.unexamined
        if contexts or self._corpus is not None:
            from claimground.documents.conflicts import reconcile

            statements = self._statements.check(text, question or "", listed(contexts))
            claims = reconcile(claims, statements)
            unexamined = min(unexamined, _quantities_outside(text, Report(tuple(statements))))
        return Report(
            claims=claims,
            unexamined=unexamined,
            unanswered=facts.unanswered,
            references=self._references,
        )

    def passages(self, question: str, k: int) -> "list[Passage] | None":
        """What to write an answer from, or None if there is no corpus."""
        return [hit.passage for hit in self.search(question, k)] if self.has_corpus else None

    @property
    def has_corpus(self) -> bool:
        return self._corpus is not None

    def search(self, query: str, k: int = 8) -> "list[Hit]":
        """The corpus's best passages, among the chosen documents and dates."""
        if not self.has_corpus:
            raise InputError("there is no corpus to search (--corpus)")
        chosen = self._statements.gatherer
        assert chosen.corpus
        return chosen.corpus.search(
            query, k, documents=chosen.documents, since=chosen.since, until=chosen.until
        )

    def with_corpus(self, corpus: "Corpus | None") -> Self:
        """The same references and judge, with the whole of another corpus or with none."""
        other = copy.copy(self)
        vars(other).pop("_statements", None)
        other._corpus, other._search = corpus, _WHOLE_CORPUS
        return other

    def lookup(self, subject: str, *, kind: str | None = None) -> list[Record]:
        """What the references hold on a compound, a material, a nuclide or a constant."""
        names = [each.name for each in self._catalogue.kinds]
        if kind is not None and kind not in names:
            raise InputError(f"unknown kind {kind!r}; the kinds are {', '.join(names)}")
        return self._climb(
            lambda references: look_up(
                subject, self._catalogue, references, [kind] if kind else names
            )
        )

    def _climb(self, job: Callable[[Climb], Result]) -> Result:
        references = Climb(self._ladder)
        result = job(references)
        while references.fetch():
            result = job(references)
        return result


def listed(contexts: Sequence[str] | None) -> Sequence[str]:
    """One string is one passage, though Python would take it for a sequence of letters."""
    return [contexts] if isinstance(contexts, str) else contexts or ()


def _quantities_outside(text: str, statements: Report) -> int:
    rest = Plain(text, [(*claim.span, "\n") for claim in statements.checked]).text
    return len(find_measurements(reduce_markup(rest).text))
