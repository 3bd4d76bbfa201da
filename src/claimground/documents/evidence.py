"""The passages that a statement is judged against."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from claimground.documents.corpus import Corpus
from claimground.documents.judges.judge import CONTEXT, Case
from claimground.documents.passage import Hit, Passage
from claimground.documents.statements import cues
from claimground.documents.statements.statement import Statement
from claimground.errors import InputError, Unavailable
from claimground.files import MAX_CHARACTERS

_PASSAGES = 8
_TABLES = 50  # a passage holds only a few rows, and rows are much alike, so more are taken


@dataclass(frozen=True, slots=True)
class Gatherer:
    corpus: Corpus | None = None
    mode: str = "union"
    """`targeted` leaves out the draft's own contexts."""
    documents: Sequence[str] = ()
    since: str | None = None
    until: str | None = None

    def try_out(self) -> None:
        """Raises `InputError` for a setting or a corpus that no search could use."""
        if self.mode not in ("union", "targeted"):
            raise InputError(f"unknown evidence {self.mode!r}; it is union or targeted")
        if self.corpus is None and (
            self.mode == "targeted" or self.documents or self.since or self.until
        ):
            raise InputError("targeted evidence, documents and dates need a corpus (--corpus)")
        if self.corpus is not None:
            with suppress(Unavailable):  # each statement will report that
                self.corpus.search("", documents=self.documents, since=self.since, until=self.until)

    def gather(self, statements: Sequence[Statement], contexts: Sequence[str]) -> list[Case]:
        if not all(isinstance(each, str) for each in contexts):
            raise InputError("the contexts must be a list of strings")
        if (size := sum(map(len, contexts))) > MAX_CHARACTERS:
            raise InputError(
                f"the contexts have {size:,} characters; the limit is {MAX_CHARACTERS:,}, "
                "so index them as a corpus"
            )
        own = [
            Passage(CONTEXT.format(number), text)
            for number, text in enumerate(contexts, 1)
            if self.mode == "union" and text.strip()
        ]
        return [Case(each, tuple(dict.fromkeys([*own, *self._found(each)]))) for each in statements]

    def _found(self, statement: Statement) -> list[Passage]:
        """A second search adds the setting, for a claim such as "It fell again"."""
        if self.corpus is None:
            return []
        query = statement.gap or cues.without_credit(statement.text)
        queries = [query, f"{query} {statement.setting}"] if statement.setting else [query]
        search = partial(self.corpus.search, k=_TABLES, documents=self.documents)
        if (edition := statement.edition) and not (self.since or self.until):
            with suppress(InputError):  # no document has that date
                return _passages(search(each, since=edition, until=edition) for each in queries)
        return _passages(search(each, since=self.since, until=self.until) for each in queries)


def _passages(searches: Iterable[list[Hit]]) -> list[Passage]:
    return [
        hit.passage
        for hits in searches
        for rank, hit in enumerate(hits)
        if rank < _PASSAGES or hit.passage.is_table
    ]
