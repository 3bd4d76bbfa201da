"""The proxy's routes."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict
from starlette.types import Receive, Scope, Send

from claimground.server.limits import Refusal
from claimground.server.proxy.completion import Completion, question_in
from claimground.server.proxy.events import checked_events, read_whole, upstream_object
from claimground.server.proxy.release import Mode, Release
from claimground.server.proxy.upstream import Upstream, returned_headers
from claimground.server.schemas import validated
from claimground.server.service import Service, Task
from claimground.server.wire import read_object, reply, to_json

_PATH = re.compile(r"(?:[\w@~][\w.:@+~-]{0,300}(?:/|\Z)){1,9}", re.ASCII)  # so no ".." climbs out
_OWN = ("check", "fix", "search")
# Only known routes are passed on, or a mistyped /v1/check would send its text to the upstream.
_PASSED = ("audio", "embeddings", "files", "images", "models", "moderations", "vector_stores")
_WRITES_TEXT = ("batches", "chat", "completions", "conversations", "messages", "responses")


class Options(BaseModel):
    """A request's `claimground` field, which the upstream never sees."""

    model_config = ConfigDict(strict=True, extra="forbid")
    contexts: list[str] | None = None


class Extended(BaseModel):
    claimground: Options | None = None


def proxy_routes(service: Service, upstream: Upstream | None, mode: Mode) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post("/v1/chat/completions")
    @router.post("/chat/completions")
    async def chat(request: Request) -> Response:
        body = await request.body()
        asked = read_object(body)
        options = validated(Extended, asked).claimground or Options()
        if "claimground" in asked:
            body = to_json({name: asked[name] for name in asked if name != "claimground"})
        task = Task("", question_in(asked), options.contexts)
        completion = Completion(lambda: Release(service, mode, task))

        async def checked(response: httpx.Response) -> Response:
            if not response.is_success:
                return await _unchecked(response)
            form, headers = response.headers.get("content-type", ""), returned_headers(response)
            chunks, status = response.aiter_bytes(), response.status_code
            if "event-stream" in form or (asked.get("stream") and "json" not in form):
                return StreamingResponse(checked_events(chunks, completion), status, headers)
            whole = await completion.whole(upstream_object(await read_whole(chunks)))
            return reply(whole, status, {**headers, "content-type": "application/json"})

        return _Relayed(_given(upstream), "chat/completions", request, body, checked)

    @router.get("/models")
    async def models(request: Request) -> Response:
        return await other(request, "models")

    @router.api_route("/v1/{path:path}", methods=["GET", "POST", "DELETE"])
    async def other(request: Request, path: str) -> Response:
        if path in _OWN:
            raise Refusal(405, f"/v1/{path} takes POST", {"Allow": "POST"})
        group = path.partition("/")[0]
        if group not in _PASSED + _WRITES_TEXT or not _PATH.fullmatch(path):
            raise Refusal(404, "there is no such route")
        if mode != "annotate" and group in _WRITES_TEXT:
            raise Refusal(400, f"in {mode} mode, answers come only from /v1/chat/completions")
        return _Relayed(_given(upstream), path, request, await request.body(), _unchecked)

    return router


def _given(upstream: Upstream | None) -> Upstream:
    if upstream is None:
        raise Refusal(404, "this server is not a proxy: start it with --upstream URL")
    return upstream


async def _unchecked(response: httpx.Response) -> Response:
    headers = {**returned_headers(response), "x-claimground": "unchecked"}
    if response.has_redirect_location:  # a client that followed it would get an unchecked answer
        raise Refusal(502, "the upstream redirects; give --upstream the address that it points to")
    return StreamingResponse(response.aiter_bytes(), response.status_code, headers)


@dataclass
class _Relayed(Response):
    """Keeps the upstream's reply open for just as long as ours is being sent."""

    upstream: Upstream
    path: str
    request: Request
    content: bytes
    answer: Callable[[httpx.Response], Awaitable[Response]]
    background = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self.upstream.call(self.path, self.request, self.content) as response:
            await (await self.answer(response))(scope, receive, send)
