import csv
import json
import os
import pickle
from pathlib import Path

import networkx
import pytest
from sample_files import write_pdf

from claimground import Corpus, InputError
from claimground.documents.passage import Relation
from claimground.errors import Unavailable

ROWS = {
    "film": ("Harbour Lights (1931 film)", "Harbour Lights is a 1931 film directed by Ivo Brandt."),
    "brandt": ("Ivo K. Brandt", "Ivo Karl Brandt grew up on a farm near Graz and kept bees."),
    "utility": ("", "Louisville Gas and Electric Company signed a five-year supply contract."),
    "gas": ("", "Cargoes of liquefied natural gas (LNG) left the port."),
    "plant": ("", "The Weir plant chills LNG to -162 degrees."),
    "who": ("", "The WHO counted 1,200 cases."),
    "drought": ("", "A long drought cut the Tana reservoir by half."),
    "smelter": ("", "The Tana reservoir feeds the Okel works."),
    **{
        f"other-{name}": (name, f"{name} is a film whose director was born in a small town.")
        for name in ("Night Lights", "Cold Quay", "Red Sails", "Low Tide", "Salt Road", "Dry Dock")
    },
}


def write_rows(path, rows):
    lines = (
        json.dumps({"id": id_, "title": title, "text": text}) for id_, (title, text) in rows.items()
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def found(corpus, query, k=1, **options):
    return [hit.passage.document for hit in corpus.search(query, k, **options)]


def texts(corpus):
    return sorted(hit.passage.text for hit in corpus.search("anything", 100))


def stored_bytes(corpus):
    return b"".join(file.read_bytes() for file in Path(corpus.location).iterdir())


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    corpus = Corpus(folder / "corpus")
    corpus.index(write_rows(folder / "rows.jsonl", ROWS))
    return corpus


@pytest.fixture
def reports(tmp_path):
    for year, price in ((2022, 105), (2024, 80)):
        (tmp_path / f"in/{year}").mkdir(parents=True)
        (tmp_path / f"in/{year}/report.md").write_text(f"March {year}\n\nBrent averages ${price}.")
    return tmp_path / "in"


@pytest.fixture
def corpus(tmp_path, reports):
    corpus = Corpus(tmp_path / "corpus")
    corpus.index(reports)
    return corpus


def test_the_graph_reaches_what_the_query_does_not_name(rows):
    query = "Where was the director of the film Harbour Lights born?"
    assert "brandt" not in found(rows, query, 5, graph=False)
    film, director = rows.search(query, 2)
    assert (film.passage.document, director.passage.document) == ("film", "brandt")
    assert "is about Ivo K. Brandt, named in hit 1" in director.why


@pytest.mark.parametrize(
    ("query", "document", "reason"),
    [
        ("LG&E", "utility", "names Louisville Gas and Electric Company (perhaps LG&E)"),
        ("Where is liquefied natural gas cooled?", "plant", "names liquefied natural gas"),
        ("WHO", "who", "words: WHO"),
        ("1200", "who", "words: 1200"),
        ('"cases" OR (NEAR* -x:', "who", "words: cases"),
    ],
)
def test_names_and_keywords(rows, query, document, reason):
    assert reason in {hit.passage.document: hit.why for hit in rows.search(query, 2)}[document]


def test_meaning_finds_what_shares_no_word(rows):
    assert found(rows, "beekeeper from rural Austria") == ["brandt"]


def test_eight_hits_in_falling_order_and_none_for_no_words(rows):
    scores = [hit.score for hit in rows.search("Harbour Lights")]
    assert len(scores) == 8 and scores == sorted(scores, reverse=True)
    assert rows.search("?!") == []
    assert pickle.loads(pickle.dumps(rows)).search("LNG") == rows.search("LNG")


def test_the_order_of_indexing_changes_no_result(rows, tmp_path):
    again, path = Corpus(tmp_path / "corpus"), tmp_path / "rows.jsonl"
    again.index(write_rows(path, {**dict(list(ROWS.items())[5:]), "gone": ("Graz", "A city.")}))
    again.index(write_rows(path, ROWS), prune=True)
    for query in ("Who directed Harbour Lights?", "LNG", "Tana drought"):
        assert found(again, query, 8) == found(rows, query, 8)


def test_an_abbreviation_means_what_its_own_document_says(tmp_path):
    corpus = Corpus(tmp_path / "corpus")
    meanings = {"a": "American Psychological Association", "b": "American Planning Association"}
    rows = {name: ("", f"The {long} (APA) met. The APA voted.") for name, long in meanings.items()}
    corpus.index(write_rows(tmp_path / "rows.jsonl", rows))
    corpus.export(tmp_path / "graph.xml")
    graph = networkx.read_graphml(tmp_path / "graph.xml")
    pairs = [
        (graph.nodes[a]["text"], graph.nodes[b]["name"])
        for a, b, kind in graph.edges(data="kind")
        if kind == "MENTIONS"
    ]
    assert len(pairs) == 2 and all(name in text for text, name in pairs)


def test_only_what_changed_is_indexed_again(corpus, reports):
    old, new = (str(reports / f"{year}/report.md") for year in (2022, 2024))
    assert [each.document for each in corpus.documents()] == [old, new]
    (reports / "2022/report.md").touch()
    (reports / "2024/report.md").write_text("Brent averages $74.")
    changes = Corpus(corpus.location).index(reports)
    assert (changes.added, changes.updated, changes.unchanged) == ([], [new], [old])
    assert texts(corpus) == ["Brent averages $74.", "March 2022\nBrent averages $105."]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_linked_folder_is_read_once(corpus, reports, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/note.md").write_text("Coal fell.")
    for name, target in {"more": "outside", "latest": "in/2024", "2024/up": "in"}.items():
        (reports / name).symlink_to(tmp_path / target)
    assert corpus.index(reports).added == [str(reports / "more/note.md")]


def test_a_corpus_may_lie_among_its_documents(reports):
    Corpus(reports).index(reports)
    changes = Corpus(reports).index(reports)
    assert (len(changes.unchanged), changes.ignored) == (2, [])
    with pytest.raises(InputError, match="is part of the corpus"):
        Corpus(reports).export(reports / "corpus.json")


def test_nothing_is_dropped_unasked(corpus, reports):
    before = texts(corpus)
    (reports / "2022/report.md").unlink()
    (reports / "2024/report.md").write_bytes(b"\0\1")
    assert len(corpus.index(reports).gone) == 1 and texts(corpus) == before
    assert not corpus.index(reports / "2024", prune=True).removed
    assert len(corpus.index(reports, prune=True).removed) == 1 and texts(corpus) == before[1:]


def test_a_row_is_not_pruned_while_its_file_has_a_broken_line(tmp_path):
    corpus, path = Corpus(tmp_path / "corpus"), tmp_path / "rows.jsonl"
    corpus.index(write_rows(path, {"a": ("", "One."), "b": ("", "Two.")}))
    path.write_text(path.read_text()[:-5])
    assert corpus.index(path, prune=True).skipped and texts(corpus) == ["One.", "Two."]


def test_remove_wants_one_meaning_and_leaves_no_trace(corpus):
    with pytest.raises(InputError, match="give the path"):
        corpus.remove("report.md")
    with pytest.raises(InputError, match="no document named"):
        corpus.remove("2022/report.md", "typo.md")
    assert b"2022" in stored_bytes(corpus)
    corpus.remove("2022/report.md")
    assert texts(corpus) == ["March 2024\nBrent averages $80."]
    assert b"2022" not in stored_bytes(corpus)
    corpus.remove("*")
    assert texts(corpus) == []


@pytest.mark.parametrize(
    ("options", "years"),
    [
        ({"since": "2023"}, ["2024"]),
        ({"until": "2022"}, ["2022"]),
        ({"since": "2022-03-15", "until": "2024-02"}, ["2022"]),
        ({"documents": ["2024/*.md"]}, ["2024"]),
        ({"documents": ["report.md"]}, ["2022", "2024"]),
    ],
)
def test_filters(corpus, options, years):
    assert sorted(hit.passage.date[:4] for hit in corpus.search("Brent", **options)) == years


@pytest.mark.parametrize(
    "options", [{"since": "last year"}, {"since": "2030"}, {"documents": ["x"]}]
)
def test_a_filter_that_fits_nothing_is_an_error(corpus, options):
    with pytest.raises(InputError):
        corpus.search("Brent", **options)


def test_another_model_is_refused(corpus, reports):
    with pytest.raises(InputError, match="was indexed with Xenova/all-MiniLM-L6-v2"):
        corpus.index(reports, embedding_model="another/model")


def test_relations_are_resumed_followed_and_exported(tmp_path):
    corpus, path = Corpus(tmp_path / "corpus"), write_rows(tmp_path / "rows.jsonl", ROWS)
    asked = []

    def relations(passage):
        asked.append(passage.document)
        if len(asked) == 8:
            raise Unavailable("the model is down")
        yield Relation("drought", "decreases", "Tana reservoir", "drought cut the Tana", True)

    assert corpus.index(path, relations=relations).unavailable == "the model is down"
    assert not corpus.index(path, relations=relations).unavailable
    assert len(asked) == len(ROWS) + 1
    why = {hit.passage.document: hit.why for hit in corpus.search("effects of the drought", 2)}
    assert any("drought decreases Tana reservoir" in reason for reason in why["smelter"])
    corpus.export(tmp_path / "graph.xml")
    edges = networkx.read_graphml(tmp_path / "graph.xml").edges(data=True)
    (link,) = (fields for *_, fields in edges if "quote" in fields)
    assert (link["kind"], link["causal"], link["quote"]) == (
        "DECREASES",
        True,
        "drought cut the Tana",
    )


def test_the_commands(run, tmp_path, reports):
    write_pdf(reports / "wind.pdf", [], ["Wind output rose by 12% in the north."])
    write_pdf(reports / "scan.pdf", [])
    (reports / "photo.png").write_bytes(b"")
    done = run("index", "in", "--corpus", "c")
    assert (done.returncode, done.stdout) == (
        2,
        "3 added, 0 updated, 0 unchanged, 0 removed, 1 skipped\n",
    )
    for part in ("scan.pdf: it has no text", "wind.pdf has no text on page 1", "photo.png"):
        assert part in done.stderr
    assert "wind.pdf, page 2" in run("search", "wind", "--corpus", "c", "-k", 1).stdout
    (tmp_path / "q.jsonl").write_text('{"id": "q", "query": "wind"}\n{"query": ""}\n')
    done = run("search", "--queries", "q.jsonl", "--corpus", "c", "--format", "jsonl")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["hits"][0]["page"], second["id"], second["hits"]) == ("q", 2, 2, [])
    assert run("corpus", "remove", "in/wind.pdf", "--corpus", "c").returncode == 0
    listed = json.loads(run("corpus", "list", "--corpus", "c", "--format", "json").stdout)
    assert [each["date"] for each in listed] == ["2022-03", "2024-03"]


def test_a_failed_first_index_leaves_no_corpus(run, tmp_path):
    (tmp_path / "a.pdf").write_text("not a PDF")
    assert run("index", "a.pdf", "--corpus", "c").returncode == 2
    done = run("search", "wind", "--corpus", "c")
    assert (done.returncode, "is not a corpus" in done.stderr) == (2, True)


def test_export_for_neo4j(run, tmp_path):
    rows = {"=1+1": ('Acme, "Ltd"', "Acme hired Ivo Brandt.\nHe <left> & came back.")}
    Corpus(tmp_path / "c").index(write_rows(tmp_path / "rows.jsonl", rows))
    assert run("corpus", "export", "--corpus", "c", "-f", "neo4j", "-o", "out").returncode == 0
    nodes, edges = (
        list(csv.DictReader((tmp_path / "out" / name).read_text("utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    names = {node["id:ID"]: node["name:string"] for node in nodes}
    assert all(edge[":START_ID"] in names for edge in edges)
    ends = {(edge[":TYPE"], names[edge[":END_ID"]]) for edge in edges}
    assert ends >= {("PART_OF", " =1+1"), ("ABOUT", 'Acme, "Ltd"'), ("MENTIONS", "Ivo Brandt")}
