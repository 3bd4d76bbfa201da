"""JSONL, a line at a time. A broken line gives its fault, so that the others can be used."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimground.files import fault_in, open_lines

SUFFIXES = (".jsonl", ".ndjson")


def json_records(path: Path) -> Iterator[tuple[int, dict[str, Any], str | None]]:
    """Each line's number, its fields, and what is wrong with it. Empty lines are passed over."""
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield number, *parse_line(line)


def parse_line(line: str) -> tuple[dict[str, Any], str | None]:
    if fault := fault_in(line):
        return {}, fault
    try:
        # Files that were joined keep each one's byte-order mark.
        fields = json.loads(line.lstrip("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        return {}, f"not valid JSON ({error.msg})"
    except (ValueError, RecursionError):
        return {}, "its JSON is nested too deeply, or has a number that is too long"
    return (fields, None) if isinstance(fields, dict) else ({}, "a row must be a JSON object")
