"""What a large corpus does differently, tried on a small one with the thresholds lowered."""

import json
import random
import shutil
from pathlib import Path
from statistics import mean

import networkx
import pytest
from sample_files import write_pdf

from claimground import Corpus
from claimground.documents import models
from claimground.documents.passage import Relation
from claimground.documents.retrieval import embedder, graph, lexicon, seeds, vectors

FIRMS = [
    f"{a} {b}"
    for a in ("Arden", "Bexley", "Corvin", "Dunmore")
    for b in ("Mills", "Quarry", "Freight")
]
DEEDS = ["sold its", "repaired the", "flooded a", "insured every", "lost one", "painted that"]
THINGS = "turbine warehouse orchard tanker bakery railway laboratory vineyard".split()


def rows_of(count):
    pick = random.Random(0).choice
    return [
        {
            "id": f"n{at}",
            "date": str(2020 + at % 5),
            "text": f"So {pick(FIRMS)} {pick(DEEDS)} {pick(THINGS)} near the {pick(THINGS)}.",
        }
        for at in range(count)
    ]


def write_rows(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


def edges_of(corpus, file):
    """The graph by its texts and names, whatever the numbers of its nodes."""
    corpus.export(file)
    whole = networkx.read_graphml(file)
    names = {node: each.get("text") or each["name"] for node, each in whole.nodes(data=True)}
    edges = whole.edges(data=True)
    return sorted(names.values()), sorted(
        (names[a], names[b], each["kind"], each.get("certainty")) for a, b, each in edges
    )


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "MOST_EXACT", 100)
        Corpus(folder / "corpus").index(write_rows(folder / "rows.jsonl", rows_of(400)), workers=1)
    return folder


@pytest.mark.parametrize(
    "options", [{}, {"since": "2022"}, {"documents": ["n1*"]}, {"documents": ["n7", "n8"]}]
)
def test_a_shortlist_finds_what_an_exact_search_does(large, monkeypatch, options):
    monkeypatch.setattr(seeds, "_SHORTLIST", 16)
    corpus, exact = Corpus(large / "corpus"), Corpus(large / "corpus")
    queries = ["grapes and wine", "bread oven damage", "Who fixed a ship?", "Corvin Mills trains"]
    expected = [exact.search(query, 3, exact=True, **options) for query in queries]
    read, similarities_at = [], vectors.Vectors.similarities_at
    monkeypatch.setattr(
        vectors.Vectors,
        "similarities_at",
        lambda self, query, places: read.extend(places) or similarities_at(self, query, places),
    )
    found = [corpus.search(query, 3, **options) for query in queries]
    shares = [
        mean(hit.passage in [each.passage for each in hits] for hit in best)
        for hits, best in zip(found, expected, strict=True)
    ]
    assert mean(shares) >= 0.9 and 0 < len(read) / len(queries) < 150


def test_a_small_change_patches_the_graph_to_what_a_rebuild_gives(tmp_path, monkeypatch):
    def relations(passage):
        if "drought" in passage.text:
            yield Relation("drought", "decreases", "Tana", "drought", True)

    more = {
        "uses": {"text": "They ship liquefied natural gas to the Tana works."},
        "defines": {"text": "Cargoes of liquefied natural gas (LNG) left."},
        "about": {"title": "Corvin Mills", "text": "It grinds corn for LGE."},
        "utility": {"text": "Louisville Gas and Electric pays."},
        "rival": {"title": "As It Was", "text": "So does Lisbon General Export."},
        "drought": {"text": "A drought hit the Tana works, and the Orchard too."},
    }
    rows = {row["id"]: row for row in rows_of(150)}
    patched, rebuilt, file = Corpus(tmp_path / "a"), Corpus(tmp_path / "b"), tmp_path / "rows.jsonl"
    read, mentions = [], lexicon.Learner.mentions
    for step in (
        "uses",
        "defines",
        "about",
        "utility",
        "rival",
        "drought",
        "-rival",
        "-defines",
        "-uses",
        "-n0",
    ):
        if step.startswith("-"):
            del rows[step[1:]]
        else:
            rows[step] = {"id": step, **more[step]}
        rebuilt.index(write_rows(file, rows.values()), prune=True, relations=relations)
        with monkeypatch.context() as patch:
            patch.setattr(graph, "_LEAST_PATCHED", 0)
            patch.setattr(
                lexicon.Learner,
                "mentions",
                lambda self, passages: read.append(len(passages)) or mentions(self, passages),
            )
            patched.index(file, prune=True, relations=relations)
        assert edges_of(patched, tmp_path / "a.xml") == edges_of(rebuilt, tmp_path / "b.xml"), step
    assert max(read[1:]) < 30
    stored = b"".join(each.read_bytes() for each in Path(patched.location).iterdir()).lower()
    assert not [word for word in (b"as it was", b"lisbon", b"liquef", b"cargo") if word in stored]


@pytest.mark.parametrize("options", [("--workers", 2), ("--engine", "ray", "--workers", 2)])
def test_every_engine_makes_the_same_corpus(run, tmp_path, options):
    (folder := tmp_path / "in").mkdir()
    write_rows(folder / "rows.jsonl", rows_of(40))
    write_pdf(folder / "wind.pdf", [], ["Wind output rose by 12% in the north."])
    shutil.copy(Path(__file__).parents[1] / "docs/corpus.md", folder)
    (folder / "broken.docx").write_text("no")
    Corpus(tmp_path / "alone").index(folder, workers=1)
    done = run("index", folder, "--corpus", "shared", *options)
    assert (done.returncode, "broken.docx: it is damaged" in done.stderr) == (2, True), done.stderr
    alone, shared = (next(tmp_path.glob(f"{name}/*.sqlite")) for name in ("alone", "shared"))
    assert alone.read_bytes() == shared.read_bytes()


@pytest.mark.parametrize(
    ("device", "asked"),
    [("", ["CUDAExecutionProvider", "CPUExecutionProvider"]), ("cpu", ["CPUExecutionProvider"])],
)
def test_a_gpu_is_tried_and_never_a_remote_provider(monkeypatch, device, asked):
    runtime, tried = models.require("onnxruntime"), []
    session = runtime.InferenceSession

    def without_a_driver(model, options, providers, **settings):
        tried.append(providers[0])
        if providers[0] == "CUDAExecutionProvider":
            raise RuntimeError("no driver")
        return session(model, options, providers, **settings)

    offered = ["AzureExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(runtime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(runtime, "InferenceSession", without_a_driver)
    monkeypatch.setenv("CLAIMGROUND_DEVICE", device)
    assert embedder.Embedder(embedder.DEFAULT_MODEL)("wind").shape == (384,)
    assert tried == asked
