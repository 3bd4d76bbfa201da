"""Carry `in_parent` calls from Ray's actors to the driver, which Ray gives them no way to call."""

import asyncio
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from claimground.engines import parent


class _Relay:
    def __init__(self) -> None:
        self._tickets = count()
        self._requests: asyncio.Queue[tuple[int, bytes]] = asyncio.Queue()
        self._replies: dict[int, asyncio.Future[bytes]] = {}
        self._attempts: Counter[int] = Counter()

    async def attempt(self, chunk: int) -> int:
        """How often this chunk has been begun. Ray itself would try for ever."""
        self._attempts[chunk] += 1
        return self._attempts[chunk]

    async def ask(self, request: bytes) -> bytes:
        ticket = next(self._tickets)
        reply = self._replies[ticket] = asyncio.Future()
        self._requests.put_nowait((ticket, request))
        return await reply

    async def take(self) -> tuple[int, bytes]:
        return await self._requests.get()

    async def give(self, ticket: int, reply: bytes) -> None:
        self._replies.pop(ticket).set_result(reply)


def connect(relay: Any) -> None:
    parent.connect(lambda request: ray.get(relay.ask.remote(request)))


@contextmanager
def relaying() -> Iterator[Any]:
    """A relay for `connect`. It is on the driver's node, so losing another node does no harm."""
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    options = {"num_cpus": 0, "max_concurrency": 1_000_000, "scheduling_strategy": here}
    relay = ray.remote(**options)(_Relay).remote()

    def answer(ticket: int, request: bytes) -> None:
        reply = parent.answer(request)
        if listener.is_alive():
            relay.give.remote(ticket, reply)

    def listen() -> None:
        with suppress(ray.exceptions.RayError):
            while True:
                message = ray.get(relay.take.remote())
                threading.Thread(target=answer, args=message, daemon=True).start()

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield relay
    finally:
        ray.kill(relay)
        listener.join(timeout=10)
