"""The HTTP API and its guards, against a running server."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import httpx
import pytest
from served import served

import claimground

WRONG = "Caffeine is C8H10N4O3."
REPORTS = Path(__file__).parents[1] / "examples" / "briefing" / "reports"


@pytest.fixture(scope="module")
def api():
    with served() as server, httpx.Client(base_url=server.url, timeout=120) as client:
        yield client


@pytest.mark.parametrize("route", ["check", "fix"])
@pytest.mark.parametrize(
    ("answer", "question"), [("text", "question"), ("answer", "question"), ("response", "input")]
)
def test_the_reply_is_the_librarys_report(api, route, answer, question):
    text, asked = "😀 It is C8H10N4O3.", "What is the formula of caffeine?"
    reply = api.post(f"/v1/{route}", json={answer: text, question: asked, "id": 7}).json()
    assert reply == {**getattr(claimground, route)(text, question=asked).to_dict(), "id": 7}
    assert reply["claims"][0]["span"] == [8, 17]


def test_any_content_type_and_half_a_surrogate_pair(api):
    reply = api.post("/v1/fix", content=json.dumps({"text": f"\ud83d {WRONG}"}))
    assert reply.json()["repaired"] == "\ud83d Caffeine is C8H10N4O2."


@pytest.mark.parametrize(
    ("route", "body", "status", "message"),
    [
        ("check", "{", 400, "not JSON"),
        ("check", b'{"text": "\xff"}', 400, "not JSON"),
        ("check", "[]", 400, "JSON object"),
        ("check", "{}", 400, "no text"),
        ("check", '{"text": 1}', 400, "must be a string"),
        ("check", '{"text": "", "id": NaN}', 400, "id:"),
        ("fix", '{"text": "", "contexts": [1]}', 400, "list of strings"),
        ("check", '{"text": ' + "[" * 101 + "]" * 101 + "}", 400, "100 levels"),
        ("check", "[" * 100_000, 400, "100 levels"),
        ("check", json.dumps({"text": "x" * 1_000_001}), 413, "1,000,000"),
        ("check", b" " * 32_000_001, 413, "32 MB"),
        ("check", (b" " * 1_000_000 for _ in range(33)), 413, "32 MB"),
        ("search", '{"query": "wind", "k": 0}', 400, "k:"),
        ("search", json.dumps({"query": "wind", "corpus": str(REPORTS)}), 400, "no corpus"),
        ("chat/completions", "{}", 404, "--upstream"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_requests_get_one_clear_line(api, route, body, status, message):
    reply = api.post(f"/v1/{route}", content=body)
    assert reply.status_code == status
    assert message in reply.json()["error"]["message"]


def test_health_metrics_and_openapi(api):
    assert api.get("/health").json() == api.get("/healthz").json() == {"status": "ok"}
    api.post("/v1/check", json={"text": WRONG})
    api.get("/a-secret-name")
    metrics = api.get("/metrics").text
    assert 'claimground_requests_total{route="/v1/check",status="200"}' in metrics
    assert 'claimground_claims_total{verdict="contradicted"}' in metrics
    assert "secret" not in metrics
    assert {"/v1/check", "/v1/fix", "/v1/search"} < api.get("/openapi.json").json()["paths"].keys()


def test_no_generated_request_breaks_the_server_or_its_schema(api, tmp_path):
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{api.base_url}/openapi.json",
    ]
    options = ["--checks", checks, "--max-examples", "25", "--seed", "7"]
    options += ["--request-timeout", "120"]  # the first request with contexts loads a model
    done = subprocess.run([*command, *options], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
        ({"Host": "[::1]:8765"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example", "Origin": "http://127.0.0.1.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin(api, headers, status):
    assert api.post("/v1/check", json={"text": WRONG}, headers=headers).status_code == status


def test_a_token_guards_all_but_health():
    with served("--token", "s3cret") as server, httpx.Client(base_url=server.url) as client:
        assert client.get("/health").status_code == 200
        for path in ("/", "/metrics", "/openapi.json", "/v1/models"):
            assert client.get(path).status_code == 401
        for wrong in (b"Bearer s3cre", b"Basic !", b"Bearer \xff"):
            assert client.get("/", headers={"Authorization": wrong}).status_code == 401
        assert client.get("/", auth=("anyone", "s3cret")).status_code == 200
        headers = {"Authorization": "Bearer s3cret", "Host": "checker.example"}
        assert client.get("/metrics", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--host", "0.0.0.0"], "CLAIMGROUND_TOKEN"),
        (["--host", "0.0.0.0", "--token", " "], "CLAIMGROUND_TOKEN"),
        (["--upstream", "localhost:11434"], "must be a URL"),
        ([], "already in use"),
    ],
)
def test_a_bad_setting_stops_the_start(run, options, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--port", taken.getsockname()[1], *options)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_search_and_statements_use_the_servers_corpus(tmp_path):
    claimground.Corpus(tmp_path).index(REPORTS)
    with served("--corpus", tmp_path) as server:
        found = httpx.post(f"{server.url}/v1/search", json={"query": "exports", "k": 1}).json()
        text = "Wholesale prices averaged $46/MWh in 2024."
        report = httpx.post(f"{server.url}/v1/fix", json={"text": text}, timeout=120).json()
    (hit,) = found["hits"]
    assert "820 GWh" in hit["text"]
    assert {"document", "page", "score"} < hit.keys()
    assert report["repaired"] == text.replace("46", "64")


def test_stuck_document_checks_hold_up_no_other_request(chat):
    started, go_on = Event(), Event()

    def stall(_):
        started.set()
        go_on.wait(60)
        return "{}"

    chat.play(stall)
    slow = {"text": "Exports rose in 2024.", "contexts": ["Trade did well."]}
    with (
        served("--judge", "llm", *chat.options) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
        ThreadPoolExecutor(12) as pool,
    ):
        stuck = [pool.submit(client.post, "/v1/check", json=slow) for _ in range(12)]
        assert started.wait(60)
        while 'claimground_jobs{lane="slow"} 12' not in client.get("/metrics").text:
            assert not any(each.done() for each in stuck)
        assert client.post("/v1/check", json={"text": WRONG}).json()["trust"] == 0
        assert not any(each.done() for each in stuck)
        go_on.set()
        assert {each.result().status_code for each in stuck} == {200}


def test_uploads_are_named_not_placed(api, tmp_path):
    target = tmp_path / "prices.txt"
    files = [
        ("documents", (f"../../..{target}", b"Wholesale prices averaged $64/MWh in 2024.")),
        ("documents", ("scan.pdf", b"not a PDF")),
    ]
    page = api.post(
        "/review", data={"text": "Wholesale prices averaged $46/MWh in 2024."}, files=files
    )
    assert not target.exists()
    assert "<b>prices.txt</b>" in page.text
    assert "scan.pdf could not be read" in page.text
    assert "claimground-" not in page.text


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.exe"], "a.exe could not be read"),
        ([".."], "cannot be a file's name"),
        (["x" * 300], "cannot be a file's name"),
        ([f"{number}.txt" for number in range(21)], "20"),
    ],
)
def test_bad_uploads_are_refused(api, names, message):
    files = [("documents", (name, b"Words.")) for name in names]
    reply = api.post("/review", data={"text": WRONG}, files=files)
    assert (reply.status_code, message in reply.json()["error"]["message"]) == (400, True)
