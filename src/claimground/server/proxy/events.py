"""Server-sent events, with the answers in them held back until they are checked."""

from collections.abc import AsyncIterator

from claimground.server.faults import as_refusal
from claimground.server.limits import MOST_BYTES, Refusal
from claimground.server.proxy.completion import Completion, Json
from claimground.server.proxy.upstream import reaching
from claimground.server.wire import error_body, read_object, to_json

_DONE = b"[DONE]"


async def checked_events(
    chunks: AsyncIterator[bytes], completion: Completion
) -> AsyncIterator[bytes]:
    """Every event is passed on, so that no field is lost and the client never times out."""
    ending = b""
    try:
        with reaching():
            async for others, data in _events(chunks):
                if data.strip() == _DONE:
                    ending = b"data: " + _DONE + b"\n\n"
                    continue  # read to the end, or the connection cannot be used again
                body = upstream_object(data) if data.strip() else None
                # A client stops at an error, so what is held goes out first.
                if body and body.get("error") and (rest := await completion.rest()):
                    yield _event(rest)
                yield others + (b"\n" if body is None else _event(await completion.chunk(body)))
    except Exception as error:
        ending = ending or _event(error_body(str(as_refusal(error))))
    if rest := await completion.rest():
        yield _event(rest)
    yield ending


def upstream_object(data: bytes) -> Json:
    try:
        return read_object(data)
    except Refusal:
        raise Refusal(502, "the upstream's reply is not a chat completion in JSON") from None


def _event(body: Json) -> bytes:
    return b"data: " + to_json(body) + b"\n\n"


async def _events(chunks: AsyncIterator[bytes]) -> AsyncIterator[tuple[bytes, bytes]]:
    """Each event's comments and names, and its data."""
    others, data = bytearray(), bytearray()
    async for line in _lines(chunks):
        if line.startswith(b"data:"):
            data += line.removeprefix(b"data:") + b"\n"
        elif line.startswith((b":", b"event:", b"id:", b"retry:")):
            others += line + b"\n"
        elif line.strip():
            raise Refusal(502, "the upstream's reply is not a stream of events")
        elif others or data:
            yield bytes(others), bytes(data)
            others, data = bytearray(), bytearray()
        _require_small(data, others)


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """httpx's own would also break at U+2028, which JSON may hold. The last line is blank."""
    line = bytearray()
    async for chunk in chunks:
        *ended, rest = chunk.split(b"\n")
        for ending in ended:
            yield bytes(line + ending).removesuffix(b"\r")
            line.clear()
        line += rest
        _require_small(line)
    yield bytes(line)
    yield b""


async def read_whole(chunks: AsyncIterator[bytes]) -> bytes:
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        _require_small(body)
    return bytes(body)


def _require_small(*held: bytearray) -> None:
    if sum(map(len, held)) > MOST_BYTES:
        raise Refusal(502, f"the upstream sent over {MOST_BYTES // 1_000_000} MB in one piece")
