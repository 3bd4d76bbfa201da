"""`index`, `search` and `corpus`."""

import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimground.cli import output
from claimground.cli.model_options import takes_model
from claimground.cli.output import EngineOption, Format, FormatOption, Status, WorkersOption
from claimground.engines import Engine
from claimground.errors import InputError, Unavailable
from claimground.render.terminal import printable

if TYPE_CHECKING:
    from claimground.documents.corpus import Corpus
    from claimground.documents.indexing import Changes
    from claimground.documents.passage import Hit
    from claimground.documents.working import Progress

app = typer.Typer(help="Manage an indexed corpus.", rich_markup_mode=None)

Folder = Annotated[
    str, typer.Option("--corpus", metavar="DIR", help="The corpus's folder, or s3://bucket/path.")
]
_MOST_NAMED = 5
_SECONDS_BETWEEN_NOTES = 5


class GraphFormat(StrEnum):
    GRAPHML = "graphml"
    NEO4J = "neo4j"


def _corpus(folder: str) -> "Corpus":
    from claimground.documents.corpus import Corpus

    return Corpus(folder)


def _note(message: str) -> None:
    typer.echo(printable(f"claimground: {message}"), err=True)


def _count(items: Sequence[object], noun: str) -> str:
    return f"{len(items):,} {noun}{'s' * (len(items) != 1)}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)


@takes_model
def index(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Folders, or PDF, DOCX, HTML, Markdown, text or JSONL files.", readable=False
        ),
    ],
    folder: Folder,
    prune: Annotated[
        bool, typer.Option("--prune", help="Drop the documents that are gone from these paths.")
    ] = False,
    embedding_model: Annotated[
        str | None, typer.Option(help="For a new corpus: a model's name on the hub, or its folder.")
    ] = None,
    engine: EngineOption = Engine.LOCAL,
    workers: WorkersOption = None,
    model: Any = None,
) -> None:
    """Add documents to a corpus, or bring it up to date. With --model, extract relations too."""
    relations = None
    if model:
        from claimground.documents.relations import extract_relations

        relations = partial(extract_relations, model)
    with _progress() as progress:
        changes = _corpus(folder).index(
            paths,
            prune=prune,
            relations=relations,
            embedding_model=embedding_model,
            engine=engine,
            workers=workers,
            progress=progress,
        )
    _report(changes)
    if not (
        changes.added or changes.updated or changes.unchanged or changes.removed or changes.gone
    ):
        raise InputError(f"no document was indexed from {_some([str(path) for path in paths])}")
    if changes.unavailable:
        raise Unavailable(f"{changes.unavailable}; index again to extract the remaining relations")
    raise typer.Exit(Status.BAD_INPUT if changes.skipped else Status.OK)


def _report(changes: "Changes") -> None:
    for source, reason in changes.skipped:
        _note(f"skipped {source}: {reason}")
    for name, pages in changes.empty_pages.items():
        _note(f"{name} has no text on page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}")
    if changes.ignored:
        _note(f"ignored {_count(changes.ignored, 'file')} of other types: {_some(changes.ignored)}")
    if changes.gone:
        _note(
            f"kept {_count(changes.gone, 'document')} no longer there, which --prune would drop: "
            f"{_some(changes.gone)}"
        )
    parts = ("added", "updated", "unchanged", "removed", "skipped")
    typer.echo(", ".join(f"{len(getattr(changes, part)):,} {part}" for part in parts))


def _noting(items: Sequence[Any], task: str) -> Iterator[Any]:
    shown_at = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - shown_at > _SECONDS_BETWEEN_NOTES:
            shown_at = time.monotonic()
            _note(f"{task}: {done:,} of {len(items):,}")


@contextmanager
def _progress() -> Iterator["Progress"]:
    """A bar on a terminal; elsewhere a line now and then."""
    if not sys.stderr.isatty():
        yield _noting
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bars:

        def track(items: Sequence[Any], task: str) -> Iterator[Any]:
            bar = bars.add_task(task)
            yield from bars.track(items, task_id=bar)
            bars.remove_task(bar)

        yield track


def search(
    folder: Folder,
    query: Annotated[
        list[str] | None, typer.Argument(help="A question, a claim or keywords.")
    ] = None,
    queries: Annotated[
        Path | None,
        typer.Option(help='A file with a query a line: text, or JSONL of "id" and "query".'),
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many passages.")] = 8,
    documents: Annotated[
        list[str] | None,
        typer.Option("--document", help="Only this path, file name, id or pattern. Repeatable."),
    ] = None,
    since: Annotated[str | None, typer.Option(help="Only documents of this date or later.")] = None,
    until: Annotated[
        str | None, typer.Option(help="Only documents of this date or earlier.")
    ] = None,
    graph: Annotated[
        bool, typer.Option(help="Follow the entity graph from the first hits.")
    ] = True,
    exact: Annotated[
        bool, typer.Option("--exact", help="Compare every vector, even in a large corpus.")
    ] = False,
    form: FormatOption = Format.TEXT,
) -> None:
    """Find passages, and show why each came."""
    from claimground.documents.readers.queries import read_queries

    text, corpus, stream = " ".join(query or []).strip(), _corpus(folder), sys.stdout.buffer
    if bool(text) == bool(queries):
        raise InputError("give either a query or --queries FILE")
    asked = read_queries(queries) if queries else [(1, text)]
    find = partial(
        corpus.search, documents=documents or (), since=since, until=until, graph=graph, exact=exact
    )
    results = ((name, each, find(each, k)) for name, each in output.with_progress(asked, stream))
    if form is Format.TEXT:
        for name, each, hits in results:
            heading = [f"==> {name}: {each} <=="] * bool(queries)
            output.write_lines(stream, map(printable, [*heading, *_hit_lines(hits)]))
        return
    rows = (
        {
            "id": name,
            "query": each,
            "hits": [{**asdict(hit.passage), "score": hit.score, "why": hit.why} for hit in hits],
        }
        for name, each, hits in results
    )
    if queries:
        output.write_list(stream, rows, form)
    else:
        output.write_lines(stream, [output.to_json(next(rows), form)])


def _hit_lines(hits: "list[Hit]") -> Iterator[str]:
    for rank, hit in enumerate(hits, 1):
        passage = hit.passage
        place = f", page {passage.page}" if passage.page else ""
        if passage.page_label not in (None, str(passage.page)):
            place += f" (printed {passage.page_label})"
        title = f"{passage.title} ({passage.date})" if passage.date else passage.title
        yield f"{rank}. {passage.document}{place}"
        headings = (heading for heading in passage.headings if heading != passage.title)
        if path := " > ".join(filter(None, (title, *headings))):
            yield f"   {path}"
        yield f"   why: {'; '.join(hit.why)}"
        for line in passage.text.split("\n"):
            yield from textwrap.wrap(
                line, 100, initial_indent=" " * 5, subsequent_indent=" " * 5, break_on_hyphens=False
            )
        yield ""
    if not hits:
        yield "no passages"


@app.command("list")
def list_documents(folder: Folder, form: FormatOption = Format.TEXT) -> None:
    """List the documents, with their titles and dates."""
    documents = _corpus(folder).documents()
    if form is not Format.TEXT:
        output.write_list(sys.stdout.buffer, map(asdict, documents), form)
        return
    lines = [
        f"{each.date or 'undated':10} {each.passages:5,}  {each.document}  {each.title}"
        for each in documents
    ]
    header = f"{'date':7} passages  document and title"
    output.write_lines(
        sys.stdout.buffer, map(printable, [header, *lines, _count(lines, "document")])
    )


@app.command()
def remove(
    names: Annotated[
        list[str], typer.Argument(help="Paths, folders, file names, ids or patterns.")
    ],
    folder: Folder,
) -> None:
    """Drop documents from the corpus. Their files are left alone."""
    removed = _corpus(folder).remove(*names)
    output.write_lines(sys.stdout.buffer, (printable(f"removed {name}") for name in removed))


@app.command()
def export(
    folder: Folder,
    form: Annotated[
        GraphFormat, typer.Option("--format", "-f", help="The graph's format.")
    ] = GraphFormat.GRAPHML,
    target: Annotated[
        Path, typer.Option("--output", "-o", help="A file for graphml, a folder for neo4j.")
    ] = Path("-"),
) -> None:
    """Write the graph of documents, passages and entities."""
    if form is GraphFormat.NEO4J and str(target) == "-":
        raise InputError("--format neo4j writes two files, so it needs --output FOLDER")
    _corpus(folder).export(target, form.value)
