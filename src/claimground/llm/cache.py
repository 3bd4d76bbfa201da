"""Replies that are kept, so that a request is paid for once."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Any

from claimground.cache import Cache
from claimground.llm.calls import Call, Reply, Request

Keeper = Callable[[str, Request, int, Callable[[], Call]], Call]
"""Given a model, a request, its number among like samples and the way to pay for it: the call."""

_keeper: ContextVar[Keeper | None] = ContextVar("keeper", default=None)
current_keeper = _keeper.get


@contextmanager
def kept_by(keeper: Keeper) -> Iterator[None]:
    """Every call that the block causes, through any model, goes through `keeper`."""
    token = _keeper.set(keeper)
    try:
        yield
    finally:
        _keeper.reset(token)


def on_disk(model: str, request: Request, drawn: int, pay: Callable[[], Call]) -> Call:
    """The keeper behind `--cache`. The prompt is on disk only as a hash."""
    cache, key = Cache("replies"), key_of(model, request, drawn)
    if entry := cache.get(key):
        with suppress(KeyError, TypeError):
            return replace(unpacked(entry.content, request), cached=True)
    call = pay()
    if any(reply.text for reply in call.replies):
        cache.put(key, packed(call))
    return call


def key_of(model: str, request: Request, drawn: int) -> str:
    return json.dumps([model, asdict(request), drawn], sort_keys=True)


def packed(call: Call) -> dict[str, Any]:
    return {**asdict(call), "messages": []}


def unpacked(stored: dict[str, Any], request: Request | None = None) -> Call:
    replies = tuple(Reply(**reply) for reply in stored["replies"])
    return Call(**{**stored, "messages": request.messages if request else (), "replies": replies})
