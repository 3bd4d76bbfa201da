"""The HTTP API."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from claimground.batch.rows import RawRow
from claimground.server import schemas
from claimground.server.limits import Refusal
from claimground.server.schemas import SearchRequest, TextRequest, described, validated
from claimground.server.service import Service, Task
from claimground.server.wire import read_object, reply


def api_routes(service: Service) -> APIRouter:
    router = APIRouter()

    async def report_on(request: Request, *, repairs: bool) -> Response:
        asked = _text_request(read_object(await request.body()))
        report = await service.report(Task(asked.text, asked.question, asked.contexts, repairs))
        service.metrics.count_claims(report)
        return await service.quick.run(lambda: reply(replace(report, id=asked.id).to_dict()))

    @router.post("/v1/check", **described(TextRequest, schemas.ReportReply))
    async def check(request: Request) -> Response:
        """Find the claims in a text and judge each."""
        return await report_on(request, repairs=False)

    @router.post("/v1/fix", **described(TextRequest, schemas.ReportReply))
    async def fix(request: Request) -> Response:
        """The same report, with the `repaired` text and the flags `remaining` in it."""
        return await report_on(request, repairs=True)

    @router.post("/v1/search", **described(SearchRequest, schemas.SearchReply))
    async def search(request: Request) -> Response:
        """The best passages of the server's corpus."""
        asked = validated(SearchRequest, read_object(await request.body()))
        return reply(await service.search(asked.query, asked.k))

    @router.get("/health")
    @router.get("/healthz", include_in_schema=False)
    async def health() -> dict[str, str]:
        """Answers once the references are loaded. It needs no token."""
        return {"status": "ok"}

    @router.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router


def _text_request(fields: dict[str, Any]) -> TextRequest:
    if fields.get("text") is not None:
        fields = {**fields, "answer": fields["text"]}
    row = RawRow(fields, 1, "the request").parsed()
    if row.error:
        raise Refusal(400, row.error.replace("the row has no", "it has no text or"))
    named = {"text": row.answer, "question": row.question, "contexts": row.contexts}
    return validated(TextRequest, {**named, "id": fields.get("id")})
