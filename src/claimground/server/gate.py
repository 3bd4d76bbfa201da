"""What every request passes through: access, the size limit, hang-ups, failures and metrics."""

import asyncio
import time
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimground.server.access import admit
from claimground.server.faults import as_refusal
from claimground.server.limits import MOST_BYTES, Refusal
from claimground.server.metrics import Metrics
from claimground.server.wire import error_body, reply

_HUNG_UP = 499
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


@dataclass
class Gate:
    app: ASGIApp
    token: str | None
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, status = time.perf_counter(), _HUNG_UP

        async def noting(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            admit(Headers(scope=scope), scope["path"], self.token)
            await self._serve(scope, await _body(Request(scope, receive)), receive, noting)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = as_refusal(error)
            if status == _HUNG_UP:
                response = reply(error_body(str(refusal)), refusal.status, refusal.headers)
                await response(scope, receive, noting)
        route = getattr(scope.get("route"), "path", "none")
        self.metrics.count_request(route, status, time.perf_counter() - started)

    async def _serve(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """A hang-up cancels the work, so that the upstream stops writing what nobody will read."""
        # Under an older version Starlette streams from a second task, which a flood keeps alive.
        scope["asgi"] = {**scope["asgi"], "spec_version": "2.4"}
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        inbox.put_nowait({"type": "http.request", "body": body})
        work = asyncio.ensure_future(self.app(scope, inbox.get, send))
        hang_up = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, hang_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
            hang_up.cancel()
        if work.done():
            work.result()


async def _body(request: Request) -> bytes:
    too_large = Refusal(413, f"the body is over the limit of {MOST_BYTES // 1_000_000} MB")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    return bytes(body)
