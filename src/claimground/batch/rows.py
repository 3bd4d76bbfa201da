"""One row of a batch, under whichever field names its maker uses."""

import ast
import json
import math
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from claimground.errors import InputError
from claimground.json_lines import parse_line

# In order of preference. The others are those of ragas, deepeval, LettuceDetect and guardrails.
_ALIASES = {
    "id": ("id",),
    "answer": ("answer", "response", "actual_output"),
    "question": ("question", "user_input", "input"),
    "contexts": ("contexts", "retrieved_contexts", "retrieval_context", "context", "sources"),
}
ANSWER_FIELDS = _ALIASES["answer"]
_DEEPEST = 100


class Row(NamedTuple):
    id: Any
    answer: str = ""
    question: str | None = None
    contexts: list[str] | None = None
    extra: Mapping[str, Any] | None = None
    """The fields that have none of those roles."""
    error: str | None = None
    columns: Mapping[str, Any] | None = None
    """Every field but the id, under its written name."""
    file: str = ""
    place: str = ""
    """Where a user would look for it in the file, such as "line 7". A whole file has none."""

    def parsed(self) -> "Row":
        return self


class RawRow(NamedTuple):
    """A row as it was read. The workers parse it, so that one reader can feed many."""

    content: str | Mapping[str, Any]
    """A line of JSON, or fields."""
    number: int
    place: str
    file: str = ""
    fault: str | None = None

    def parsed(self) -> Row:
        fields, fault = (
            parse_line(self.content)
            if isinstance(self.content, str)
            else (self.content, self.fault)
        )
        row = Row(f"row-{self.number}", file=self.file, place=self.place)
        try:
            columns = _plain(dict(fields))
            names = _roles(columns)
            if "id" in names and (identifier := columns.pop(names.pop("id"))) not in (None, ""):
                row = row._replace(id=identifier)
            extra = dict(columns)
            values = {role: extra.pop(name) for role, name in names.items()}
            row = row._replace(extra=extra or None, columns=columns)
            if fault or values.get("answer") is None:
                raise InputError(fault or f"the row has no {' or '.join(ANSWER_FIELDS)}")
            return row._replace(
                answer=_text(values["answer"], "answer"),
                question=_text(values.get("question") or "", "question"),
                contexts=_passages(values.get("contexts")),
            )
        except InputError as error:
            return row._replace(error=f"{self.place}: {error}")


@lru_cache(1024)
def field_name(written: str) -> str:
    """`actual_output` for "Actual Output" and `actualOutput`."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", written.strip()).lower()


def _roles(fields: Mapping[str, Any]) -> dict[str, str]:
    """The name under which each role is written."""
    written = {field_name(str(name)): name for name in reversed(list(fields))}
    roles = {}
    for role, aliases in _ALIASES.items():
        if names := [written[alias] for alias in aliases if alias in written]:
            # A table that joins two tools' rows has both names, and fills one.
            roles[role] = min(names, key=lambda name: fields[name] in (None, ""))
    return roles


def _plain(value: Any, depth: int = 0) -> Any:
    """pandas holds a list as an array, and an empty cell as NaN, which JSON cannot hold."""
    if depth > _DEEPEST:
        raise InputError(f"its fields are nested more than {_DEEPEST} deep")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(value: Any, role: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"the {role} must be a string, not {type(value).__name__}")
    return value


def _passages(value: Any) -> list[str] | None:
    if isinstance(value, str):
        value = _list_in(value.strip())
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(passage, str) for passage in value):
        raise InputError("the contexts must be a list of strings")
    return value


def _list_in(cell: str) -> list[Any]:
    """A cell holds one passage, or a list as JSON or pandas writes it."""
    if re.match(r"\[\s*[\"'\]{]", cell):
        for parse in (json.loads, ast.literal_eval):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError),
                warnings.catch_warnings(action="ignore"),
            ):
                if isinstance(parsed := parse(cell), list):
                    return parsed
    return [cell] if cell else []
