"""Who and what the passages name, under whichever name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from claimground.documents.passage import Passage
from claimground.documents.retrieval import names
from claimground.documents.retrieval.abbreviations import definitions, short_forms
from claimground.documents.retrieval.words import Word, words
from claimground.documents.store.records import GUESS, Alias, Definition, Entity, Lexicon, Mention


class Learner:
    """Learns titles first, then abbreviations, then other names, and guesses initials last."""

    def __init__(self, known: Lexicon, forgotten: set[int]) -> None:
        """It starts from what is `known`, less the guesses and the `forgotten` entities."""
        self._entities = {each.id: each for each in known.entities if each.id not in forgotten}
        self._last = max((each.id for each in known.entities), default=0)
        self._aliases: dict[str, dict[int, Alias]] = {}
        for alias in known.aliases:
            if alias.origin and alias.entity not in forgotten:
                self._aliases.setdefault(alias.key, {})[alias.entity] = alias
        self._defined = {
            (each.document, each.key): each
            for each in known.definitions
            if each.entity not in forgotten
        }

    def lexicon(self) -> Lexicon:
        aliases = {alias for shared in self._aliases.values() for alias in shared.values()}
        return Lexicon(set(self._entities.values()), aliases, set(self._defined.values()))

    def _alias(self, name: str, entity: int, certainty: float, origin: int) -> None:
        parts = words(name)
        for form in (parts, names.trimmed(parts)):
            if not all(word.is_stop for word in form) and len(form) <= names.MOST_WORDS:
                key = names.key_of(form)
                self._aliases.setdefault(key, {}).setdefault(
                    entity, Alias(key, entity, name, certainty, origin)
                )

    def _entity(self, name: str, least_certainty: float, origin: int) -> int:
        parts = words(name)
        shared = self._aliases.get(names.key_of(names.trimmed(parts)), {})
        best = max(shared.values(), key=lambda each: (each.certainty, -each.entity), default=None)
        if best and best.certainty >= least_certainty:
            return best.entity
        initials = short_forms(parts) | short_forms(names.trimmed(parts))
        if any(word.is_abbreviation for word in parts):
            initials.clear()
        self._last += 1
        self._entities[self._last] = Entity(self._last, name, False, " ".join(sorted(initials)))
        self._alias(name, self._last, 1, origin)
        return self._last

    def learn_term(self, name: str, origin: int) -> int:
        """A name that needs no capitals to be one."""
        entity = self._entity(name, 0.9, origin)
        if not name[0].isupper():
            self._entities[entity] = self._entities[entity]._replace(is_common=True, initials="")
        return entity

    def learn_titles(self, openings: dict[int, Passage]) -> dict[int, int]:
        """A short title names its document's subject. Returns each by its opening passage."""
        subjects = {
            number: self._entity(passage.title, 1, number)
            for number, passage in openings.items()
            if names.is_subject(passage.title)
        }
        for number, entity in subjects.items():
            for name, certainty in names.other_names(openings[number].title, openings[number].text):
                self._alias(name, entity, certainty, number)
        return subjects

    def learn_abbreviations(self, passages: dict[int, Passage]) -> None:
        for number, passage in passages.items():
            for short, long_form in definitions(passage.text):
                entity, key = self.learn_term(long_form, number), names.key_of(words(short))
                self._alias(short, entity, 0.9, number)
                definition = Definition(passage.document, key, entity, number)
                self._defined[passage.document, key] = definition

    def learn_names(
        self, passages: Iterable[tuple[int, Passage]], elsewhere: Callable[[str], int]
    ) -> None:
        """A lone word is a name only if it mostly has its capital in mid-sentence.

        `elsewhere` counts the other passages that hold a word, which did not make it a name.
        """
        in_lower_case: Counter[str] = Counter()
        in_capitals: Counter[str] = Counter()
        candidates: dict[str, tuple[str, int]] = {}
        for number, passage in passages:
            text, found = passage.text, words(passage.text)
            in_lower_case.update(word.key for word in found if word.text.islower())
            for name in names.proper_names(text, found):
                key, start = names.key_of(name), name[0].start
                candidates.setdefault(key, (text[start : name[-1].end], number))
                in_capitals[key] += not _opens_sentence(text, start) or name[0].is_abbreviation
        for key, (written, number) in candidates.items():
            first, _, rest = key.partition(" ")
            plain = in_lower_case[first] + (0 if first.isupper() else elsewhere(first))
            if rest:
                is_name = in_capitals[key] or not (rest in candidates and plain)
            else:
                is_name = len(key) > 1 and in_capitals[key] > plain
            if is_name:
                self._entity(written, GUESS, number)

    def guess_initials(self) -> None:
        """Initials that nothing defines stand for a name if they fit no other."""
        fits: dict[str, list[int]] = defaultdict(list)
        for entity, _, _, initials in self._entities.values():
            for form in initials.split():
                fits[form].append(entity)
        for form, (entity, *others) in sorted(fits.items()):
            if not others and " " not in (key := names.key_of(words(form))):
                shared = self._aliases.setdefault(key, {})
                if all(each.certainty == 1 for each in shared.values()):
                    shared.setdefault(entity, Alias(key, entity, form, GUESS, 0))

    def mentions(self, passages: Iterable[tuple[int, Passage]]) -> dict[tuple[int, int], Mention]:
        mentions: dict[tuple[int, int], Mention] = {}
        opens = names.openings(self._aliases)
        for number, passage in passages:
            found = words(passage.text)
            for key, first, stop in names.spot(found, self._aliases, opens):
                for entity, certainty in self._meanings(key, found[first:stop], passage.document):
                    known = mentions.get((entity, number))
                    if not known or known.certainty < certainty:
                        mentions[entity, number] = Mention(
                            entity, number, certainty, False, found[first].start
                        )
        return mentions

    def _meanings(self, key: str, written: list[Word], document: str) -> list[tuple[int, float]]:
        if defined := self._defined.get((document, key)):
            return [(defined.entity, 1.0)]
        is_capital = any(word.is_capital or word.is_abbreviation for word in written)
        return likely(
            [
                each
                for each in self._aliases[key].values()
                if is_capital or self._entities[each.entity].is_common
            ]
        )


def likely(aliases: list[Alias]) -> list[tuple[int, float]]:
    """The entities that one name may mean. Each is less sure for the others, and many mean none."""
    total = sum(alias.certainty for alias in aliases)
    shares = [(alias.entity, alias.certainty / max(1, total) ** 0.5) for alias in aliases]
    return [(entity, share) for entity, share in shares if share > 0.35]


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 4) : start].rstrip(" \"“'(")
    return not before or before[-1] in ".!?:\n|>"
