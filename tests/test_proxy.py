"""The proxy, as the openai SDK sees it."""

import json
from contextlib import ExitStack
from itertools import chain, repeat
from pathlib import Path
from threading import Event

import httpx
import openai
import pytest
from chat_server import Raw, choice, completion, fault, serving
from served import Upstream, chunk, served, stream_of, tokens

import claimground

RIGHT, WRONG = "Caffeine is C8H10N4O2.", "Caffeine is C8H10N4O3."
ANSWER = (Path(__file__).parents[1] / "examples" / "answer.md").read_text("utf-8")
TOOL_CALL = {"id": "t-1", "type": "function", "function": {"name": "f", "arguments": "{}"}}


@pytest.fixture(scope="module")
def upstream():
    with serving(Upstream()) as server:
        yield server


@pytest.fixture(scope="module")
def clients(upstream):
    """A proxy in each mode, each given the upstream's address in another way."""
    urls = {"annotate": upstream.url, "fix": upstream.url + "/", "refuse": upstream.url[:-3]}
    with ExitStack() as stack:

        def client(mode):
            url = stack.enter_context(served("--upstream", urls[mode], "--mode", mode)).url
            sdk = openai.OpenAI(base_url=f"{url}/v1", api_key="sk-users", max_retries=0)
            return stack.enter_context(sdk)

        yield {mode: client(mode) for mode in urls}


@pytest.fixture
def ask(upstream, clients):
    def call(mode, reply, question="Tell me.", **options):
        upstream.reply = completion(choice(reply)) if isinstance(reply, str) else reply
        options.setdefault("messages", [{"role": "user", "content": question}])
        is_stream = not isinstance(upstream.reply, Raw)
        return clients[mode].chat.completions.create(model="m", stream=is_stream, **options)

    return call


def pieces(chunks, index=0):
    choices = (each for chunk in chunks for each in chunk.choices if each.index == index)
    return [each.delta.content for each in choices if each.delta.content]


def last_report(chunks):
    return [each.claimground for each in chunks if hasattr(each, "claimground")][-1]


def test_annotate_adds_the_report_and_changes_nothing_else(ask, upstream):
    body = {**completion(choice(WRONG, reasoning="hm"), cost=0.1).body, "provider": "p"}
    reply = ask("annotate", Raw(200, body, {"X-Request-Id": "r-7"}), extra_body={"top_k": 3})
    fields = reply.to_dict()
    report = fields.pop("claimground")
    assert fields == json.loads(json.dumps(body))
    assert claimground.check(WRONG, question="Tell me.").to_dict().items() <= report.items()
    assert (report["outcome"], report["unchecked_fields"]) == ("flagged", ["reasoning"])
    assert reply._request_id == "r-7"
    assert json.loads(upstream.seen.body)["top_k"] == 3
    assert upstream.seen.headers["Authorization"] == "Bearer sk-users"


@pytest.mark.parametrize(
    ("mode", "answer", "content", "outcome"),
    [
        ("annotate", "Hello.", "Hello.", "unchecked"),
        ("fix", WRONG, RIGHT, "fixed"),
        ("fix", RIGHT, RIGHT, "passed"),
        ("refuse", RIGHT, RIGHT, "passed"),
        ("refuse", WRONG, "claimground withheld this answer: 1 of its claims failed", "refused"),
    ],
)
def test_modes(ask, upstream, mode, answer, content, outcome):
    reply = ask(mode, answer)
    assert reply.choices[0].message.content.startswith(content)
    assert reply.choices[0].finish_reason == ("content_filter" if outcome == "refused" else "stop")
    assert (reply.claimground["outcome"], upstream.seen.path) == (outcome, "/v1/chat/completions")


def test_the_last_user_message_is_the_question_even_in_parts(ask):
    parts = [
        {"type": "image_url", "image_url": {"url": "data:,"}},
        {"type": "text", "text": "What is the formula of caffeine?"},
    ]
    messages = [
        {"role": "user", "content": "What is the formula of aspirin?"},
        {"role": "assistant", "content": None},
        {"role": "user", "content": parts},
        {"role": "tool", "content": "nothing found", "tool_call_id": "t-1"},
    ]
    assert ask("fix", "C8H10N4O3", messages=messages).choices[0].message.content == "C8H10N4O2"


def test_each_choice_is_checked_and_tool_calls_pass(ask):
    call = choice(None, "tool_calls", tool_calls=[TOOL_CALL])
    reply = ask("fix", completion(choice(RIGHT), choice(WRONG), call), n=3)
    assert [each.message.content for each in reply.choices] == [RIGHT, RIGHT, None]
    assert reply.choices[2].message.tool_calls[0].to_dict() == TOOL_CALL
    outcomes = [each["outcome"] for each in reply.claimground["choices"]]
    assert outcomes == ["passed", "fixed", "unchecked"]


def test_an_answer_in_parts_stays_in_parts(ask):
    thought = {"type": "thinking", "thinking": []}
    reply = ask("fix", completion(choice([thought, {"type": "text", "text": WRONG}])))
    assert reply.choices[0].message.content == [thought, {"type": "text", "text": RIGHT}]


def test_json_stays_json(ask):
    answer = '{"name": "caffeine",\n\n"molar_mass": 150.2, "formula": "C8H10N4O3"}'
    mended = {"name": "caffeine", "molar_mass": 194.2, "formula": "C8H10N4O2"}
    assert json.loads(ask("fix", answer).choices[0].message.content) == mended
    (piece,) = pieces(ask("fix", stream_of(answer)))
    assert json.loads(piece) == mended
    assert "withheld" in json.loads(ask("refuse", answer).choices[0].message.content)["refusal"]


def test_contexts_are_used_and_not_sent_on(ask, upstream):
    extra = {"claimground": {"contexts": ["Wholesale prices averaged $64/MWh in 2024."]}}
    reply = ask("fix", "Wholesale prices averaged $46/MWh in 2024.", extra_body=extra)
    assert reply.choices[0].message.content == "Wholesale prices averaged $64/MWh in 2024."
    assert "claimground" not in json.loads(upstream.seen.body)


def test_a_note_on_a_statement_never_breaks_json(ask):
    extra = {"claimground": {"contexts": ["Wholesale prices averaged $64/MWh in 2024."]}}
    reply = ask("fix", '{"Solar capacity in 2024 (MW)": 77}', extra_body=extra)
    content, report = reply.choices[0].message.content, reply.claimground
    assert json.loads(content) == {"Solar capacity in 2024 (MW)": 77}
    assert (report["outcome"], report["repaired"]) == ("flagged", content)


def test_a_request_cannot_change_the_settings(ask):
    with pytest.raises(openai.BadRequestError, match="extra inputs"):
        ask("refuse", WRONG, extra_body={"claimground": {"mode": "annotate"}})


@pytest.mark.parametrize("is_stream", [False, True])
@pytest.mark.parametrize("mode", ["annotate", "fix", "refuse"])
def test_a_check_that_fails_is_reported(ask, mode, is_stream):
    answer = f"{WRONG}\n\n" + "x " * 500_001
    if is_stream:
        chunks = list(ask(mode, stream_of(answer, len(answer))))
        content, report = "".join(pieces(chunks)), last_report(chunks)
    else:
        reply = ask(mode, answer)
        content, report = reply.choices[0].message.content, reply.claimground
    assert "was not checked" in report["error"]
    assert report["outcome"] == ("refused" if mode == "refuse" else "failed")
    assert ("could not be checked" in content) == (mode == "refuse")


def test_upstream_errors_pass_through(ask):
    with pytest.raises(openai.RateLimitError) as caught:
        ask("fix", fault(429, "slow down", {"Retry-After": "7"}, code=429))
    assert caught.value.body == {"message": "slow down", "code": 429}
    assert caught.value.response.headers["Retry-After"] == "7"
    reply = ask("fix", fault(200, "the provider died"))
    assert (reply.error["message"], reply.claimground["outcome"]) == ("the provider died", "failed")


@pytest.mark.parametrize("reply", [Raw(200, WRONG.encode()), Raw(307, b"", {"Location": "/x"})])
def test_what_cannot_be_checked_is_a_bad_gateway(ask, reply):
    with pytest.raises(openai.InternalServerError) as caught:
        ask("annotate", reply)
    assert caught.value.status_code == 502
    assert "C8H10N4O3" not in caught.value.response.text


def test_other_routes_pass_through_and_say_so(clients, upstream):
    upstream.reply = Raw(200, {"object": "list", "data": [{"id": "m"}]}, {"Set-Cookie": "a=b"})
    assert [each.id for each in clients["refuse"].models.list()] == ["m"]
    reply = clients["annotate"].responses.with_raw_response.create(model="m", input="Hello")
    assert (upstream.seen.path, reply.headers["X-Claimground"]) == ("/v1/responses", "unchecked")
    clients["refuse"].models.retrieve("maker/model:free")
    assert upstream.seen.path == "/v1/models/maker/model:free"
    assert "Cookie" not in upstream.seen.headers
    with pytest.raises(openai.BadRequestError, match="only from /v1/chat/completions"):
        clients["refuse"].responses.create(model="m", input="Hello")


@pytest.mark.parametrize("path", ["%2e%2e/admin", "models/%2e%2e/%2e%2e/admin", "/admin", "check/"])
def test_only_known_paths_reach_the_upstream(clients, upstream, path):
    upstream.seen = None
    assert httpx.get(f"{clients['annotate'].base_url}{path}").status_code == 404
    assert upstream.seen is None


def test_the_token_and_the_texts_stay_with_us(upstream):
    env = {"CLAIMGROUND_TOKEN": "ours", "CLAIMGROUND_UPSTREAM_KEY": "sk-servers"}
    upstream.reply = completion(choice(WRONG))
    with served("--upstream", upstream.url + "?api-version=1", env=env) as server:
        for sent, forwarded in [
            ({"Authorization": "Bearer ours", "Api-Key": "ours"}, "Bearer sk-servers"),
            ({"Authorization": "Bearer sk-own", "X-Claimground-Token": "ours"}, "Bearer sk-own"),
        ]:
            httpx.post(f"{server.url}/chat/completions?key=sk-query", headers=sent, json={})
            assert upstream.seen.headers["Authorization"] == forwarded
            assert "ours" not in str(upstream.seen.headers)
            assert upstream.seen.path == "/v1/chat/completions?api-version=1&key=sk-query"
        log = server.stop()
    assert not [secret for secret in ("ours", "sk-", "Caffeine") if secret in log]


def test_an_upstream_that_is_down_is_a_bad_gateway():
    with serving(Upstream()) as gone:
        pass
    with served("--upstream", gone.url) as server:
        reply = httpx.post(f"{server.url}/v1/chat/completions", json={})
    assert reply.status_code == 502
    assert "could not be reached" in reply.json()["error"]["message"]


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize(
    "answer",
    [
        ANSWER,
        ANSWER.replace("\n", "\r\n"),
        "## Caffeine 😀\u2028\n\nA drug.\n\n- Formula: C8H10N4O3\n\n- Molar mass: 150 g/mol\n\n",
    ],
    ids=["example", "crlf", "heading"],
)
def test_a_stream_gives_what_a_whole_reply_gives(ask, answer, size):
    whole, chunks = ask("fix", answer), list(ask("fix", stream_of(answer, size)))
    assert "".join(pieces(chunks)) == whole.choices[0].message.content != answer
    assert last_report(chunks) == whole.claimground
    assert whole.claimground["original"] == answer


def test_pieces_are_whole_and_come_before_the_end(ask):
    table = "| Isotope | Half-life |\n|---|---|\n| Iodine-131 | 12.3 days |\n\n"
    code = "```\nx = 1\n\ny = 2\n```\n\n"
    go_on = Event()
    stream = ask("fix", [*tokens(f"{WRONG}\n\n", 1), go_on, *stream_of(f"{table}{code}End.", 1)])
    first = next(each for each in stream if pieces([each]))
    assert pieces([first]) == [f"{RIGHT}\n\n"]
    assert first.claimground["partial"]
    assert first.claimground["claims"][0]["stated"] == "C8H10N4O3"
    go_on.set()
    assert pieces(stream) == [table.replace("12.3", "8.0"), code, "End."]


def test_a_long_stream_is_checked_few_times(ask):
    answer = f"{WRONG}\n\n" * 500
    sent = pieces(ask("fix", stream_of(answer, 24)))
    assert "".join(sent) == f"{RIGHT}\n\n" * 500
    checked = sum(len("".join(sent[: at + 1])) for at in range(len(sent)))
    assert checked < 15 * len(answer)


def test_refuse_stops_at_the_first_flag(ask):
    steps = [*tokens(f"Hello.\n\n{WRONG}\n\nBye."), chunk(finish="stop"), "[DONE]"]
    for step in steps[:-2]:
        step["choices"][0]["logprobs"] = {"content": [{"token": "spelt", "logprob": 0}]}
        step["choices"][0]["message"] = {"content": "spelt"}
    chunks = list(ask("refuse", steps))
    first, notice = pieces(chunks)
    assert first == "Hello.\n\n"
    assert notice.startswith("claimground withheld the rest of this answer")
    assert chunks[-1].choices[0].finish_reason == "content_filter"
    assert "spelt" not in str(chunks)


def test_a_value_that_is_taken_back_later_is_reported_as_sent(ask):
    first, second, go_on = f"{WRONG}\n\n", "Wait, that's wrong. It is C8H10N4O2.", Event()
    assert "".join(pieces(ask("refuse", stream_of(first + second)))) == first + second
    stream = ask("fix", [chunk(first), go_on, *stream_of(second)])
    chunks = [next(stream)]
    go_on.set()
    chunks += stream
    report = last_report(chunks)
    assert report["repaired"] == "".join(pieces(chunks))
    assert [each["before"] for each in report["changes"]] == ["C8H10N4O3"]


def test_choices_reasoning_tool_calls_and_usage_in_a_stream(ask):
    usage = {"prompt_tokens": 1, "completion_tokens": 2, "total_tokens": 3}
    steps = [
        b": still working\r\n\r\n",
        {**chunk("", delta={"role": "assistant", "reasoning": "hm"}), "provider": "p"},
        chunk("Caffeine is ", logprobs={"content": [{"token": "Caffeine", "logprob": 0}]}),
        chunk(WRONG, index=1),
        chunk("C8H10N4O2."),
        chunk(delta={"tool_calls": [{**TOOL_CALL, "index": 0}]}),
        chunk(finish="tool_calls"),
        chunk(finish="stop", index=1),
        chunk("", finish="stop", index=1),
        {**chunk(), "choices": [], "usage": usage},
        "[DONE]",
    ]
    chunks = list(ask("fix", steps))
    assert pieces(chunks, 0) == pieces(chunks, 1) == [RIGHT]
    assert (chunks[0].provider, chunks[0].choices[0].delta.reasoning) == ("p", "hm")
    assert chunks[4].choices[0].delta.tool_calls[0].id == "t-1"
    assert chunks[5].choices[0].logprobs.content[0].token == "Caffeine"
    assert chunks[-1].usage.to_dict() == usage
    assert [each["outcome"] for each in last_report(chunks)["choices"]] == ["passed", "fixed"]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ([{"error": {"message": "no credit"}, "choices": []}], "no credit"),
        ([chunk(finish="length"), {"error": {"message": "no credit"}}, "[DONE]"], "no credit"),
        ([{**chunk("", "error"), "error": {"message": "no credit"}}], "no credit"),
        ([None], "upstream"),
        ([b"data: {broken\n\n"], "not a chat completion"),
    ],
)
def test_a_stream_that_fails_gives_what_it_had_and_then_the_error(ask, ending, message):
    chunks = []
    with pytest.raises(openai.APIError, match=message):
        chunks.extend(ask("fix", [*tokens(WRONG), *ending]))
    assert (pieces(chunks), last_report(chunks)["outcome"]) == ([RIGHT], "fixed")


def test_a_stream_with_no_finish_reason_is_still_checked(ask):
    assert pieces(ask("fix", [*tokens(WRONG), "[DONE]"])) == [RIGHT]


def test_the_sdks_own_accumulator_works(clients, upstream):
    upstream.reply = [chunk("", delta={"role": "assistant"}), *stream_of(ANSWER)]
    with clients["fix"].chat.completions.stream(model="m", messages=[]) as stream:
        message = stream.get_final_completion().choices[0].message
    assert message.content == claimground.fix(ANSWER).repaired


def test_a_hang_up_reaches_the_upstream(ask, upstream):
    upstream.was_hung_up_on.clear()
    with ask("fix", chain(tokens("Hello.\n\n"), repeat(chunk("")))) as stream:
        next(stream)
    assert upstream.was_hung_up_on.wait(30)
    assert ask("fix", WRONG).choices[0].message.content == RIGHT
