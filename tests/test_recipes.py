"""The recipes run, with the real libraries."""

import runpy
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[1] / "examples" / "recipes"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("with_pandas.py", "{'large': 1.0, 'small': 0.5}\n['C7H8', 'Cobalt-60 has"),
        ("with_langchain.py", "It is about 8.0"),
    ],
)
def test_a_recipe(name, printed, capsys, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING_V2", "false")
    runpy.run_path(str(RECIPES / name))
    assert capsys.readouterr().out.startswith(printed)
