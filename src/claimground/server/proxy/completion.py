"""Chat completions and their chunks: the answers are taken out, checked and put back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from claimground.claims import Report
from claimground.server.limits import MOST_CHARACTERS, Refusal
from claimground.server.proxy.release import Release

Json = dict[str, Any]

_PASSED_ON = ("reasoning", "reasoning_content", "tool_calls", "function_call", "audio")
_LONGEST = 8 * MOST_CHARACTERS  # past the limit an answer goes on unchecked, but not for ever


def question_in(request: Json) -> str:
    for message in reversed(_objects(request.get("messages"))):
        if message.get("role") == "user":
            return _text_in(message.get("content"), "\n")
    return ""


class Completion:
    """One reply of the upstream. A whole reply is treated as a stream of one chunk."""

    def __init__(self, new_release: Callable[[], Release]) -> None:
        self._new_release = new_release
        self._open: dict[int, _Choice] = {}
        self._ended: set[int] = set()
        self._finished: dict[int, Json] = {}
        self._gaps: list[_Gap] = []
        self._last: Json = {}

    async def whole(self, body: Json) -> Json:
        for index, choice in enumerate(_objects(body.get("choices"))):
            self._take(body, index, choice, "message", is_last=True)
        await self.put_back()
        return {**body, "claimground": self._summary()}

    def take(self, chunk: Json) -> None:
        """Takes in a chunk's text. The chunk must not be sent before `put_back` has run."""
        for choice in _objects(chunk.get("choices")):
            index = given if isinstance(given := choice.get("index"), int) else 0
            self._take(chunk, index, choice, "delta", is_last=bool(choice.get("finish_reason")))
            if isinstance(choice.get("message"), dict):  # some servers add the whole text so far
                _put_text(choice["message"], "")
            self._last = chunk

    def close(self) -> list[Json]:
        """A chunk for what is still held, if the stream ends before its choices do."""
        choices: list[Json] = [{"index": at, "finish_reason": None} for at in self._open]
        envelope = {name: self._last.get(name) for name in ("id", "object", "created", "model")}
        chunk = {**envelope, "choices": choices}
        for choice in choices:
            self._take(chunk, choice["index"], choice, "delta", is_last=True)
        return [chunk] if choices else []

    async def put_back(self) -> None:
        """Gives each chunk that was taken the checked text that it completes, and its report."""
        gaps, self._gaps = self._gaps, []
        for body, index, choice, message, held, cut in gaps:
            if cut is None:
                await held.finish(choice, message)
                self._finished[index] = {**held.to_dict(), "index": index}
                body["claimground"] = self._summary()
                continue
            _put_text(message, text := await held.release.advance(cut))
            if text and (piece := held.release.report).claims:
                body["claimground"] = {**piece.to_dict(), "index": index, "partial": True}

    def _take(self, body: Json, index: int, choice: Json, field: str, *, is_last: bool) -> None:
        message = choice.get(field) or {}
        if not isinstance(message, dict):
            raise Refusal(502, f"the upstream sent a {field} that is not an object")
        if index not in self._open:
            if index in self._ended and not _text_in(message.get("content")):
                return  # some servers repeat the last chunk, to carry the usage
            self._open[index] = _Choice(self._new_release())
        choice[field], held = message, self._open[index]
        held.take_from(choice, message)
        if is_last:
            self._open.pop(index).release.pieces.close()
            self._ended.add(index)
        cut = None if is_last else held.release.pieces.cut
        self._gaps.append(_Gap(body, index, choice, message, held, cut))

    def _summary(self) -> Json:
        """The first choice's report and, if there are several, each one's."""
        reports = [report for _, report in sorted(self._finished.items())]
        if not reports:
            nothing = Report(error="the upstream's reply has no answer to check")
            return {**nothing.to_dict(), "outcome": "failed"}
        return {**reports[0], "choices": reports} if reports[1:] else reports[0]


class _Choice:
    def __init__(self, release: Release) -> None:
        self.release = release
        self._logprobs: Json = {}
        self._passed_on: set[str] = set()

    def take_from(self, choice: Json, message: Json) -> None:
        """Log probabilities spell the text out, so they are held as well."""
        self.release.pieces.add(_text_in(message.get("content")))
        if self.release.pieces.length > _LONGEST:
            raise Refusal(502, f"the upstream's answer is over {_LONGEST:,} characters")
        self._passed_on.update(name for name in _PASSED_ON if message.get(name))
        logprobs = choice.get("logprobs")
        if isinstance(logprobs, dict) and isinstance(logprobs.get("content"), list):
            tokens = self._logprobs.get("content", [])
            tokens += logprobs["content"]
            self._logprobs, logprobs["content"] = {**logprobs, "content": tokens}, []

    async def finish(self, choice: Json, message: Json) -> None:
        _put_text(message, await self.release.finish())
        if self._logprobs and not self.release.is_altered:
            choice["logprobs"] = self._logprobs
        if self.release.is_refused:
            message["refusal"] = self.release.notice
            if "tool_calls" not in self._passed_on:
                choice["finish_reason"] = "content_filter"

    def to_dict(self) -> Json:
        return {**self.release.to_dict(), "unchecked_fields": sorted(self._passed_on)}


class _Gap(NamedTuple):
    """A place in a chunk that waits for checked text."""

    body: Json
    number: int
    choice: Json
    message: Json
    held: _Choice
    cut: int | None
    """Where the answer's complete pieces ended then, or None if the answer did."""


def _objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _text_parts(content: Any) -> list[Json]:
    return [part for part in _objects(content) if isinstance(part.get("text"), str)]


def _text_in(content: Any, between: str = "") -> str:
    if isinstance(content, str):
        return content
    return between.join(part["text"] for part in _text_parts(content))


def _put_text(message: Json, text: str) -> None:
    """In the form that the content has. Null stays null, and a list keeps its other parts."""
    content = message.get("content")
    if text == _text_in(content):
        return
    if not isinstance(content, list):
        message["content"] = text
    elif parts := _text_parts(content):
        for part in parts:
            part["text"], text = text, ""
    else:
        content.append({"type": "text", "text": text})
