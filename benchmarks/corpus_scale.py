"""Indexing and search as a corpus grows, beside the embedding model alone, bm25s and NumPy.

    python benchmarks/corpus_scale.py DATA --work DIR [--passages 100000] [--embedded 3000]

DATA has retrieval/*_corpus.jsonl, retrieval/*_queries.jsonl and statements/*.jsonl. Each sentence
in them becomes a passage. The two corpora are kept in DIR: the first run embeds them, which takes
some minutes. It needs `pip install bm25s`, and a system with `wait4`.
"""

import argparse
import compileall
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles

import bm25s
import numpy as np
import Stemmer

import claimground
from claimground import Corpus
from claimground.documents.retrieval.embedder import DEFAULT_MODEL, embedder
from claimground.documents.sentences import sentences
from claimground.documents.store import generations

K = 8
QUERIES = 200
FILES = 20
FILTERS = {
    "none": {},
    "half, by date": {"since": "2015"},
    "a twentieth, by date": {"since": "2010", "until": "2010"},
    "a twentieth, by document": {"documents": ["part-03.jsonl"]},
}
# The model alone, used as well as it can be: on every core, and by length in batches.
MODEL_ALONE = """
import json, sys, numpy as np, tokenizers
from claimground.documents.models import open_session
from claimground.documents.retrieval.embedder import DEFAULT_MODEL, embedder_files
weights, vocabulary = embedder_files(DEFAULT_MODEL)
session, size = open_session(str(weights)), int(sys.argv[2])
tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary)).compile()
texts = json.loads(open(sys.argv[1], encoding="utf-8").read())
rows = (tokenizer.encode(text, padding=None, truncation=None).ids[:256] for text in texts)
rows = sorted(rows, key=len)
for at in range(0, len(rows), size):
    batch = rows[at : at + size]
    ids = np.array([[*row, *[0] * (len(batch[-1]) - len(row))] for row in batch])
    inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
    session.run(None, inputs)[0].mean(axis=1)
"""
# A child's peak memory starts from its parent's, so a small process stands between.
TIMED = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def read_rows(*files: Path) -> list[dict]:
    lines = (line for file in files for line in file.read_text("utf-8").split("\n"))
    return [json.loads(line) for line in lines if line.strip()]


def write_rows(file: Path, rows: list[dict]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return file


def sentence_rows(data: Path, count: int) -> list[dict]:
    """In a seeded order that keeps a text's sentences together. Only its first has the title."""
    texts = read_rows(*sorted(data.glob("retrieval/*_corpus.jsonl")))
    for row in read_rows(data / "statements/wice.jsonl", data / "statements/ragtruth.jsonl"):
        texts += [{"title": "", "text": text} for text in row["contexts"]]
    rows: dict[str, dict] = {}
    for number, row in enumerate(texts):
        lines = row["text"].splitlines()
        parts = [line[slice(*span)] for line in lines for span in sentences(line, 0, len(line))]
        for at, text in enumerate(parts):
            if 20 < len(text) < 1000:
                title = "" if at else row["title"]
                rows.setdefault(text, {"id": f"{number}-{at}", "title": title, "text": text})
    if len(rows) < count:
        sys.exit(f"{data} has only {len(rows):,} sentences")
    chosen = list(rows.values())[:count]
    for row in chosen:
        row["order"] = (seeded := random.Random(row["id"].partition("-")[0])).random()
        row["date"] = str(seeded.randrange(2005, 2025))
    return sorted(chosen, key=lambda row: row["order"])


def timed(*arguments: object) -> tuple[float, float, float]:
    """Of a new Python process: seconds, processor seconds, and its largest process's megabytes."""
    command = [sys.executable, "-c", TIMED, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, processor, megabytes = map(float, done.stdout.split())
    return seconds, processor, megabytes


def command(*arguments: object) -> tuple[float, float, float]:
    return timed("-m", "claimground", *arguments)


def show(*cells: object) -> None:
    written = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(written)} |", flush=True)


def table(*header: str) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")


def texts_of(corpus: Corpus) -> tuple[list[str], np.ndarray]:
    """The passages and their vectors, for the peers."""
    with closing(generations.open_current(generations.place_of(corpus.location))) as store:
        passages = store.passages(store.passage_documents())
        vectors = np.frombuffer(b"".join(store.vectors(passages)), "<f2").astype(np.float32)
    texts = [f"{each.title}\n{each.text}" for each in passages.values()]
    return texts, vectors.reshape(len(texts), -1)


def measure_indexing(data: Path, count: int, scratch: Path) -> None:
    """A folder of Markdown files: whole texts, so the passages are of their usual length."""
    rows = random.Random(0).sample(read_rows(*sorted(data.glob("retrieval/*_corpus.jsonl"))), count)
    (folder := scratch / "documents").mkdir()
    for number, row in enumerate(rows):
        (folder / f"{number}.md").write_text(f"# {row['title']}\n\n{row['text']}", "utf-8")
    first = command("index", folder, "--corpus", scratch / "corpus")
    again = min(command("index", folder, "--corpus", scratch / "corpus") for _ in range(3))
    texts, _ = texts_of(Corpus(scratch / "corpus"))
    (scratch / "texts.json").write_text(json.dumps(texts), "utf-8")
    table(f"{count:,} files, {len(texts):,} passages", "Seconds", "CPU seconds", "Peak MB")
    show("index", *first)
    show("index, unchanged", *again)
    alone = {size: timed("-c", MODEL_ALONE, scratch / "texts.json", size) for size in (1, 16)}
    for size, figures in alone.items():
        show(f"the model alone, {size} at a time", *figures)
    print(
        f"\nindex takes {first[0] / min(alone.values())[0]:.2f} times the model alone, "
        f"and an unchanged folder {again[0] / first[0]:.1%} of the first run"
    )


def milliseconds(search: Callable[[str], object], queries: list[str]) -> list[float]:
    """The median, the 95th percentile and the mean processor time. No query is asked twice."""
    search("loading")
    spent, started = [], time.process_time()
    for query in queries:
        before = time.perf_counter()
        search(query)
        spent.append(1000 * (time.perf_counter() - before))
    processor = 1000 * (time.process_time() - started) / len(queries)
    return [median(spent), quantiles(spent, n=20)[-1], processor]


def peers(corpus: Corpus) -> dict[str, Callable[[str], object]]:
    texts, vectors = texts_of(corpus)
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    retriever.index(bm25s.tokenize(texts, **options), show_progress=False)

    def by_keyword(query: str) -> object:
        return retriever.retrieve(bm25s.tokenize(query, **options), k=K, show_progress=False)

    def by_vector(query: str) -> object:
        return np.argpartition(vectors @ embedder(DEFAULT_MODEL)(query), -K)[-K:]

    return {
        "bm25s alone": by_keyword,
        "plain vector search alone": by_vector,
        "both peers, one after the other": lambda query: (by_keyword(query), by_vector(query)),
    }


def measure_search(corpora: dict[int, Corpus], queries: list[str]) -> None:
    table("In process", "Passages", "Median ms", "95% ms", "CPU ms")
    for size, corpus in corpora.items():
        searches = {
            "search": partial(Corpus(corpus.location).search, k=K),
            "search, no graph": partial(Corpus(corpus.location).search, k=K, graph=False),
            "search, half by date": partial(Corpus(corpus.location).search, k=K, since="2015"),
            "search, exact": partial(Corpus(corpus.location).search, k=K, exact=True),
            **peers(corpus),
        }
        for name, search in searches.items():
            show(name, f"{size:,}", *milliseconds(search, queries))
    table("From a cold command", "Passages", "Seconds", "CPU seconds", "Peak MB")
    for name, options in (("search", ()), ("search, half by date", ("--since", "2015"))):
        for size, corpus in corpora.items():
            runs = [
                command("search", each, "--corpus", corpus.location, *options)
                for each in queries[:5]
            ]
            show(name, f"{size:,}", *map(median, zip(*runs, strict=True)))


def measure_recall(corpus: Corpus, queries: list[str]) -> None:
    table("Filter", f"Share of exact search's first {K} that is found")
    for name, options in FILTERS.items():
        shares = []
        for query in queries:
            exact, found = (
                {hit.passage for hit in corpus.search(query, K, exact=each, **options)}
                for each in (True, False)
            )
            shares.append(len(exact & found) / len(exact))
        show(name, f"{mean(shares):.3f}")


def measure_updates(corpus: Corpus, folder: Path, data: Path, scratch: Path) -> None:
    copy = shutil.copytree(corpus.location, scratch / "large")
    rows = [
        {"id": row["id"], "text": row["query"]}
        for row in read_rows(data / "retrieval/hotpotqa_queries.jsonl")
    ]
    file = write_rows(scratch / "more.jsonl", rows)
    megabytes = sum(each.stat().st_size for each in copy.iterdir()) / 1e6
    table(f"The large corpus, {megabytes:.0f} MB", "Seconds", "CPU seconds", "Peak MB")
    show("index, unchanged", *command("index", folder, "--corpus", copy))
    show(f"add {len(rows)} passages", *command("index", file, "--corpus", copy))
    show("remove them", *command("corpus", "remove", file, "--corpus", copy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--passages", type=int, default=100_000, help="of the larger corpus")
    parser.add_argument("--embedded", type=int, default=3000, help="files to index; 0 for none")
    options = parser.parse_args()
    compileall.compile_dir(Path(claimground.__file__).parent, quiet=1)  # as installing it does
    rows, corpora = sentence_rows(options.data, options.passages), {}
    for size in (options.passages // 10, options.passages):
        folder = options.work / f"rows-{size}"
        for part in range(FILES):
            share = rows[part * size // FILES : (part + 1) * size // FILES]
            write_rows(folder / f"part-{part:02}.jsonl", share)
        corpora[size] = Corpus(options.work / f"corpus-{size}")
        corpora[size].index(folder, prune=True)
    asked = read_rows(*sorted(options.data.glob("retrieval/*_queries.jsonl")))
    queries = [row["query"] for row in random.Random(0).sample(asked, QUERIES)]
    measure_search(corpora, queries)
    measure_recall(corpora[options.passages], queries)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        measure_updates(corpora[options.passages], folder, options.data, Path(scratch))
        if options.embedded:
            measure_indexing(options.data, options.embedded, Path(scratch))


if __name__ == "__main__":
    main()
