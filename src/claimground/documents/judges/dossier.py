"""One statement's evidence, ranked by how closely each excerpt bears on it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from claimground.documents.figures.reading import Figure, figures_in_prose, stated_periods
from claimground.documents.judges.deberta import Floats
from claimground.documents.judges.directions import is_filler
from claimground.documents.judges.entailment import Entailment
from claimground.documents.judges.excerpts import Excerpt, excerpts_of
from claimground.documents.judges.judge import Case, is_context
from claimground.documents.judges.terms import Term, initials, synonyms, terms
from claimground.documents.passage import Passage
from claimground.documents.retrieval.embedder import DEFAULT_MODEL, embedder
from claimground.documents.statements import cues

SAME_WORD = 0.875
"""A match above this is the word itself or a listed synonym, and not just one like it."""
_SHORTLIST = 12  # of sentences, and as many of rows
_ENDINGS = ("n", "an", "ian", "ern", "er", "es", "ish")
_LABEL = re.compile(r"((?:[^\s:]+ ){0,3}[^\s:]+): (?=(?:\S+ ){4})")
_REPORTING = re.compile(
    r"\b(?:expect(?:s|ed)?|forecasts?|project(?:s|ed)|assum(?:es|ed)|editions?|outlooks?|seen|sees"
    r"|play(?:s|ed)? a (?:part|role)|works? out|[1-4][QH]\d\d|[QH][1-4])\b"
)


@lru_cache(maxsize=20_000)
def _meaning(text: str) -> Floats:
    return embedder(DEFAULT_MODEL)(text)


class Dossier:
    def __init__(self, case: Case, model: Entailment) -> None:
        self.statement = statement = case.statement
        self._model = model
        self.excerpts = _distinct(case)
        self.claim = statement.gap or self._wording(statement.text)
        """What has to be borne out."""
        self.figures = self._figures()
        self.periods = [period for _, period in stated_periods(self.claim)]
        self.setting_periods = [period for _, period in stated_periods(statement.setting)]
        years = [each for each in self.setting_periods if each.year]
        self.implied_period = years[-1] if years and not self.periods else None
        """What a claim that names no period is most likely about."""
        self.terms = self._content(self.claim)
        self.weights = np.array([self._weight(term) for term in self.terms])
        self.subject = self.weights * [not is_filler(term.word) for term in self.terms]
        """The weights of the words that say what is measured."""
        vocabulary = {term.stem: term.word for each in self.excerpts for term in each.terms}
        self._likes = self._likenesses(vocabulary)
        self.cover = {each: self.matches(each.stems) for each in self.excerpts}
        """How well each excerpt matches each term, from 0 to 1."""
        self.closeness: dict[Excerpt, float] = {}
        self.relevance: dict[Excerpt, float] = {}
        self._rank()

    def share(self, matches: Floats) -> float:
        """The part of the claim that is matched, rare words counting most."""
        return float(matches @ self.weights / self.weights.sum()) if self.terms else 0.0

    def subject_share(self, matches: Floats) -> float:
        total = self.subject.sum()
        return float(matches @ self.subject / total) if total else 0.0

    def says(self, term: Term) -> float:
        """How nearly the statement, or else its setting, has a word of the evidence."""
        said, near = self._said
        like = self._likes.get(term.stem, np.zeros(1)).max(initial=0)
        return float(max(like, term.stem in said, 0.7 * (term.stem in near)))

    def matches(self, stems: Iterable[str]) -> Floats:
        found = [self._likes[stem] for stem in stems if stem in self._likes]
        return np.max([np.zeros(len(self.terms), np.float32), *found], axis=0)  # type: ignore[no-any-return]

    def surroundings(self, *excerpts: Excerpt, near: bool = True) -> Floats:
        """The match with the excerpts, their headings and, if `near`, the sentence before each."""
        stems: set[str] = set()
        for each in excerpts:
            passage = each.passage
            above = terms(". ".join([passage.title, *passage.headings, (passage.date or "")[:4]]))
            stems.update(each.stems, (term.stem for term in above))
            stems.update(each.before.stems if near and each.before else ())
        return self.matches(stems)

    def missing_names(self, matches: Floats) -> list[str]:
        pairs = zip(self.terms, matches, strict=True)
        return [term.word for term, match in pairs if term.is_name and match < 0.5]

    def is_named(self, row: Excerpt) -> float:
        """The part of a row's own name that the statement, or else its setting, says."""
        short = initials(row.text.rpartition(">")[2])
        spelled_out = {stem for each in self._said[0] & short.keys() for stem in short[each]}
        found = [max(self.says(term), term.stem in spelled_out) for term in row.name]
        names = {term.stem for term in self.terms if term.is_name}
        weights = [self._weight(term) * (1 + 2 * (term.stem in names)) for term in row.name]
        return float(np.average(found, weights=weights)) if found else 0.0

    def is_of_its_edition(self, excerpt: Excerpt) -> bool:
        """A context has no date, and may come from another edition than the one named."""
        return not (self.statement.edition and self._is_dated) or bool(excerpt.passage.date)

    @cached_property
    def _is_dated(self) -> bool:
        return any(each.passage.date for each in self.excerpts)

    @cached_property
    def _said(self) -> tuple[set[str], set[str]]:
        texts = self.claim, f"{self.statement.setting}. {self.statement.text}"
        said, near = ({*(term.stem for term in terms(text)), *initials(text)} for text in texts)
        return said, near

    def _weight(self, term: Term) -> float:
        return 0.4 if term.is_number else self._model.word(term.word)[1]

    def _wording(self, text: str) -> str:
        """A label in front stays if the evidence uses its words, and a heading if it is a name."""
        if (label := _LABEL.match(text)) and not re.search(r"\d", label[1]):
            evidence = " ".join(each.text for each in self.excerpts)
            is_used = label[1].lower() in evidence.lower()
            is_heading = self.statement.setting.count(label[1])
            if not is_used or (is_heading and label[1].lower() in evidence):
                text = text[label.end() :]
        if self._is_dated:
            text = cues.without_credit(text)
            for start, end in reversed(cues.editions(text)):
                text = text[:start] + text[end:].lstrip()
        return text[:1].upper() + text[1:]

    def _figures(self) -> list[Figure]:
        """One that heads a column or a row, such as "25 mg", is a name."""
        rows = [each for each in self.excerpts if each.row]
        labels = {cell.label for row in rows for cell in row.figures}
        labels |= {re.split(">|: ", row.row.partition(" | ")[0])[-1] for row in rows if row.row}
        columns = f" {' '.join(labels)} "
        found = figures_in_prose(self.claim)
        return [each for each in found if f" {self.claim[slice(*each.span)]} " not in columns]

    def _content(self, claim: str) -> list[Term]:
        """Figures are compared by value, so their words are left out."""
        claim = _without(claim, self.figures)
        claim = _REPORTING.sub("", cues.as_its_author(claim) if self._is_dated else claim)
        # A capital at the start of a sentence says nothing, so the evidence decides.
        used = Counter((t.stem, t.is_name) for e in self.excerpts if not e.row for t in e.terms)
        is_name = {stem for stem, _ in used if used[stem, True] > used[stem, False]}
        found = {term.stem: term for term in terms(claim)}
        for term in terms(claim)[:1]:
            if term.stem in is_name and claim.lower().startswith(term.word):
                found[term.stem] = Term(term.stem, term.word.title(), True)
        return list(found.values())

    def _likenesses(self, vocabulary: dict[str, str]) -> dict[str, Floats]:
        """For each stem of the evidence that is like a term of the claim, how like each it is."""
        likes: dict[str, Floats] = {}
        if vocabulary and self.terms:
            ours = np.array([self._model.word(term.word)[0] for term in self.terms])
            theirs = np.array([self._model.word(word)[0] for word in vocabulary.values()])
            floor = [1 if term.is_number else 0.6 if term.is_name else 0.17 for term in self.terms]
            cosines = theirs @ ours.T
            alike = np.where(cosines > floor, np.clip((cosines - 0.1) * 1.8, 0, 0.85), 0)
            likes = {stem: row for stem, row in zip(vocabulary, alike, strict=True) if row.any()}
        shortened = initials(self.claim)
        for at, term in enumerate(self.terms):
            same = [term.stem, *(short for short, name in shortened.items() if term.stem in name)]
            if term.is_name or self.weights[at] == 1:  # West is Western, and the Fed is federal
                same += [each for each in vocabulary if _is_form_of(each, term.stem)]
            for each in synonyms().get(term.stem, ()):
                likes.setdefault(each, np.zeros(len(self.terms), np.float32))[at] = 0.9
            for each in [*same, term.word.removesuffix("s")] if term.is_name else same:
                likes.setdefault(each, np.zeros(len(self.terms), np.float32))[at] = 1
        return likes

    def _rank(self) -> None:
        """By words and by meaning. The less a claim says by itself, the more its setting counts."""
        statement = self.statement
        lean = 0.0
        if statement.setting and not statement.gap:
            lean = 1.6 if cues.leans_back(self.claim) else 0.4
        lean /= lean + self.weights.sum() or 1
        lean = min(lean, 0.6)
        setting = {term.stem: self._weight(term) for term in terms(statement.setting)}
        parts_of_years = [each for each in self.periods if each.year and each.months != (1, 12)]
        wordings: dict[Excerpt, float] = {}
        for each, matches in self.cover.items():
            near = sum(setting[stem] for stem in each.stems & setting.keys())
            share = self.subject_share(matches) if each.row else self.share(matches)
            wording = (1 - lean) * share + lean * min(near / 3, 1)
            if each.row:
                wording = 0.7 * wording + 0.3 * self.is_named(each)
                wording -= 0.3 * (wording > 0.1 and not self._may_measure(each))
                wording -= 0.15 * (not (self.figures or self.periods or statement.gap))
            else:
                wording += 0.1 * any(period in each.periods for period in parts_of_years)
                # On a printed page, what ends in no stop is most likely the labels of a chart.
                wording -= 0.15 * bool(each.passage.page and each.text[-1] not in '."”)')
            wordings[each] = wording - 0.15 * (not self.is_of_its_edition(each))
        meaning = _meaning(statement.gap or self.claim)
        if lean:
            meaning = (1 - lean) * meaning + lean * _meaning(statement.setting)
            meaning /= np.linalg.norm(meaning)
        for is_row in (False, True):
            kind = [each for each in wordings if bool(each.row) == is_row]
            kind.sort(key=lambda each: -wordings[each] - 0.3 * self._has_figure(each, wordings))
            for each in kind[:_SHORTLIST]:
                self.closeness[each] = float(meaning @ _meaning(each.gist))
        scores = {each: (wordings[each] + close) / 2 for each, close in self.closeness.items()}
        self.relevance = dict(sorted(scores.items(), key=lambda item: -item[1]))

    def _may_measure(self, row: Excerpt) -> bool:
        """It has a column for the claim's period, in a unit that the claim's figure could have."""
        years = {period.year for period in self.periods} - {None}
        if years and row.periods and not years & {period.year for period in row.periods}:
            return False
        levels = [each.measure for each in self.figures if each.measure.what != "%"]
        return not levels or any(each.may_be(c.measure) for each in levels for c in row.figures)

    def _has_figure(self, excerpt: Excerpt, wordings: dict[Excerpt, float]) -> bool:
        return wordings[excerpt] > 0.1 and any(
            ours.restates(theirs) and ours.may_share_period(theirs)
            for ours in self.figures
            for theirs in excerpt.figures
        )


def _is_form_of(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return len(short) > 2 and long.startswith(short) and long[len(short) :] in _ENDINGS


def _without(text: str, figures: list[Figure]) -> str:
    for start, end in (figure.span for figure in figures):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _related(case: Case) -> Sequence[Passage]:
    """A context that shares no word with the statement must not sway its verdict."""
    texts = case.statement.text, case.statement.setting
    words = terms(". ".join(_without(each, figures_in_prose(each)) for each in texts))
    stems = {each.stem for each in words if not (each.is_number or is_filler(each.word))}
    stems = stems.union(*(synonyms().get(each, ()) for each in stems))
    related = [
        passage
        for passage in case.passages
        if not is_context(passage) or any(stems & each.stems for each in excerpts_of(passage))
    ]
    return related or case.passages


def _distinct(case: Case) -> list[Excerpt]:
    """A context that repeats a document gives way to it, since a document has pages."""
    found: dict[tuple[str, str], Excerpt] = {}
    for passage in _related(case):
        for each in excerpts_of(passage):
            words = re.sub(r"[^\w.]+", "", each.row + each.caption if each.row else each.text)
            cells = " ".join(str(cell.number) for cell in each.figures) if each.row else ""
            if is_context(passage):
                found.setdefault((cells if len(cells) > 24 else words, ""), each)
            else:
                found.pop((words, ""), None)
                found.pop((cells, ""), None)
                found.setdefault((words, passage.document), each)
    return list(found.values())
