"""The manual's examples run as they are written, and its links lead somewhere."""

import ast
import json
import re
import shlex
import shutil
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import pytest
from served import served
from typer.testing import CliRunner

from claimground.cli import make_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Their options are parsed here. They serve for ever, need another host or take minutes, and have
# tests of their own.
ONLY_PARSED = re.compile(
    r"claimground (?:serve|mcp|refs test)|--live|--engine ray|s3://|study.*toml"
)
PROXY = "http://127.0.0.1:8765"
SHOWN_RESULT = re.compile(r"^(\S.*?)  # ('.*')$", re.MULTILINE)
REPLY = "The half-life of Co-60 is 5.27 years, and the formula of sotorasib is C30H30F2N6O3."


@pytest.fixture
def desk(tmp_path, home, chat, monkeypatch):
    """A clone's folder, with the files that the examples take for granted."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "examples" / "briefing", tmp_path, dirs_exist_ok=True)
    (tmp_path / "docs").mkdir()
    for name in ("answer.md", "README.md", "docs/page.md"):
        shutil.copy(ROOT / "examples" / "answer.md", tmp_path / name)
    row = {"question": "What is the formula of toluene?", "answer": "C6H6", "truth": "C7H8"}
    answers = pd.DataFrame([{**row, "kind": "formula"}])
    answers.to_json(tmp_path / "answers.jsonl", orient="records", lines=True)
    answers.to_csv(tmp_path / "answers.csv", index=False)
    answers.to_parquet(tmp_path / "answers.parquet")
    runs = ({"trust": n / 40, "correct": n % 5 > 1 or n > 30} for n in range(40))
    (tmp_path / "runs.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in runs))
    chat.play(REPLY)
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.chdir(tmp_path)


def commands(block):
    for line in block.replace("\\\n", "").splitlines():
        if line.startswith("claimground "):
            yield line, shlex.split(line, comments=True)[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, desk, chat, run):
    text, names = page.read_text("utf-8"), {}
    text = text.replace("http://localhost:11434/v1", chat.url)
    for language, block in BLOCK.findall(text):
        if language == "python":
            with served("--upstream", chat.url) if PROXY in block else nullcontext() as proxy:
                exec(block.replace(PROXY, proxy.url) if proxy else block, names)
            for expression, shown in SHOWN_RESULT.findall(block):
                assert eval(expression, names) == ast.literal_eval(shown)
        for line, arguments in commands(block) if language == "sh" else ():
            if ONLY_PARSED.search(line):
                assert CliRunner().invoke(make_app(), [*arguments, "--help"]).exit_code == 0, line
            else:
                done = run(*arguments)
                assert done.returncode < 2 and "Traceback" not in done.stderr, (line, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readme_shows_what_the_demo_prints(run):
    shown = re.search(r"```text\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]
    printed = run("fix", ROOT / "examples" / "answer.md").stderr
    assert all(line in printed for line in shown.splitlines() if "-->" not in line)
