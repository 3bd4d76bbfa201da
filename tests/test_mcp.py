"""`claimground mcp`, as the official client sees it."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

import claimground

WRONG = "Caffeine is C8H10N4O3."


def session(*calls, options=()):
    """The tools, and the result of each call."""
    arguments = ["-m", "claimground", "mcp", *map(str, options)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


def test_the_tools_give_what_the_library_gives():
    as_json = '{"name": "caffeine", "formula": "C8H10N4O3"}'
    tools, (checked, fixed, found) = session(
        ("check", {"text": WRONG}),
        ("fix", {"text": as_json}),
        ("lookup", {"subject": "caffeine", "kind": "formula"}),
    )
    assert [tool.name for tool in tools] == ["check", "fix", "lookup", "search"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert checked.structured_content == claimground.check(WRONG).to_dict()
    assert json.loads(fixed.content[0].text)["repaired"] == as_json.replace("O3", "O2")
    assert {each["value"] for each in found.structured_content["records"]} == {"C8H10N4O2"}


def test_mistakes_are_explained_and_the_session_goes_on(capfd):
    _, (*failed, last) = session(
        ("search", {"query": "wind"}),
        ("lookup", {"subject": "caffeine", "kind": "colour"}),
        ("check", {"text": "x" * 1_000_001}),
        ("check", {"text": ["a secret"]}),
        ("fix", {"text": "C8H10N4O3", "question": "What is the formula of caffeine?"}),
    )
    for result, words in zip(failed, ["no corpus", "unknown kind", "limit", "text"], strict=True):
        assert result.is_error
        assert words in result.content[0].text
    assert last.structured_content["repaired"] == "C8H10N4O2"
    assert "secret" not in capfd.readouterr().err


def test_search(tmp_path):
    claimground.Corpus(tmp_path).index(Path(__file__).parents[1] / "examples/briefing/reports")
    _, (found,) = session(("search", {"query": "exports", "k": 1}), options=["--corpus", tmp_path])
    (hit,) = found.structured_content["hits"]
    assert "820 GWh" in hit["text"]
