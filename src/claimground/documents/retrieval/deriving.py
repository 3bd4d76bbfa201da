"""All that a search needs, brought in step with the passages that an update added or deleted."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from claimground.documents.passage import Passage
from claimground.documents.retrieval.embedder import embedder, embedder_files
from claimground.documents.retrieval.gists import gist, is_scraps, search_words
from claimground.documents.retrieval.graph import update_graph
from claimground.documents.retrieval.index import put_arrays
from claimground.documents.retrieval.keywords import KeywordWriter, Stems, stems
from claimground.documents.retrieval.vectors import packed
from claimground.documents.store.reader import Reader
from claimground.documents.store.spares import Spares
from claimground.documents.store.writer import Writer
from claimground.documents.working import Work

_BLOCK = 512


class _Features(NamedTuple):
    gist: str
    vector: bytes
    stems: Stems
    is_scraps: bool


def derive(writer: Writer, spares: Spares, work: Work) -> None:
    keywords = KeywordWriter(writer)
    if writer.base:
        held: set[str] = set()
        for number, passage in _passages(writer.base, writer.deleted):
            held.update(*_stems(passage))
            if writer.added:
                spares.put(gist(passage), *writer.base.vectors([number]))
        keywords.remove(writer.deleted, held)
    if writer.added:
        model = writer.setting("embedding_model")
        embedder_files(model)  # so that one process downloads them, and not each worker
        items = ((each, spares.get(gist(each))) for _, each in _passages(writer, writer.added))
        found = work.map(partial(_features, model), items)
        for number, each in zip(work.progress(writer.added, "passages"), found, strict=True):
            spares.put(each.gist, each.vector)
            writer.put_features(number, sum(map(len, each.stems)), each.is_scraps, each.vector)
            keywords.add(number, each.stems)
        keywords.flush()
    update_graph(writer, work.progress)
    put_arrays(writer)


def _passages(store: Reader, numbers: list[int]) -> Iterator[tuple[int, Passage]]:
    for at in range(0, len(numbers), _BLOCK):
        found = store.passages(block := numbers[at : at + _BLOCK])
        yield from ((number, found[number]) for number in block)


def _stems(passage: Passage) -> Stems:
    return Stems(*map(stems, search_words(passage)))


def _features(model: str, item: tuple[Passage, bytes | None]) -> _Features:
    passage, vector = item
    text = gist(passage)
    vector = vector or packed(embedder(model)(text))
    return _Features(text, vector, _stems(passage), is_scraps(passage))
