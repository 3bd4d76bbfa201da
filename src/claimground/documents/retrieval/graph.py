"""Keeping the entity graph in step with the passages.

A small change to a large corpus patches the graph: only the passages that it touches are read.
"""

from collections.abc import Iterable

from claimground.documents.retrieval import keywords
from claimground.documents.retrieval.lexicon import Learner
from claimground.documents.retrieval.words import STOP_WORDS, words
from claimground.documents.store.records import Alias, Definition, Lexicon, Link, Mention
from claimground.documents.store.writer import Writer
from claimground.documents.working import Progress

_LEAST_PATCHED = 2000
"""The graph of fewer passages is built anew at each update."""
_MOST_CHANGED = 0.1
"""So is a graph in which this share of the passages has changed since it was last built."""
_MOST_READ_AGAIN = 500
"""A new name that more passages may hold is most likely a common word."""


def update_graph(writer: Writer, progress: Progress) -> None:
    fresh, every = {*writer.added, *writer.related}, writer.passage_documents().keys()
    changed = (writer.setting("changed") or 0) + len(fresh) + len(writer.deleted)
    is_patch = len(every) >= _LEAST_PATCHED and changed <= _MOST_CHANGED * len(every)
    if not is_patch:
        writer.clear_graph()
        fresh, changed = set(every), 0
    writer.put_setting("changed", changed)
    before = writer.lexicon()
    forgotten, disturbed = _forgetting(writer, before)
    fresh |= disturbed
    learner, passages = Learner(before, forgotten), writer.passages(fresh)

    def elsewhere(word: str) -> int:
        return len(_holders(writer, word) - fresh) if is_patch else 0

    openings = set(writer.openings(fresh))
    subjects = learner.learn_titles({at: each for at, each in passages.items() if at in openings})
    learner.learn_abbreviations(passages)
    learner.learn_names(progress([*passages.items()], "names"), elsewhere)
    links = _links(writer, learner, fresh)
    learner.guess_initials()
    after = learner.lexicon()
    writer.put_lexicon(before, after)
    if is_patch:
        holders = (_holders(writer, key) for key in _changed_keys(before, after))
        others = {at for each in holders if len(each) <= _MOST_READ_AGAIN for at in each} - fresh
        passages |= writer.passages(others)
        links += writer.links(others)
        subjects |= {at.passage: at.entity for at in writer.mentions_in(others) if at.is_subject}
        writer.unlink(passages)
    mentions = learner.mentions(progress([*passages.items()], "mentions"))
    for link in links:
        for entity in (link.subject, link.object):
            mentions.setdefault((entity, link.passage), Mention(entity, link.passage, 1, False, 0))
    for number, entity in subjects.items():
        mentions[entity, number] = Mention(entity, number, 1, True, 0)
    writer.link(list(mentions.values()), links)


def _forgetting(writer: Writer, known: Lexicon) -> tuple[set[int], set[int]]:
    """The entities that were learned from a deleted passage, and the passages that name them."""
    deleted = set(writer.deleted)
    lessons: list[Alias | Definition] = [*known.aliases, *known.definitions]
    forgotten = {each.entity for each in lessons if each.origin in deleted}
    if deleted:  # a name of only small words has no alias to say where it came from
        forgotten |= {each.id for each in known.entities} - {each.entity for each in known.aliases}
    origins = {each.origin for each in lessons if each.origin and each.entity in forgotten}
    mentioning = {number for entity in forgotten for number, _, _ in writer.mentions_of(entity)}
    return forgotten, (origins | mentioning) - deleted


def _links(writer: Writer, learner: Learner, numbers: Iterable[int]) -> list[Link]:
    return [
        Link(
            learner.learn_term(each.subject, number),
            each.predicate,
            learner.learn_term(each.object, number),
            each.is_causal,
            each.quote,
            number,
        )
        for number, each in writer.relations(numbers)
        if words(each.subject) and words(each.object)
    ]


def _changed_keys(before: Lexicon, after: Lexicon) -> set[str]:
    """The names that mean something else than they did."""
    entities = {each.id for each in after.entities - before.entities}
    touched = {alias for alias in after.aliases if alias.entity in entities}
    return {alias.key for alias in touched | (before.aliases ^ after.aliases)}


def _holders(writer: Writer, key: str) -> set[int]:
    """The passages that may have a name."""
    parts = key.lower().split()
    found = keywords.occurrences(
        writer, [each for each in parts if each not in STOP_WORDS] or parts
    )
    return set(keywords.counts(found)[0].tolist())
