"""A corpus through kills, a full disk, rival writers and later releases."""

import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from claimground import Corpus, InputError
from claimground.documents.retrieval.embedder import Embedder

FIXTURE = Path(__file__).parent / "fixtures/corpus-1"
BEFORE, AFTER = ["Brent averages $80.", "Coal fell."], ["Brent averages $74.", "Wind rose."]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, SIGKILL and rlimits")


def texts(location):
    return sorted(hit.passage.text for hit in Corpus(location).search("energy", 100))


def files_of(folder):
    return sorted(file.suffix for file in folder.iterdir())


@pytest.fixture
def notes(tmp_path):
    """A folder that has changed from `BEFORE` to `AFTER` since it was indexed."""
    (folder := tmp_path / "notes").mkdir()
    for name, text in zip(("oil", "coal"), BEFORE, strict=True):
        (folder / f"{name}.md").write_text(text)
    Corpus(tmp_path / "corpus").index(folder)
    (folder / "coal.md").unlink()
    for name, text in zip(("oil", "wind"), AFTER, strict=True):
        (folder / f"{name}.md").write_text(text)
    return folder


@pytest.fixture
def corpus(notes):
    return notes.parent / "corpus"


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the model is given."""
    given, embed = [], Embedder.__call__
    monkeypatch.setattr(
        Embedder, "__call__", lambda self, text: given.append(text) or embed(self, text)
    )
    return given


def index_until(corpus, notes, last):
    """Indexes a copy, and is killed at the store's `last` line. Returns the lines' functions."""
    copy, lines = shutil.copytree(corpus, corpus.with_name(f"killed-{last}")), []

    def trace(frame, event, _):
        if "store" not in Path(frame.f_code.co_filename).parts:
            return None
        if event == "line":
            lines.append(frame.f_code.co_name)
            if len(lines) == last:
                os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)
    Corpus(copy).index(notes, prune=True, workers=1)
    sys.settrace(None)
    return lines


def kill_at_many_moments(corpus, notes):
    """Random ones, and each step of publishing. A fork spares loading the model each time."""
    lines = index_until(corpus, notes, 0)
    moments = {at for at, name in enumerate(lines, 1) if name in ("publish", "delete")}
    for last in moments | set(random.Random(0).sample(range(1, len(lines)), 20)):
        if not (child := os.fork()):
            index_until(corpus, notes, last)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


@on_posix
def test_a_kill_at_any_moment_leaves_a_whole_corpus(corpus, notes):
    env = {**os.environ, "CLAIMGROUND_THREADS": "1"}
    subprocess.run([sys.executable, __file__, corpus, notes], check=True, env=env)
    outcomes = {copy: texts(copy) for copy in corpus.parent.glob("killed-[1-9]*")}
    assert {tuple(each) for each in outcomes.values()} == {tuple(BEFORE), tuple(AFTER)}
    for copy in outcomes:
        Corpus(copy).index(notes, prune=True)
        assert (texts(copy), files_of(copy)) == (AFTER, [".json", ".lock", ".sqlite"])


@on_posix
@pytest.mark.parametrize("room", [0, 30_000, None])
def test_a_full_disk_leaves_the_last_good_corpus(corpus, notes, room):
    import resource

    (notes / "long.md").write_text("\n\n".join(f"# Part {at}\n\nText {at}." for at in range(30)))
    (stored,) = corpus.glob("*.sqlite")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    most = stored.stat().st_size if room is None else room
    with pytest.raises(InputError, match=r"cannot (write|use) the corpus"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, limits[1]))
        try:
            Corpus(corpus).index(notes)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert texts(corpus) == BEFORE and ".part" not in files_of(corpus)
    assert len(Corpus(corpus).index(notes).added) == 2


def test_an_interrupted_update_goes_on_from_where_it_was(corpus, notes, embedded):
    def interrupting(items, task):
        yield from items[:1] if task == "passages" else items
        if task == "passages":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Corpus(corpus).index(notes, progress=interrupting)
    Corpus(corpus).index(notes)
    assert embedded == ["oil\nBrent averages $74.", "wind\nWind rose."]


def test_an_edit_embeds_only_the_passages_that_changed(tmp_path, embedded):
    for price in (80, 74):
        (tmp_path / "a.md").write_text(f"# Coal\n\nIt fell.\n\n# Oil\n\nIt is ${price}.")
        Corpus(tmp_path / "corpus").index(tmp_path / "a.md")
    assert [text.split("\n")[-1] for text in embedded] == ["It fell.", "It is $80.", "It is $74."]


def test_writers_take_turns_and_readers_go_on(corpus, notes):
    is_writing, may_end = threading.Event(), threading.Event()

    def slowly(_passage):
        is_writing.set()
        assert may_end.wait(60)
        return []

    with ThreadPoolExecutor() as pool:
        first = pool.submit(Corpus(corpus).index, notes / "wind.md", relations=slowly)
        assert is_writing.wait(60)
        second = pool.submit(Corpus(corpus).remove, "coal.md")
        assert texts(corpus) == BEFORE and not second.done()
        may_end.set()
        assert first.result().added and second.result()
    assert texts(corpus) == ["Brent averages $80.", "Wind rose."]


def test_open_files_need_not_be_replaced_or_deleted(corpus, notes, monkeypatch):
    """Windows allows neither, and a reader holds the pointer only for an instant."""
    reader, unlink, replace, tries = Corpus(corpus), Path.unlink, Path.replace, itertools.count()
    assert len(reader.search("energy")) == 2

    def unlinking(path, **options):
        if path.suffix == ".sqlite":
            raise PermissionError
        unlink(path, **options)

    def replacing(path, target):
        if target.exists() and (target.suffix == ".sqlite" or next(tries) < 2):
            raise PermissionError
        replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlinking)
        patch.setattr(Path, "replace", replacing)
        Corpus(corpus).index(notes)
    assert len(reader.search("energy")) == 3
    Corpus(corpus).index(notes)
    assert files_of(corpus) == [".json", ".lock", ".sqlite"]


def test_a_read_only_folder_is_searched(corpus):
    (corpus / "corpus.lock").unlink()
    for path in (*corpus.iterdir(), corpus):
        path.chmod(0o555)
    before = corpus.stat().st_mtime_ns  # root may write anyway
    assert texts(corpus) == BEFORE and len(Corpus(corpus).documents()) == 2
    assert corpus.stat().st_mtime_ns == before


def test_a_corpus_of_format_1_is_searched_and_updated(tmp_path, notes):
    corpus = Corpus(shutil.copytree(FIXTURE, tmp_path / "old 100% #é"))
    film, director = corpus.search("Where was the director of Harbour Lights born?", 2)
    assert (film.passage.document, film.passage.date) == ("film", "2024-03")
    assert "is about Ivo Brandt, named in hit 1" in director.why
    corpus.index(notes)
    assert corpus.remove("film") == ["film"]
    assert [hit.passage.document for hit in corpus.search("bees", 1)] == ["brandt"]


@pytest.mark.parametrize(
    ("pattern", "content", "message"),
    [
        ("corpus.json", b'{"format": 2}', "has format 2, .* upgrade claimground"),
        ("corpus.json", b'{"format": 1, "file": "../other.sqlite"}', "is damaged"),
        ("corpus.json", b"[]", "is damaged"),
        ("corpus.json", b'{"format": 1, "file": "corpus.9-0123456789ab.sqlite"}', "is missing"),
        ("*.sqlite", b"something else", "is damaged"),
        ("*.sqlite", b"", "is damaged"),
    ],
)
def test_what_cannot_be_read_is_refused_and_left_alone(corpus, notes, pattern, content, message):
    (file,) = corpus.glob(pattern)
    file.write_bytes(content)
    for use in (lambda: texts(corpus), lambda: Corpus(corpus).index(notes)):
        with pytest.raises(InputError, match=message):
            use()
    assert (file.read_bytes(), files_of(corpus)) == (content, [".json", ".lock", ".sqlite"])


def test_an_address_of_another_kind_is_refused():
    with pytest.raises(InputError, match="a folder or an s3:// address"):
        Corpus("gs://bucket/corpus")


if __name__ == "__main__":
    kill_at_many_moments(*map(Path, sys.argv[1:]))
