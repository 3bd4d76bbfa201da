"""JSON in and out. Errors have OpenAI's shape on every route, so that its clients show them."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from claimground.server.limits import MOST_DEPTH, Refusal


def read_object(body: bytes) -> dict[str, Any]:
    too_deep = Refusal(400, f"the body is nested more than {MOST_DEPTH} levels deep")
    try:
        parsed = json.loads(body)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise Refusal(400, f"the body is not JSON: {error}") from None
    if not isinstance(parsed, dict):
        raise Refusal(400, "the body must be a JSON object")
    level: list[Any] = [parsed]
    for _ in range(MOST_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return parsed
    raise too_deep


def to_json(value: Any) -> bytes:
    """In ASCII, so that half of a surrogate pair goes back as it came."""
    return json.dumps(value, separators=(",", ":")).encode()


def reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(value), status, headers, "application/json")


def error_body(message: str) -> dict[str, Any]:
    error = {"message": message, "type": "claimground_error", "param": None, "code": None}
    return {"error": error}
