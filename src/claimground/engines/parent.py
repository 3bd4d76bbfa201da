"""Calls from a worker to the process that started the run, which keeps what all must share."""

import pickle
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from claimground.engines.chunks import take

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_link: Callable[[bytes], bytes] | None = None


def in_parent(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Outside a worker, this is a plain call. It may block, and threads may make it at once."""
    if _link is None:
        return function(*args, **kwargs)
    reply = _link(pickle.dumps(partial(function, *args, **kwargs)))
    result: Result = next(pickle.loads(reply).unpacked())
    return result


def connect(link: Callable[[bytes], bytes]) -> None:
    """In a worker: `link` carries a request to `answer`, and brings its reply back."""
    global _link
    _link = link


def answer(request: bytes) -> bytes:
    return pickle.dumps(take(pickle.loads(each)() for each in [request]))
