"""What the store holds besides passages."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class IndexedDocument:
    document: str
    """The file's absolute path, or the `id` of a JSONL row."""
    title: str
    date: str | None
    source: str
    """The file that it came from."""
    passages: int


GUESS = 0.5
"""The certainty of initials that no document defines."""


class Entity(NamedTuple):
    id: int
    name: str
    is_common: bool
    """It is written without capitals."""
    initials: str
    """The short forms that it might go by, with spaces between them."""


class Alias(NamedTuple):
    key: str
    entity: int
    name: str
    certainty: float
    origin: int
    """The passage that it was learned from, or 0 for a guess."""


class Definition(NamedTuple):
    """What an abbreviation means in one document."""

    document: str
    key: str
    entity: int
    origin: int


class Mention(NamedTuple):
    entity: int
    passage: int
    certainty: float
    is_subject: bool
    """The passage opens a document whose title is the entity."""
    start: int


class Link(NamedTuple):
    subject: int
    predicate: str
    object: int
    is_causal: bool
    quote: str
    passage: int


class Lexicon(NamedTuple):
    """The entities, and all the names that they go by. Each field is a table."""

    entities: set[Entity]
    aliases: set[Alias]
    definitions: set[Definition]
