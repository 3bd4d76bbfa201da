"""Batches and single texts, in the forms in which people save them."""

import csv
import io
import json
import random
import tracemalloc

import pyarrow
import pyarrow.parquet
import pytest

from claimground import InputError
from claimground.batch import readers

RIGHT, WRONG = "Caffeine is C8H10N4O2.", "Caffeine is C8H10N4O3."
ROWS = [
    {"id": "a", "question": "", "answer": f'It is "bitter", yes; very.\n{RIGHT}', "model": "é"},
    {"id": "b", "question": "What is the formula of caffeine?", "answer": "C8H9N4O", "model": "m"},
]


def read_rows(path):
    return (row.parsed()._replace(file="", place="") for row in readers.read_rows(path))


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([rows[0], *(row.values() for row in rows)])
    return out.getvalue()


def as_jsonl(rows):
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def as_parquet(rows):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out)
    return out.getvalue()


WRITERS = {"b.csv": as_csv, "b.jsonl": as_jsonl, "b.parquet": as_parquet}


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", WRITERS)
def test_one_report_a_row_in_order(run, save, name):
    path = save(name, WRITERS[name](ROWS))
    checked, fixed = run("check", path, "-f", "jsonl"), run("fix", path, "-f", "json")
    assert (checked.returncode, fixed.returncode) == (1, 0)
    assert [(each["id"], each["trust"], each["extra"]) for each in reports(checked)] == [
        ("a", 1.0, {"model": "é"}),
        ("b", 0.0, {"model": "m"}),
    ]
    start, end = reports(checked)[0]["claims"][0]["span"]
    assert ROWS[0]["answer"][start:end] == "C8H10N4O2"
    repaired = [each["repaired"] for each in json.loads(fixed.stdout)]
    assert repaired == [ROWS[0]["answer"], "C8H10N4O2"]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "fields",
    [
        ("user_input", "response", "retrieved_contexts"),
        ("input", "actual_output", "retrieval_context"),
        ("question", "answer", "context"),
        ("Question", "ANSWER ", "sources"),
        ("User Input", "actualOutput", "contexts"),
    ],
)
def test_other_tools_field_names(save, name, fields):
    values = ("Why?", RIGHT, ["It's one.", 'And "two", too.'])
    path = save(name, WRITERS[name]([dict(zip(fields, values, strict=True))]))
    (row,) = read_rows(path)
    assert (row.id, row.question, row.answer, row.contexts) == ("row-1", *values)


@pytest.mark.parametrize(
    ("cell", "passages"),
    [('["a", "b"]', ["a", "b"]), ("[1] Smith, 2020", ["[1] Smith, 2020"]), ("", [])],
)
def test_passages_in_a_cell(save, cell, passages):
    (row,) = read_rows(save("b.csv", as_csv([{"answer": RIGHT, "contexts": cell}])))
    assert row.contexts == passages


def test_the_filled_one_of_two_aliases_is_read(save):
    (row,) = read_rows(save("b.jsonl", as_jsonl([{"answer": None, "response": RIGHT}])))
    assert row.answer == RIGHT


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.CSV", as_csv(ROWS).encode("utf-8-sig")),
        ("b.csv", as_csv(ROWS, delimiter="\t").encode("utf-16")),
        ("b.csv", "sep=;\n" + as_csv(ROWS, delimiter=";", quoting=csv.QUOTE_ALL)),
        ("b.csv", '"Run 4, final\n\n' + as_csv(ROWS).replace("\r\n", ",\r\n,,,\r\n\r\n")),
        ("b.csv", as_csv(ROWS[:1]) + as_csv(ROWS[1:])),
        ("b.jsonl", as_jsonl(ROWS).replace("\n", "\r\n \r\n").encode("utf-16")),
        ("b.jsonl", b"".join(as_jsonl([row]).encode("utf-8-sig") for row in ROWS)),
    ],
)
def test_a_batch_as_people_save_it(save, name, content):
    clean = list(read_rows(save("clean.jsonl", as_jsonl(ROWS))))
    assert list(read_rows(save(name, content))) == clean


def test_any_text_survives_a_csv_file(save):
    chance = random.Random(3)
    texts = ["x" + "".join(chance.choices(',;|\t"\r\n aé\u2028', k=12)) for _ in range(200)]
    for delimiter in ",;\t|":
        for rows in ([{"answer": t} for t in texts], [{"answer": t, "id": t} for t in texts]):
            path = save("b.csv", as_csv(rows, delimiter=delimiter))
            assert [row.answer for row in read_rows(path)] == texts


@pytest.mark.parametrize(
    ("name", "broken", "cause"),
    [
        ("b.jsonl", b'{"answer": "cut of', "line 2: not valid JSON"),
        ("b.jsonl", b'["answer"]', "line 2: a row must be a JSON object"),
        ("b.jsonl", b'{"text": "x"}', "line 2: the row has no answer"),
        ("b.jsonl", b'{"answer": 5}', "line 2: the answer must be a string"),
        ("b.jsonl", b'{"answer": "x", "contexts": [1]}', "line 2: the contexts must be a list"),
        ("b.jsonl", b'{"answer": "5 \xb0C"}', "line 2: it is not UTF-8"),
        ("b.csv", b'x,"never closed', "line 3: its quotation marks"),
        ("b.csv", b"x,one, two", "line 3: it has 3 cells"),
        ("b.csv", b"x", "line 3: the row has no answer"),
        ("b.csv", b"x,5 \xb0C", "line 3: it is not UTF-8"),
    ],
)
def test_a_broken_row_is_reported_in_its_place(run, save, name, broken, cause):
    rows = [{"id": "a", "answer": RIGHT}, {"id": "c", "answer": WRONG}]
    *before, last = WRITERS[name](rows).encode().splitlines()
    result = run("check", save(name, b"\n".join([*before, broken, last])), "-f", "jsonl")
    first, middle, final = reports(result)
    assert result.returncode == 2
    assert (first["trust"], final["id"], final["trust"]) == (1.0, "c", 0.0)
    assert middle["claims"] == []
    assert middle["error"].startswith(cause)


def test_missing_values_in_parquet_leave_valid_json(run, save):
    rows = [{"id": 7, "answer": answer, "scores": [float("nan")]} for answer in (None, RIGHT)]
    first, second = reports(run("check", save("b.parquet", as_parquet(rows)), "-f", "jsonl"))
    assert first["error"].startswith("row 1: the row has no answer")
    assert (second["id"], second["extra"]) == (7, {"scores": [None]})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.jsonl", "\n", "no rows"),
        ("b.csv", "id,answer\n", "no rows"),
        ("b.csv", "id,text\n1,x\n", "no column is named answer"),
        ("b.csv", "answer,Answer\nx,y\n", "two columns are named answer"),
        ("b.csv", b"PK\x03\x04\0\0", "binary"),
        ("b.jsonl", as_jsonl(ROWS).encode("utf-16-le"), "not UTF-8"),
        ("b.parquet", as_parquet(ROWS)[:-9], "not a Parquet file"),
        ("b.parquet", as_parquet([{"text": "x"}]), "no column is named answer"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_batch(save, name, content, cause):
    with pytest.raises(InputError, match=f"^cannot read .*{cause}.*$"):
        list(read_rows(save(name, content)))


@pytest.mark.parametrize("name", WRITERS)
def test_rows_are_streamed(save, name):
    path = save(name, WRITERS[name]([{"answer": f"{n} {RIGHT * 40}"} for n in range(8000)]))
    tracemalloc.start()
    try:
        assert sum(len(row.answer) for row in read_rows(path)) > 7_000_000
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_fix_keeps_a_texts_encoding_mark_and_line_ends(run, save, encoding):
    text = f"\ufeffCafé ☕\r\n\r\n{WRONG}\r\nEnd\n"
    content, repaired = text.encode(encoding), text.replace(WRONG, RIGHT).encode(encoding)
    assert run("fix", stdin=content).stdout == repaired
    path = save("answer.md", content)
    assert run("fix", path, "--output", path).returncode == 0
    assert path.read_bytes() == repaired


def test_a_text_in_another_encoding_is_refused_and_kept(run, save):
    content = f"Café. {WRONG}".encode("cp1252")
    path = save("answer.md", content)
    result = run("fix", path, "--output", path)
    assert result.returncode == 2
    assert result.stderr.endswith("it is not UTF-8; save it as UTF-8\n")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [content]
