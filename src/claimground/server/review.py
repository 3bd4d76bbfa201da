"""The review page, and the documents that are dropped on it."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from starlette.datastructures import UploadFile

from claimground.api import Verifier
from claimground.claims import Report
from claimground.documents.corpus import Corpus
from claimground.render.html import review_page, review_result
from claimground.server.limits import MOST_BYTES, MOST_CHARACTERS, MOST_UPLOADS, Refusal
from claimground.server.service import Service, Task, require_short


class Upload(NamedTuple):
    name: str
    content: bytes


def review_routes(service: Service) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    page = review_page(
        has_corpus=service.verifier.has_corpus, most_bytes=MOST_BYTES, most_files=MOST_UPLOADS
    )

    @router.get("/")
    async def form() -> HTMLResponse:
        return HTMLResponse(page)

    @router.post("/review")
    async def review(request: Request) -> HTMLResponse:
        task, uploads = await _read(request)
        notes: list[str] = []
        if uploads:
            require_short(task)
            report, notes = await service.uploads.run(
                lambda: _against(uploads, task, service.verifier)
            )
        else:
            report = await service.report(task)
        service.metrics.count_claims(report)
        return HTMLResponse(
            await service.quick.run(lambda: review_result(task.text, report, notes))
        )

    return router


async def _read(request: Request) -> tuple[Task, list[Upload]]:
    async with request.form(max_files=MOST_UPLOADS, max_part_size=4 * MOST_CHARACTERS) as form:
        text, question = form.get("text"), form.get("question", "")
        if not isinstance(text, str) or not isinstance(question, str):
            raise Refusal(400, "the form needs a text")
        uploads = [
            Upload(each.filename, await each.read())
            for each in form.getlist("documents")
            if isinstance(each, UploadFile) and each.filename
        ]
    # A browser sends a text box's line ends as CRLF.
    return Task(text.replace("\r\n", "\n"), question, repairs=True), uploads


def _against(uploads: Sequence[Upload], task: Task, verifier: Verifier) -> tuple[Report, list[str]]:
    """Indexes the documents for this one check. The notes say what could not be read."""
    with TemporaryDirectory(prefix="claimground-") as folder:
        paths = [_saved(each, Path(folder, str(at))) for at, each in enumerate(uploads)]
        corpus = Corpus(Path(folder, "corpus"))
        changes = corpus.index(paths)
        notes = [f"{Path(path).name} could not be read: {why}" for path, why in changes.skipped]
        if not changes.added:
            raise Refusal(400, "; ".join(notes))
        notes += [
            f"{Path(path).name} has no text on page {', '.join(map(str, pages))}"
            for path, pages in changes.empty_pages.items()
        ]
        return task.on(verifier.with_corpus(corpus)), notes


def _saved(upload: Upload, folder: Path) -> Path:
    """Under the last part of its name, which quotes will cite."""
    folder.mkdir()
    path = folder / PureWindowsPath(upload.name).name
    try:
        path.write_bytes(upload.content)
    except (OSError, ValueError):
        raise Refusal(400, f"{upload.name[:80]!r} cannot be a file's name; rename it") from None
    return path
