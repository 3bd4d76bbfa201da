"""Server-sent events, with the answers in them held back until they are checked."""

import asyncio
from collections.abc import AsyncIterator, Iterator

from claimground.server.faults import as_refusal
from claimground.server.limits import MOST_BYTES, Refusal
from claimground.server.proxy.completion import Completion, Json
from claimground.server.proxy.upstream import reaching
from claimground.server.wire import error_body, read_object, to_json

_MOST_AHEAD = 4096  # reads, most of which hold one token


async def checked_events(
    chunks: AsyncIterator[bytes], completion: Completion
) -> AsyncIterator[bytes]:
    """Every event is passed on, so that no field is lost and a client sees that work goes on."""
    reader, ending = _Reader(), b""
    ready: list[bytes | Json] = []

    async def flush() -> bytes:
        batch, ready[:] = ready[:], []  # should the next step fail, none of it is sent
        await completion.put_back()
        return b"".join(each if isinstance(each, bytes) else _event(each) for each in batch)

    try:
        async for arrived in _arrivals(chunks):
            for others, data in reader.events(arrived):
                if data == b"[DONE]":  # the rest is read, so that the connection can be used again
                    ending = b"data: [DONE]\n\n"
                elif not data:
                    ready.append(others + b"\n")
                else:
                    if (body := upstream_object(data)).get("error"):
                        ready += completion.close()  # a client reads no further than an error
                    completion.take(body)
                    ready += [others, body]
            yield await flush()
    except Exception as error:
        ending = ending or _event(error_body(str(as_refusal(error))))
    ready += [*completion.close(), ending]
    yield await flush()


def upstream_object(data: bytes) -> Json:
    try:
        return read_object(data)
    except Refusal:
        raise Refusal(502, "the upstream's reply is not a chat completion in JSON") from None


async def read_whole(chunks: AsyncIterator[bytes]) -> bytes:
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        _require_small(body)
    return bytes(body)


def _event(body: Json) -> bytes:
    return b"data: " + to_json(body) + b"\n\n"


async def _arrivals(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """All that has come since the last time, so that one check serves a whole backlog."""
    queue: asyncio.Queue[bytes | None] = asyncio.Queue(_MOST_AHEAD)

    async def read_ahead() -> Exception | None:
        failure = None
        try:
            with reaching():
                async for chunk in chunks:
                    await queue.put(chunk)
            await queue.put(b"\n\n")  # a last event may lack its blank line
        except Exception as error:
            failure = error
        await queue.put(None)
        return failure

    reading = asyncio.create_task(read_ahead())
    try:
        arrived: list[bytes | None] = []
        while None not in arrived:
            arrived = [await queue.get(), *(queue.get_nowait() for _ in range(queue.qsize()))]
            yield b"".join(filter(None, arrived))
        if failure := await reading:
            raise failure
    finally:
        reading.cancel()


class _Reader:
    """httpx's own lines would also break at U+2028, which JSON may hold."""

    def __init__(self) -> None:
        self._line, self._others, self._data = bytearray(), bytearray(), bytearray()

    def events(self, more: bytes) -> Iterator[tuple[bytes, bytes]]:
        """Each complete event's comments and names, and its data."""
        *ended, rest = more.split(b"\n")
        for ending in ended:
            line, self._line = (self._line + ending).strip(), bytearray()
            if line.startswith(b"data:"):
                self._data += line.removeprefix(b"data:") + b"\n"
            elif line.startswith((b":", b"event:", b"id:", b"retry:")):
                self._others += line + b"\n"
            elif line:
                raise Refusal(502, "the upstream's reply is not a stream of events")
            elif self._others or self._data:
                yield bytes(self._others), bytes(self._data.strip())
                self._others, self._data = bytearray(), bytearray()
        self._line += rest
        _require_small(self._line, self._others, self._data)


def _require_small(*held: bytearray) -> None:
    if sum(map(len, held)) > MOST_BYTES:
        raise Refusal(502, f"the upstream sent over {MOST_BYTES // 1_000_000} MB in one piece")
