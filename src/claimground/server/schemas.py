"""The HTTP API's requests, and its replies as OpenAPI describes them."""

from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from claimground.claims import Report
from claimground.documents.passage import Passage
from claimground.server.limits import MOST_PASSAGES, Refusal

Body = TypeVar("Body", bound=BaseModel)


class TextRequest(BaseModel):
    """The names of a batch row are accepted too, such as `answer` for `text`."""

    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"text": "Caffeine is C8H10N4O3."}]}
    )
    text: str
    question: str | None = Field(None, description="What the text answers.")
    contexts: list[str] | str | None = Field(None, description="The passages that its writer saw.")
    id: str | int | None = Field(None, description="Given back in the report.")


class SearchRequest(BaseModel):
    query: str
    k: int = Field(8, ge=1, le=MOST_PASSAGES, description="How many passages.")


@dataclass(frozen=True)
class ReportReply(Report):
    """Spans count Unicode code points in the original text."""

    schema: int = 1
    trust: float | None = None


@dataclass(frozen=True)
class Hit(Passage):
    score: float = 0
    why: tuple[str, ...] = ()


class SearchReply(BaseModel):
    query: str
    hits: list[Hit]


class Fault(BaseModel):
    message: str
    type: str


class ErrorReply(BaseModel):
    error: Fault


def validated(model: type[Body], fields: dict[str, Any]) -> Body:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(400, f"{first['loc'][0]}: {first['msg'].lower()}") from None


def described(request: type[BaseModel], reply: type) -> dict[str, Any]:
    """A route's options. It reads its own body, to take any content type and limit the nesting."""
    content = {"application/json": {"schema": request.model_json_schema()}}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
        "responses": {200: {"model": reply}, "default": {"model": ErrorReply}},
    }
