"""A language model: an endpoint or a callable, with a cache, caps and accounting."""

import asyncio
import inspect
import math
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from claimground.errors import InputError, Unavailable
from claimground.llm.address import locate
from claimground.llm.budget import Budget
from claimground.llm.cache import current_keeper, on_disk
from claimground.llm.calls import Call, Cost, Message, Reply, Request, record
from claimground.llm.wire import reply_of

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = Callable[[list[Message]], str | Reply | Awaitable[str | Reply]]
Prompt = str | Sequence[Message]

_WORD_OR_MARK = re.compile(r"[^\w\s]?\w+|[^\w\s]+")
_SMALLEST_WINDOW = 256  # tokens; a server that reports fewer is not counting the whole prompt
_callers_loop: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("loop", default=None)


class Silence(Unavailable):
    """The model was reached, and wrote nothing."""


class Model:
    """Safe to share between threads. Every failure to get a reply is `Unavailable`."""

    def __init__(
        self,
        model: str | Function,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        temperature: float = 0.0,
        max_tokens: int = 2000,
        timeout: float = 300.0,
        retries: int = 2,
        concurrency: int = 4,
        cache: bool = False,
        max_calls: int | None = None,
        max_cost: float | None = None,
        price: tuple[float, float] | None = None,
    ) -> None:
        """`model` is a name at `base_url`, or a function from messages to the reply's text.

        `price` is in dollars for a million tokens in and out, where the server reports no cost.
        """
        floors = {
            "temperature": (temperature, 0),
            "max_tokens": (max_tokens, 1),
            "timeout": (timeout, 0.001),
            "retries": (retries, 0),
            "concurrency": (concurrency, 1),
            "max_calls": (max_calls or 0, 0),
            "max_cost": (max_cost or 0, 0),
            "price": (min(price or [0]), 0),
        }
        for name, (value, floor) in floors.items():
            if not floor <= value < math.inf:
                raise InputError(f"{name} must be at least {floor}, not {value}")
        self._send: Callable[[Request], Call]
        if isinstance(model, str):
            from claimground.llm.endpoint import Endpoint

            address = locate(base_url, api_key)
            self.name, self._identity = model, f"{model} at {address.url}"
            self._send = Endpoint(model, address, timeout, retries)
        elif cache:
            raise InputError("the reply cache needs a named model: a function has no lasting name")
        else:
            self.name = getattr(model, "__name__", type(model).__name__)
            self._send = partial(_call_function, model, self.name)
        self.temperature, self.max_tokens, self.concurrency = temperature, max_tokens, concurrency
        self._caches = cache
        self._budget = Budget(max_calls, max_cost, price)
        self._slots = threading.Semaphore(concurrency)

    @property
    def cost(self) -> Cost:
        """All that was spent through this object."""
        return self._budget.spent

    def complete(
        self, prompt: Prompt, *, schema: Mapping[str, Any] | None = None, purpose: str = ""
    ) -> Reply:
        """One reply. `schema` asks for JSON of that shape, which not every server enforces."""
        request = Request(_messages(prompt), self.temperature, self.max_tokens, schema=schema)
        return self._call(request, purpose).replies[0]

    def sample(
        self, prompt: Prompt, n: int, *, temperature: float = 0.7, purpose: str = ""
    ) -> list[Reply]:
        """`n` replies. Single calls make up for a server that ignores or refuses `n`."""
        request = Request(_messages(prompt), temperature, self.max_tokens, n)
        replies = self._call(request, purpose).replies[:n]
        single = partial(self._call, replace(request, n=1), purpose)
        return [*replies, *(call.replies[0] for call in self.map(single, range(len(replies), n)))]

    async def acomplete(self, prompt: Prompt, *, schema: Mapping[str, Any] | None = None) -> Reply:
        return await in_thread(partial(self.complete, prompt, schema=schema))

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Jobs that call the model, side by side, with their results in order."""
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            futures = [pool.submit(copy_context().run, job, item) for item in items]
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)

    def silence(self, reply: Reply) -> "Silence":
        """The error for an empty reply, where the caller cannot do without one."""
        if reply.finish == "length":
            spent = f"its {self.max_tokens:,} tokens"
            return Silence(f"the model spent {spent} before it answered: raise --max-tokens")
        return Silence(f"the model gave no answer (it finished with {reply.finish!r})")

    def _call(self, request: Request, purpose: str, drawn: int = 0) -> Call:
        pay = partial(self._pay, request)
        if keeper := current_keeper():
            call = keeper(self.name, request, drawn, pay)
        else:
            call = on_disk(self._identity, request, drawn, pay) if self._caches else pay()
        if call.cached:
            self._budget.charge(call)
        record(replace(call, purpose=purpose))
        return call

    def _pay(self, request: Request) -> Call:
        with self._slots, self._budget.allow():
            started = time.perf_counter()
            call = self._send(request)
            call = self._budget.charge(replace(call, seconds=time.perf_counter() - started))
        if refusal := _cut_short(call):
            record(call)
            raise refusal
        return call


def as_model(model: Model | str | Function) -> Model:
    return model if isinstance(model, Model) else Model(model)


async def in_thread(job: Callable[[], Result]) -> Result:
    """Runs a blocking job off the event loop. A model that is a coroutine still runs on it."""
    token = _callers_loop.set(asyncio.get_running_loop())
    try:
        return await asyncio.to_thread(job)
    finally:
        _callers_loop.reset(token)


def _messages(prompt: Prompt) -> tuple[Message, ...]:
    return (Message(role="user", content=prompt),) if isinstance(prompt, str) else tuple(prompt)


def _call_function(function: Function, name: str, request: Request) -> Call:
    async def awaited(pending: Awaitable[str | Reply]) -> str | Reply:
        return await pending

    reply = function([Message(**message) for message in request.messages])
    if inspect.isawaitable(reply):
        if loop := _callers_loop.get():
            reply = asyncio.run_coroutine_threadsafe(awaited(reply), loop).result()
        else:
            reply = asyncio.run(awaited(reply))
    if not isinstance(reply, str | Reply):
        raise InputError(f"the model {name} must return a string, not {type(reply).__name__}")
    return Call(request.messages, (reply_of(reply) if isinstance(reply, str) else reply,), name)


def _cut_short(call: Call) -> Unavailable | None:
    """Ollama drops the start of a long prompt in silence. A word or mark is at least a token."""
    least = sum(len(_WORD_OR_MARK.findall(message["content"])) for message in call.messages)
    if call.prompt_tokens and _SMALLEST_WINDOW <= call.prompt_tokens < 0.9 * least:
        return Unavailable(
            f"the server read {call.prompt_tokens:,} tokens of a prompt of about {least:,} or "
            "more: give the model a longer context window"
        )
    return None
